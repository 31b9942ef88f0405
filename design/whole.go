package design

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Whole sees the complete network.
var Whole sample.Design = census{}

type census struct{}

func (census) Name() string { return "whole" }

func (census) Traits() sample.Traits {
	return sample.Traits{Holds: "a complete network", Summary: "a whole network of %[3]s and %[1]s", Census: true}
}

func (census) Observed(*sample.Sample, graph.Pair) bool { return true }

func (census) Draw(whole graph.Network, _ float64, _ *rand.Rand) (*sample.Sample, error) {
	return Census(whole), nil
}

// Census returns the sample that holds all of a network.
func Census(whole graph.Network) *sample.Sample {
	return sample.Assemble(whole, sample.Spec{Design: Whole, Population: whole.Graph.Nodes()})
}

func (census) CountDegrees(s *sample.Sample) ([]float64, error) { return Histogram(s), nil }

func (census) Operator(*DegreeCounts) Operator { return Operator{Counted: atRate(1), TieChance: 1} }

func (census) Settle(c *DegreeCounts) error {
	c.Rate, c.Population = 1, max(c.Population, int(c.Seen()))
	c.Counts[0] += float64(c.Population) - c.Seen()
	return nil
}
