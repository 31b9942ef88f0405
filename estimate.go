package unsample

import (
	"context"
	"slices"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// Table holds named estimates for each group, and the warnings that go with them.
type Table = estimate.Table

// Estimate gives each statistic of each group's whole network a value and an interval.
// One that the sample cannot show is undefined, with the reason.
func (a *Analysis) Estimate(ctx context.Context, statistics ...statistic.Statistic) (Table, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return Table{}, err
	}
	if err := checkColumns(ctx, samples[0], statistics); err != nil {
		return Table{}, err
	}
	imputers := make([]*impute.Imputer, len(samples))
	if slices.ContainsFunc(samples, func(s *Sample) bool { return estimate.NeedsDraws(s, statistics...) }) {
		if imputers, err = a.Imputers(ctx); err != nil {
			return Table{}, err
		}
	}
	groups, err := sample.MapGroups(ctx, samples, "estimating", a.env, func(g int, env Env) ([]interval.Estimate, error) {
		return estimate.Of(ctx, samples[g], imputers[g], a.options.Level, env, statistics...)
	})
	return Table{Names: statistic.Names(statistics...), Groups: groups, Warnings: a.Warnings()}, err
}

// Nodes estimates measures of each group's nodes, over as many completed networks as their size allows.
func (a *Analysis) Nodes(ctx context.Context, measures ...statistic.Measure) ([]*estimate.Nodes, error) {
	return a.NodesOver(ctx, 0, measures...)
}

// NodesOver is Nodes over the given number of completed networks; 0 means the default.
func (a *Analysis) NodesOver(ctx context.Context, draws int, measures ...statistic.Measure) ([]*estimate.Nodes, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	if err := checkColumns(ctx, samples[0], measures); err != nil {
		return nil, err
	}
	imputers, err := a.Imputers(ctx)
	if err != nil {
		return nil, err
	}
	return sample.MapGroups(ctx, samples, "measuring", a.env, func(g int, env Env) (*estimate.Nodes, error) {
		return estimate.NodesOf(ctx, imputers[g], draws, a.options.Level, env, measures...)
	})
}

// checkColumns tries the terms that read columns on a network without ties, so that a fault shows before any fit.
func checkColumns[T any](ctx context.Context, s *Sample, terms []T) (err error) {
	for _, term := range terms {
		if err != nil || len(statistic.ColumnsOf(term)) == 0 {
			continue
		}
		subject := statistic.NewSubject(s.WithTies(1), Env{})
		switch term := any(term).(type) {
		case statistic.Statistic:
			_, err = subject.Evaluate(ctx, term)
		case statistic.Measure:
			_, err = term.OfNodes(ctx, subject)
		}
	}
	return err
}

// PlugIn returns Li et al.'s plug-in estimates of the six usual statistics, under the link method of the Options.
func (a *Analysis) PlugIn(ctx context.Context) (Table, error) {
	return a.baseline(ctx, func(g int, _ *Sample, env Env) (*estimate.Stats, error) {
		models, err := a.Models(ctx)
		if err != nil {
			return nil, err
		}
		return estimate.PlugIn(ctx, models[g], env)
	})
}

// Empirical returns Li et al.'s empirical estimates of the six usual statistics.
func (a *Analysis) Empirical(ctx context.Context) (Table, error) {
	return a.baseline(ctx, func(_ int, s *Sample, env Env) (*estimate.Stats, error) {
		return estimate.Empirical(ctx, s, env)
	})
}

// baseline returns the table of an estimator, except that a group that was seen whole has its exact values.
func (a *Analysis) baseline(ctx context.Context, of func(int, *Sample, Env) (*estimate.Stats, error)) (Table, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return Table{}, err
	}
	groups, err := sample.MapGroups(ctx, samples, "estimating", a.env, func(g int, env Env) ([]interval.Estimate, error) {
		if samples[g].IsExact() {
			return estimate.Of(ctx, samples[g], nil, 0, env, estimate.Usual()...)
		}
		stats, err := of(g, samples[g], env)
		if err != nil {
			return nil, err
		}
		return stats.List(), nil
	})
	return Table{Names: statistic.Names(estimate.Usual()...), Groups: groups, Warnings: a.Warnings()}, err
}

// Stats estimates the six usual statistics of the whole network, with 95% intervals.
func Stats(ctx context.Context, s *Sample, env Env) (*estimate.Stats, error) {
	table, err := analyzeOne(s, env).Estimate(ctx, estimate.Usual()...)
	if err != nil {
		return nil, err
	}
	return estimate.StatsOf(table.Groups[0]), nil
}
