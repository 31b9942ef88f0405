// Package sizebias undoes the favour that following ties shows to nodes of high degree.
// It works on counts of nodes, indexed by degree.
package sizebias

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/interval"
)

// Solve returns the x in [low, high] at which a rising function passes 0, or the nearer end. Both ends are positive.
func Solve(low, high float64, rising func(x float64) float64) float64 {
	for high > low*(1+1e-10) {
		if middle := math.Sqrt(low * high); rising(middle) < 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// Clock is how long nodes were drawn, without replacement, each at a rate equal to its degree.
type Clock float64

// Chance returns the chance that a node of the degree was drawn. Degree 0 counts as 1.
func (c Clock) Chance(degree float64) float64 { return -math.Expm1(-float64(c) * max(degree, 1)) }

// Successive returns the clock at which the nodes seen account for the population, as in successive sampling
// (Gile 2011; Kurant, Markopoulou and Thiran 2011). Cost: O(degrees).
func Successive(seen []float64, population float64) Clock {
	degrees, counts := sparse(seen)
	return Clock(Solve(1e-24, 50, func(clock float64) float64 {
		left := population
		for i, degree := range degrees {
			left -= counts[i] / Clock(clock).Chance(degree)
		}
		return left
	}))
}

// Population returns the counts that those seen stand for.
func (c Clock) Population(seen []float64) []float64 {
	counts := make([]float64, len(seen))
	for k, count := range seen {
		if count > 0 {
			counts[k] = count / c.Chance(float64(k))
		}
	}
	return counts
}

func sparse(byDegree []float64) (degrees, counts []float64) {
	for k, count := range byDegree {
		if count > 0 {
			degrees, counts = append(degrees, float64(k)), append(counts, count)
		}
	}
	return degrees, counts
}

// Mean returns the mean degree.
func Mean(counts []float64) float64 { return interval.Moment(counts, 1) / floats.Sum(counts) }

// Smoothed spreads each low degree's count over its neighbours by a normal kernel in log degree,
// which is the narrower the more nodes were seen near that degree.
func Smoothed(counts, seen []float64, bandwidth float64) []float64 {
	const highest, widths = 100, 3
	logs, weights := sparse(seen[1:])
	for i := range logs {
		logs[i] = math.Log1p(logs[i])
	}
	spread, cumulative := stat.PopStdDev(logs, weights), floats.CumSum(make([]float64, len(seen)), seen)
	if !(spread > 0) {
		return counts
	}
	smooth := make([]float64, len(counts))
	for k, count := range counts {
		if k == 0 || k > highest || count == 0 {
			smooth[k] += count
			continue
		}
		near := cumulative[min(2*k, len(seen)-1)] - cumulative[min((k-1)/2, len(seen)-1)]
		width := bandwidth * spread / math.Pow(max(near, 1), 0.25)
		kernel := make([]float64, min(len(counts), int(float64(k)*math.Exp(widths*width))+2))
		for j := 1; j < len(kernel); j++ {
			z := math.Log(float64(j)/float64(k)) / width
			kernel[j] = math.Exp(-z*z/2) / float64(j)
		}
		floats.AddScaled(smooth[:len(kernel)], count/floats.Sum(kernel), kernel)
	}
	return smooth
}

// Tilted returns the counts times the power of the degree that gives them the mean, as near as can be, scaled to total.
func Tilted(counts []float64, total, mean float64) []float64 {
	degrees, weights := sparse(counts)
	tilted := make([]float64, len(degrees))
	const steepest = 12
	tilt := func(base float64) float64 {
		power := math.Log(base)
		for i, degree := range degrees {
			tilted[i] = weights[i] * math.Pow(max(degree, 0.5), power)
		}
		return floats.Dot(tilted, degrees) - mean*floats.Sum(tilted)
	}
	tilt(Solve(math.Exp(-steepest), math.Exp(steepest), tilt))
	result, scale := make([]float64, len(counts)), total/floats.Sum(tilted)
	for i, degree := range degrees {
		result[int(degree)] = scale * tilted[i]
	}
	return result
}

// Drawn returns the clock, up to a limit, at which so many nodes of a population have been drawn.
func Drawn(population []float64, nodes float64, limit Clock) Clock {
	degrees, counts := sparse(population)
	return Clock(Solve(float64(limit)/1e6, float64(limit), func(clock float64) float64 {
		drawn := 0.0
		for i, degree := range degrees {
			drawn += counts[i] * Clock(clock).Chance(degree)
		}
		return drawn - nodes
	}))
}
