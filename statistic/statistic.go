// Package statistic holds the exact statistics of a whole network and the measures of its nodes, one file each,
// with the tables and the small language that name them. It knows nothing of sampling.
package statistic

import (
	"context"
	"fmt"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// A Statistic is any function of a whole network, with one value for each of its names.
// A value that is undefined is NaN. It must be safe for concurrent use, and leave the network as it is.
//
// It may also be a [Sharer], and be [Described].
type Statistic interface {
	Names() []string
	Of(context.Context, graph.Network) ([]float64, error)
}

// A Sharer is a Statistic that can use a Subject's cores, random streams and intermediate results.
type Sharer interface {
	OfSubject(context.Context, *Subject) ([]float64, error)
}

// Func returns the Statistic of a plain function.
func Func(name string, of func(graph.Network) float64) Statistic {
	return Funcs([]string{name}, func(_ context.Context, n graph.Network) ([]float64, error) {
		return []float64{of(n)}, nil
	})
}

// Funcs returns the Statistic of a function that has several values, or that can fail.
func Funcs(names []string, of func(context.Context, graph.Network) ([]float64, error)) Statistic {
	return function{names, of}
}

type function struct {
	names []string
	of    func(context.Context, graph.Network) ([]float64, error)
}

func (f function) Names() []string { return f.names }

func (f function) Of(ctx context.Context, n graph.Network) ([]float64, error) { return f.of(ctx, n) }

// Names returns the names of the statistics' values, in order.
func Names(statistics ...Statistic) (names []string) {
	for _, s := range statistics {
		names = append(names, s.Names()...)
	}
	return names
}

// Evaluate returns the values of the statistics on one network, in the order of Names.
// What several of them need, such as the triangles or the leading eigenvector, is computed once.
func Evaluate(ctx context.Context, n graph.Network, env run.Env, statistics ...Statistic) ([]float64, error) {
	return NewSubject(n, env).Evaluate(ctx, statistics...)
}

// Evaluate returns the values of the statistics, in the order of Names.
func (s *Subject) Evaluate(ctx context.Context, statistics ...Statistic) (all []float64, err error) {
	for _, statistic := range statistics {
		var values []float64
		if sharer, ok := statistic.(Sharer); ok {
			values, err = sharer.OfSubject(ctx, s)
		} else {
			values, err = statistic.Of(ctx, s.Network)
		}
		if err != nil {
			return nil, err
		}
		if names := statistic.Names(); len(values) != len(names) {
			return nil, fmt.Errorf("the statistic %v gave %d values for %d names", names, len(values), len(names))
		}
		all = append(all, values...)
	}
	return all, nil
}
