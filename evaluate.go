package unsample

import (
	"context"

	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
)

// EvaluateLinks compares link methods on the survey. Without Methods, those are the analysis's own
// and the usual baselines for its kind of ties.
func (a *Analysis) EvaluateLinks(ctx context.Context, study eval.LinkStudy) ([]eval.LinkResult, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	if study.Methods == nil {
		study.Methods = append([]link.Method{a.options.Method}, method.Baselines(samples[0].Dyads(), method.Options{})...)
	}
	return study.Run(ctx, samples, a.env)
}

// EvaluateDegrees compares the estimators of degrees on a whole network.
func (a *Analysis) EvaluateDegrees(ctx context.Context, study eval.DegreeStudy) (*eval.DegreeResults, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	if len(samples) > 1 {
		return nil, run.OptionErrorf("group", "degrees are studied on one network at a time; leave `group` out, "+
			"or give one group's file")
	}
	return study.Run(ctx, samples[0], a.env)
}
