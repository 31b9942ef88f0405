package estimate

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/statistic"
)

// withoutTies returns a term that is meaningless, or that the roster gives. The mean of a column that is known only
// of the nodes that the design reached is the design's to estimate.
func (e *estimator) withoutTies(ctx context.Context, term *statistic.Term) (interval.Estimate, error) {
	subject := statistic.NewSubject(e.Network, e.env)
	value, err := term.Value(ctx, subject)
	if err != nil || math.IsNaN(value) || e.coversEveryone(term.Columns()) {
		return exactly(value, term.Traits(e.Network)[0]), err
	}
	own, estimates := design.Offered[design.MeanEstimator](e.Design())
	if !estimates {
		return interval.Point(value, "of the nodes that have a value; it has no interval"), nil
	}
	values, err := term.Averaged(ctx, subject)
	if err != nil {
		return interval.Estimate{}, err
	}
	return own.Mean(e.Sample, values, e.level), nil
}

// coversEveryone reports whether columns describe the whole population: every node is listed,
// and having a value did not depend on being reached.
func (e *estimator) coversEveryone(columns []string) bool {
	if len(columns) > 0 && (!e.PopulationKnown() || e.Graph.Nodes() < e.Population()) {
		return false
	}
	others := e.Unsampled(e.Graph.Nodes())
	unmet := slices.DeleteFunc(slices.Clone(others), func(v graph.Node) bool { return e.Graph.Degree(v) > 0 })
	if len(unmet) > 0 && (e.Traits().Adaptive || e.Traits().Steps) {
		others = unmet
	}
	return !slices.ContainsFunc(columns, func(name string) bool {
		column := e.Attribute(name)
		hasValue := func(v graph.Node) bool { return column.Level(v) != graph.Missing }
		return len(others) > 0 && !slices.ContainsFunc(others, hasValue)
	})
}
