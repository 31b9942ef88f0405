package sampletest

import (
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Uncounted returns a drawn crawl, walk or referral sample as it would be without a roster or a population.
func Uncounted(s *sample.Sample) *sample.Sample {
	spec, seen := s.Spec(), make([]bool, s.Graph.Nodes())
	for _, step := range spec.Steps {
		seen[step.U] = true
	}
	var kept []graph.Node
	place := make([]graph.Node, len(seen))
	for v := range graph.Node(len(seen)) {
		if seen[v] || s.IsSampled(v) || s.Graph.Degree(v) > 0 {
			place[v], kept = graph.Node(len(kept)), append(kept, v)
		}
	}
	renumbered := func(pairs []graph.Pair) []graph.Pair {
		for i, p := range pairs {
			pairs[i] = graph.Pair{U: place[p.U], V: place[p.V]}
		}
		return pairs
	}
	network := graph.Numbered(graph.New(len(kept), renumbered(slices.Collect(s.All()))))
	for _, a := range s.Attributes {
		network.Attributes = append(network.Attributes, a.Pick(kept))
	}
	for i, v := range spec.Sampled {
		spec.Sampled[i] = place[v]
	}
	spec.Steps, spec.Population, spec.PopulationUnknown = renumbered(spec.Steps), len(kept), true
	return sample.Assemble(network, spec)
}

// Interviews returns a survey of random nodes, followed by as many interviews of those that they named most often.
func Interviews(whole graph.Network, respondents int, rng *rand.Rand) *sample.Sample {
	order, named := make([]graph.Node, whole.Graph.Nodes()), make([]int, whole.Graph.Nodes())
	for i, v := range rng.Perm(len(order)) {
		order[i] = graph.Node(v)
	}
	for _, v := range order[:respondents] {
		for _, w := range whole.Graph.Neighbors(v) {
			named[w]++
		}
	}
	slices.SortStableFunc(order[respondents:], func(u, v graph.Node) int { return named[v] - named[u] })
	return design.Crawled(whole, order[:2*respondents])
}

// CutShort returns a crawl of a site that shows only so many of a node's ties, and how many it has in all.
func CutShort(whole graph.Network, how sample.Design, rate float64, limit int, rng *rand.Rand) (*sample.Sample, error) {
	// This crawl sees whole lists, and only sets the pattern for one that follows the short ones.
	s, err := how.Draw(whole, rate, rng)
	if err != nil {
		return nil, err
	}
	spec := s.Spec()
	var arcs []graph.Pair
	for _, v := range spec.Sampled {
		list := whole.Graph.Neighbors(v)
		spec.Answers = append(spec.Answers, sample.Answer{Total: float64(len(list)), HasTotal: true})
		for _, w := range list[:min(limit, len(list))] {
			arcs = append(arcs, graph.Pair{U: v, V: w})
		}
	}
	spec.Relation.Arcs, spec.HasDirection = graph.NewDigraph(1, whole.Graph.Nodes(), arcs), true
	return design.Repeat(sample.Assemble(sample.Either.Apply(whole, spec.Relation.Arcs), spec), whole, rng)
}
