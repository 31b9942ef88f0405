package report

import (
	"cmp"
	"slices"

	"github.com/unsample/unsample/graph"
)

// A picture holds so many people. Where there is no room for everyone,
// the pictures of all groups hold so many, and their people so many ties.
const mostDrawn, mostDrawnInAll, mostTiesInAll = 400, 10_000, 60_000

// selection says which of a group's people a page holds.
type selection struct {
	// all are in the page's order.
	all   []graph.Node
	drawn []graph.Node
	// complete marks those whose observed ties and attributes are all there. It is nil if everyone's are.
	complete map[graph.Node]bool
}

func (s selection) isComplete(v graph.Node) bool { return s.complete == nil || s.complete[v] }

func (r *results) selectPeople(g *group) selection {
	if r.everyone {
		return selection{all: g.ordered(g.listed()), drawn: g.toDraw(mostDrawn)}
	}
	s := selection{drawn: g.toDraw(min(mostDrawn, mostDrawnInAll/len(r.groups))), complete: map[graph.Node]bool{}}
	wanted := slices.Clone(s.drawn)
	for _, l := range g.top {
		wanted = append(wanted, l.U, l.V)
	}
	s.all = slices.Clone(wanted)
	room := mostTiesInAll / len(r.groups)
	for _, v := range wanted {
		if !s.complete[v] && g.Graph.Degree(v) <= room {
			s.complete[v], room = true, room-g.Graph.Degree(v)
			s.all = append(s.all, g.contacts(v)...)
		}
	}
	s.all = slices.Compact(g.ordered(s.all))
	return s
}

// listed returns the nodes that have ids.
func (g *group) listed() []graph.Node {
	nodes := make([]graph.Node, g.IDs.Len())
	for v := range nodes {
		nodes[v] = graph.Node(v)
	}
	return nodes
}

// ordered returns some nodes in the page's order.
func (g *group) ordered(nodes []graph.Node) []graph.Node {
	if g.rank == nil {
		return slices.Sorted(slices.Values(nodes))
	}
	return slices.SortedFunc(slices.Values(nodes), func(u, v graph.Node) int { return cmp.Compare(g.rank[u], g.rank[v]) })
}

// contacts returns all who are known to be tied to v, in either direction.
func (g *group) contacts(v graph.Node) []graph.Node {
	if known := g.Known(); known != nil && int(v) < known.Nodes() {
		return slices.Concat(g.Graph.Neighbors(v), known.Neighbors(v))
	}
	return g.Graph.Neighbors(v)
}

// drawable returns the nodes worth a dot: not those of whom the design saw nothing and can predict nothing.
func (g *group) drawable() []graph.Node {
	return slices.DeleteFunc(g.listed(), func(v graph.Node) bool {
		return g.model == nil && !g.Traits().Census && !g.IsSampled(v) && g.Graph.Degree(v) == 0
	})
}

// toDraw returns up to limit nodes: all of a small network. Of a large one it takes the likeliest ties with the
// respondents who speak for them, or else the person with the most ties, and then their surroundings.
func (g *group) toDraw(limit int) (nodes []graph.Node) {
	const sharedEach, contactsEach = 2, 12
	spare := g.ordered(g.drawable())
	if len(spare) <= limit {
		return spare
	}
	taken := map[graph.Node]bool{}
	take := func(some ...graph.Node) {
		for _, v := range some {
			if !taken[v] && len(nodes) < limit {
				taken[v], nodes = true, append(nodes, v)
			}
		}
	}
	for _, l := range g.likeliestFirst(g.top) {
		if len(nodes) < limit/2 {
			take(l.U, l.V)
			take(firstOf(g.ordered(graph.Common(nil, g.Graph.Neighbors(l.U), g.Graph.Neighbors(l.V))), sharedEach)...)
		}
	}
	if nodes == nil {
		take(slices.MaxFunc(spare, func(u, v graph.Node) int { return cmp.Compare(g.Graph.Degree(u), g.Graph.Degree(v)) }))
	}
	for next := 0; len(nodes) < limit; next++ {
		for ; next == len(nodes); spare = spare[1:] {
			take(spare[0])
		}
		take(firstOf(g.ordered(g.Graph.Neighbors(nodes[next])), contactsEach)...)
	}
	return g.ordered(nodes)
}
