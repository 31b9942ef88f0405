package design

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Incident sees ties drawn at random, each with the chance of its rate.
var Incident sample.Design = incident{}

type incident struct{}

func (incident) Name() string { return "incident" }

func (incident) Traits() sample.Traits {
	return sample.Traits{
		Holds:        "ties drawn at random; needs `rate`",
		Summary:      "%[1]s drawn at random among %[3]s",
		DegreeMethod: Induced.Traits().DegreeMethod,
		NeedsRate:    true,
	}
}

func (incident) Observed(s *sample.Sample, p graph.Pair) bool {
	return s.Rate() == 1 || s.Has(p.U, p.V)
}

func (d incident) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	var ties []graph.Pair
	for tie := range whole.All() {
		if rng.Float64() < rate {
			ties = append(ties, tie)
		}
	}
	return sample.Assemble(whole.WithTies(1, ties), sample.Spec{Design: d, Population: whole.Graph.Nodes(), Rate: rate}), nil
}
