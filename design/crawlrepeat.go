package design

import (
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/design/internal/frontier"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Repeat implements Repeater. It queries as many nodes, in the manner that the order of s shows,
// and cuts lists short where s had them cut.
func (c *crawl) Repeat(s *sample.Sample, whole graph.Network, rng *rand.Rand) (*sample.Sample, error) {
	m, listed, cut := modelOf(s), whole, modelOf(s).CutShort && s.AddsUnreported()
	if cut {
		listed = cutShort(whole, longestCutList(s), rng)
	}
	crawler := newCrawler(listed, min(len(s.Sampled()), whole.Graph.Nodes()), rng)
	switch {
	case m.Gait == frontier.Walking:
		crawler.walk()
	case m.Gait == frontier.Metropolis:
		crawler.walkBy(metropolisStep)
	case m.Respondents() > 0:
		crawler.interview(m.Respondents())
	case m.LevelByLevel():
		for range min(crawler.left, m.Seeds()) - 1 {
			crawler.visit(crawler.start())
		}
		crawler.breadthFirst()
	default:
		crawler.forestFire()
	}
	repeated := crawled(c, listed, crawler.order, crawler.walkStarts)
	spec := repeated.Spec()
	spec.Withheld = s.Spec().Withheld
	if !cut {
		return sample.Assemble(repeated.Network, spec), nil
	}
	for _, v := range spec.Sampled {
		spec.Answers = append(spec.Answers, sample.Answer{Total: float64(len(listOf(whole, v))), HasTotal: true})
	}
	if whole.Arcs == nil {
		spec.Ties = sample.Either
	}
	return sample.Assemble(spec.Ties.Apply(whole, repeated.Arcs), spec), nil
}

// interview asks random nodes, and then those that they named most often.
func (c *crawler) interview(respondents int) {
	named := make([]int, len(c.named))
	for range min(respondents, c.left) {
		v := c.randomNode()
		c.visit(v)
		for _, w := range listOf(c.whole, v) {
			named[w]++
		}
	}
	slices.SortStableFunc(c.frontier, func(u, v graph.Node) int { return named[v] - named[u] })
	c.breadthFirst()
}

func longestCutList(s *sample.Sample) (longest int) {
	for i, v := range s.Sampled() {
		if s.Reported(i) > float64(s.Named(v)) {
			longest = max(longest, s.Named(v))
		}
	}
	return longest
}

// cutShort returns the directed network in which each node lists only so many of its ties.
func cutShort(whole graph.Network, longest int, rng *rand.Rand) graph.Network {
	var arcs []graph.Pair
	for v := range graph.Node(whole.Graph.Nodes()) {
		list := listOf(whole, v)
		for _, at := range Choose(rng, len(list), min(len(list), longest)) {
			arcs = append(arcs, graph.Pair{U: v, V: list[at]})
		}
	}
	return whole.WithArcs(graph.NewDigraph(1, whole.Graph.Nodes(), arcs))
}
