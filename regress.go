package unsample

import (
	"context"

	"github.com/unsample/unsample/regress"
	"github.com/unsample/unsample/sample"
)

// Regress fits a linear model of columns and terms of the network, with intervals that include what was not seen.
// It fits a link model of its own, which never sees the outcome.
func (a *Analysis) Regress(ctx context.Context, model regress.Model) (*regress.Result, error) {
	if _, err := a.Samples(ctx); err != nil {
		return nil, err
	}
	analyze := func(survey *sample.Survey, env Env) regress.Completer {
		derived := Analyze(survey, a.options, env)
		derived.checked = true
		return derived
	}
	result, err := regress.Fit(ctx, a.survey, model, analyze, a.options.Level, a.env)
	if err != nil {
		return nil, err
	}
	result.Warnings = a.Warnings()
	return result, nil
}
