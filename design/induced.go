package design

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Induced sees the ties among nodes drawn at random.
var Induced sample.Design = induced{}

type induced struct{}

func (induced) Name() string { return "induced" }

func (induced) Traits() sample.Traits {
	return sample.Traits{
		Holds:        "the ties among the nodes that `sampled` lists",
		Summary:      "%s among %s of %s",
		Unobserved:   "they are not both sampled",
		DegreeMethod: "a log-spline likelihood in which observed degrees are binomial in the true ones",
		ListsNodes:   true,
	}
}

func (induced) Observed(s *sample.Sample, p graph.Pair) bool {
	return s.IsSampled(p.U) && s.IsSampled(p.V)
}

func (d induced) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	return drawNodes(d, whole, rate, rng)
}
