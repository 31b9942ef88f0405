package choose

import (
	"slices"
	"testing"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

func TestSparedMatchesTakingEachNodeOut(t *testing.T) {
	for trial := range 200 {
		rng := run.Env{}.Rand("ties", trial)
		nodes := 2 + rng.Int32N(25)
		ties := make([]graph.Pair, rng.Int32N(2*nodes))
		for i := range ties {
			ties[i] = graph.Pair{U: rng.Int32N(nodes), V: rng.Int32N(nodes)}
		}
		without := func(v graph.Node) []graph.Pair {
			return slices.DeleteFunc(slices.Clone(ties), func(p graph.Pair) bool { return p.U == v || p.V == v })
		}
		largest := func(v graph.Node) int32 {
			components := graph.NewComponents(int(nodes))
			for _, tie := range without(v) {
				components.Join(tie.U, tie.V)
			}
			return int32(components.Largest())
		}
		reach := func(v graph.Node) int32 {
			out, _ := graph.NewDigraph(1, int(nodes), without(v)).Rows()
			return int32(len(out.Spread(nil, 0, make([]bool, nodes))))
		}
		spared, downstream := sparedInLargest(int(nodes), ties), dominated(graph.NewDigraph(1, int(nodes), ties), 0)
		for v := range nodes {
			if want := largest(-1) - largest(v); spared[v] != want {
				t.Fatalf("node %d of %v spares %d of the largest component, want %d", v, ties, spared[v], want)
			}
			if want := reach(-1) - reach(v); v > 0 && downstream[v] != want {
				t.Fatalf("node %d of %v dominates %d, want %d", v, ties, downstream[v], want)
			}
		}
	}
}
