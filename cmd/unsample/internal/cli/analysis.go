package cli

import (
	"context"

	"github.com/unsample/unsample"
)

// analyze reads a survey, checks it against its design, and says what its analysis assumes.
func (a *app) analyze(ctx context.Context, source *sourceFlags, options unsample.Options) (*unsample.Analysis, error) {
	survey, err := a.read(ctx, source)
	if err != nil {
		return nil, err
	}
	analysis := unsample.Analyze(survey.Survey, options, a.env)
	if _, err := analysis.Samples(ctx); err != nil {
		return nil, err
	}
	for _, sentence := range analysis.Assumptions() {
		a.console.sayf("%s", sentence)
	}
	return analysis, nil
}

// warningsOf returns an analysis's warnings for JSON output.
func (a *app) warningsOf(analysis *unsample.Analysis) []string {
	return a.console.spell.ofAll(analysis.Warnings())
}
