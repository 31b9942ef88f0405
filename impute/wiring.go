package impute

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
)

// wiring joins stubs into ties by sequential imputation (Kong, Liu and Wong 1994). Nodes take turns, those of high
// degree first, as if each were interviewed. A node picks its partners by the model's odds, tilted toward its
// community and toward the nodes that earlier turns have given it neighbours in common with.
// Cost: O(candidates + ties × a bounded number of paths).
type wiring struct {
	*Imputer
	*partition
	rng  *rand.Rand
	pull pull
	// pulled says that it acts in this turn.
	pulled     bool
	meanDegree float32

	nodes []vertex
	// neighbors lists each node's ties so far, without direction.
	neighbors [][]graph.Node
	// named lists whom each node names so far. It is nil unless the network is directed and there is a pull.
	named [][]graph.Node
	// byDegree has the nodes in the order of their turns.
	byDegree  []graph.Node
	templates templates
	// excess is by how many the ties that cross communities exceed their share.
	excess, tolerance float64
	crossingTilt      float32

	pass
	options  []option
	weights  []float32
	arrivals []uint64
}

// pass is one round of turns.
type pass struct {
	// sends is nil if a tie takes a stub of one kind from both its ends.
	sends []int32
	// exact forbids ties beyond a node's stubs.
	exact bool
	made  []graph.Pair
	// unplayed is the share of all stubs that belong to nodes whose turn is still to come.
	unplayed float32
	// stamp tells the marks of this turn from older ones.
	stamp int32
	// owed counts stubs that found no partner, less those that ties beyond the stubs have made up for.
	owed int
}

// vertex is what a turn needs to know of a possible partner, in half a cache line.
type vertex struct {
	// stubs are the ties that the node can still receive.
	stubs, label int32
	// listed sums its chances with the candidates whose turn is still to come, and rest is as in margins.
	listed, rest float32
	// mark is the stamp if the node is tied to the one whose turn it is, and else its place among the options.
	mark int32
	// full counts the first of its neighbors, which are known to have no stubs left.
	full int32
	// degree is the one that it will have, and slot is where its stubs start among the templates' slots.
	degree, slot int32
}

// newWiring starts from the ties that are settled, and the number of further ones that each node is to have.
func (im *Imputer) newWiring(settled *graph.Graph, further []int32, p pull, rng *rand.Rand) *wiring {
	n := len(further)
	w := &wiring{Imputer: im, partition: im.communities.draw(n, im.out, rng), rng: rng, pull: p}
	w.nodes, w.neighbors = make([]vertex, n), make([][]graph.Node, n)
	ends := 0
	for _, count := range further {
		ends += int(count)
	}
	arena := make([]graph.Node, 2*settled.Ties()+ends)
	for v := range graph.Node(n) {
		degree := int32(settled.Degree(v)) + further[v]
		w.nodes[v] = vertex{label: w.labels[v], degree: degree}
		w.neighbors[v], arena = append(arena[:0:degree], settled.Neighbors(v)...), arena[degree:]
	}
	w.meanDegree = float32(2*settled.Ties()+ends) / float32(n)
	w.tolerance, w.stamp = max(4, float64(ends)/400), -1
	w.byDegree = sortNodes(shuffledNodes(n, rng), func(v graph.Node) int32 { return w.nodes[v].degree })
	w.templates = w.newTemplates()
	slices.Reverse(w.byDegree)
	if !im.addsUnreported { // two respondents cannot be tied, so they pick while others are still free
		w.byDegree = sortNodes(w.byDegree, func(v graph.Node) int32 { return flag(!im.answered(v)) })
	}
	return w
}

// join plays one pass, and returns its ties, each with the node that picked it first.
// It leaves in stubs, or in sends if there are any, what found no partner.
func (w *wiring) join(ctx context.Context, stubs, sends []int32, exact bool) ([]graph.Pair, error) {
	w.pass = pass{sends: sends, exact: exact, stamp: w.stamp}
	if sends == nil {
		sends = stubs
	}
	total := 0
	for v, count := range stubs {
		node := &w.nodes[v]
		node.stubs, node.full, node.listed, node.rest = count, 0, 0, at(w.in.rest, graph.Node(v))
		if total += int(sends[v]); w.sends != nil {
			// With room for as many arcs again, the last to pick are not left with strangers.
			node.stubs, node.listed = 2*count, float32(count)
		}
	}
	players := slices.DeleteFunc(slices.Clone(w.byDegree), func(u graph.Node) bool { return sends[u] == 0 })
	for u := range graph.Node(len(sends)) {
		partners, chances := w.candidates.row(u)
		for i := 0; i < len(partners) && sends[u] > 0; i++ {
			w.nodes[partners[i]].listed += chances[i]
		}
	}
	w.made = make([]graph.Pair, 0, total/int(1+flag(w.sends == nil))+8)
	w.layOutSlots()
	toCome := total
	for i, u := range players {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		w.unplayed, toCome = float32(toCome)/float32(total), toCome-int(sends[u])
		sends[u] = w.turn(u)
	}
	return w.made, nil
}

// turn finds partners for u's stubs, and returns how many are left without.
func (w *wiring) turn(u graph.Node) (left int32) {
	rest := at(w.out.rest, u)
	if w.sends != nil {
		left = w.sends[u]
	} else {
		left, w.nodes[u].stubs = w.nodes[u].stubs, 0
		w.templates.alive -= int(left)
		rest *= w.unplayed
	}
	w.pulled = w.pull.strength != 0 && w.rng.Float32() < w.pull.turns
	w.listOptions(u, left)
	// Where a partner brings neighbours that are still open, the first picks guide the later ones.
	stepwise := w.pulled && (w.sends != nil || w.respondentsOpen)
	const rounds = 8
	for round, stretch := 0, float32(1); left > 0 && round < rounds; round++ {
		wanted, before := left, len(w.made)
		if stepwise && round < 2 {
			wanted = (left + int32(2-round)) / int32(3-round)
		}
		picked := w.race(u, wanted, rest, stretch)
		if left -= picked; picked < wanted {
			stretch *= 4
		}
		for i := before; i < len(w.made) && stepwise && left > 0; i++ {
			w.addPaths(w.made[i].V, left)
		}
	}
	for ; left > 0 && !w.exact; left-- {
		w.stretch(u)
	}
	return left
}

// steer sets the factor on the odds of crossing that brings such ties back to their share.
func (w *wiring) steer() { w.crossingTilt = float32(math.Exp(min(max(-w.excess/w.tolerance, -5), 2))) }

// allows reports whether u, whose turn it is, may be tied to v.
func (w *wiring) allows(u, v graph.Node) bool {
	from, to := &w.nodes[u], &w.nodes[v]
	regionOf := w.communities.regionOf
	return to.mark != w.stamp && regionOf[from.label] == regionOf[to.label] && w.dyads.Allows(u, v) &&
		(!w.answered(u) || !w.answered(v) || w.addsUnreported)
}

func (w *wiring) tie(u, v graph.Node) {
	from, to := &w.nodes[u], &w.nodes[v]
	w.made = append(w.made, graph.Pair{U: u, V: v})
	w.neighbors[u], w.neighbors[v] = append(w.neighbors[u], v), append(w.neighbors[v], u)
	if w.named != nil {
		if w.named[u] = append(w.named[u], v); w.sends == nil {
			w.named[v] = append(w.named[v], u)
		}
	}
	w.excess += float64(flag(from.label != to.label)) - w.crossing
	if to.mark = w.stamp; to.stubs > 0 {
		to.stubs--
		w.templates.alive--
	}
}

func flag(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}
