package unsample

import (
	"context"
	"slices"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/sample"
)

// Imputers returns what draws the completed networks of each group.
func (a *Analysis) Imputers(ctx context.Context) ([]*estimate.Imputer, error) {
	type key struct{}
	return once(a, key{}, func() ([]*estimate.Imputer, error) {
		samples, err := a.Samples(ctx)
		if err != nil {
			return nil, err
		}
		models := make([]*link.Model, len(samples))
		if slices.ContainsFunc(samples, func(s *Sample) bool { return !estimate.IsComplete(s) }) {
			if models, err = a.Models(ctx); err != nil {
				return nil, err
			}
		}
		return sample.MapGroups(ctx, samples, "preparing draws", a.env, func(g int, env Env) (*estimate.Imputer, error) {
			return estimate.ImputerOf(ctx, samples[g], models[g], env)
		})
	})
}

// Draws passes visit the completed networks numbered from lo up to hi, in order, each with a network for every group.
// A network has the whole population, with the nodes of the group's sample first. A census gives itself back.
func (a *Analysis) Draws(ctx context.Context, lo, hi int, visit func(draw int, groups []graph.Network) error) error {
	imputers, err := a.Imputers(ctx)
	if err != nil {
		return err
	}
	return estimate.Draws(ctx, imputers, lo, hi, a.env, func(draw int, graphs []*graph.Graph) error {
		groups := make([]graph.Network, len(graphs))
		for g, im := range imputers {
			groups[g] = im.Network(graphs[g])
		}
		return visit(draw, groups)
	})
}

// Impute prepares to draw completed networks from an ego sample.
func Impute(ctx context.Context, s *Sample, env Env) (*estimate.Imputer, error) {
	return only(analyzeOne(s, env).Imputers(ctx))
}
