// Package design holds the ways in which a network can be sampled, and what each shows without a model of the ties.
//
// A design is a sample.Design and a row of the Table. It offers estimators through the optional interfaces
// below. Other packages go by those and by its sample.Traits, and never by which design it is.
package design

import (
	"context"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Repeater is a design of whose samples Draw at the same rate would not make the like.
type Repeater interface {
	// Repeat samples a network of the same nodes as s came about: with its response, caps and forgetting.
	Repeat(s *sample.Sample, whole graph.Network, rng *rand.Rand) (*sample.Sample, error)
}

// DegreeEstimator is a design with an estimator of the degree distribution of its own.
type DegreeEstimator interface {
	// Degrees gives intervals at the level; 0 asks for none. The mean and the second moment may differ a little
	// from those of the counts, which package degree then tilts to match.
	Degrees(ctx context.Context, s *sample.Sample, level float64, env run.Env) (*interval.Distribution, error)
}

// EigenvalueEstimator is a design whose ties show the largest eigenvalue of the adjacency matrix.
type EigenvalueEstimator interface {
	Eigenvalue(ctx context.Context, s *sample.Sample, env run.Env) (interval.Measured, error)
}

// ClusteringEstimator is a design that shows the share of wedges that are closed.
type ClusteringEstimator interface {
	Clustering(ctx context.Context, s *sample.Sample, level float64, env run.Env) (interval.Estimate, error)
}
