package choose

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/statistic"
)

// chooseSeeds makes each person in each draw a prize, whose members are those who would reach them.
// With a transmissibility that is the independent cascade of Kempe, Kleinberg and Tardos (2003).
func chooseSeeds(ctx context.Context, t *task) ([]Pick, error) {
	c, trials := &cover{eligible: t.eligible}, len(t.draws)
	if t.Transmissibility > 0 {
		trials = t.trials(1e7)
	}
	for d, network := range t.draws {
		var ties, open []graph.Pair
		if t.Transmissibility > 0 {
			ties = slices.Collect(network.All())
		}
		for trial := d; trial < trials && ctx.Err() == nil; trial += len(t.draws) {
			if t.Transmissibility == 0 {
				c.addContacts(network)
				continue
			}
			rng := t.env.Rand("cascade", trial)
			open = statistic.Percolate(open[:0], ties, t.Transmissibility, rng)
			c.addCascades(network.WithTies(1, open), rng)
		}
	}
	return c.greedy(ctx, t.Top, float64(trials))
}

func senders(n graph.Network) *graph.Graph {
	if n.Arcs == nil {
		return n.Graph
	}
	_, in := n.Arcs.Rows()
	return in
}

func (c *cover) addContacts(n graph.Network) {
	in := senders(n)
	for v := range graph.Node(in.Nodes()) {
		c.add(1, []graph.Node{v}, in.Neighbors(v))
	}
}

// addCascades takes the ties that would pass news on. Without direction, a component is reached as one.
// With it, a sample of people stands for all, each with those who lead to them (Borgs et al. 2014).
func (c *cover) addCascades(open graph.Network, rng *rand.Rand) {
	in := senders(open)
	reached := make([]bool, in.Nodes())
	var members []graph.Node
	if open.Arcs == nil {
		for v := range graph.Node(in.Nodes()) {
			if !reached[v] {
				members = in.Spread(members[:0], v, reached)
				c.add(float64(len(members)), members)
			}
		}
		return
	}
	// Searches go on until they have visited four times as many nodes as there are.
	first, searched, work := len(c.weights), 0, 0
	for _, v := range rng.Perm(in.Nodes()) {
		members = in.Spread(members[:0], graph.Node(v), reached)
		c.add(1, members)
		for _, w := range members {
			reached[w] = false
		}
		if searched, work = searched+1, work+len(members); work > 4*in.Nodes() {
			break
		}
	}
	floats.Scale(float64(in.Nodes())/float64(searched), c.weights[first:])
}
