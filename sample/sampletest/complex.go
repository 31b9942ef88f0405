package sampletest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Answering returns the ego sample of some nodes with their answers, which may be nil. Nothing is stated of the response.
func Answering(whole graph.Network, egos []graph.Node, answers []sample.Answer) *sample.Sample {
	spec := sample.Spec{Design: design.Ego, Population: whole.Graph.Nodes(), Sampled: egos, Answers: answers}
	return sample.Assemble(design.Egos(whole, egos).Network, spec)
}

// Stratified draws from the nodes above the mean degree with three times the odds of the rest, and gives their weights.
func Stratified(whole graph.Network, rate float64, rng *rand.Rand) (egos []graph.Node, answers []sample.Answer) {
	g := whole.Graph
	var strata [2][]graph.Node
	for v := range graph.Node(g.Nodes()) {
		if g.Degree(v)*g.Nodes() > 2*g.Ties() {
			strata[1] = append(strata[1], v)
		} else {
			strata[0] = append(strata[0], v)
		}
	}
	for stratum, nodes := range strata {
		odds := rate / (1 - rate) * math.Pow(3, float64(stratum)-0.5)
		count := min(len(nodes), max(2, int(odds/(1+odds)*float64(len(nodes)))))
		for _, at := range design.Choose(rng, len(nodes), count) {
			egos = append(egos, nodes[at])
			answers = append(answers, sample.Answer{Weight: float64(len(nodes)) / float64(count), Stratum: strconv.Itoa(stratum)})
		}
	}
	return egos, answers
}

// Clustered parts a network into 40 clusters of neighbours, and draws whole ones.
func Clustered(whole graph.Network, rate float64, rng *rand.Rand) (egos []graph.Node, answers []sample.Answer) {
	const clusters = 40
	g := whole.Graph
	// A depth-first order keeps neighbours together.
	order, seen := []graph.Node(nil), make([]bool, g.Nodes())
	for root := range graph.Node(g.Nodes()) {
		for stack := []graph.Node{root}; len(stack) > 0; {
			v := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; !seen[v] {
				seen[v], order, stack = true, append(order, v), append(stack, g.Neighbors(v)...)
			}
		}
	}
	for _, cluster := range design.Choose(rng, clusters, int(rate*clusters)) {
		for _, v := range order[int(cluster)*len(order)/clusters : int(cluster+1)*len(order)/clusters] {
			egos, answers = append(egos, v), append(answers, sample.Answer{Cluster: fmt.Sprint(cluster)})
		}
	}
	return egos, answers
}

// Naming returns the survey in which each ego names each of its ties with some chance, up to the protocol's cap.
func Naming(whole graph.Network, egos []graph.Node, chance float64, protocol sample.Protocol, rng *rand.Rand) *sample.Sample {
	var arcs []graph.Pair
	for _, ego := range egos {
		named := slices.DeleteFunc(slices.Clone(whole.Graph.Neighbors(ego)), func(graph.Node) bool { return rng.Float64() >= chance })
		rng.Shuffle(len(named), func(i, j int) { named[i], named[j] = named[j], named[i] })
		for _, v := range named[:min(len(named), cmp.Or(protocol.MaxNominations, len(named)))] {
			arcs = append(arcs, graph.Pair{U: ego, V: v})
		}
	}
	nominations, answered := graph.NewDigraph(1, whole.Graph.Nodes(), arcs), make([]bool, whole.Graph.Nodes())
	for _, ego := range egos {
		answered[ego] = true
	}
	spec := sample.Spec{Design: design.Ego, Protocol: protocol, Population: len(answered), Sampled: egos}
	if spec.HasDirection = !protocol.Symmetrised; spec.HasDirection {
		spec.Relation.Arcs = nominations
	}
	return sample.Assemble(protocol.Ties.Seen(whole, nominations, answered), spec)
}
