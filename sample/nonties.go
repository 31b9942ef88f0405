package sample

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
)

// NonTies draws weighted non-ties from a holdout that has too many to visit.
// Weighted sums over the draws are unbiased for sums over all hidden non-ties.
//
// Uniform draws would almost never meet the non-ties that methods rank high,
// and those decide precision. So a draw is made in one of three ways, equally
// often: uniformly, in proportion to the ends' observed degrees, or by two
// steps through an ego. Its weight is the inverse of the mixture's density
// (the balance heuristic of Veach and Guibas 1995), and at most three times
// that of a uniform draw.
type NonTies struct {
	holdout   *Holdout
	unsampled []graph.Node
	// Each node appears in these once for every ego that named it.
	probeEnds, unsampledEnds []graph.Node
}

// NonTies prepares draws in O(nodes + ties). The result is safe for concurrent use.
func (h *Holdout) NonTies() *NonTies {
	t := &NonTies{holdout: h, unsampled: h.Train.Unsampled(h.Train.Population())}
	for _, v := range t.unsampled {
		for range h.Train.Graph.Degree(v) {
			t.unsampledEnds = append(t.unsampledEnds, v)
		}
	}
	for _, v := range h.Probes {
		for range h.Train.Graph.Degree(v) {
			t.probeEnds = append(t.probeEnds, v)
		}
	}
	return t
}

// Draw makes count of a study's total draws, and visits those that hit a
// hidden non-tie, a probe first. A pair may come more than once.
func (t *NonTies) Draw(rng *rand.Rand, count, total int, visit func(pair graph.Pair, weight float64)) {
	h, g := t.holdout, t.holdout.Train.Graph
	pick := func(nodes []graph.Node) graph.Node { return nodes[rng.IntN(len(nodes))] }
	ways := 3
	if len(t.probeEnds) == 0 {
		ways = 1
	}
	var shared []graph.Node
	for range count {
		var u, v graph.Node
		switch rng.IntN(ways) {
		case 0:
			u, v = pick(h.Probes), pick(t.unsampled)
		case 1:
			u, v = pick(t.probeEnds), pick(t.unsampledEnds)
		default:
			u = pick(t.probeEnds)
			v = pick(g.Neighbors(pick(g.Neighbors(u))))
		}
		if u == v || h.Train.IsSampled(v) || h.Tied(u, v) {
			continue
		}
		density := 1 / (float64(len(h.Probes)) * float64(len(t.unsampled)))
		if ways > 1 {
			near := float64(g.Degree(u)) * float64(g.Degree(v)) / float64(len(t.unsampledEnds))
			shared = graph.Common(shared[:0], g.Neighbors(u), g.Neighbors(v))
			for _, ego := range shared {
				near += 1 / float64(g.Degree(ego))
			}
			density += near / float64(len(t.probeEnds))
		}
		if h.IsProbe(v) {
			density *= 2 // the pair can be drawn from either end
		}
		visit(graph.Pair{U: u, V: v}, float64(ways)/(density*float64(total)))
	}
}
