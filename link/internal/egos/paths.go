package egos

import (
	"slices"
	"sort"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/mem"
)

// Cap returns the greatest length to which lists must be cut for the squares of
// their lengths to sum to at most budget. offsets are those of a kernel.Pattern.
func Cap(offsets []int, budget int) int {
	longest := 0
	for i := 1; i < len(offsets); i++ {
		longest = max(longest, offsets[i]-offsets[i-1])
	}
	lists := make([]int, longest+1)
	for i := 1; i < len(offsets); i++ {
		lists[offsets[i]-offsets[i-1]]++
	}
	return sort.Search(longest, func(below int) bool {
		total := 0
		for length, count := range lists {
			total += count * min(length, below+1) * min(length, below+1)
		}
		return total > budget
	})
}

// Paths finds the nodes that a short walk joins to a non-ego: those that share an ego with it or,
// where there are two modes, those whose ego is tied to one of its own. It is safe for concurrent use.
type Paths struct {
	rows Rows
	// contacts lists the nodes at which a walk through each ego may end, in rising order.
	contacts kernel.Pattern
	// relays lists the egos to which a walk goes on from each, if there are two modes.
	relays *kernel.Pattern
	toEgos bool
	// Complete says that no list was cut. A hub's list would give more pairs than
	// all the others together, so it keeps only the nodes most often named.
	Complete bool
}

// NewPaths finds walks that end at non-egos. It costs O(ties), and walking from every
// node O(ties) times at most a few hundred.
func NewPaths(workers int, rows Rows) *Paths { return newPaths(workers, rows, false) }

// NewPathsToAll is NewPaths for walks that may also end at an ego, even after one step.
func NewPathsToAll(workers int, rows Rows) *Paths { return newPaths(workers, rows, true) }

func newPaths(workers int, rows Rows, toEgos bool) *Paths {
	p := &Paths{rows: rows, toEgos: toEgos}
	p.contacts = p.listContacts(workers, rows.Population())
	budget := 1<<26 + 100*rows.Graph.Ties()
	most := Cap(p.contacts.Offsets, budget)
	if rows.Mode != nil {
		p.relays = new(rows.Namers.Pick(workers, rows.Sampled()))
		most = sort.Search(rows.Population(), func(below int) bool { return p.threeStepWalks(below+1) > budget })
	}
	longest := 0
	for a := range rows.Sampled() {
		longest = max(longest, len(p.contacts.Row(a)))
	}
	if p.Complete = longest <= most; !p.Complete {
		p.contacts = p.listContacts(workers, max(most, 2))
	}
	return p
}

func (p *Paths) listContacts(workers, most int) kernel.Pattern {
	rows, g := p.rows, p.rows.Graph
	return kernel.NewPattern(workers, len(rows.Sampled()), rows.Population(), func(a int) int {
		ego := rows.Sampled()[a]
		if p.toEgos {
			return min(most, g.Degree(ego))
		}
		return min(most, g.Degree(ego)-len(rows.Namers.Row(int(ego))))
	}, func(dst []int32, a int) {
		all, contacts := g.Neighbors(rows.Sampled()[a]), dst[:0]
		for _, v := range all {
			if p.toEgos || !rows.IsSampled(v) {
				contacts = append(contacts, v) // a list that is too long moves out of dst
			}
		}
		if len(contacts) > most {
			slices.SortStableFunc(contacts, func(u, v graph.Node) int { return g.Degree(v) - g.Degree(u) })
			slices.Sort(contacts[:most])
			copy(dst, contacts)
		}
	})
}

// threeStepWalks counts the walks through two egos, if lists are cut to a length.
func (p *Paths) threeStepWalks(most int) (walks int) {
	for a := range p.relays.Rows() {
		for _, b := range p.relays.Row(a) {
			walks += min(most, len(p.contacts.Row(a))) * min(most, len(p.contacts.Row(int(b))))
		}
	}
	return walks
}

// Shared is what a node shares with the one walked from.
type Shared struct {
	Node graph.Node
	// Egos counts the walks between them, and Weight sums the products of their egos' weights.
	Egos, Weight float32
	// Tied says that the node is an ego tied to the other.
	Tied bool
}

// Walker is one worker's scratch space, of O(nodes).
type Walker struct {
	*Paths
	weights []float64
	places  []int32
	found   []Shared
}

// NewWalker returns a walker that gives each ego a weight.
func (p *Paths) NewWalker(weights []float64) *Walker {
	return &Walker{Paths: p, weights: weights, places: mem.Make[int32](p.rows.Population())}
}

// From returns the nodes that walks from u reach, or only those above it. The list lasts until the next call.
func (w *Walker) From(u graph.Node, onlyAbove bool) []Shared {
	w.found = w.found[:0]
	namers := w.rows.Namers.Row(int(u))
	for i := 0; w.toEgos && i < len(namers); i++ {
		ego := w.rows.Sampled()[namers[i]]
		w.places[ego], w.found = int32(len(w.found)), append(w.found, Shared{ego, 1, float32(w.weights[namers[i]]), true})
	}
	for _, a := range namers {
		if !w.Complete && !w.lists(a, u) {
			continue
		}
		if w.relays == nil {
			w.visit(u, a, w.weights[a], onlyAbove)
			continue
		}
		for _, b := range w.relays.Row(int(a)) {
			w.visit(u, b, w.weights[a]*w.weights[b], onlyAbove)
		}
	}
	return w.found
}

func (w *Walker) visit(u graph.Node, ego int32, weight float64, onlyAbove bool) {
	contacts := w.contacts.Row(int(ego))
	if onlyAbove {
		at, _ := slices.BinarySearch(contacts, u)
		contacts = contacts[at:]
	}
	for _, v := range contacts {
		// A stale place points past the list or at another node, so nothing needs clearing.
		if place := int(w.places[v]); place < len(w.found) && w.found[place].Node == v {
			w.found[place].Egos++
			w.found[place].Weight += float32(weight)
		} else if v != u {
			w.places[v], w.found = int32(len(w.found)), append(w.found, Shared{Node: v, Egos: 1, Weight: float32(weight)})
		}
	}
}

func (p *Paths) lists(ego int32, v graph.Node) bool {
	_, found := slices.BinarySearch(p.contacts.Row(int(ego)), v)
	return found
}
