package design

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// counted is an estimate of the ties from one set of odds.
type counted struct {
	ties float64
	influence
	// variance is the part that the influences leave out.
	variance float64
}

// countTies estimates the ties that a census would show, or with those that went unreported. Cost: O(egos + links).
func (r *respondents) countTies(odds []float64) (c counted) {
	switch {
	case r.Arcs != nil:
		c.ties, c.influence = r.total(odds, r.Reported)
		return c
	case r.AddsUnreported() || r.Anonymous() || r.cluster != nil:
		return r.countByDegree(odds)
	}
	credits, q := creditsOf(r.Sample), r.oneWay(odds)
	c.ties, c.influence = credits.symmetric(odds)
	if q.value == 0 && q.variance == 0 {
		return c
	}
	missed, ofMissed := credits.unreturned(odds)
	switch {
	case r.Protocol().Ties == sample.Both:
		// Only a share of the nominations of non-egos, seen or not, are ties.
		open, mutual := c.ties-float64(len(r.links)), r.newInfluence()
		ofOpen := c.plus(0, mutual)
		c.ties = (1 - q.value) * open
		for at, l := range r.links {
			if ofOpen.share(r, at, -1); l.mutual {
				c.ties++
				mutual.share(r, at, 1)
			}
		}
		c.influence, missed = mutual.plus(1-q.value, ofOpen), -open
	case r.Protocol().Symmetrised:
		// The lists hold the ties by which other egos named an ego too.
		for _, l := range r.links {
			missed -= (odds[l.a] + odds[l.b]) * q.value / (1 + q.value)
		}
		fallthrough
	default:
		c.ties, c.influence = c.ties+q.value*missed, c.plus(q.value, ofMissed)
	}
	c.influence, c.variance = c.plus(missed, q.influence), missed*missed*q.variance
	return c
}

// countByDegree sums the degrees that the egos' own reports imply, for when how often they were named is no guide.
func (r *respondents) countByDegree(odds []float64) (c counted) {
	u, prior := r.unreported(odds), r.creditPriors()
	c.ties, c.influence = r.total(odds, func(i int) float64 { return prior[r.cell[i]] * u.unbiased(i) })
	c.variance = math.Pow(c.ties*u.logError(), 2)
	return c
}

// controlledOf corrects the count for the chance imbalance between respondents and the rest that the response leaves,
// by the method of control variates. The error of the response's slope enters by how much it moves the result.
func controlledOf(s *sample.Sample) counted {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) counted {
		r, b := ResponseOf(s), balanceOf(s)
		c, coefficient := r.countTies(r.odds), 0.0
		if b.usable() {
			control := b.influence(r.odds)
			coefficient = r.covariance(r.odds, c.influence, control) / b.variance(r.odds)
			c.ties, c.influence = c.ties-coefficient*b.gap(r.odds), c.plus(-coefficient, control)
		}
		c.variance += r.slopeVariance(func(odds []float64) float64 { return r.countTies(odds).ties - coefficient*b.gap(odds) })
		return c
	})
}

func (ego) Ties(s *sample.Sample) interval.Measured {
	r, c := ResponseOf(s), controlledOf(s)
	m := interval.Measured{Value: c.ties, Spread: r.spread(r.odds, c.influence)}
	// Even egos who all agree leave room for one more who does not.
	meanOdds, halfDegree := stat.Mean(r.odds, nil), c.ties/float64(s.Population())
	m.AddVariance(c.variance + meanOdds*(1+meanOdds)/4*(1+halfDegree*halfDegree/float64(len(r.egos))))
	return m
}

// slopeVariance returns the variance of a function of the odds that comes of not knowing the slope.
func (r *Response) slopeVariance(of func(odds []float64) float64) float64 {
	if r.SlopeError == 0 {
		return 0
	}
	return math.Pow((of(r.oddsAt(r.Slope+r.SlopeError))-of(r.oddsAt(r.Slope-r.SlopeError)))/2, 2)
}

// UncorrectedTies returns the estimate of the ties from an ego sample had its respondents been taken as drawn.
func UncorrectedTies(s *sample.Sample) float64 {
	r := respondentsOf(s)
	return r.countTies(r.designOdds()).ties
}
