package statistic

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// PathLength is the mean distance over the pairs that a path joins. Paths follow the arcs, if there are any.
var PathLength = &Term{
	about: about{
		name: "path_length", scale: Positive, undefined: "there are no ties",
		least: func(graph.Network) float64 { return 1 }, most: func(n graph.Network) float64 { return max(1, others(n)) },
	},
	value: func(ctx context.Context, s *Subject) (float64, error) {
		d, err := distancesFromNodes(ctx, s)
		var steps, pairs float64
		for v := range d.steps {
			steps, pairs = steps+d.steps[v], pairs+d.reached[v]
		}
		return steps / pairs, err
	},
}

// Closeness is the inverse of the mean distance from a node to those that it can reach.
var Closeness = &NodeTerm{
	about: about{name: "closeness", scale: Share, undefined: "the node reaches no other"},
	values: func(ctx context.Context, s *Subject) ([]float64, error) {
		d, err := distancesFromNodes(ctx, s)
		closeness := slices.Repeat([]float64{math.NaN()}, s.Graph.Nodes())
		for v, steps := range d.steps {
			closeness[v] = d.reached[v] / steps
		}
		return closeness, err
	},
}

// distances hold, for each node, how many others it reaches and the sum of the steps to them.
type distances struct{ reached, steps []float64 }

var distanceEffort = effort{exact: 6e10, sampled: 4e9, rough: 2e7}

// distancesFromNodes searches backwards from 64 sources at once, one bit each (Then et al. 2014).
// Cost: O(m × diameter) for each 64 sources at worst, and never more than searching from each in turn.
var distancesFromNodes = shared(func(ctx context.Context, s *Subject) (distances, error) {
	l, err := searchLayout(ctx, s)
	if err != nil {
		return distances{}, err
	}
	all := distanceEffort.choose(s, l)
	batches := batchesOf(all, sourceBatch)
	searches := par.NewLocal(s.Env.Cores(), func() *bitSearch { return newBitSearch(l) })
	err = par.For(ctx, s.Env.Cores(), len(batches), func(worker, task int) {
		searches.Get(worker).run(ctx, batches[task])
	})
	d := distances{make([]float64, s.Graph.Nodes()), make([]float64, s.Graph.Nodes())}
	for _, chosen := range all {
		for v := chosen.component.lo; v < chosen.component.hi; v++ {
			var reached, steps int64
			searches.Each(func(b *bitSearch) { reached, steps = reached+b.reached[v], steps+b.steps[v] })
			d.reached[l.original[v]] = chosen.weight() * float64(reached)
			d.steps[l.original[v]] = chosen.weight() * float64(steps)
		}
	}
	return d, err
})

// bitSearch is one worker's searches, and their totals at each node.
type bitSearch struct {
	*layout
	// A node has a bit for each source that it is known to reach: at all, in the latest step, and in the next.
	seen, latest, next []uint64
	frontier, found    []graph.Node
	reached, steps     []int64
}

func newBitSearch(l *layout) *bitSearch {
	n := len(l.original)
	return &bitSearch{
		layout: l, seen: make([]uint64, n), latest: make([]uint64, n), next: make([]uint64, n),
		reached: make([]int64, n), steps: make([]int64, n),
	}
}

func (b *bitSearch) run(ctx context.Context, batch sources) {
	component := batch.component
	clear(b.seen[component.lo:component.hi])
	offsets, _ := b.out.Rows()
	openArcs, frontierArcs := offsets[component.hi]-offsets[component.lo], 0
	for i, v := range batch.nodes {
		b.seen[v], b.latest[v] = 1<<i, 1<<i
		frontierArcs += b.in.Degree(v)
	}
	b.frontier = append(b.frontier[:0], batch.nodes...)
	everyBit := ^uint64(0) >> (64 - len(batch.nodes))
	for distance := int64(1); len(b.frontier) > 0 && ctx.Err() == nil; distance++ {
		// Pulling reads an arc about three times as fast as pushing writes one, but visits every open node.
		if b.found = b.found[:0]; 3*frontierArcs < openArcs+component.size() {
			b.push()
		} else {
			b.pull(component, everyBit)
		}
		for _, v := range b.frontier {
			b.latest[v] = 0
		}
		frontierArcs = 0
		for _, v := range b.found {
			count := int64(bits.OnesCount64(b.next[v]))
			b.reached[v], b.steps[v] = b.reached[v]+count, b.steps[v]+count*distance
			if b.seen[v] |= b.next[v]; b.seen[v] == everyBit {
				openArcs -= b.out.Degree(v)
			}
			frontierArcs += b.in.Degree(v)
		}
		b.latest, b.next, b.frontier, b.found = b.next, b.latest, b.found, b.frontier
	}
}

// push hands the frontier's bits to the nodes that point to it.
func (b *bitSearch) push() {
	seen, next := b.seen, b.next
	for _, w := range b.frontier {
		latest := b.latest[w]
		for _, v := range b.in.Neighbors(w) {
			if fresh := latest &^ seen[v]; fresh != 0 {
				if next[v] == 0 {
					b.found = append(b.found, v)
				}
				next[v] |= fresh
			}
		}
	}
}

// pull lets each node that still lacks a bit gather those of the nodes that it points to.
func (b *bitSearch) pull(component span, everyBit uint64) {
	latest := b.latest
	for v := component.lo; v < component.hi; v++ {
		lacking := everyBit &^ b.seen[v]
		if lacking == 0 {
			continue
		}
		var gathered uint64
		row := b.out.Neighbors(v)
		for ; len(row) >= 4 && lacking&^gathered != 0; row = row[4:] {
			gathered |= latest[row[0]] | latest[row[1]] | latest[row[2]] | latest[row[3]]
		}
		for _, w := range row[:min(3, len(row))] {
			gathered |= latest[w]
		}
		if fresh := gathered & lacking; fresh != 0 {
			b.next[v], b.found = fresh, append(b.found, v)
		}
	}
}
