package design

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Repeat asks as many nodes as s did, with its response, and lets their lists fall short as its did.
// Cost: O(nodes + ties).
func (e ego) Repeat(s *sample.Sample, whole graph.Network, rng *rand.Rand) (*sample.Sample, error) {
	spec := sample.Spec{Design: e, Protocol: s.Protocol(), Group: s.Group(), Population: whole.Graph.Nodes()}
	spec.Withheld = s.Spec().Withheld
	spec.Sampled, spec.Answers = ResponseOf(s).redraw(whole, rng)
	answered := make([]bool, spec.Population)
	for _, v := range spec.Sampled {
		answered[v] = true
	}
	if s.Arcs != nil {
		return sample.Assemble(whole.Keep(func(u, _ graph.Node) bool { return answered[u] }), spec), nil
	}
	if !s.OneWay() && !s.AddsUnreported() && !spec.Symmetrised {
		whole.Arcs = nil
		return sample.Assemble(whole.Keep(func(u, v graph.Node) bool { return answered[u] || answered[v] }), spec), nil
	}
	nominations := graph.NewDigraph(1, spec.Population, renominate(s, whole, &spec, rng))
	if spec.HasDirection = !spec.Symmetrised; spec.HasDirection {
		spec.Relation.Arcs = nominations
	}
	return sample.Assemble(spec.Ties.Seen(whole, nominations, answered), spec), nil
}

// redraw draws as many egos again, each with the answers that its chance or its cluster calls for.
func (r *Response) redraw(whole graph.Network, rng *rand.Rand) (egos []graph.Node, answers []sample.Answer) {
	nodes := whole.Graph.Nodes()
	if r.cluster != nil {
		return r.redrawClusters(whole.Graph, rng)
	}
	if !r.Weighted() && r.Slope == 0 && r.Attributes == nil && len(r.unasked) == 1 {
		return Choose(rng, nodes, min(nodes, len(r.egos))), nil
	}
	chances := r.Chances(whole.Graph.Degrees())
	// Systematic sampling in a random order keeps both the chances and the size (Madow 1949).
	due := rng.Float64()
	for _, v := range rng.Perm(nodes) {
		if due += chances[v]; due >= 1 {
			if due, egos = due-1, append(egos, graph.Node(v)); r.Weighted() {
				answers = append(answers, sample.Answer{Weight: 1 / chances[v]})
			}
		}
	}
	return egos, answers
}

// redrawClusters draws as many clusters again. They are the classes of the attribute that names them or, without one,
// grown along ties from a random node, as people who live or study together are joined.
func (r *Response) redrawClusters(g *graph.Graph, rng *rand.Rand) (egos []graph.Node, answers []sample.Answer) {
	sizes := make([]int, slices.Max(r.cluster)+1)
	for _, cluster := range r.cluster {
		sizes[cluster]++
	}
	fellows := g.Neighbors
	if classes := r.attributeOf(func(a sample.Answer) string { return a.Cluster }); classes != nil {
		members := make([][]graph.Node, len(classes.Levels))
		for v, level := range classes.Codes {
			members[level] = append(members[level], graph.Node(v))
		}
		fellows = func(v graph.Node) []graph.Node { return members[classes.Level(v)] }
	}
	taken, starts := make([]bool, g.Nodes()), rng.Perm(g.Nodes())
	for cluster, size := range sizes {
		var queue []graph.Node
		for size > 0 && len(queue)+len(starts) > 0 {
			if len(queue) == 0 {
				queue, starts = []graph.Node{graph.Node(starts[0])}, starts[1:]
			}
			if v := queue[0]; !taken[v] {
				taken[v], size = true, size-1
				egos, answers = append(egos, v), append(answers, sample.Answer{Cluster: strconv.Itoa(cluster)})
				if len(queue) <= 2*size {
					queue = append(queue, fellows(v)...)
				}
			}
			queue = queue[1:]
		}
	}
	return egos, answers
}

// renominate returns what the egos of a spec would have named of their ties. It adds their totals, if s has any.
func renominate(s *sample.Sample, whole graph.Network, spec *sample.Spec, rng *rand.Rand) (arcs []graph.Pair) {
	u, _ := guessesOf(s)
	names, totals := u.naming(whole, rng), s.Answer(0).HasTotal
	if totals && spec.Answers == nil {
		spec.Answers = make([]sample.Answer, len(spec.Sampled))
	}
	for i, ego := range spec.Sampled {
		start := len(arcs)
		for _, v := range whole.Graph.Neighbors(ego) {
			if names(ego, v) {
				arcs = append(arcs, graph.Pair{U: ego, V: v})
			}
		}
		if list := arcs[start:]; spec.MaxNominations > 0 && len(list) > spec.MaxNominations {
			rng.Shuffle(len(list), func(a, b int) { list[a], list[b] = list[b], list[a] })
			arcs = arcs[:start+spec.MaxNominations]
		}
		if totals {
			spec.Answers[i].Total, spec.Answers[i].HasTotal = float64(whole.Graph.Degree(ego)), true
		}
	}
	return arcs
}

// naming returns the test of whether a node names a neighbour, before any cap.
func (u unreported) naming(whole graph.Network, rng *rand.Rand) func(from, to graph.Node) bool {
	if whole.Arcs != nil {
		return whole.Has
	}
	seed := rng.Uint64()
	uniform := func(p graph.Pair) float64 { return float64(run.Mix(seed^uint64(p.U)<<32^uint64(p.V))>>11) / (1 << 53) }
	chance := min(1, 1/u.scale)
	if u.Answer(0).HasTotal {
		var named, total float64
		for i, ego := range u.egos {
			if limit := u.Protocol().MaxNominations; limit == 0 || u.Named(ego) < limit {
				named, total = named+float64(u.Named(ego)), total+u.known(i)
			}
		}
		chance = (named + 1) / (total + 1)
	}
	if rate := u.Protocol().ReportingRate; u.Answer(0).HasTotal || rate != 0 && rate != 1 { // the ends forget independently
		return func(from, to graph.Node) bool { return uniform(graph.Pair{U: from, V: to}) < chance }
	}
	// At least one end names a tie of the census.
	return func(from, to graph.Node) bool {
		x := uniform(graph.Pair{U: from, V: to}.Sorted())
		return from < to && x < chance || from > to && x >= 1-chance
	}
}
