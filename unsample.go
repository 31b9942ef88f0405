// Package unsample tells what a sampled network leaves unseen.
//
// It holds the few calls that most programs need. The packages beside it give
// full control: netio reads and writes files, sample and gen make samples and
// networks, link and link/method predict ties, degree estimates degrees, estimate
// gives statistics and completed networks, and eval compares methods.
package unsample

import (
	"context"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

type (
	// Source names the files of a sample and says how it was drawn.
	Source = netio.Source
	// Env holds the seed, the workers and the memory budget. Its zero value is ready to use.
	Env = run.Env
	// Sample is what one design saw of a network.
	Sample = sample.Sample
)

// Load reads a sample from files. For a survey with groups, use netio.Read.
func Load(ctx context.Context, source Source, env Env) (*Sample, error) {
	return netio.Load(ctx, source, env)
}

// Degrees estimates the degree distribution and the epidemic threshold, with 95% intervals.
func Degrees(ctx context.Context, s *Sample, env Env) (*degree.Result, error) {
	observed, err := degree.Observe(s)
	if err != nil {
		return nil, err
	}
	return degree.Estimate(ctx, observed, degree.Options{}, env)
}

// Stats estimates statistics of the whole network, with 95% intervals.
func Stats(ctx context.Context, s *Sample, env Env) (*estimate.Stats, error) {
	return estimate.Statistics(ctx, s, method.Auto{}, 0, env)
}

// Impute prepares to draw completed networks from an ego sample.
func Impute(ctx context.Context, s *Sample, env Env) (*estimate.Imputer, error) {
	model, err := Predict(ctx, s, env)
	if err != nil {
		return nil, err
	}
	return estimate.NewImputer(ctx, model, env)
}

// Predict fits the default link method to an ego sample. The model lists the likely ties.
func Predict(ctx context.Context, s *Sample, env Env) (*link.Model, error) {
	return link.Fit(ctx, method.Auto{}, s, env)
}
