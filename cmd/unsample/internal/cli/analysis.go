package cli

import (
	"context"

	"github.com/unsample/unsample"
)

// analyze reads a survey and starts its analysis.
func (a *app) analyze(ctx context.Context, source *sourceFlags, options unsample.Options) (*unsample.Analysis, error) {
	survey, err := a.read(ctx, source)
	if err != nil {
		return nil, err
	}
	return unsample.Analyze(survey.Survey, options, a.env), nil
}

// warningsOf returns an analysis's warnings for JSON output.
func (a *app) warningsOf(analysis *unsample.Analysis) []string {
	return a.console.spell.ofAll(analysis.Warnings())
}
