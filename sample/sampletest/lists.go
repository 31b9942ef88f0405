package sampletest

import (
	"math/rand/v2"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Lists says how respondents' lists fall short of their ties.
type Lists struct {
	sample.Protocol
	// Chance is that of naming each tie, before any cap.
	Chance float64
	// Totals says that respondents also give their degrees.
	Totals bool
}

// Survey asks a random share of a network's nodes.
func (l Lists) Survey(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	nodes := whole.Graph.Nodes()
	s := Naming(whole, design.Choose(rng, nodes, int(rate*float64(nodes))), l.Chance, l.Protocol, rng)
	spec := s.Spec()
	spec.Response = sample.RandomResponse
	for i := 0; i < len(spec.Sampled) && l.Totals; i++ {
		spec.Answers = append(spec.Answers, sample.Answer{Total: float64(whole.Graph.Degree(spec.Sampled[i])), HasTotal: true})
	}
	return sample.New(s.Network, spec)
}

// Geometric returns a network of points in a square, tied with the chance 0.8 if they are near. Most wedges close.
func Geometric(nodes int, degree float64) graph.Network {
	rng, x, y := rand.New(rand.NewPCG(5, 6)), make([]float64, nodes), make([]float64, nodes)
	for v := range x {
		x[v], y[v] = rng.Float64(), rng.Float64()
	}
	squaredRadius := degree / float64(nodes) / 3.14 / 0.8
	return Rule(nodes, func(u, v int) bool {
		return (x[u]-x[v])*(x[u]-x[v])+(y[u]-y[v])*(y[u]-y[v]) < squaredRadius && rng.Float64() < 0.8
	})
}
