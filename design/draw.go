package design

import (
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Draw samples the given share of a whole network. Cost: O(nodes + ties).
func Draw(whole graph.Network, d sample.Design, rate float64, env run.Env) (*sample.Sample, error) {
	if err := sample.CheckRate(rate); err != nil {
		return nil, err
	}
	return d.Draw(whole, rate, env.Rand("draw", 0))
}

// DrawGroups samples each of several whole networks.
func DrawGroups(wholes []*sample.Sample, d sample.Design, rate float64, env run.Env) ([]*sample.Sample, error) {
	samples := make([]*sample.Sample, len(wholes))
	for i, whole := range wholes {
		share := rate
		if whole.Group() != "" && d.Traits().ListsNodes && rate > 0 { // every group gives at least one
			share = max(rate, 1/float64(whole.Population()))
		}
		s, err := Draw(whole.Padded().Network, d, share, env.ForGroup(i))
		if err != nil {
			return nil, whole.InGroup(err)
		}
		spec := s.Spec()
		spec.Group = whole.Group()
		samples[i] = sample.Assemble(s.Network, spec)
	}
	return sample.NewSurvey(samples...).Samples, nil
}

// Repeat samples a network of the same nodes as s came about. Where the ties of s are made of nominations,
// the network may be a directed one of all nominations.
func Repeat(s *sample.Sample, whole graph.Network, rng *rand.Rand) (*sample.Sample, error) {
	if repeater, ok := s.Design().(Repeater); ok {
		return repeater.Repeat(s, whole, rng)
	}
	return s.Design().Draw(whole, s.Rate(), rng)
}

// drawNodes draws a share of the nodes without replacement, and keeps the ties that the design then observes.
func drawNodes(d sample.Design, whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	nodes := whole.Graph.Nodes()
	count := int(math.Round(rate * float64(nodes)))
	if count == 0 {
		return nil, run.OptionErrorf("rate", "a rate of %v samples none of the %d nodes; raise it", rate, nodes)
	}
	return FromNodes(d, whole, Choose(rng, nodes, count)), nil
}

// FromNodes returns what a design that lists nodes sees of a network, had it drawn the given ones at random.
func FromNodes(d sample.Design, whole graph.Network, nodes []graph.Node) *sample.Sample {
	spec := sample.Spec{Design: d, Population: whole.Graph.Nodes(), Sampled: nodes}
	spec.Response = sample.RandomResponse
	return sample.Assemble(whole.Keep(sample.Assemble(whole, spec).Observed), spec)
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
