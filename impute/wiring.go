package impute

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// wiring joins stubs into ties by sequential imputation (Kong, Liu and Wong 1994). Nodes take turns, those of high
// degree first, as if each were interviewed. A node picks its partners by the model's odds, tilted toward its
// community and toward the nodes that earlier turns have given it neighbours in common with.
// Cost: O(candidates + ties × a bounded number of paths).
type wiring struct {
	*Imputer
	*partition
	rng *rand.Rand
	// closure is the strength of the pull toward common neighbours. Below 0 it pushes away.
	closure    float32
	meanDegree float32

	nodes []vertex
	// neighbors lists each node's ties so far, without direction.
	neighbors [][]graph.Node
	// named lists whom each node names before its turn to send one-way arcs.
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

// option is a possible partner in one turn.
type option struct {
	node graph.Node
	odds float32
	// common counts common neighbours, and allocation sums the inverses of their degrees (Zhou, Lü and Zhang 2009).
	common, allocation float32
}

// newWiring starts from the ties that are settled, and the number of further ones that each node is to have.
func (im *Imputer) newWiring(settled *graph.Graph, further []int32, closure float64, rng *rand.Rand) *wiring {
	n := len(further)
	w := &wiring{Imputer: im, partition: im.communities.draw(n, im.out, rng), rng: rng, closure: float32(closure)}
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
		total += int(sends[v])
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
	w.listOptions(u, left)
	// Where a partner brings neighbours that are still open, the first picks guide the later ones.
	stepwise := w.sends != nil || w.respondentsOpen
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
	// An arc to the neighbour of someone whom u names makes a transitive triple, and never only a cycle.
	via := w.neighbors[u]
	if w.sends != nil {
		via = w.named[u]
	}
	for i := 0; i < len(via) && wanted > 0; i++ {
		w.addPaths(via[i], wanted)
	}
}

// addPaths counts a common neighbour for each open neighbour of via. Of a hub's it takes a random run.
func (w *wiring) addPaths(via graph.Node, wanted int32) {
	if w.closure == 0 {
		return
	}
	hub := &w.nodes[via]
	open, allocation := w.neighbors[via][hub.full:], 1/float32(hub.degree)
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
	hub.full += int32(full)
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
	strength := max(w.closure, -w.closure)
	// The pull is about exponential in the cosine of the two neighbourhoods.
	pull := 1 + strength*o.common*inverse/2
	pull *= pull
	pull *= pull
	if pull *= pull; w.closure < 0 {
		return odds / pull
	}
	// A path makes a pair possible even if it is no candidate, the more so between nodes of low degree.
	byPaths := strength * o.allocation * w.meanDegree * inverse * float32(v.stubs) / float32(v.degree)
	return (odds + byPaths) * pull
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
