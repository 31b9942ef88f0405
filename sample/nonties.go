package sample

import (
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
)

// NonTies draws weighted non-ties from a holdout that has too many to visit.
// Weighted sums over the draws are unbiased for sums over all hidden non-ties.
//
// Uniform draws would almost never meet the non-ties that methods rank high, and those decide precision. So a draw
// is made in one of several ways: uniformly, in proportion to the ends' observed degrees, by a short walk on the
// observed ties and, if those are directed, against one of them. Its weight is the inverse of the mixture's density
// (the balance heuristic of Veach and Guibas 1995), and at most a few times that of a uniform draw.
type NonTies struct {
	holdout *Holdout
	// Each node appears in these ends once for every observed tie that it has.
	probeEnds []graph.Node
	// targets and targetEnds are those of the first mode's probes, and of the second's.
	targets, targetEnds [2][]graph.Node
	ways                []way
}

// way is a way to draw a pair. All but the first start at the end of an observed tie.
type way int

const (
	uniformly way = iota
	byDegree
	// byWalk takes two steps, or three where there are two modes.
	byWalk
	byOneStep
)

// NonTies prepares draws in O(nodes + ties). The result is safe for concurrent use.
func (h *Holdout) NonTies() *NonTies {
	t := &NonTies{holdout: h, probeEnds: endsOf(h.Train.Graph, h.Probes), ways: []way{uniformly}}
	t.targets[0] = h.Targets()
	if h.Train.Mode != nil {
		t.targets[1] = slices.DeleteFunc(slices.Clone(t.targets[0]), func(v graph.Node) bool { return t.modeOf(v) == 1 })
		t.targets[0] = slices.DeleteFunc(t.targets[0], func(v graph.Node) bool { return t.modeOf(v) == 0 })
	}
	for mode, targets := range t.targets {
		t.targetEnds[mode] = endsOf(h.Train.Graph, targets)
	}
	if len(t.probeEnds) > 0 && h.Train.Arcs != nil {
		t.ways = append(t.ways, uniformly, byDegree, byDegree, byWalk, byWalk, byOneStep)
	} else if len(t.probeEnds) > 0 {
		t.ways = append(t.ways, byDegree, byWalk)
	}
	return t
}

func endsOf(g *graph.Graph, nodes []graph.Node) []graph.Node {
	count := 0
	for _, v := range nodes {
		count += g.Degree(v)
	}
	ends := make([]graph.Node, 0, count)
	for _, v := range nodes {
		for range g.Degree(v) {
			ends = append(ends, v)
		}
	}
	return ends
}

func (t *NonTies) modeOf(v graph.Node) int32 {
	if mode := t.holdout.Train.Mode; mode != nil {
		return mode.Level(v)
	}
	return 0
}

// Draw makes count of a study's total draws, and visits those that hit a
// hidden non-tie, a probe first. A pair may come more than once.
func (t *NonTies) Draw(rng *rand.Rand, count, total int, visit func(pair graph.Pair, weight float64)) {
	h := t.holdout
	var scratch []graph.Node
	for i := 0; i < count && len(h.Probes) > 0; i++ {
		u, v := t.pick(rng, t.ways[rng.IntN(len(t.ways))])
		if !h.hides(u, v) || h.Tied(u, v) {
			continue
		}
		walked := t.walks(u, v, &scratch)
		density := t.density(u, v, walked)
		if h.IsProbe(v) && h.Train.Arcs == nil { // the pair can be drawn from either end
			density += t.density(v, u, walked)
		}
		visit(graph.Pair{U: u, V: v}, 1/(density*float64(total)))
	}
}

// Visit is Draw of a study's every draw, except that it visits each hidden non-tie once if there are no more of them.
func (t *NonTies) Visit(rng *rand.Rand, draws int, visit func(pair graph.Pair, weight float64)) {
	h := t.holdout
	if h.Pairs() > int64(draws) {
		t.Draw(rng, draws, draws, visit)
		return
	}
	for _, u := range h.Probes {
		for _, v := range t.targets[t.modeOf(u)] {
			if h.Counts(u, v) && !h.Tied(u, v) {
				visit(graph.Pair{U: u, V: v}, 1)
			}
		}
	}
}

// pick returns a probe and another node, or the probe twice if the way leads nowhere.
func (t *NonTies) pick(rng *rand.Rand, how way) (u, v graph.Node) {
	oneOf := func(nodes []graph.Node) graph.Node {
		if len(nodes) == 0 {
			return u
		}
		return nodes[rng.IntN(len(nodes))]
	}
	if how == uniformly {
		u = oneOf(t.holdout.Probes)
		return u, oneOf(t.targets[t.modeOf(u)])
	}
	if u = oneOf(t.probeEnds); how == byDegree {
		return u, oneOf(t.targetEnds[t.modeOf(u)])
	}
	g := t.holdout.Train.Graph
	if v = oneOf(g.Neighbors(u)); how == byOneStep {
		return u, v
	}
	if t.holdout.Train.Mode != nil {
		v = oneOf(g.Neighbors(v))
	}
	return u, oneOf(g.Neighbors(v))
}

// walks sums, over the walks of byWalk between two nodes, the inverse of the product of their inner nodes' degrees.
func (t *NonTies) walks(u, v graph.Node, scratch *[]graph.Node) (sum float64) {
	g := t.holdout.Train.Graph
	twoSteps := func(from, to graph.Node) (sum float64) {
		*scratch = graph.Common((*scratch)[:0], g.Neighbors(from), g.Neighbors(to))
		for _, middle := range *scratch {
			sum += 1 / float64(g.Degree(middle))
		}
		return sum
	}
	if t.holdout.Train.Mode == nil {
		return twoSteps(u, v)
	}
	if g.Degree(u) > g.Degree(v) {
		u, v = v, u
	}
	for _, first := range g.Neighbors(u) {
		sum += twoSteps(first, v) / float64(g.Degree(first))
	}
	return sum
}

// density returns the chance that one draw gives the probe u and then v.
func (t *NonTies) density(u, v graph.Node, walked float64) (sum float64) {
	g, mode, ends := t.holdout.Train.Graph, t.modeOf(u), float64(len(t.probeEnds))
	chances := [...]float64{
		uniformly: 1 / (float64(len(t.holdout.Probes)) * float64(len(t.targets[mode]))),
		byDegree:  float64(g.Degree(u)) / ends * float64(g.Degree(v)) / float64(max(1, len(t.targetEnds[mode]))),
		byWalk:    walked / ends,
		byOneStep: 0,
	}
	if t.holdout.Train.IsSampled(v) && g.Has(u, v) {
		chances[byOneStep] = 1 / ends
	}
	for _, how := range t.ways {
		sum += chances[how]
	}
	return sum / float64(len(t.ways))
}
