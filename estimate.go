package unsample

import (
	"context"
	"slices"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link/method"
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
	imputers := make([]*estimate.Imputer, len(samples))
	if slices.ContainsFunc(samples, estimate.NeedsModel) {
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
	imputers, err := a.Imputers(ctx)
	if err != nil {
		return nil, err
	}
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	return sample.MapGroups(ctx, samples, "measuring", a.env, func(g int, _ Env) (*estimate.Nodes, error) {
		return estimate.NodesOf(ctx, imputers[g], draws, a.options.Level, measures...)
	})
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
	groups, err := sample.MapGroups(ctx, samples, "estimating", a.env, func(g int, env Env) (*estimate.Stats, error) {
		if samples[g].AllObserved() {
			return Stats(ctx, samples[g], env)
		}
		return of(g, samples[g], env)
	})
	if err != nil {
		return Table{}, err
	}
	table := estimate.TableOf(groups)
	table.Warnings = a.Warnings()
	return table, nil
}

// Stats estimates the six usual statistics of the whole network, with 95% intervals.
func Stats(ctx context.Context, s *Sample, env Env) (*estimate.Stats, error) {
	return estimate.Statistics(ctx, s, method.Auto{}, 0, env)
}
