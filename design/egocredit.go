package design

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/sample"
)

// Credit returns the share of a tie that counts for its first end, given how often
// each end was named by egos other than the two. It favours the end named less, so
// that it matters little whether a hub was drawn. The two shares sum to 1, which
// keeps the egos' total unbiased.
func Credit(named, otherNamed float64) float64 { return (otherNamed + 0.5) / (named + otherNamed + 1) }

// credits sums, for each ego, over the alters that it named who were not asked.
type credits struct {
	*respondents
	// outward counts those alters, and credit is the ego's share of the ties to them.
	outward, credit []float64
	// lost is by how much that credit falls with the last time that the ego was named.
	lost []float64
	// shifted is what an ego's own namings add to other egos' credit, in units of their mean odds.
	shifted []float64
	// prior takes the place of Credit's half, by cell. It is 1 if the other mode was never asked.
	prior []float64
}

func (c *credits) of(i, own, other int32) float64 {
	return (float64(other) + c.prior[c.cell[i]]) / float64(own+other+1)
}

// creditsOf costs O(nodes + ties), once.
func creditsOf(s *sample.Sample) *credits {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *credits {
		r, n := respondentsOf(s), len(s.Sampled())
		c := &credits{r, make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), r.creditPriors()}
		// gains sums, for each alter, what one naming of it adds to the credit of all who named it.
		gains := make([]float32, len(r.named))
		for i, ego := range r.egos {
			i, own := int32(i), r.named[ego]
			for _, v := range r.list(ego) {
				if s.IsSampled(v) {
					continue
				}
				other := r.named[v] - 1
				credit := c.of(i, own, other)
				gain := credit - c.of(i, own, max(other-1, 0))
				c.outward[i], c.credit[i] = c.outward[i]+1, c.credit[i]+credit
				c.lost[i] += c.of(i, max(own-1, 0), other) - credit
				c.shifted[i], gains[v] = c.shifted[i]-gain, gains[v]+float32(gain)
			}
		}
		// Given that an alter was not asked, there is one fewer of the others for an ego to stand for.
		if others := float64(s.Population() - n); s.Mode == nil && others > 0 {
			floats.Scale((others-1)/others, c.credit)
		}
		for i, ego := range r.egos {
			for _, v := range r.list(ego) {
				c.shifted[i] += float64(gains[v])
			}
		}
		return c
	})
}

func (r *respondents) creditPriors() []float64 {
	if r.Mode == nil {
		return slices.Repeat([]float64{0.5}, len(r.unasked))
	}
	rates := make([]float64, 2)
	for _, cell := range r.cell {
		rates[cell]++
	}
	for cell, egos := range rates {
		rates[cell] = egos / (egos + r.unasked[cell])
	}
	floats.Scale(1/floats.Sum(rates), rates)
	return rates
}

// symmetric estimates the ties as if every nomination were returned: those seen, and each ego's credit in its ties
// to non-egos for every non-ego that it stands for. Cost: O(egos + links).
func (c *credits) symmetric(odds []float64) (ties float64, f influence) {
	f, meanOdds := c.newInfluence(), stat.Mean(odds, nil)
	for i := range odds {
		ties += c.outward[i] + odds[i]*c.credit[i]
		f.ego[i] = c.outward[i] + odds[i]*c.credit[i] + meanOdds*c.shifted[i]
	}
	for at, l := range c.links {
		// Without one ego, the other would have had this tie to a non-ego, and been named once less.
		own, other := c.named[c.egos[l.a]], c.named[c.egos[l.b]]-1
		if l.mutual {
			own--
		}
		credit := c.of(l.a, own, other)
		ofA, ofB := odds[l.a]*credit, odds[l.b]*(1-credit)
		lostByA, lostByB := odds[l.a]*c.lost[l.a], odds[l.b]*c.lost[l.b]
		if !l.mutual {
			ofB, lostByA = -1, 0
		}
		f.ego[l.a] -= ofB + lostByB
		f.ego[l.b] -= ofA + lostByA
		f.link[at] = -(1 + ofA + ofB + lostByA + lostByB)
	}
	return ties + float64(len(c.links)), f
}

// unreturned estimates how many ties symmetric would miss if no nomination were returned: those by which a non-ego
// names an ego, and the rest of the credit in those between non-egos. Cost: O(egos + links).
func (c *credits) unreturned(odds []float64) (ties float64, f influence) {
	for i, ego := range c.egos {
		ties += odds[i] * (float64(len(c.list(ego))) - c.credit[i])
	}
	// With it, symmetric would be the weighted sum of the lists, but for the mutual links.
	_, ofSymmetric := c.symmetric(odds)
	_, ofLists := c.total(odds, func(i int) float64 { return float64(len(c.list(c.egos[i]))) })
	f = ofLists.plus(-1, ofSymmetric)
	for at, l := range c.links {
		if l.mutual {
			f.share(c.respondents, at, -1)
		}
	}
	return ties, f
}
