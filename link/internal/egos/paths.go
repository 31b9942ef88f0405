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

// Paths finds the non-egos that share an ego with a node. It is safe for concurrent use.
type Paths struct {
	rows Rows
	// contacts lists the non-egos that each ego named, in rising order.
	contacts kernel.Pattern
	// Complete says that no list was cut. A hub's list would give more pairs than
	// all the others together, so it keeps only the nodes most often named.
	Complete bool
}

// NewPaths costs O(ties), and walking from every node O(ties) times at most a few hundred.
func NewPaths(workers int, rows Rows) *Paths {
	g := rows.Graph
	lists := func(most int) kernel.Pattern {
		return kernel.NewPattern(workers, len(rows.Sampled()), rows.Population(), func(a int) int {
			ego := rows.Sampled()[a]
			return min(most, g.Degree(ego)-len(rows.Namers.Row(int(ego))))
		}, func(dst []int32, a int) {
			contacts := slices.DeleteFunc(slices.Clone(g.Neighbors(rows.Sampled()[a])), rows.IsSampled)
			if len(contacts) > most {
				slices.SortStableFunc(contacts, func(u, v graph.Node) int { return g.Degree(v) - g.Degree(u) })
				slices.Sort(contacts[:most])
			}
			copy(dst, contacts)
		})
	}
	p := &Paths{rows: rows, contacts: lists(rows.Population())}
	most := Cap(p.contacts.Offsets, 1<<26+100*g.Ties())
	longest := 0
	for a := range rows.Sampled() {
		longest = max(longest, len(p.contacts.Row(a)))
	}
	if p.Complete = longest <= most; !p.Complete {
		p.contacts = lists(most)
	}
	return p
}

// Shared is what a node shares with the one walked from.
type Shared struct {
	Node graph.Node
	// Egos counts the egos that named both, and Weight sums their weights.
	Egos, Weight float32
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

// From returns the nodes that share an ego with u, or only those above it. The list lasts until the next call.
func (w *Walker) From(u graph.Node, onlyAbove bool) []Shared {
	w.found = w.found[:0]
	for _, a := range w.rows.Namers.Row(int(u)) {
		contacts := w.contacts.Row(int(a))
		at, listed := slices.BinarySearch(contacts, u)
		if !listed {
			continue
		}
		if onlyAbove {
			contacts = contacts[at+1:]
		}
		weight := float32(w.weights[a])
		for _, v := range contacts {
			// A stale place points past the list or at another node, so nothing needs clearing.
			if place := int(w.places[v]); place < len(w.found) && w.found[place].Node == v {
				w.found[place].Egos++
				w.found[place].Weight += weight
			} else if v != u {
				w.places[v], w.found = int32(len(w.found)), append(w.found, Shared{v, 1, weight})
			}
		}
	}
	return w.found
}
