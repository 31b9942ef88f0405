package design

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Ego sees every tie of the nodes that were asked. They may have been drawn at random or by a complex
// survey design, or have answered more or less often by their degree.
var Ego sample.Design = ego{}

type ego struct{}

func (ego) Name() string { return "ego" }

func (ego) Traits() sample.Traits {
	return sample.Traits{
		Holds:      "every tie of a sampled node; `sampled` lists the egos",
		Summary:    "%s of %s egos among %s",
		Unobserved: "neither is an ego",
		DegreeMethod: "a log-spline likelihood fitted to the respondents' degrees and to how often each other person " +
			"was named, with a design-based correction",
		ListsNodes: true, Egocentric: true,
	}
}

func (ego) Observed(s *sample.Sample, p graph.Pair) bool {
	return s.IsSampled(p.U) || s.Arcs == nil && s.IsSampled(p.V)
}

func (e ego) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	return drawNodes(e, whole, rate, rng)
}

// Egos returns the random sample in which the given nodes of a network are the egos.
func Egos(whole graph.Network, egos []graph.Node) *sample.Sample { return FromNodes(Ego, whole, egos) }
