// Package unsample tells what a sampled network leaves unseen.
//
// It holds the few calls that most programs need. The packages beside it give
// full control: netio reads and writes files, sample and gen make samples and
// networks, link and link/method predict ties, degree estimates degrees, estimate
// gives statistics and completed networks, and eval compares methods.
package unsample

import (
	"context"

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

// Load reads a sample from files. For a survey with groups, use Read.
func Load(ctx context.Context, source Source, env Env) (*Sample, error) {
	return netio.Load(ctx, source, env)
}

// Read reads a survey from files, for Analyze.
func Read(ctx context.Context, source Source, env Env) (*sample.Survey, error) {
	read, err := netio.Read(ctx, source, env)
	if err != nil {
		return nil, err
	}
	return read.Survey, nil
}

func analyzeOne(s *Sample, env Env) *Analysis {
	return Analyze(&sample.Survey{Samples: []*Sample{s}}, Options{}, env)
}

// only returns the result for the one group of a survey.
func only[T any](results []T, err error) (first T, _ error) {
	if err != nil {
		return first, err
	}
	return results[0], nil
}
