package statistic

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// Betweenness is the number of shortest paths between other nodes that pass through a node, where the paths of one
// pair share a count of one. Paths follow the arcs, if there are any.
var Betweenness = &NodeTerm{
	about:  about{name: "betweenness", scale: Positive, most: mostBetweenness},
	values: betweenness,
}

func mostBetweenness(n graph.Network) float64 {
	return graph.Dyads{Directed: n.Arcs != nil}.Count(int(others(n)))
}

var betweennessEffort = effort{exact: 8e9, sampled: 5e8, rough: 5e6}

// betweenness sums each source's dependencies (Brandes 2001). Cost: O(m) a source.
var betweenness = shared(func(ctx context.Context, s *Subject) ([]float64, error) {
	l, err := searchLayout(ctx, s)
	if err != nil {
		return nil, err
	}
	type part struct {
		batch  sources
		weight float64
		sums   []float64
	}
	var parts []part
	for _, chosen := range betweennessEffort.choose(s, l) {
		for _, batch := range batchesOf([]sources{chosen}, 16) {
			parts = append(parts, part{batch: batch, weight: chosen.weight()})
		}
	}
	// Parts are added in order, so that rounding does not depend on the workers.
	total := make([]float64, len(l.original))
	searches := par.NewLocal(s.Env.Cores(), func() *pathSearch { return newPathSearch(l) })
	err = par.Ordered(ctx, s.Env.Cores(), len(parts), func(worker, task int) part {
		p := parts[task]
		p.sums = searches.Get(worker).dependencies(ctx, p.batch)
		return p
	}, func(p part) error {
		floats.AddScaled(total[p.batch.component.lo:p.batch.component.hi], p.weight, p.sums)
		return nil
	})
	if s.Arcs == nil {
		floats.Scale(0.5, total) // each pair was met from both ends
	}
	values, most := make([]float64, s.Graph.Nodes()), mostBetweenness(s.Network)
	for v, sum := range total {
		values[l.original[v]] = min(sum, most)
	}
	return values, err
})

const unreached = math.MaxInt32

// pathSearch is one worker's breadth-first search, which lists the arcs that lie on shortest paths.
type pathSearch struct {
	*layout
	depth []int32
	// paths counts the shortest paths to a node. onward sums, over the nodes beyond it, the share of their paths
	// that each of its own leads to.
	paths, onward, sums []float64
	queue               []graph.Node
	steps               []graph.Pair
}

func newPathSearch(l *layout) *pathSearch {
	n := len(l.original)
	return &pathSearch{
		layout: l, depth: make([]int32, n), queue: make([]graph.Node, 0, n+1),
		paths: make([]float64, n), onward: make([]float64, n), sums: make([]float64, n),
	}
}

// dependencies returns, for each node of the batch's component, how many paths from the sources pass through it.
func (p *pathSearch) dependencies(ctx context.Context, batch sources) []float64 {
	lo, hi := batch.component.lo, batch.component.hi
	paths, onward := p.paths, p.onward
	clear(p.sums[lo:hi])
	for _, source := range batch.nodes {
		if ctx.Err() != nil {
			break
		}
		p.search(source, batch.component)
		clear(paths[lo:hi])
		paths[source] = 1
		for _, step := range p.steps {
			paths[step.V] += paths[step.U]
		}
		for _, v := range p.queue {
			onward[v] = 1 / paths[v] // the node itself, as an end
		}
		for i := len(p.steps) - 1; i >= 0; i-- {
			onward[p.steps[i].U] += onward[p.steps[i].V]
		}
		for _, v := range p.queue[1:] {
			p.sums[v] += paths[v] * (onward[v] - 1/paths[v])
		}
	}
	return p.sums[lo:hi]
}

// search lists the steps of each depth from whichever side has fewer arcs to scan: the frontier, or the nodes not
// yet reached (Beamer, Asanović and Patterson 2012).
func (p *pathSearch) search(source graph.Node, component span) {
	for v := component.lo; v < component.hi; v++ {
		p.depth[v] = unreached
	}
	p.depth[source], p.queue, p.steps = 0, append(p.queue[:0], source), p.steps[:0]
	offsets, _ := p.in.Rows()
	openArcs := offsets[component.hi] - offsets[component.lo]
	for start, depth := 0, int32(0); start < len(p.queue) && len(p.queue) < component.size(); depth++ {
		frontier, frontierArcs := p.queue[start:], 0
		for _, v := range frontier {
			frontierArcs, openArcs = frontierArcs+p.out.Degree(v), openArcs-p.in.Degree(v)
		}
		if start = len(p.queue); frontierArcs < openArcs+component.size()/2 {
			p.stepFrom(frontier, depth, frontierArcs)
		} else {
			p.stepInto(component, depth, openArcs)
		}
	}
}

// room returns space for so many more steps, and one to spare.
func (p *pathSearch) room(arcs int) []graph.Pair {
	p.steps = slices.Grow(p.steps, arcs+1)
	return p.steps[:cap(p.steps)]
}

func (p *pathSearch) stepFrom(frontier []graph.Node, depth int32, arcs int) {
	steps, depths, first := p.room(arcs), p.depth, len(p.steps)
	count := first
	for _, u := range frontier {
		for _, v := range p.out.Neighbors(u) {
			// Every arc is written, and a sign bit keeps it, so there is no branch to mispredict.
			steps[count] = graph.Pair{U: u, V: v}
			count += int(uint32(depth-depths[v]) >> 31)
		}
	}
	p.steps = steps[:count]
	queue, queued := p.queue[:cap(p.queue)], len(p.queue)
	for _, step := range p.steps[first:] {
		queue[queued] = step.V
		queued += int(uint32(depth+1-depths[step.V]) >> 31)
		depths[step.V] = depth + 1
	}
	p.queue = queue[:queued]
}

func (p *pathSearch) stepInto(component span, depth int32, arcs int) {
	steps, depths, count := p.room(arcs), p.depth, len(p.steps)
	for v := component.lo; v < component.hi; v++ {
		if depths[v] != unreached {
			continue
		}
		before := count
		for _, u := range p.in.Neighbors(v) {
			steps[count] = graph.Pair{U: u, V: v}
			count += int(uint32(depths[u]-depth-1) >> 31)
		}
		if count > before {
			depths[v], p.queue = depth+1, append(p.queue, v)
		}
	}
	p.steps = steps[:count]
}
