package statistic

import (
	"cmp"
	"iter"
	"slices"

	"github.com/unsample/unsample/graph"
)

// GiantComponent is the share of the nodes that are in the largest component. It ignores direction.
var GiantComponent = &Term{
	about: about{name: "giant_component", scale: Share, trend: Rises, undefined: "there are no nodes"},
	value: quick(func(s *Subject) float64 {
		return float64(largestComponent(s.Graph.Nodes(), s.Graph.All())) / s.size()
	}),
}

func largestComponent(nodes int, ties iter.Seq[graph.Pair]) int {
	sets := graph.NewComponents(nodes)
	for tie := range ties {
		sets.Join(tie.U, tie.V)
	}
	return sets.Largest()
}

// Isolates is the share of the nodes that have no tie.
var Isolates = &Term{
	about: about{name: "isolates", scale: Share, trend: Falls, undefined: "there are no nodes"},
	value: quick(func(s *Subject) float64 {
		isolates := 0.0
		for v := range graph.Node(s.Graph.Nodes()) {
			if s.Graph.Degree(v) == 0 {
				isolates++
			}
		}
		return isolates / s.size()
	}),
}

// span is the nodes from lo up to hi.
type span struct{ lo, hi graph.Node }

func (s span) size() int { return int(s.hi - s.lo) }

// layout is a network without its isolates, renumbered for searches: each component is a span, in breadth-first
// order from its node of highest degree. Neighbours then lie close in memory, and evenly spaced nodes are a sample
// that is stratified by distance from the centre.
type layout struct {
	out, in    *graph.Graph
	original   []graph.Node
	components []span // the largest first
}

var searchLayout = shared(quick(func(s *Subject) *layout {
	l := &layout{}
	found := breadthFirstComponents(s.Graph)
	slices.SortStableFunc(found, func(a, b []graph.Node) int { return cmp.Compare(len(b), len(a)) })
	for _, nodes := range found {
		lo := len(l.original)
		l.original = append(l.original, nodes...)
		l.components = append(l.components, span{graph.Node(lo), graph.Node(len(l.original))})
	}
	out, in := s.rows()
	l.out, l.in = graph.Renumber(out, in, l.original)
	return l
}))

// breadthFirstComponents lists the nodes of each component that has a tie. Cost: O(n log n + m).
func breadthFirstComponents(g *graph.Graph) (components [][]graph.Node) {
	roots, reached := make([]graph.Node, g.Nodes()), make([]bool, g.Nodes())
	for v := range roots {
		roots[v] = graph.Node(v)
	}
	slices.SortFunc(roots, func(u, v graph.Node) int { return cmp.Or(g.Degree(v)-g.Degree(u), int(u-v)) })
	queue := make([]graph.Node, 0, g.Nodes())
	for _, root := range roots {
		if reached[root] || g.Degree(root) == 0 {
			continue
		}
		start := len(queue)
		queue = g.Spread(queue, root, reached)
		components = append(components, queue[start:])
	}
	return components
}
