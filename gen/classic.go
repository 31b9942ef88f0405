package gen

import (
	"context"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

func erdosRenyi(ctx context.Context, spec Spec, env run.Env) (*Network, error) {
	return latent(func(int, *rand.Rand) affinity {
		return affinity{ceiling: 1, of: func(_, _ graph.Node) float64 { return 1 }}
	})(ctx, spec, env)
}

// barabasiAlbert ties each new node to earlier ones in proportion to their
// degree, by drawing an end of an earlier tie (Batagelj and Brandes 2005).
// Nodes bring a whole number of ties each, rounded to keep to the mean degree.
func barabasiAlbert(ctx context.Context, spec Spec, env run.Env) (*Network, error) {
	n, rng := spec.Nodes, env.Rand("attach", 0)
	total := int(spec.Degree*float64(n)/2 + 0.5)
	ties := make([]graph.Pair, 0, total)
	chosenBy := make([]graph.Node, n)
	progress := env.Start("generating", n-1)
	defer progress.Done()
	for u := graph.Node(1); int(u) < n; u++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		left := n - int(u)
		count := min(int(u), (total-len(ties)+left-1)/left)
		earlier := ties
		for len(ties) < len(earlier)+count {
			v := graph.Node(len(ties) - len(earlier))
			if count < int(u) {
				tie := earlier[rng.IntN(len(earlier))]
				v = [2]graph.Node{tie.U, tie.V}[rng.IntN(2)]
			}
			if chosenBy[v] != u {
				chosenBy[v] = u
				ties = append(ties, graph.Pair{U: v, V: u})
			}
		}
		progress.Add(1)
	}
	return &Network{Network: graph.Numbered(graph.Build(env.Cores(), n, ties))}, nil
}
