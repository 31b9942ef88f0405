package statistic

import (
	"context"
	"sync/atomic"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// FourCycleClosure is the share of the paths of three ties that a fourth closes, which is the clustering of a
// two-mode network (Robins and Alexander 2004). It ignores direction.
var FourCycleClosure = &Term{
	about: about{name: "four_cycle_closure", scale: Share, undefined: "there are no paths of three ties"},
	inAll: func(o Options) bool { return o.Dyads.Mode != nil },
	value: func(ctx context.Context, s *Subject) (float64, error) {
		triangles, err := countTriangles(ctx, s)
		if err != nil {
			return 0, err
		}
		paths := -3 * triangles // the walks that end where they began
		for tie := range s.Graph.All() {
			paths += float64(s.Graph.Degree(tie.U)-1) * float64(s.Graph.Degree(tie.V)-1)
		}
		cycles, err := countFourCycles(ctx, s.Graph, s.Env.Cores())
		return 4 * cycles / paths, err
	},
}

// countFourCycles finds each cycle from its node of highest degree. Cost: O(m^1.5) (Chiba and Nishizeki 1985).
func countFourCycles(ctx context.Context, g *graph.Graph, workers int) (float64, error) {
	type wedges struct {
		from  graph.Node
		count int32
	}
	scratch := par.NewLocal(workers, func() *[]wedges { return new(make([]wedges, g.Nodes())) })
	var total atomic.Int64
	err := par.Spans(ctx, workers, g.Nodes(), 64, func(worker, lo, hi int) {
		ending, cycles := *scratch.Get(worker), int64(0)
		for u := graph.Node(lo); u < graph.Node(hi); u++ {
			for _, v := range g.Neighbors(u) {
				if !ranksBelow(g, v, u) {
					continue
				}
				for _, w := range g.Neighbors(v) {
					if ending[w].from != u {
						ending[w] = wedges{from: u}
					}
					if ranksBelow(g, w, u) {
						cycles += int64(ending[w].count)
						ending[w].count++
					}
				}
			}
		}
		total.Add(cycles)
	})
	return float64(total.Load()), err
}
