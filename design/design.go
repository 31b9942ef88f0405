// Package design holds the ways in which a network can be sampled, and what each shows without a model of the ties.
//
// A design is a sample.Design and a row of the Table. It offers estimators through the optional interfaces
// below. Other packages go by those and by its sample.Traits, and never by which design it is.
package design

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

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

// Weigher is a design that knows how many nodes each of its sampled nodes stands for.
type Weigher interface {
	Weights(s *sample.Sample) []float64
}

// TieCounter is a design that shows the number of ties, or of arcs.
type TieCounter interface {
	Ties(s *sample.Sample) interval.Measured
}

// WedgeCounter is a design that shows the number of wedges without a fit of the whole degree distribution.
type WedgeCounter interface {
	Wedges(s *sample.Sample) interval.Measured
}

// PairSampler is a design, other than an egocentric one, that sees a known share of the pairs between two sets of nodes.
type PairSampler interface {
	// PairChance is that share, given the shares of the two sets that were sampled.
	PairChance(s *sample.Sample, first, second float64) float64
}

// DegreeCounter is a design whose counts of nodes by observed degree are, on average, an Operator times the true counts.
type DegreeCounter interface {
	CountDegrees(s *sample.Sample) ([]float64, error)
	Operator(c *DegreeCounts) Operator
	// Settle checks counts that came without a sample, and fills in the rate or the population if they show it.
	Settle(c *DegreeCounts) error
}

// DegreeLikelihood is a design whose degrees are estimated by fitting a smooth distribution to what it shows.
type DegreeLikelihood interface {
	Likelihood(c *DegreeCounts) Likelihood
}

// DegreeEstimator is a design with an estimator of the degree distribution of its own.
// If it has a likelihood too, this estimator counts for as much as the likelihood's Weight leaves.
type DegreeEstimator interface {
	// Degrees gives intervals at the level; 0 asks for none. The mean and the second moment may differ a little
	// from those of the counts, which package degree then tilts to match.
	Degrees(ctx context.Context, s *sample.Sample, level float64, env run.Env) (*interval.Distribution, error)
}

// HistogramEstimator is a design without a likelihood that can estimate the counts by degree from its own alone.
type HistogramEstimator interface {
	FromHistogram(c *DegreeCounts) []float64
}

// SideCounter is a design that shows in- and out-degrees, and the degrees of each of two modes.
type SideCounter interface {
	// Side returns what a sample shows of the degrees on one side.
	Side(s *sample.Sample, side Side) Likelihood
}

// CoreSampler is a design whose eigenvalue rests on having drawn nodes of the network's densest part.
type CoreSampler interface {
	// CoreChance returns the chance that it had of each.
	CoreChance(s *sample.Sample) float64
}

// EigenvalueEstimator is a design whose ties show the largest eigenvalue of the adjacency matrix.
type EigenvalueEstimator interface {
	Eigenvalue(ctx context.Context, s *sample.Sample, env run.Env) (interval.Measured, error)
}

// ClusteringEstimator is a design that shows the share of wedges that are closed.
type ClusteringEstimator interface {
	Clustering(ctx context.Context, s *sample.Sample, level float64, env run.Env) (interval.Estimate, error)
}

// Offered returns a design's estimator of type T. One that is egocentric and draws its egos without regard to their
// ties need offer none: it then has those of Ego.
func Offered[T any](d sample.Design) (estimator T, ok bool) {
	if estimator, ok = d.(T); !ok && d.Traits().Egocentric && !d.Traits().Adaptive {
		estimator, ok = Ego.(T)
	}
	return estimator, ok
}

// Ties returns the one estimate of the number of ties, or of arcs. Its value is NaN if the design does not show it.
func Ties(s *sample.Sample) interval.Measured {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) interval.Measured {
		counter, counts := Offered[TieCounter](s.Design())
		switch {
		case s.IsExact():
			return interval.Certain(float64(s.Ties()))
		case !counts:
			return interval.Measured{Value: math.NaN()}
		case !s.PopulationKnown():
			return counter.Ties(s)
		}
		return counter.Ties(s).Within(LeastTies(s), s.Dyads().Count(s.Population()))
	})
}

// CertainTies returns the ties, without any direction, that every network which fits the sample has.
func CertainTies(s *sample.Sample) *graph.Graph {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *graph.Graph {
		g := s.Graph
		if s.Protocol().Ties == sample.Both && s.OneWay() {
			g = s.Nominations().Both()
		}
		if known := s.Known(); known != nil {
			g = graph.New(g.Nodes(), slices.Collect(g.All()), slices.Collect(known.All()))
		}
		return g
	})
}

// LeastTies returns the number of ties, or of arcs, that are certain.
func LeastTies(s *sample.Sample) float64 {
	if s.Arcs != nil {
		return float64(s.Ties())
	}
	return float64(CertainTies(s).Ties())
}

// Weights returns how many nodes each of the Sampled stands for. The caller must not change them.
func Weights(s *sample.Sample) []float64 {
	if weigher, ok := Offered[Weigher](s.Design()); ok {
		return weigher.Weights(s)
	}
	return slices.Repeat([]float64{1 / s.Rate()}, len(s.Sampled()))
}
