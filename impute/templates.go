package impute

import (
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
)

// templates draw the ties that no list of candidates holds, by a smoothed bootstrap of the ties seen: a node copies
// the tie of one like it, to a node like that tie's other end. This keeps how communities, attributes and degrees mix,
// at a cost of O(1) a tie.
type templates struct {
	// order has the nodes by mode, community, attribute and degree, so that those near each other are alike.
	order []graph.Node
	// heads lists the other ends of the ties seen, in that order, and firstHead says where each node's start.
	heads     []graph.Node
	firstHead []int32
	// slots lists each node once for every stub that it had when they were laid out. alive counts those left.
	slots []graph.Node
	alive int
}

func (w *wiring) newTemplates() templates {
	t := templates{order: w.byDegree, firstHead: make([]int32, len(w.nodes))}
	if by := &w.communities.sorting; len(by.Levels) > 0 {
		t.order = sortNodes(t.order, by.level)
	}
	t.order = sortNodes(t.order, func(v graph.Node) int32 { return w.labels[v] })
	if regionOf := w.communities.regionOf; len(w.communities.inRegion) > 1 {
		t.order = sortNodes(t.order, func(v graph.Node) int32 { return regionOf[w.labels[v]] })
	}
	if w.dyads.Mode != nil {
		t.order = sortNodes(t.order, w.mode)
	}
	seen := w.sample.Graph
	if w.dyads.Directed {
		seen, _ = w.sample.Arcs.Rows()
	}
	t.heads = make([]graph.Node, 0, 2*seen.Ties()+1)
	for _, v := range t.order {
		if t.firstHead[v] = int32(len(t.heads)); int(v) < seen.Nodes() {
			t.heads = append(t.heads, seen.Neighbors(v)...)
		}
	}
	return t
}

func (w *wiring) layOutSlots() {
	t := &w.templates
	t.slots = t.slots[:0]
	for _, v := range t.order {
		w.nodes[v].slot = int32(len(t.slots))
		for range w.nodes[v].stubs {
			t.slots = append(t.slots, v)
		}
	}
	t.alive = len(t.slots)
}

// near returns a random place below size that is within reach of the centre, as far as the ends allow.
func near(centre, reach, size int, rng *rand.Rand) int {
	lo, hi := max(0, min(centre, size)-reach), min(size, centre+reach)
	return lo + rng.IntN(hi-lo)
}

// template returns the other end of a tie seen at a node like u, or any node if no tie was seen.
// The higher the blur, the less alike.
func (w *wiring) template(u graph.Node, blur int) graph.Node {
	t := &w.templates
	if len(t.heads) == 0 {
		return graph.Node(w.rng.IntN(len(w.nodes)))
	}
	return t.heads[near(int(t.firstHead[u]), (16+2*int(w.nodes[u].degree))<<blur, len(t.heads), w.rng)]
}

// byTemplate finds u a partner with a stub left. It asks for less likeness with each try that fails.
func (w *wiring) byTemplate(u graph.Node) (v graph.Node, found bool) {
	const closeTries, tries = 10, 32
	t, from, tilt := &w.templates, &w.nodes[u], w.crossingTilt
	if 3*t.alive < len(t.slots) {
		w.layOutSlots()
	}
	for try := 0; try < tries && t.alive > 0; try++ {
		blur := max(0, try-closeTries)
		like := &w.nodes[w.template(u, blur/2)]
		if try < closeTries/2 && w.sends == nil && like.degree > from.degree+from.degree/2+1 {
			continue // such nodes have had their turns
		}
		slot := near(int(like.slot), (16+4*int(like.degree))<<blur, len(t.slots), w.rng)
		v = t.slots[slot]
		to, keep := &w.nodes[v], 1/tilt
		if to.label != from.label {
			keep = tilt
		}
		alike := blur > 0 || to.label == like.label && (keep >= 1 || w.rng.Float32() < keep)
		if alike && int32(slot) < to.slot+to.stubs && w.allows(u, v) {
			return v, true
		}
	}
	return 0, false
}

// stretch deals with a stub of u that found no other. So that the total holds, every second one is tied to a
// non-respondent that has all its ties already, and so is any that would leave u an isolate.
func (w *wiring) stretch(u graph.Node) {
	cost := 1 + int(flag(w.sends == nil))
	if w.owed++; w.owed < cost && len(w.neighbors[u]) > 0 {
		return
	}
	const tries = 12
	for try := range tries {
		v := w.template(u, try/3)
		for step := 0; step < 2*(try%2) || step < 2 && w.answered(v); step++ {
			if around := w.neighbors[v]; len(around) > 0 {
				v = around[w.rng.IntN(len(around))]
			}
		}
		if (!w.answered(v) || w.sends != nil) && w.nodes[v].degree > 0 && w.allows(u, v) {
			w.tie(u, v)
			w.owed -= cost
			return
		}
	}
}

func shuffledNodes(n int, rng *rand.Rand) []graph.Node {
	nodes := make([]graph.Node, n)
	for v := range graph.Node(n) {
		place := rng.Int32N(v + 1)
		nodes[v], nodes[place] = nodes[place], v
	}
	return nodes
}

// sortNodes returns the nodes stably sorted by a key from 0, by counting.
func sortNodes(nodes []graph.Node, key func(graph.Node) int32) []graph.Node {
	keys := make([]int32, len(nodes), len(nodes)+1)
	for i, v := range nodes {
		keys[i] = key(v)
	}
	starts := make([]int32, slices.Max(append(keys, 0))+2)
	for _, k := range keys {
		starts[k+1]++
	}
	for k := 1; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	sorted := make([]graph.Node, len(nodes))
	for i, k := range keys {
		sorted[starts[k]] = nodes[i]
		starts[k]++
	}
	return sorted
}
