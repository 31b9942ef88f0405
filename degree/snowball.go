package degree

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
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
	g, seedsNear := s.Graph, design.SeedsNear(s)
	odds := (1 - s.Rate()) / s.Rate()
	for _, seed := range s.Sampled() {
		for _, v := range append(g.Neighbors(seed), seed) {
			if seedsNear[v] != 1 {
				continue
			}
			in := standIn{seed: seed, degree: g.Degree(v), weight: odds / float64(g.Degree(v)+1)}
			for _, w := range g.Neighbors(v) {
				if seedsNear[w] > 1 || seedsNear[w] == 1 && w != seed && !g.Has(w, seed) {
					in.shown++
				}
			}
			all = append(all, in)
		}
	}
	return all
}

// fitSnowball imputes each unreached node from the ties that it shows, which are
// most of them, by the stand-ins that show as many. It needs no model of the
// distribution, and its variance counts each seed's stand-ins as one unit.
func fitSnowball(o *Observed, level float64) *Distribution {
	s := o.sample
	unreached := []float64{float64(s.Population() - s.Graph.Nodes())}
	for v, seeds := range design.SeedsNear(s) {
		if seeds == 0 {
			unreached = interval.Tally(unreached, s.Graph.Degree(graph.Node(v)), 1)
		}
	}
	ins := standIns(s)
	hidden := hiddenTies(ins, len(unreached))
	var imputed []float64
	for shown, count := range unreached {
		for extra, share := range hidden[shown].shares {
			imputed = interval.Tally(imputed, shown+extra, count*share)
		}
	}
	b := interval.Band{Centre: floats.CumSum(make([]float64, len(imputed)), imputed)}

	// spread gives the variance of the total of a function of the imputed degrees.
	spread := func(of func(degree int) float64) (total interval.Spread) {
		means, scales := make([]float64, len(unreached)), make([]float64, len(unreached))
		for shown, count := range unreached {
			square := 0.0
			for extra, share := range hidden[shown].shares {
				means[shown] += share * of(shown+extra)
				square += share * of(shown+extra) * of(shown+extra)
			}
			scales[shown] = count / hidden[shown].weight
			// A hidden tie is hidden at both ends, which doubles the variance of the unreached.
			total.AddVariance(count * (square - means[shown]*means[shown]) * (2 + count*hidden[shown].borrowed))
		}
		influence := 0.0
		for i, in := range ins {
			if in.shown < len(unreached) {
				influence += in.weight * scales[in.shown] * (of(in.degree) - means[in.shown])
			}
			if i+1 == len(ins) || ins[i+1].seed != in.seed {
				// A seed's stand-ins vary together, and so do the unreached that they stand for.
				total.Add(influence, 1/(1-s.Rate()))
				influence = 0
			}
		}
		return total
	}
	if level > 0 {
		b.Low, b.High = slices.Clone(b.Centre), slices.Clone(b.Centre)
		for k := range b.Centre {
			reach := spread(func(degree int) float64 { return float64(min(1, max(0, k+1-degree))) }).HalfWidth(level)
			b.Low[k], b.High[k] = b.Centre[k]-reach, b.Centre[k]+reach
		}
	}
	d := interval.Complete(o.Counts, b, o.Population)
	for power, estimate := range map[int]*interval.Estimate{1: &d.Mean, 2: &d.SecondMoment} {
		population := float64(o.Population)
		m := measured{value: estimate.Value, floor: (interval.Moment(o.Counts, power) + interval.Moment(unreached, power)) / population}
		m.Spread = spread(func(degree int) float64 { return math.Pow(float64(degree), float64(power)) / population })
		*estimate = m.estimate(level)
	}
	return d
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
