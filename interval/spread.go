package interval

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Spread gathers the variance of an estimate from the influence of each sampled
// unit on it. When a few units carry the variance it is itself uncertain, and
// intervals widen by Student's t on Satterthwaite's (1946) degrees of freedom.
type Spread struct{ squares, fourths, extra float64 }

// Add counts units, weight of them, that each move the estimate by influence.
func (s *Spread) Add(influence, weight float64) {
	square := influence * influence
	s.squares += weight * square
	s.fourths += weight * square * square
}

// AddVariance adds a variance that is known well; it may be a negative correction.
func (s *Spread) AddVariance(variance float64) { s.extra += variance }

// AddEstimate adds a variance that was estimated with the given degrees of freedom.
func (s *Spread) AddEstimate(variance, freedom float64) {
	s.squares += variance
	s.fourths += variance * variance / freedom
}

// Scaled returns the spread of the estimate times a factor.
func (s Spread) Scaled(factor float64) Spread {
	square := factor * factor
	return Spread{s.squares * square, s.fourths * square * square, s.extra * square}
}

// Freedom returns the degrees of freedom of the variance.
func (s Spread) Freedom() float64 {
	total := s.squares + max(0, s.extra)
	return max(2.5, total*total/(s.fourths+1e-300))
}

// Variance returns the variance so far.
func (s Spread) Variance() float64 { return max(0, s.squares+s.extra) }

// HalfWidth returns the half-width of an interval at the level.
func (s Spread) HalfWidth(level float64) float64 {
	if s.Variance() == 0 {
		return 0
	}
	return Critical(level, s.Freedom()) * math.Sqrt(s.Variance())
}

// Jackknife returns the variance of an estimate from its values with each of two or more equal groups left out.
func Jackknife(replicates []float64) float64 {
	groups := float64(len(replicates))
	return stat.Variance(replicates, nil) * (groups - 1) * (groups - 1) / groups
}
