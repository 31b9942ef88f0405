package statistic

import (
	"slices"

	"github.com/unsample/unsample/graph"
)

// effort says how many sources a path measure searches from. Its budgets are in sources times ties.
type effort struct {
	// exact is the most at which a network that is not Rough is searched from every node.
	exact float64
	// sampled is what is spent on a larger one, and rough what is spent on one that is Rough.
	sampled, rough float64
}

// sourceBatch is the fewest sources taken in a component, and as many as one word of bits follows at once.
const sourceBatch = 64

// sources are the nodes of a component from which searches start.
type sources struct {
	component span
	nodes     []graph.Node
}

// weight returns how many nodes each source stands for.
func (s sources) weight() float64 { return float64(s.component.size()) / float64(len(s.nodes)) }

// choose returns the sources of each component: all its nodes, or a systematic sample from a random start.
// The largest component has the most.
func (e effort) choose(s *Subject, l *layout) (all []sources) {
	most, rng := e.mostSources(s, l), s.Env.Rand("path sources", 0)
	for _, component := range l.components {
		chosen := sources{component, make([]graph.Node, min(most, component.size()))}
		start := 0
		if len(chosen.nodes) < component.size() {
			start, s.sampled = rng.IntN(component.size()), true
		}
		for i := range chosen.nodes {
			chosen.nodes[i] = component.lo + graph.Node((start+i*component.size())/len(chosen.nodes))
		}
		all = append(all, chosen)
	}
	return all
}

func (e effort) mostSources(s *Subject, l *layout) int {
	ties, budget := float64(max(1, s.Graph.Ties())), e.sampled
	if s.Rough {
		budget = e.rough
	} else if len(l.components) == 0 || float64(l.components[0].size())*ties <= e.exact {
		return s.Graph.Nodes()
	}
	return sourceBatch * max(1, int(budget/ties/sourceBatch))
}

// batchesOf cuts each component's sources into batches of the given size at most.
func batchesOf(all []sources, size int) (batches []sources) {
	for _, chosen := range all {
		for nodes := range slices.Chunk(chosen.nodes, size) {
			batches = append(batches, sources{chosen.component, nodes})
		}
	}
	return batches
}
