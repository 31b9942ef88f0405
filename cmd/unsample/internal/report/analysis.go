package report

import (
	"context"
	"errors"
	"slices"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Provenance says how a page was made.
type Provenance struct {
	Version, Command string
	Seed             uint64
}

// Options say what a report holds.
type Options struct {
	Provenance
	Title, Subtitle string
	Level           float64
	// Top is the most likely ties to list.
	Top              int
	IgnoreAttributes bool
	// Anonymize leaves out ids, the names of groups and the attributes of single nodes.
	Anonymize bool
}

// A page shows so many groups in detail, and lists so many, to stay small.
const mostDetailed, mostListed = 60, 2000

// analysis is all that is estimated from a survey, by group.
type analysis struct {
	Options
	*netio.Survey
	degrees  []*degree.Result
	observed []*degree.Observed
	stats    []*estimate.Stats
	// The rest is nil unless ties can be predicted; whyNoLinks then says why.
	models     []*link.Model
	links      [][]link.Link
	fit        *auto.Details
	whyNoLinks string
}

// Analyse runs the whole analysis of a survey, with one fit of the link model, and lays it out.
func Analyse(ctx context.Context, survey *netio.Survey, options Options, env run.Env) (_ *Page, err error) {
	a := &analysis{Options: options, Survey: survey}
	if err := a.predict(ctx, env); err != nil {
		return nil, err
	}
	if a.stats, err = estimate.FromModels(ctx, a.Samples, a.models, a.Level, env); err != nil {
		return nil, err
	}
	if a.observed, err = sample.MapGroups(ctx, a.Samples, "counting", env, func(g int, _ run.Env) (*degree.Observed, error) { return degree.Observe(a.Samples[g]) }); err != nil {
		return nil, err
	}
	if a.degrees, err = degree.EstimateGroups(ctx, a.Samples, a.observed, degree.Options{Level: a.Level}, env); err != nil {
		return nil, err
	}
	return a.page(), nil
}

func (a *analysis) traits() sample.Traits { return a.Samples[0].Traits() }

func (a *analysis) detailed() int { return min(len(a.Samples), mostDetailed) }

func (a *analysis) predict(ctx context.Context, env run.Env) (err error) {
	compared, first := auto.Method{IgnoreAttributes: a.IgnoreAttributes, Rivals: method.Rivals{}}, a.Samples[0]
	switch _, err := link.PlanGroups(compared, a.Samples); {
	case first.Traits().Census || errors.Is(err, link.ErrAllObserved):
		a.whyNoLinks = "Every pair was observed, so there are no ties to predict."
	case !first.Traits().Egocentric:
		a.whyNoLinks = "Single ties can be predicted only from an ego sample, in which some people list all their ties."
	case first.Anonymous():
		a.whyNoLinks = "Single ties cannot be predicted, because the people named cannot be matched across respondents."
	case slices.ContainsFunc(a.Samples, func(s *sample.Sample) bool { return s.Weighted() }):
		a.whyNoLinks = "Single ties are not predicted, because the link model cannot use sampling weights."
	case errors.Is(err, link.ErrNoTies):
		a.whyNoLinks = "No tie was seen, so none can be predicted."
	}
	if a.whyNoLinks != "" {
		if !slices.ContainsFunc(a.Samples, estimate.NeedsModel) {
			return nil
		}
		return errors.New("some groups have unequal sampling weights and some do not; report on them apart")
	}
	if a.models, err = link.FitGroups(ctx, compared, a.Samples, env); err != nil {
		return err
	}
	a.fit = new(a.models[0].Info.Details.(auto.Details))
	const mostTies = 8000
	a.links, err = sample.MapGroups(ctx, a.Samples[:a.detailed()], "ranking", env, func(g int, _ run.Env) ([]link.Link, error) {
		return a.models[g].Top(ctx, min(a.Top, mostTies/a.detailed()))
	})
	return err
}
