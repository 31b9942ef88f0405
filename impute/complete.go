package impute

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// complete draws one network: first the returns of the nominations seen, then each node's stubs, then their partners.
func (im *Imputer) complete(ctx context.Context, a aim, env run.Env) (graph.Network, error) {
	rng, nodes := env.Rand("ties", 0), im.nodesOf(a.nodes)
	certain, returned := im.certain, im.returns.draw(a.reciprocity*float64(len(im.returns.arcs)), rng)
	settled := im.base.Grow(a.nodes)
	if len(returned) > 0 || a.nodes < settled.Graph.Nodes() {
		returned = im.withinCap(returned)
		settled = nodes.WithTies(env.Cores(), certain, returned)
	}
	hidden, counts := max(0, a.ties-float64(settled.Ties())), im.drawSent(a.nodes, rng)
	if known := im.sample.Known(); known != nil {
		for v := range graph.Node(known.Nodes()) {
			counts[v] = max(0, counts[v]-float64(known.Degree(v)))
		}
	}
	bounds := im.sendingLimits(settled, counts)
	im.fitTotal(counts, bounds, im.endsOf(hidden))
	if !math.IsNaN(a.wedges) {
		fitWedges(counts, settled.Graph, bounds, a.wedges)
		im.fitTotal(counts, bounds, im.endsOf(hidden))
	}
	var drawn []graph.Pair
	var err error
	if stubs := round(counts, rng); im.dyads.Directed {
		drawn, err = im.drawArcs(ctx, settled, stubs, a, rng)
	} else {
		drawn, err = im.newWiring(settled.Graph, stubs, a.pull, rng).join(ctx, stubs, nil, false)
	}
	return nodes.WithTies(env.Cores(), certain, returned, drawn), err
}

// nodesOf returns a network with the sample's ids, attributes and dyads, and so many nodes, for its ties to be set.
func (im *Imputer) nodesOf(nodes int) graph.Network {
	n := im.sample.Network
	if nodes != n.Graph.Nodes() {
		n.Graph = graph.New(nodes)
	}
	return n
}

// withinCap drops the returns that would make a non-respondent's list longer than the cap.
func (im *Imputer) withinCap(returned []graph.Pair) []graph.Pair {
	limit := int32(im.sample.Protocol().MaxNominations)
	if limit == 0 || im.addsUnreported {
		return returned
	}
	lengths := make([]int32, im.listed)
	return slices.DeleteFunc(returned, func(arc graph.Pair) bool {
		lengths[arc.U]++
		return lengths[arc.U] > limit
	})
}

// drawArcs draws the mutual pairs that give the reciprocity aimed at, and then the one-way arcs.
func (im *Imputer) drawArcs(ctx context.Context, settled graph.Network, sends []int32, a aim, rng *rand.Rand,
) ([]graph.Pair, error) {
	total := 0.0
	for _, count := range sends {
		total += float64(count)
	}
	settledMutual := 2 * float64(settled.Ties()-settled.Graph.Ties())
	share := clip((a.reciprocity*(float64(settled.Ties())+total) - settledMutual) / max(total, 1))
	mutual := thin(sends, share, rng)
	received := im.drawReceived(len(sends), share, rng)
	open := limits{make([]float64, len(sends)), slices.Repeat([]float64{float64(len(sends) - 1)}, len(sends))}
	im.fitTotal(received, open, (1-share)*total)
	receives, further := round(received, rng), slices.Clone(sends)
	for v := range further {
		further[v], sends[v] = further[v]+receives[v], sends[v]-mutual[v]
	}

	// Mutual ties are the strong ones, and close more triangles (Granovetter 1973).
	const mutualPull = 3
	w := im.newWiring(settled.Graph, further, pull{mutualPull * a.pull.strength, a.pull.turns}, rng)
	for v := graph.Node(0); int(v) < len(sends) && a.pull.strength != 0; v++ {
		w.named = append(w.named, slices.Clone(settled.Arcs.Out(v)))
	}
	pairs, err := w.join(ctx, mutual, nil, true)
	if err != nil {
		return nil, err
	}
	for v, left := range mutual {
		sends[v], receives[v] = sends[v]+left, receives[v]+left
	}
	w.pull = a.pull
	arcs, err := w.join(ctx, receives, sends, false)
	for _, pair := range pairs {
		arcs = append(arcs, pair, graph.Pair{U: pair.V, V: pair.U})
	}
	return arcs, err
}

// thin keeps each stub with the chance given, and so many in all.
func thin(stubs []int32, share float64, rng *rand.Rand) []int32 {
	counts := make([]float64, len(stubs))
	for v, count := range stubs {
		counts[v] = float64(count)
	}
	left := floats.Sum(counts)
	kept, wanted := make([]int32, len(stubs)), math.Round(share*left)
	for v, count := range stubs {
		for range count { // Knuth's selection sampling
			if rng.Float64()*left < wanted {
				kept[v]++
				wanted--
			}
			left--
		}
	}
	return kept
}
