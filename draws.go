package unsample

import (
	"context"
	"slices"
	"strings"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/sample"
)

// Imputers returns what draws the completed networks of each group. If the design
// allows none, the error is an impute.ErrIncompletable.
func (a *Analysis) Imputers(ctx context.Context) ([]*impute.Imputer, error) {
	type key struct{}
	return once(a, key{}, func() ([]*impute.Imputer, error) {
		samples, err := a.Samples(ctx)
		if err != nil {
			return nil, err
		}
		models := make([]*link.Model, len(samples))
		if slices.ContainsFunc(samples, impute.NeedsModel) {
			if models, err = a.Models(ctx); err != nil {
				return nil, err
			}
		}
		return sample.MapGroups(ctx, samples, "preparing draws", a.env, func(g int, env Env) (*impute.Imputer, error) {
			return impute.New(ctx, samples[g], models[g], env)
		})
	})
}

// Draws passes visit the completed networks numbered from lo up to hi, in order, each with a network for every group.
// A network has the whole population, with the nodes of the group's sample first. Where the population is an
// estimate, the number of nameless nodes varies from draw to draw. A census gives itself back.
func (a *Analysis) Draws(ctx context.Context, lo, hi int, visit func(draw int, groups []graph.Network) error) error {
	imputers, err := a.Imputers(ctx)
	if err != nil {
		return err
	}
	return impute.Draws(ctx, imputers, lo, hi, a.env, visit)
}

// CheckDraws hides a third of the respondents, completes the network from the rest, and compares what the hidden ones
// would then have answered with what they did. It warns of each statistic that the draws do not reproduce. A group
// has no rows if it is too small or needs no model, or if its draws add ties that nobody reports.
// It costs about as much as Estimate.
func (a *Analysis) CheckDraws(ctx context.Context) ([][]estimate.Reproduction, error) {
	type key struct{}
	return once(a, key{}, func() ([][]estimate.Reproduction, error) {
		samples, err := a.Samples(ctx)
		if err != nil {
			return nil, err
		}
		const leastRespondents = 12
		var places []int
		var reduced []*Sample
		env, checks := a.env.Child("check", 0), make([][]estimate.Reproduction, len(samples))
		for g, s := range samples {
			if impute.NeedsModel(s) && len(s.Sampled()) >= leastRespondents && !s.AddsUnreported() {
				if fewer := s.Without(estimate.Hidden(s, env.ForGroup(g))); impute.NeedsModel(fewer) {
					places, reduced = append(places, g), append(reduced, fewer)
				}
			}
		}
		if len(reduced) == 0 {
			return checks, nil
		}
		reduced = sample.NewSurvey(reduced...).Samples
		models, err := link.FitGroups(ctx, a.options.Method, reduced, env.Quiet())
		if err != nil {
			return nil, err
		}
		return checks, sample.EachGroup(ctx, reduced, "checking the draws", env, func(i int, env Env) error {
			im, err := impute.New(ctx, reduced[i], models[i], env.Quiet())
			if err == nil {
				checks[places[i]], err = estimate.CheckDraws(ctx, samples[places[i]], im, env)
				warnOfMisses(checks[places[i]], env)
			}
			return err
		})
	})
}

func warnOfMisses(checks []estimate.Reproduction, env Env) {
	var missed []string
	for _, check := range checks {
		if !check.Holds {
			missed = append(missed, check.Statistic)
		}
	}
	if missed != nil {
		env.Warnf("networks completed without a third of the respondents did not reproduce their %s; "+
			"treat such results from draws with care", strings.Join(missed, ", "))
	}
}

// Imputer draws completed networks from one sample.
type Imputer struct {
	*impute.Imputer
	env Env
}

// Stats estimates the six usual statistics over the draws, with intervals at a level such as 0.95, which 0 stands for.
func (im *Imputer) Stats(ctx context.Context, level float64) (*estimate.Stats, error) {
	estimates, err := estimate.Of(ctx, im.Sample(), im.Imputer, level, im.env, estimate.Usual()...)
	if err != nil {
		return nil, err
	}
	return estimate.StatsOf(estimates), nil
}

// Impute prepares to draw completed networks from an ego sample or a crawl.
func Impute(ctx context.Context, s *Sample, env Env) (*Imputer, error) {
	im, err := only(analyzeOne(s, env).Imputers(ctx))
	if err != nil {
		return nil, err
	}
	return &Imputer{im, env}, nil
}
