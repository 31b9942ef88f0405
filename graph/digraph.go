package graph

import (
	"iter"
	"slices"

	"github.com/unsample/unsample/internal/mem"
)

// Digraph is a simple directed graph, held by both ends of its arcs. It is safe for concurrent use.
// A Pair that stands for an arc runs from U to V.
type Digraph struct{ out, in *Graph }

// NewDigraph returns the digraph on n nodes with the given arcs, which may come in several batches.
// Loops are dropped and repeats merged. Cost: O(n + m) for m arcs.
func NewDigraph(workers, n int, batches ...[]Pair) *Digraph {
	return &Digraph{build(workers, n, forward, batches), build(workers, n, backward, batches)}
}

// Nodes returns the number of nodes.
func (d *Digraph) Nodes() int { return d.out.Nodes() }

// Arcs returns the number of arcs.
func (d *Digraph) Arcs() int { return len(d.out.neighbors) }

// Bytes returns the memory that the digraph holds.
func (d *Digraph) Bytes() int64 { return d.out.Bytes() + d.in.Bytes() }

// Out returns the nodes that v points to, in rising order. The caller must not change them.
func (d *Digraph) Out(v Node) []Node { return d.out.Neighbors(v) }

// In returns the nodes that point to v, in rising order. The caller must not change them.
func (d *Digraph) In(v Node) []Node { return d.in.Neighbors(v) }

// Rows returns the arcs by tail and by head. Only what reads rows (Neighbors, Degree, Multiply) makes sense of them.
func (d *Digraph) Rows() (out, in *Graph) { return d.out, d.in }

// Index returns the place of the arc from u to v in the order of All. Cost: O(log of u's out-degree).
func (d *Digraph) Index(u, v Node) (index int, found bool) {
	at, found := slices.BinarySearch(d.Out(u), v)
	return d.out.offsets[u] + at, found
}

// Has reports whether u points to v.
func (d *Digraph) Has(u, v Node) bool {
	_, found := d.Index(u, v)
	return found
}

// All yields each arc, in rising order.
func (d *Digraph) All() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for u := range Node(d.Nodes()) {
			for _, v := range d.Out(u) {
				if !yield(Pair{u, v}) {
					return
				}
			}
		}
	}
}

// Filter returns the digraph of the arcs from u to v that keep accepts. Cost: O(n + m).
func (d *Digraph) Filter(keep func(u, v Node) bool) *Digraph {
	return &Digraph{d.out.Filter(keep), d.in.Filter(func(v, u Node) bool { return keep(u, v) })}
}

// Grow returns the digraph with isolated nodes added to make n. It shares the arcs with d.
func (d *Digraph) Grow(n int) *Digraph { return &Digraph{d.out.Grow(n), d.in.Grow(n)} }

// Either returns the graph of the pairs with an arc in either direction. Cost: O(n + m).
func (d *Digraph) Either() *Graph { return d.combine(2*d.Arcs(), union) }

// Both returns the graph of the pairs with arcs in both directions. Cost: O(n + m).
func (d *Digraph) Both() *Graph { return d.combine(0, Common) }

func (d *Digraph) combine(capacity int, rule func(dst, out, in []Node) []Node) *Graph {
	g := &Graph{mem.Make[int](d.Nodes() + 1), mem.Make[Node](capacity)[:0]}
	for v := range Node(d.Nodes()) {
		g.neighbors = rule(g.neighbors, d.Out(v), d.In(v))
		g.offsets[v+1] = len(g.neighbors)
	}
	return g
}

// union appends the nodes in either rising list to dst.
func union(dst, a, b []Node) []Node {
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		x, y := a[i], b[j]
		dst = append(dst, min(x, y))
		i += 1 + int((y-x)>>31)
		j += 1 + int((x-y)>>31)
	}
	return append(append(dst, a[i:]...), b[j:]...)
}

// Symmetric returns the digraph with an arc each way for every tie. It shares them with g.
func (g *Graph) Symmetric() *Digraph { return &Digraph{g, g} }
