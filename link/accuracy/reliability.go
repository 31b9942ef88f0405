package accuracy

import "math"

// ReliabilityPoint compares the probabilities given to some pairs with how often they were ties.
type ReliabilityPoint struct {
	Predicted float64 `json:"predicted"`
	Observed  float64 `json:"observed"`
	Pairs     float64 `json:"pairs"`
}

// reliability holds weighted sums by score: in tenths from 0.1 up, and in halves below.
type reliability [halvings + 9]ReliabilityPoint

const halvings = 24

func (r *Ranking) note(score, weight, tieWeight float64) {
	bin := halvings + min(8, int(10*score)-1)
	if !(score >= 0.1) {
		_, exponent := math.Frexp(10 * score)
		if bin = max(0, halvings-1+exponent); !(score > 0) {
			bin = 0
		}
	}
	sums := &r.reliability[max(0, bin)]
	sums.Predicted, sums.Observed, sums.Pairs = sums.Predicted+weight*score, sums.Observed+tieWeight, sums.Pairs+weight
	r.Sum += weight * score
}

// Reliability returns the reliability curve of scores that are probabilities,
// joining neighbouring bins until each expects at least the given number of ties.
func (r *Ranking) Reliability(leastTies float64) (curve []ReliabilityPoint) {
	for _, bin := range r.reliability {
		if bin.Pairs == 0 {
			continue
		}
		if len(curve) == 0 || curve[len(curve)-1].Predicted >= leastTies {
			curve = append(curve, ReliabilityPoint{})
		}
		last := &curve[len(curve)-1]
		last.Predicted, last.Observed, last.Pairs = last.Predicted+bin.Predicted, last.Observed+bin.Observed, last.Pairs+bin.Pairs
	}
	for i := range curve {
		curve[i].Predicted /= curve[i].Pairs
		curve[i].Observed /= curve[i].Pairs
	}
	return curve
}
