package gen

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// affinity is the function f of Li et al. (2023), Table 1, on drawn latent variables.
type affinity struct {
	of         func(u, v graph.Node) float64
	ceiling    float64 // no pair's affinity is higher
	attributes []graph.Attribute
}

const latentSize = 5

func blockModel(n int, rng *rand.Rand) affinity {
	labels := make([]int32, n)
	for v := range labels {
		labels[v] = rng.Int32N(latentSize)
	}
	within := func(label int32) float64 { return 0.05 + (float64(label+1)-0.3)/6 }
	return affinity{
		of: func(u, v graph.Node) float64 {
			if labels[u] != labels[v] {
				return 0.05
			}
			return within(labels[u])
		},
		ceiling:    within(latentSize - 1),
		attributes: []graph.Attribute{blockAttribute(latentSize, labels)},
	}
}

func positions(n int, coordinate func() float64) [][latentSize]float64 {
	z := make([][latentSize]float64, n)
	for v := range z {
		for k := range z[v] {
			z[v][k] = coordinate()
		}
	}
	return z
}

func productModel(n int, rng *rand.Rand) affinity {
	// The square of a uniform variable is Beta(0.5, 1).
	z := positions(n, func() float64 { return math.Pow(rng.Float64(), 2) })
	f := affinity{of: func(u, v graph.Node) (dot float64) {
		for k := range latentSize {
			dot += z[u][k] * z[v][k]
		}
		return dot
	}}
	for v := range graph.Node(n) {
		f.ceiling = max(f.ceiling, f.of(v, v))
	}
	return f
}

func distanceModel(n int, rng *rand.Rand) affinity {
	z := positions(n, rng.NormFloat64)
	return affinity{ceiling: 0.5, of: func(u, v graph.Node) float64 {
		squares := 0.0
		for k := range latentSize {
			squares += (z[u][k] - z[v][k]) * (z[u][k] - z[v][k])
		}
		return 1 / (1 + math.Exp(math.Sqrt(squares)))
	}}
}

// latent ties each pair with chance min(1, φ f), with φ set to give the mean
// degree. It proposes pairs at the highest chance by geometric skips
// (Batagelj and Brandes 2005) and thins them, so it never visits all pairs.
func latent(model func(n int, rng *rand.Rand) affinity) func(context.Context, Spec, run.Env) (*Network, error) {
	return func(ctx context.Context, spec Spec, env run.Env) (*Network, error) {
		n := spec.Nodes
		f := model(n, env.Rand("latent", 0))
		scale := scaleFor(f.of, n, spec.Degree/float64(n-1), env.Rand("scale", 0))
		probability := func(u, v graph.Node) float64 { return min(1, scale*f.of(u, v)) }
		proposal := min(1, scale*f.ceiling)
		g, err := drawRows(ctx, n, env, func(dst []graph.Pair, u int, rng *rand.Rand) []graph.Pair {
			for v := u + 1 + skip(rng, proposal, n); v < n; v += 1 + skip(rng, proposal, n) {
				if pair := (graph.Pair{U: graph.Node(u), V: graph.Node(v)}); rng.Float64()*proposal < probability(pair.U, pair.V) {
					dst = append(dst, pair)
				}
			}
			return dst
		})
		if err != nil {
			return nil, err
		}
		return &Network{graph.Numbered(g, f.attributes...), probability}, nil
	}
}

// scaleFor returns the φ at which min(1, φ f) has the given mean over all
// pairs, or over a sample of them in a large network.
func scaleFor(f func(u, v graph.Node) float64, n int, density float64, rng *rand.Rand) float64 {
	const mostPairs = 1 << 18
	values := make([]float64, 0, min(mostPairs, n*(n-1)/2))
	if n*(n-1)/2 <= mostPairs {
		for u := range graph.Node(n) {
			for v := range u {
				values = append(values, f(u, v))
			}
		}
	}
	for len(values) < cap(values) {
		if u, v := rng.Int32N(int32(n)), rng.Int32N(int32(n)); u != v {
			values = append(values, f(u, v))
		}
	}
	meanChance := func(scale float64) (sum float64) {
		for _, value := range values {
			sum += min(1, scale*value)
		}
		return sum / float64(len(values))
	}
	const tiny = 1e-9 // too small a scale to clip anything
	return solveRising(meanChance, density, density*tiny/meanChance(tiny))
}
