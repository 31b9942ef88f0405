package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/interval"
)

// influence says how an estimate from an ego sample would change had some egos not answered.
type influence struct {
	// ego is what the estimate would lose with each ego.
	ego []float64
	// link is the part of that which two linked egos share: it would be lost with either. It may be nil.
	link []float64
}

func (r *respondents) newInfluence() influence {
	return influence{make([]float64, len(r.egos)), make([]float64, len(r.links))}
}

// share adds to the estimate a term that needs both egos of a link.
func (f influence) share(r *respondents, at int, term float64) {
	f.link[at] += term
	f.ego[r.links[at].a] += term
	f.ego[r.links[at].b] += term
}

// plus returns the influence on one estimate plus a multiple of another.
func (f influence) plus(factor float64, other influence) influence {
	sum := influence{slices.Clone(f.ego), make([]float64, max(len(f.link), len(other.link)))}
	copy(sum.link, f.link)
	floats.AddScaled(sum.ego, factor, other.ego)
	floats.AddScaled(sum.link[:len(other.link)], factor, other.link)
	return sum
}

// spread returns the sampling variance of an estimate, by the jackknife's linear form (Wolter 2007, chapter 6).
// That counts a term which two egos share twice (Efron and Stein 1981), so such terms are taken off once.
// Cost: O(egos + links).
func (r *respondents) spread(odds []float64, f influence) (spread interval.Spread) {
	units := r.units(odds, f.ego)
	var shared float64
	for at, term := range f.link {
		a, b := odds[r.links[at].a], odds[r.links[at].b]
		shared += term * term * a / (1 + a) * b / (1 + b)
	}
	for _, u := range units {
		spread.Add(u.influence, u.unsampled)
	}
	if r.cluster != nil {
		// Clusters are few, and their squares no guide to how few carry the variance.
		freedom := float64(len(units) - int(slices.Max(r.stratum)) - 1)
		variance, satterthwaite := spread.Variance(), 3*spread.Freedom()
		spread = interval.Spread{}
		spread.AddEstimate(variance, max(1, min(freedom, satterthwaite)))
		return spread
	}
	spread.AddVariance(max(-shared, shared-spread.Variance()))
	return spread
}

// covariance is that of two estimates, from the variances of their sum and their difference.
func (r *respondents) covariance(odds []float64, f, g influence) float64 {
	scale := math.Sqrt(r.spread(odds, f).Variance() / max(r.spread(odds, g).Variance(), 1e-300))
	return (r.spread(odds, f.plus(scale, g)).Variance() - r.spread(odds, f.plus(-scale, g)).Variance()) / max(4*scale, 1e-300)
}

// unit is an ego or a cluster, as drawn.
type unit struct {
	influence, weight float64
	// unsampled is the finite-population correction.
	unsampled float64
	stratum   int32
}

// units sums influences over the units drawn, and centres them in each stratum, whose size was fixed.
func (r *respondents) units(odds, influences []float64) []unit {
	units, egos := make([]unit, len(odds)), make([]float64, len(odds))
	if r.cluster != nil {
		units = units[:slices.Max(r.cluster)+1]
	}
	for i, influence := range influences {
		at, stratum := i, r.stratum[i]*int32(len(r.unasked))+r.cell[i]
		if r.cluster != nil {
			at, stratum = int(r.cluster[i]), r.stratum[i]
		}
		u := &units[at]
		u.influence, u.weight, u.stratum, egos[at] = u.influence+influence, u.weight+1+odds[i], stratum, egos[at]+1
	}
	type sums struct{ influence, weight, count float64 }
	strata := make([]sums, (int(slices.Max(r.stratum))+1)*len(r.unasked))
	var all sums
	for at := range units {
		u := &units[at]
		u.unsampled = 1 - egos[at]/u.weight
		for _, s := range [2]*sums{&strata[u.stratum], &all} {
			*s = sums{s.influence + u.unsampled*u.influence, s.weight + u.unsampled*u.weight, s.count + 1}
		}
	}
	for at := range units {
		u, s := &units[at], strata[units[at].stratum]
		if s.count == 1 { // a lonely unit is compared with all the others, as surveys usually do
			s = all
		}
		if s.count > 1 && s.weight > 0 {
			u.influence -= u.weight * s.influence / s.weight
			u.unsampled *= s.count / (s.count - 1)
		}
	}
	return units
}

// total estimates the sum over the population of a value that each ego shows.
func (r *respondents) total(odds []float64, value func(i int) float64) (total float64, f influence) {
	f.ego = make([]float64, len(odds))
	for i := range odds {
		f.ego[i] = (1 + odds[i]) * value(i)
		total += f.ego[i]
	}
	return total, f
}
