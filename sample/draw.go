package sample

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// Draw samples a whole network. It draws the share rate of the nodes, without
// replacement. Cost: O(nodes + ties).
func Draw(whole graph.Network, design Design, rate float64, env run.Env) (*Sample, error) {
	if err := CheckRate(rate); err != nil {
		return nil, err
	}
	nodes := whole.Graph.Nodes()
	if design == Whole {
		return assemble(whole, Spec{Design: Whole, Population: nodes}), nil
	}
	count := int(math.Round(rate * float64(nodes)))
	if count == 0 {
		return nil, fmt.Errorf("a rate of %v samples none of the %d nodes; raise it", rate, nodes)
	}
	return Egos(whole, choose(env.Rand("draw", 0), nodes, count)), nil
}

// Egos returns the sample in which the given nodes of a network are the egos.
func Egos(network graph.Network, egos []graph.Node) *Sample {
	s := assemble(network, Spec{Design: Ego, Population: network.Graph.Nodes(), Sampled: egos})
	s.Graph = network.Graph.Filter(s.Observed)
	return s
}

// choose returns count of the numbers below n, in rising order (Knuth's selection sampling, O(n)).
func choose(rng *rand.Rand, n, count int) []graph.Node {
	chosen := make([]graph.Node, 0, count)
	for v := 0; len(chosen) < count; v++ {
		if rng.IntN(n-v) < count-len(chosen) {
			chosen = append(chosen, graph.Node(v))
		}
	}
	return chosen
}
