package impute

import (
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// option is a possible partner in one turn.
type option struct {
	node graph.Node
	odds float32
	// common counts common neighbours, and allocation sums the inverses of their degrees (Zhou, Lü and Zhang 2009).
	common, allocation float32
}

// listOptions gathers u's candidates and the neighbours of its neighbours, as far as they have stubs.
func (w *wiring) listOptions(u graph.Node, wanted int32) {
	w.options, w.stamp = w.options[:0], w.stamp-1
	w.nodes[u].mark = w.stamp
	for i := 0; i < len(w.neighbors[u]) && wanted > 0; i++ {
		w.nodes[w.neighbors[u][i]].mark = w.stamp
	}
	partners, chances := w.candidates.row(u)
	for i, v := range partners {
		node, chance := &w.nodes[v], chances[i]
		if wanted > 0 && node.stubs > 0 && node.mark != w.stamp {
			// A node that has more stubs than its remaining chances would fill is the likelier to be picked.
			urgency := float32(node.stubs) / (max(node.listed, chance) + node.rest*w.unplayed)
			node.mark = int32(len(w.options))
			w.options = append(w.options, option{node: v, odds: urgency * chance / (1.001 - chance)})
		}
		node.listed -= chance
	}
	if wanted == 0 || !w.pulled {
		return
	}
	if w.named == nil {
		for _, via := range w.neighbors[u] {
			w.addPaths(via, wanted)
		}
		return
	}
	// An arc makes a transitive triple if it goes to someone whom a neighbour names.
	for _, via := range w.neighbors[u] {
		w.addAmong(w.named[via], via, wanted)
	}
	// It makes a second one if u names that neighbour.
	for _, via := range w.named[u] {
		w.addAmong(w.named[via], via, wanted)
	}
}

// addPaths counts a common neighbour for each open neighbour of via.
func (w *wiring) addPaths(via graph.Node, wanted int32) {
	w.nodes[via].full += w.addAmong(w.neighbors[via][w.nodes[via].full:], via, wanted)
}

// addAmong is addPaths for some of via's neighbours, or for a random run of them if they are many.
// It moves those that have no stubs to the front, and counts them.
func (w *wiring) addAmong(open []graph.Node, via graph.Node, wanted int32) int32 {
	allocation := 1 / float32(w.nodes[via].degree)
	lo, hi, full := 0, len(open), 0
	if most := 16 + 4*int(wanted); hi > most {
		allocation *= float32(hi) / float32(most)
		lo = w.rng.IntN(hi - most + 1)
		hi = lo + most
	}
	for i := lo; i < hi; i++ {
		v := open[i]
		node := &w.nodes[v]
		if node.stubs == 0 {
			open[i], open[full] = open[full], v
			full++
			continue
		}
		if node.mark == w.stamp {
			continue
		}
		if uint32(node.mark) >= uint32(len(w.options)) || w.options[node.mark].node != v {
			node.mark = int32(len(w.options))
			w.options = append(w.options, option{node: v})
		}
		w.options[node.mark].common++
		w.options[node.mark].allocation += allocation
	}
	return int32(full)
}

// weight returns the odds of an option, after the tilts.
func (w *wiring) weight(u *vertex, o option, crossingTilt float32) float32 {
	v, odds := &w.nodes[o.node], o.odds
	if v.mark == w.stamp {
		return 0
	}
	if v.label != u.label {
		odds *= crossingTilt
	}
	if o.common == 0 {
		return odds
	}
	inverse := 1 / float32(math.Sqrt(float64(float32(u.degree)*float32(v.degree))))
	strength := max(w.pull.strength, -w.pull.strength)
	// This is about exponential in the cosine of the two neighbourhoods.
	factor := 1 + strength*o.common*inverse/2
	factor *= factor
	factor *= factor
	if factor *= factor; w.pull.strength < 0 {
		return odds / factor
	}
	// A path makes a pair possible even if it is no candidate, the more so between nodes of low degree.
	byPaths := strength * o.allocation * w.meanDegree * inverse * float32(v.stubs) / float32(v.degree)
	return (odds + byPaths) * factor
}

// race picks up to wanted partners by Pareto sampling (Rosén 1997): each option arrives at a random time that is
// early if its odds are high, and the pairs off the list arrive as one stream at the rate rest. The race ends when
// about enough should have arrived, or so many times later as stretch says.
func (w *wiring) race(u graph.Node, wanted int32, rest, stretch float32) (picked int32) {
	w.steer()
	from, tilt, total := w.nodes[u], min(1, w.crossingTilt), rest
	w.weights = w.weights[:0]
	for _, o := range w.options {
		weight := w.weight(&from, o, tilt)
		w.weights, total = append(w.weights, weight), total+weight
	}
	end := stretch * (1.5*float32(wanted) + 3) / (total + 1e-20)
	w.arrivals = w.arrivals[:0]
	stream := w.rng.Uint64()
	for i, weight := range w.weights {
		if p := float32(run.Mix(stream+uint64(i))>>40) / (1 << 24); p < end*weight*(1-p) {
			w.arrivals = append(w.arrivals, uint64(math.Float32bits(p/(weight*(1-p))))<<32|uint64(w.options[i].node))
		}
	}
	slices.Sort(w.arrivals)
	arrivals, next := w.arrivals, float32(w.rng.ExpFloat64())/rest
	for picked < wanted && (len(arrivals) > 0 || next < end) {
		var v graph.Node
		found := true
		if len(arrivals) > 0 && math.Float32frombits(uint32(arrivals[0]>>32)) < next {
			v, arrivals = graph.Node(uint32(arrivals[0])), arrivals[1:]
		} else if v, found = w.byTemplate(u); found {
			next += float32(w.rng.ExpFloat64()) / rest
		} else {
			next = float32(math.Inf(1))
		}
		if found && w.allows(u, v) {
			w.tie(u, v)
			picked++
		}
	}
	return picked
}
