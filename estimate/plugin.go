package estimate

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// checkBaseline refuses a sample for which Li et al.'s estimators have no meaning, and warns where they are off.
func checkBaseline(s *sample.Sample, kind string, env run.Env) error {
	var why string
	switch {
	case !s.Traits().Egocentric:
		why = "are for ego samples, and the design is " + s.Design().Name()
	case s.Weighted() || s.Anonymous():
		why = "cannot use sampling weights or anonymous alters"
	case s.Dyads() != graph.Dyads{}:
		why = "have no meaning for a directed or two-mode network"
	default:
		if s.AddsUnreported() || s.OneWay() {
			env.Warnf("this method describes the ties as they were named; the default allows for those that were not")
		}
		return nil
	}
	return fmt.Errorf("the %s estimators %s; use the default method", kind, why)
}

// PlugIn returns the estimates of Li et al. (2023, Section 3.2): the statistics of
// the adjacency matrix with its unobserved pairs set to the model's scores,
// clipped to [0, 1]. They have no intervals. Every pair is scored. Up to a million
// pairs the result is exact; above that the unlikely pairs are thinned, without bias.
func PlugIn(ctx context.Context, m *link.Model, env run.Env) (*Stats, error) {
	if err := checkBaseline(m.Sample, "plug-in", env); err != nil {
		return nil, err
	}
	p, err := impute.NewPool(ctx, m, env)
	if err != nil {
		return nil, err
	}
	s := m.Sample
	w := weighted{Graph: graph.Build(env.Cores(), s.Population(), slices.Collect(s.Graph.All()), p.Pairs)}
	offsets, neighbors := w.Rows()
	w.weights = slices.Repeat([]float32{1}, len(neighbors))
	for i, pair := range p.Pairs {
		for _, ends := range [2]graph.Pair{pair, {U: pair.V, V: pair.U}} {
			at, _ := slices.BinarySearch(w.Neighbors(ends.U), ends.V)
			w.weights[offsets[ends.U]+at] = p.Chances[i]
		}
	}
	values, err := w.stats(ctx, env.Cores())
	if err != nil {
		return nil, err
	}
	return pointStats(values, "a plug-in estimate has no interval"), nil
}

// weighted is a graph with a chance on each tie, in the order of its storage.
type weighted struct {
	*graph.Graph
	weights []float32
}

func (w weighted) row(v int) ([]graph.Node, []float32) {
	offsets, neighbors := w.Rows()
	return neighbors[offsets[v]:offsets[v+1]], w.weights[offsets[v]:offsets[v+1]]
}

func (w weighted) multiply(workers int, dst, x []float64) {
	par.Sweep(workers, w.Nodes(), 1024, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			neighbors, weights := w.row(v)
			dst[v] = 0
			for i, u := range neighbors {
				dst[v] += float64(weights[i]) * x[u]
			}
		}
	})
}

// stats returns the Usual statistics. It takes the expected triangles and wedges of independent ties.
func (w weighted) stats(ctx context.Context, workers int) (values []float64, err error) {
	n := w.Nodes()
	degrees, around, triangles := make([]float64, n), make([]float64, n), make([]float64, n)
	w.multiply(workers, degrees, slices.Repeat([]float64{1}, n))
	w.multiply(workers, around, degrees)
	marks := par.NewLocal(workers, func() *[]float32 {
		marked := make([]float32, n)
		return &marked
	})
	if err := par.Spans(ctx, workers, n, 16, func(worker, lo, hi int) {
		marked := *marks.Get(worker)
		for a := lo; a < hi; a++ {
			neighbors, weights := w.row(a)
			for i, b := range neighbors {
				if int(b) > a {
					break
				}
				// Only neighbours below b are marked yet, so each triangle counts once.
				further, furtherWeights := w.row(int(b))
				below, _ := slices.BinarySearch(further, b)
				closed := float32(0)
				for j, c := range further[:below] {
					closed += furtherWeights[j] * marked[c]
				}
				triangles[a], marked[b] = triangles[a]+float64(closed*weights[i]), weights[i]
			}
			for _, b := range neighbors {
				marked[b] = 0
			}
		}
	}); err != nil {
		return nil, err
	}
	var squares, cubes, repeats float64
	for _, d := range degrees {
		squares, cubes = squares+d*d, cubes+d*d*d
	}
	for _, weight := range w.weights {
		repeats += float64(weight) * float64(weight)
	}
	ties, closed := floats.Sum(degrees)/2, floats.Sum(triangles)
	assortativity := graph.Correlation(2*ties, squares, cubes, floats.Dot(degrees, around))
	vector := degrees // a good start
	_, err = lowrank.Top(ctx, func(dst, x []float64) { w.multiply(workers, dst, x) }, vector, 1e-7)
	density, clustering := ties/graph.Dyads{}.Count(n), 6*closed/(squares-repeats)
	return []float64{ties, density, closed, clustering, graph.Centralization(vector, n), assortativity}, err
}

// Empirical returns Li et al.'s empirical estimates from an ego sample: the density
// among the observed pairs, and the other statistics with every unobserved pair taken as no tie.
func Empirical(ctx context.Context, s *sample.Sample, env run.Env) (*Stats, error) {
	if err := checkBaseline(s, "empirical", env); err != nil {
		return nil, err
	}
	values, err := statistic.Evaluate(ctx, s.Padded().Network, env, Usual()...)
	if err != nil {
		return nil, err
	}
	all := s.Dyads().Count(s.Population())
	density := float64(s.Ties()) / (all - s.Dyads().Without(s.Population(), s.Sampled()))
	values[0], values[1] = density*all, density
	return pointStats(values, "an empirical estimate has no interval"), nil
}
