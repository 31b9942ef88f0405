package statistic

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// Support is the share of the ties whose ends have a neighbour in common (Jackson, Rodriguez-Barraquer and Tan 2012).
// It ignores direction.
var Support = &Term{
	about: about{name: "support", scale: Share, undefined: "there are no ties", unfit: needsOneMode},
	value: support,
}

// support scans the end of lower degree, up to the first common neighbour. Cost: O(m^1.5) at worst.
func support(ctx context.Context, s *Subject) (float64, error) {
	g := s.Graph
	marks := par.NewLocal(s.Env.Cores(), func() *[]graph.Node { return new(make([]graph.Node, g.Nodes())) })
	var supported atomic.Int64
	err := par.Spans(ctx, s.Env.Cores(), g.Nodes(), 256, func(worker, lo, hi int) {
		markedBy, count := *marks.Get(worker), int64(0)
		for u := graph.Node(lo); u < graph.Node(hi); u++ {
			for _, w := range g.Neighbors(u) {
				markedBy[w] = u + 1
			}
			common := func(w graph.Node) bool { return markedBy[w] == u+1 }
			for _, v := range g.Neighbors(u) {
				if ranksBelow(g, v, u) && slices.ContainsFunc(g.Neighbors(v), common) {
					count++
				}
			}
		}
		supported.Add(count)
	})
	return float64(supported.Load()) / float64(g.Ties()), err
}

// ranksBelow orders nodes by degree, and then by number.
func ranksBelow(g *graph.Graph, u, v graph.Node) bool {
	return g.Degree(u) < g.Degree(v) || g.Degree(u) == g.Degree(v) && u < v
}
