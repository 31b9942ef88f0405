package design

import (
	"math"
)

// guess is an ego's degree: the ties that are known, and a negative binomial number
// more. A negative shape makes that binomial, with so many trials.
type guess struct{ known, mean, shape float64 }

func (g guess) degree() float64   { return g.known + g.mean }
func (g guess) variance() float64 { return max(0, g.mean+g.mean*g.mean/g.shape) }

// cdf sets dst to the distribution function, with the last degree standing for all above it.
func (g guess) cdf(dst []float64) {
	clear(dst)
	logChance, ratio, sum := -g.shape*math.Log1p(g.mean/g.shape), g.mean/(g.mean+g.shape), 0.0
	for k := int(g.known); k < len(dst); k++ {
		if extra := float64(k) - g.known; sum < 1-1e-12 && (g.shape > 0 || extra <= -g.shape) {
			sum += math.Exp(logChance)
			logChance += math.Log(math.Abs(ratio * (g.shape + extra) / (extra + 1)))
		}
		dst[k] = min(sum, 1)
	}
	dst[len(dst)-1] = 1
}

// plus returns the guess with a further, independent number of ties, matched in mean and variance.
func (g guess) plus(mean, shape float64) guess {
	if mean <= 0 {
		return g
	}
	excess := mean * mean / shape
	if g.mean > 0 {
		excess += g.mean * g.mean / math.Abs(g.shape)
	}
	return guess{g.known, g.mean + mean, (g.mean + mean) * (g.mean + mean) / excess}
}

// square returns the expected square of the degree.
func (g guess) square() float64 { return g.degree()*g.degree() + g.variance() }
