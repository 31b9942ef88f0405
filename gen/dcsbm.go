package gen

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// layer is a Chung-Lu graph: members u and v are tied with chance min(1, scale wᵤ wᵥ).
type layer struct {
	members []graph.Node // by falling weight
	weights []float64
	scale   float64
}

// fit sets the scale at which the members' expected degrees sum to degrees.
// Each trial is O(members): the pairs whose chance is clipped form a staircase.
func (l *layer) fit(degrees float64) {
	n := len(l.weights)
	if n < 2 || degrees == 0 {
		return
	}
	after := make([]float64, n+1)
	for i := n - 1; i >= 0; i-- {
		after[i] = after[i+1] + l.weights[i]
	}
	l.scale = solveRising(func(scale float64) (sum float64) {
		certain := n
		for _, w := range l.weights {
			for certain > 0 && scale*w*l.weights[certain-1] < 1 {
				certain--
			}
			sum += float64(certain) + scale*w*after[certain] - min(1, scale*w*w)
		}
		return sum
	}, degrees, degrees/(after[0]*after[0]))
}

// row draws the ties from the member at the given place to later ones, in time
// linear in their number (Miller and Hagberg 2011).
func (l *layer) row(dst []graph.Pair, place int, rng *rand.Rand) []graph.Pair {
	n, reach := len(l.members), l.scale*l.weights[place]
	bound := min(1, reach*l.weights[place])
	for at := place + 1 + skip(rng, bound, n); at < n; at += 1 + skip(rng, bound, n) {
		chance := min(1, reach*l.weights[at])
		if rng.Float64()*bound < chance {
			dst = append(dst, graph.Pair{U: l.members[place], V: l.members[at]})
		}
		bound = chance
	}
	return dst
}

// degreeCorrected is a degree-corrected block model (Karrer and Newman 2011),
// drawn as the union of one layer over all nodes and one in each block.
func degreeCorrected(ctx context.Context, spec Spec, env run.Env) (*Network, error) {
	n, rng := spec.Nodes, env.Rand("latent", 0)
	mixing, exponent := cmp.Or(spec.Mixing, 0.2), cmp.Or(spec.Exponent, 3)
	blocks := make([]layer, cmp.Or(spec.Blocks, min(10, n)))
	weights, labels, places := make([]float64, n), make([]int32, n), make([]int32, n)
	var all layer
	for rank, v := range rng.Perm(n) {
		// Pareto quantiles, dealt to the nodes at random.
		weights[v] = math.Pow((float64(rank)+1)/float64(n), -1/(exponent-1))
		labels[v] = rng.Int32N(int32(len(blocks)))
		block := &blocks[labels[v]]
		places[rank] = int32(len(block.members))
		for _, l := range []*layer{&all, block} {
			l.members, l.weights = append(l.members, graph.Node(v)), append(l.weights, weights[v])
		}
	}
	// Blocks too small for their share of the ties leave the rest to the common layer.
	within, pairs := 0.0, float64(n)*float64(n-1)
	for b := range blocks {
		size := float64(len(blocks[b].members))
		degrees := size * min((1-mixing)*spec.Degree, size-1)
		blocks[b].fit(degrees)
		within += degrees
	}
	if within < pairs {
		all.fit((spec.Degree*float64(n) - within) / (1 - within/pairs))
	}

	g, err := drawRows(ctx, n, env, func(dst []graph.Pair, rank int, rng *rand.Rand) []graph.Pair {
		return blocks[labels[all.members[rank]]].row(all.row(dst, rank, rng), int(places[rank]), rng)
	})
	if err != nil {
		return nil, err
	}
	return &Network{graph.Numbered(g, blockAttribute(len(blocks), labels)), func(u, v graph.Node) float64 {
		product := weights[u] * weights[v]
		absent := 1 - min(1, all.scale*product)
		if labels[u] == labels[v] {
			absent *= 1 - min(1, blocks[labels[u]].scale*product)
		}
		return 1 - absent
	}}, nil
}
