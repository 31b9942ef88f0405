package sample

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// Draw samples a whole network. The node designs draw the share rate of the
// nodes, without replacement. The incident design keeps each tie with chance
// rate. A walk takes as many steps as that share of the ties. Cost: O(nodes + ties).
func Draw(whole graph.Network, design Design, rate float64, env run.Env) (*Sample, error) {
	if err := CheckRate(rate); err != nil {
		return nil, err
	}
	g, rng := whole.Graph, env.Rand("draw", 0)
	spec := Spec{Design: design, Population: g.Nodes()}
	switch {
	case design == Whole:
		return assemble(whole, spec), nil
	case design == Incident:
		var ties []graph.Pair
		for tie := range g.All() {
			if rng.Float64() < rate {
				ties = append(ties, tie)
			}
		}
		whole.Graph, spec.Rate = graph.Build(env.Cores(), g.Nodes(), ties), rate
		return assemble(whole, spec), nil
	case design == Walk:
		return drawWalk(whole, int(math.Round(rate*float64(g.Ties()))), rng)
	case !design.DrawsNodes():
		return nil, fmt.Errorf("unknown design %q", design)
	}
	count := int(math.Round(rate * float64(g.Nodes())))
	if count == 0 {
		return nil, fmt.Errorf("a rate of %v samples none of the %d nodes; raise it", rate, g.Nodes())
	}
	spec.Sampled = Choose(rng, g.Nodes(), count)
	s := assemble(whole, spec)
	s.Graph = g.Filter(s.sees())
	return s, nil
}

// Egos returns the sample in which the given nodes of a network are the egos.
func Egos(network graph.Network, egos []graph.Node) *Sample {
	s := assemble(network, Spec{Design: Ego, Population: network.Graph.Nodes(), Sampled: egos})
	s.Graph = network.Graph.Filter(s.Observed)
	return s
}

// Choose returns count of the numbers below n, in rising order (Knuth's selection sampling, O(n)).
func Choose(rng *rand.Rand, n, count int) []graph.Node {
	chosen := make([]graph.Node, 0, count)
	for v := 0; len(chosen) < count; v++ {
		if rng.IntN(n-v) < count-len(chosen) {
			chosen = append(chosen, graph.Node(v))
		}
	}
	return chosen
}

// DrawGroups samples each of several whole networks.
func DrawGroups(wholes []*Sample, design Design, rate float64, env run.Env) (samples []*Sample, err error) {
	for i, whole := range wholes {
		share := rate
		if whole.Group != "" && design.DrawsNodes() && rate > 0 { // every group gives at least one
			share = max(rate, 1/float64(whole.Population))
		}
		s, err := Draw(whole.Padded().Network, design, share, env.ForGroup(i))
		if err != nil {
			return nil, whole.InGroup(err)
		}
		s.Group, samples = whole.Group, append(samples, s)
	}
	return samples, nil
}
