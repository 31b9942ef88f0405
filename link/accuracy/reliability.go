package accuracy

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/interval"
)

// ReliabilityPoint compares the probabilities given to some pairs with how often they were ties.
type ReliabilityPoint struct {
	Predicted float64 `json:"predicted"`
	Observed  float64 `json:"observed"`
	// Low and High bound the share that are ties at 95%, were the pairs independent.
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Pairs float64 `json:"pairs"`
	// Ties counts those on which Observed rests.
	Ties float64 `json:"ties"`
}

// band sums over the pairs whose scores lie in one range.
type band struct {
	scores        float64
	ties, nonTies weightSums
}

type weightSums struct{ sum, squares float64 }

func (w weightSums) plus(other weightSums) weightSums {
	return weightSums{w.sum + other.sum, w.squares + other.squares}
}

// typical returns the weight by which the sum is divided to give Kish's effective count.
func (w weightSums) typical() float64 {
	if w.sum == 0 {
		return 1
	}
	return w.squares / w.sum
}

// reliability has a band for each tenth from 0.1 up, and for each halving below.
type reliability [halvings + 9]band

const halvings = 24

func (r *Ranking) note(score, weight float64, tied bool) {
	bin := halvings + min(8, int(10*score)-1)
	if !(score >= 0.1) {
		_, exponent := math.Frexp(10 * score)
		if bin = max(0, halvings-1+exponent); !(score > 0) {
			bin = 0
		}
	}
	b := &r.reliability[max(0, bin)]
	side := &b.nonTies
	if tied {
		side = &b.ties
	}
	*side, b.scores, r.Sum = side.plus(weightSums{weight, weight * weight}), b.scores+weight*score, r.Sum+weight*score
}

// Reliability returns the reliability curve of scores that are probabilities,
// joining neighbouring bands until each expects at least the given number of ties.
func (r *Ranking) Reliability(leastTies float64) (curve []ReliabilityPoint) {
	var bands []band
	for _, b := range r.reliability {
		switch last := len(bands) - 1; {
		case b.ties.sum+b.nonTies.sum == 0:
		case last < 0 || bands[last].scores >= leastTies:
			bands = append(bands, b)
		default:
			bands[last] = band{bands[last].scores + b.scores, bands[last].ties.plus(b.ties),
				bands[last].nonTies.plus(b.nonTies)}
		}
	}
	for _, b := range bands {
		curve = append(curve, b.point())
	}
	return curve
}

// point takes its bounds from Jeffreys's interval for the effective counts of ties and non-ties.
func (b band) point() ReliabilityPoint {
	tieWeight, nonTieWeight, pairs := b.ties.typical(), b.nonTies.typical(), b.ties.sum+b.nonTies.sum
	p := ReliabilityPoint{Predicted: b.scores / pairs, Observed: b.ties.sum / pairs, Pairs: pairs,
		Ties: b.ties.sum / tieWeight}
	posterior := distuv.Beta{Alpha: p.Ties + 0.5, Beta: b.nonTies.sum/nonTieWeight + 0.5}
	bound := func(tail float64) float64 {
		share := posterior.Quantile(tail)
		return share * tieWeight / (share*tieWeight + (1-share)*nonTieWeight)
	}
	p.Low, p.High = min(p.Observed, bound((1-interval.DefaultLevel)/2)), max(p.Observed, bound((1+interval.DefaultLevel)/2))
	return p
}
