// Package graph holds an immutable sparse undirected graph, the text ids and
// attributes of its nodes, and its exact statistics.
package graph

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/unsample/unsample/internal/mem"
)

// Node numbers a node, from 0.
type Node = int32

// MaxNodes is the most nodes that a graph can hold.
const MaxNodes = math.MaxInt32

// Pair is an unordered pair of nodes.
type Pair struct{ U, V Node }

// Sorted returns the pair with its lower node first.
func (p Pair) Sorted() Pair { return Pair{min(p.U, p.V), max(p.U, p.V)} }

// Compare orders pairs by U, then V.
func (p Pair) Compare(q Pair) int {
	if p.U != q.U {
		return cmp.Compare(p.U, q.U)
	}
	return cmp.Compare(p.V, q.V)
}

// Graph is a simple undirected graph in compressed sparse rows. It is safe for concurrent use.
type Graph struct {
	offsets   []int
	neighbors []Node
}

// New returns the graph on n nodes with the given ties, which may come in
// several batches. Self ties are dropped and repeats merged. It panics if a
// node is outside [0, n). Cost: O(n + m) for m ties.
func New(n int, batches ...[]Pair) *Graph { return Build(1, n, batches...) }

// Build is New on several cores.
func Build(workers, n int, batches ...[]Pair) *Graph {
	return build(workers, n, forward|backward, batches)
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return len(g.offsets) - 1 }

// Ties returns the number of ties.
func (g *Graph) Ties() int { return len(g.neighbors) / 2 }

// Bytes returns the memory that the graph holds.
func (g *Graph) Bytes() int64 { return int64(8*len(g.offsets) + 4*cap(g.neighbors)) }

// Degree returns the number of v's neighbours.
func (g *Graph) Degree(v Node) int { return g.offsets[v+1] - g.offsets[v] }

// Neighbors returns v's neighbours in rising order. The caller must not change them.
func (g *Graph) Neighbors(v Node) []Node {
	return g.neighbors[g.offsets[v]:g.offsets[v+1]:g.offsets[v+1]]
}

// Rows returns the graph's storage: the neighbours of v are
// neighbors[offsets[v]:offsets[v+1]]. The caller must not change it.
func (g *Graph) Rows() (offsets []int, neighbors []Node) { return g.offsets, g.neighbors }

// Has reports whether u and v are tied. Cost: O(log of the lower degree).
func (g *Graph) Has(u, v Node) bool {
	if g.Degree(u) > g.Degree(v) {
		u, v = v, u
	}
	_, found := slices.BinarySearch(g.Neighbors(u), v)
	return found
}

// All yields each tie once, lower node first, in rising order.
func (g *Graph) All() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for u := range Node(g.Nodes()) {
			for _, v := range g.Neighbors(u) {
				if u < v && !yield(Pair{u, v}) {
					return
				}
			}
		}
	}
}

// Filter returns the graph of the ties that keep accepts. Unless keep is
// symmetric, only Neighbors and Degree make sense of the result. Cost: O(n + m).
func (g *Graph) Filter(keep func(u, v Node) bool) *Graph {
	kept := &Graph{offsets: make([]int, len(g.offsets))}
	// Each verdict is kept as a bit, so that keep is asked once and nothing is allocated twice.
	verdicts := make([]uint64, len(g.neighbors)/64+1)
	for u := range Node(g.Nodes()) {
		end := kept.offsets[u]
		for at := g.offsets[u]; at < g.offsets[u+1]; at++ {
			verdict := 0
			if keep(u, g.neighbors[at]) {
				verdict = 1
			}
			verdicts[at/64] |= uint64(verdict) << (at % 64)
			end += verdict
		}
		kept.offsets[u+1] = end
	}
	kept.neighbors = mem.Make[Node](kept.offsets[g.Nodes()])[:0]
	for word, set := range verdicts {
		for ; set != 0; set &= set - 1 {
			kept.neighbors = append(kept.neighbors, g.neighbors[64*word+bits.TrailingZeros64(set)])
		}
	}
	return kept
}

// Grow returns the graph with isolated nodes added to make n. It shares the ties with g.
func (g *Graph) Grow(n int) *Graph {
	if n <= g.Nodes() {
		return g
	}
	offsets := make([]int, n+1)
	for v := copy(offsets, g.offsets); v <= n; v++ {
		offsets[v] = len(g.neighbors)
	}
	return &Graph{offsets, g.neighbors}
}

// Common appends the nodes in both rising lists to dst. Cost: O(a + b), or
// O(a log b) when one list is much the shorter, so that a hub stays cheap.
func Common(dst, a, b []Node) []Node {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b) > 16*len(a) {
		for _, v := range a {
			at, found := slices.BinarySearch(b, v)
			if b = b[at:]; found {
				dst = append(dst, v)
			}
		}
		return dst
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		x, y := a[i], b[j]
		if x == y {
			dst = append(dst, x)
		}
		// Sign bits advance the cursors without a branch to mispredict.
		i += 1 + int((y-x)>>31)
		j += 1 + int((x-y)>>31)
	}
	return dst
}
