package impute

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/interval"
)

// aim is what one draw is to have: a network that the estimates and their errors leave possible.
type aim struct {
	nodes int
	// ties are arcs if the network is directed. wedges is NaN if there is no estimate.
	ties, wedges, reciprocity float64
	pull                      pull
}

// centralAim is that of the estimates themselves.
func (im *Imputer) centralAim(p pull) aim {
	return aim{im.sample.Population(), im.ties.Value, im.wedges.Value, im.returns.Value, p}
}

// drawAim moves each estimate by one possible error. Draws come in pairs with opposite errors,
// so that a mean over a few of them is close to the estimate.
func (im *Imputer) drawAim(draw int) aim {
	rng, sign := im.env.Rand("aim", draw/2), float64(1-2*(draw%2))
	normal := func() float64 { return sign * rng.NormFloat64() }
	a, ofTies := im.centralAim(im.tuning.pull(normal())), normal()
	// An error in the ties is mostly one in the population, if that is not known, and brings twice as much in wedges.
	along := func(m interval.Measured, power float64) float64 {
		correlation := min(1, power*relativeError(im.ties)/max(relativeError(m), 1e-12))
		return perturb(m, correlation*ofTies+math.Sqrt(1-correlation*correlation)*normal())
	}
	a.ties, a.wedges = perturb(im.ties, ofTies), along(im.wedges, 2)
	if im.population.Variance() > 0 {
		a.nodes = max(im.listed, int(math.Round(along(im.population, 1))))
	}
	a.reciprocity = im.returns.quantile(distuv.UnitNormal.CDF(normal()))
	return a
}

var normalCritical = interval.Critical(interval.DefaultLevel, math.Inf(1))

// standardError allows for the degrees of freedom of an estimate's variance.
func standardError(m interval.Measured) float64 {
	return m.HalfWidth(interval.DefaultLevel) / normalCritical
}

func relativeError(m interval.Measured) float64 { return standardError(m) / max(m.Value, 1e-12) }

// perturb moves an estimate by so many standard errors, on a log scale above its floor, and keeps its mean.
func perturb(m interval.Measured, errors float64) float64 {
	excess := m.Value - m.Floor
	spread := min(standardError(m)/max(excess, 1e-12), 1)
	value := m.Floor + excess*math.Exp(spread*errors-spread*spread/2)
	if spread == 1 { // at the floor, the mean cannot be kept without leaving the error out
		value = max(value, m.Value+standardError(m)*(errors-1))
	}
	if m.Ceiling > 0 {
		return min(value, m.Ceiling)
	}
	return value
}
