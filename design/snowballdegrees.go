package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// standIn is a node that just one seed reached. Without that seed it would have
// been unreached, and shown only some of its ties; so it shows what the unreached hide.
type standIn struct {
	seed          graph.Node
	shown, degree int
	// weight is the number of unreached nodes that it stands for.
	weight float64
}

// standIns finds them all, in the order of their seeds. Cost: O(nodes + ties log degree).
func standIns(s *sample.Sample) (all []standIn) {
	g, near := s.Graph, seedsNear(s)
	odds := (1 - s.Rate()) / s.Rate()
	for _, seed := range s.Sampled() {
		for _, v := range append(g.Neighbors(seed), seed) {
			if near[v] != 1 {
				continue
			}
			in := standIn{seed: seed, degree: g.Degree(v), weight: odds / float64(g.Degree(v)+1)}
			for _, w := range g.Neighbors(v) {
				if near[w] > 1 || near[w] == 1 && w != seed && !g.Has(w, seed) {
					in.shown++
				}
			}
			all = append(all, in)
		}
	}
	return all
}

// unreached imputes each node that a snowball did not reach from the ties that it shows, which are most of them,
// by the stand-ins that show as many. It needs no model of the distribution.
type unreached struct {
	*sample.Sample
	// reached and shown count the reached nodes by degree, and the others by the ties that they show.
	reached, shown []float64
	standIns       []standIn
	hidden         []hiddenShares
}

func unreachedOf(s *sample.Sample) *unreached {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *unreached {
		u := &unreached{Sample: s, shown: []float64{float64(s.Population() - s.Graph.Nodes())}, standIns: standIns(s)}
		for v, seeds := range seedsNear(s) {
			if degree := s.Graph.Degree(graph.Node(v)); seeds == 0 {
				u.shown = interval.Tally(u.shown, degree, 1)
			} else {
				u.reached = interval.Tally(u.reached, degree, 1)
			}
		}
		u.hidden = hiddenTies(u.standIns, len(u.shown))
		return u
	})
}

// imputed counts the unreached nodes by their degree.
func (u *unreached) imputed() (counts []float64) {
	for shown, count := range u.shown {
		for extra, share := range u.hidden[shown].shares {
			counts = interval.Tally(counts, min(shown+extra, u.Population()-1), count*share)
		}
	}
	return counts
}

// spread gives the variance of the total of a function of the imputed degrees. Each seed's stand-ins are one unit.
func (u *unreached) spread(of func(degree int) float64) (total interval.Spread) {
	means, scales := make([]float64, len(u.shown)), make([]float64, len(u.shown))
	for shown, count := range u.shown {
		square, hidden := 0.0, u.hidden[shown]
		for extra, share := range hidden.shares {
			means[shown] += share * of(shown+extra)
			square += share * of(shown+extra) * of(shown+extra)
		}
		scales[shown] = count / hidden.weight
		// A hidden tie is hidden at both ends, which doubles the variance of the unreached.
		total.AddVariance(count * (square - means[shown]*means[shown]) * (2 + count*hidden.borrowed))
	}
	influence := 0.0
	for i, in := range u.standIns {
		if in.shown < len(u.shown) {
			influence += in.weight * scales[in.shown] * (of(in.degree) - means[in.shown])
		}
		if i+1 == len(u.standIns) || u.standIns[i+1].seed != in.seed {
			// A seed's stand-ins vary together, and so do the unreached that they stand for.
			total.Add(influence, 1/max(1-u.Rate(), 1e-9))
			influence = 0
		}
	}
	return total
}

// moment estimates the mean of a power of the degree.
func (u *unreached) moment(power int) interval.Measured {
	population, ofReached := float64(u.Population()), interval.Moment(u.reached, power)
	m := interval.Measured{Floor: (ofReached + interval.Moment(u.shown, power)) / population}
	if floats.Sum(u.shown) < 2 { // there is no pair that a tie could hide in
		return interval.Certain(m.Floor)
	}
	m.Value = (ofReached + interval.Moment(u.imputed(), power)) / population
	m.Spread = u.spread(func(degree int) float64 { return math.Pow(float64(degree), float64(power)) / population })
	return m
}

func (snowball) Degrees(_ context.Context, s *sample.Sample, level float64, _ run.Env) (*interval.Distribution, error) {
	u := unreachedOf(s)
	if floats.Sum(u.shown) < 2 {
		return interval.ExactDistribution(Histogram(s)), nil
	}
	imputed := u.imputed()
	b := interval.Band{Centre: floats.CumSum(imputed, imputed)}
	for k := 0; k < len(b.Centre) && level > 0; k++ {
		halfWidth := u.spread(func(degree int) float64 { return float64(min(1, max(0, k+1-degree))) }).HalfWidth(level)
		b.Low, b.High = append(b.Low, b.Centre[k]-halfWidth), append(b.High, b.Centre[k]+halfWidth)
	}
	d := interval.Complete(u.reached, b, s.Population())
	d.Mean, d.SecondMoment = u.moment(1).At(level), u.moment(2).At(level)
	return d, nil
}

// hiddenShares is the distribution of how many ties a node hides, among those that show a given number.
type hiddenShares struct {
	shares []float64
	weight float64
	// borrowed is the variance, as a share of one node's, that comes of leaning on other groups.
	borrowed float64
}

// hiddenTies pools the stand-ins by the ties that they show. Each group leans a
// little on all of them together, which matters only where it has few or none.
func hiddenTies(ins []standIn, groups int) []hiddenShares {
	// A faint geometric guess keeps the intervals open when no stand-in hides a tie.
	overall, typical := []float64{0.25, 0.125, 0.0625, 0.0625}, 1.0
	weights := make([][]float64, groups)
	for i, in := range ins {
		overall, typical = interval.Tally(overall, in.degree-in.shown, 1), typical+(in.weight-typical)/float64(i+1)
		if in.shown < groups {
			weights[in.shown] = interval.Tally(weights[in.shown], in.degree-in.shown, in.weight)
		}
	}
	floats.Scale(1/floats.Sum(overall), overall)
	hidden, lean := make([]hiddenShares, groups), 0.5*typical
	for shown, own := range weights {
		h := hiddenShares{shares: floats.ScaleTo(make([]float64, len(overall)), lean, overall), weight: floats.Sum(own) + lean}
		floats.Add(h.shares[:len(own)], own)
		floats.Scale(1/h.weight, h.shares)
		h.borrowed = math.Pow(lean/h.weight, 2)
		hidden[shown] = h
	}
	return hidden
}
