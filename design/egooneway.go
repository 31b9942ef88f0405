package design

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/sample"
)

// oneWayShare is the estimated share of nominations that are not returned.
type oneWayShare struct {
	value float64
	influence
	// variance is the part that the influences leave out.
	variance float64
}

// oneWay estimates the share from the links. A small group leans on all the groups of its survey.
func (r *respondents) oneWay(odds []float64) oneWayShare {
	q := oneWayShare{influence: r.newInfluence()}
	if r.Protocol().Symmetrised {
		return r.mergedOneWay(odds)
	} else if !r.OneWay() {
		return q
	}
	// Each link stands for the nominations that start at non-egos like its ends.
	weight := func(l link) float64 {
		if l.mutual {
			return odds[l.a] + odds[l.b] + odds[l.a]*odds[l.b]
		}
		return odds[l.a] + odds[l.a]*odds[l.b]/2
	}
	var oneWay, all, count float64
	for _, l := range r.links {
		if all, count = all+weight(l), count+1; !l.mutual {
			oneWay += weight(l)
		} else {
			count++
		}
	}
	pooled := r.PooledReturns()
	elsewhere := pooled.Returned + pooled.OneWay - count
	// The prior is worth one nomination, or up to 20 if other groups show so many.
	const mostBorrowed = 20
	prior, worth := pooled.OneWay/(pooled.Returned+pooled.OneWay+1), 1+min(elsewhere, mostBorrowed)
	trust := count / (count + worth)
	if q.value = prior; all > 0 {
		q.value += trust * (oneWay/all - prior)
	}
	for at, l := range r.links {
		miss := -q.value
		if !l.mutual {
			miss++
		}
		q.share(r, at, trust*miss*weight(l)/max(all, 1e-300))
	}
	q.variance = (1 - trust) * 2 * prior * (1 - prior) / (count + worth + 1)
	return q
}

// mergedOneWay estimates the share where nominations were merged. A pair of egos then had two chances to be listed,
// so the links exceed what the egos' other ties lead one to expect by just that share.
func (r *respondents) mergedOneWay(odds []float64) oneWayShare {
	q := oneWayShare{value: 0.5, influence: r.newInfluence(), variance: 1.0 / 12}
	linked, outward, f := r.linkedAndOutward(odds)
	if outward == 0 {
		return q
	}
	ratio := 2 * linked / outward
	f = r.newInfluence().plus(1/outward, f)
	// The prior is uniform, or in a survey of groups near their pooled share.
	if len(r.Peers()) > 1 {
		const betweenGroups = 0.15
		q.value, q.variance = min(max(mergedExcess(r.Sample), 0), 1), betweenGroups*betweenGroups
	}
	noise := max(r.spread(odds, f).Variance(), 2*stat.Mean(odds, nil)/outward)
	trust := q.variance / (q.variance + noise)
	q.value = min(max(q.value+trust*(ratio-1-q.value), 0), 1)
	q.influence, q.variance = q.plus(trust, f), (1-trust)*(1-trust)*q.variance
	return q
}

// linkedAndOutward returns two estimates of the ties between egos and non-egos: half of one from the links, and the
// count itself. The influence is that on their ratio, times the count.
func (r *respondents) linkedAndOutward(odds []float64) (linked, outward float64, f influence) {
	f, c := r.newInfluence(), creditsOf(r.Sample)
	for _, l := range r.links {
		linked += (odds[l.a] + odds[l.b]) / 2
	}
	outward = floats.Sum(c.outward)
	ratio := 2 * linked / max(outward, 1)
	floats.AddScaled(f.ego, -ratio, c.outward)
	for at, l := range r.links {
		// Without one of its egos, a link would have been an outward tie as often as it was named by the other.
		f.share(r, at, odds[l.a]+odds[l.b]+1)
	}
	return linked, outward, f
}

// mergedExcess returns by what share egos are more often tied to each other than to the rest, over all groups.
// Merging nominations explains up to 1.
func mergedExcess(s *sample.Sample) float64 {
	type key struct{}
	return sample.DerivePooled(s, key{}, func(groups []*sample.Sample) float64 {
		var allLinked, allOutward float64
		for _, group := range groups {
			linked, outward, _ := respondentsOf(group).linkedAndOutward(ResponseOf(group).odds)
			allLinked, allOutward = allLinked+linked, allOutward+outward
		}
		return 2*allLinked/max(allOutward, 1) - 1
	})
}
