package impute

import (
	"context"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
)

// candidates are the open pairs that a model finds likely, scored once for all draws. Without direction
// a pair is in the rows of both its nodes, and with it in that of the tail.
type candidates struct {
	Offsets  []int
	Partners []graph.Node
	Chances  []float32
	// UnlistedOut and UnlistedIn sum the chances of the pairs that were scored and left out, by tail and by head.
	UnlistedOut, UnlistedIn []float32
	// Partial says that only a shortlist was scored.
	Partial bool
}

// row returns u's candidates. A node that the sample does not list has none.
func (c *candidates) row(u graph.Node) ([]graph.Node, []float32) {
	if int(u)+1 >= len(c.Offsets) {
		return nil, nil
	}
	lo, hi := c.Offsets[u], c.Offsets[u+1]
	return c.Partners[lo:hi], c.Chances[lo:hi]
}

type candidate struct {
	graph.Pair
	chance float32
}

func clip(score float64) float64 { return min(max(score, 0), 1) }

// findCandidates lists the likely pairs of the listed nodes, in memory that is linear in the hidden ties.
func (im *Imputer) findCandidates(ctx context.Context, hiddenTies float64, env run.Env) (*candidates, error) {
	m, nodes, hasReturns := im.model.In(env), im.listed, len(im.returns.arcs) > 0
	if nodes > m.Sample.IDs.Len() {
		m = m.Everyone()
	}
	c := &candidates{UnlistedOut: make([]float32, nodes), UnlistedIn: make([]float32, nodes)}
	// The chances sum to the hidden ties, so few can be above this.
	floor := hiddenTies / max(50*hiddenTies, 100_000)
	var listed []candidate
	keep := func(l link.Link) {
		switch chance := float32(clip(l.Score)); {
		case int(max(l.U, l.V)) >= nodes || hasReturns && m.Sample.Graph.Has(l.U, l.V):
		case l.Score >= floor && chance > 0:
			listed = append(listed, candidate{l.Pair, chance})
		default:
			c.UnlistedOut[l.U] += chance
			c.UnlistedIn[l.V] += chance
		}
	}
	shortlist, err := scoreShortlist(ctx, m, int(max(200_000, 5*hiddenTies)), env)
	if c.Partial = shortlist != nil; c.Partial {
		floor /= 4
		for _, l := range shortlist {
			keep(l)
		}
	} else if err == nil {
		err = m.All(ctx, func(links []link.Link) error {
			for _, l := range links {
				keep(l)
			}
			return nil
		})
	}
	c.fill(listed, m.Sample.Arcs != nil)
	return c, err
}

// scoreShortlist returns about so many of the likeliest pairs, in order, or nil if all pairs should be scored.
func scoreShortlist(ctx context.Context, m *link.Model, pairs int, env run.Env) ([]link.Link, error) {
	found := par.NewLocal[[][]link.Link](env.Cores(), nil)
	used, err := m.Promising(ctx, pairs, func(worker int, links []link.Link) {
		if len(links) > 0 {
			*found.Get(worker) = append(*found.Get(worker), slices.Clone(links))
		}
	})
	if !used || err != nil {
		return nil, err
	}
	// Each pair comes once, so the first pairs put the batches in an order that scheduling cannot change.
	var batches [][]link.Link
	found.Each(func(some *[][]link.Link) { batches = append(batches, *some...) })
	slices.SortFunc(batches, func(a, b []link.Link) int { return a[0].Pair.Compare(b[0].Pair) })
	return append([]link.Link{}, slices.Concat(batches...)...), nil
}

// fill sorts the pairs into rows, by counting.
func (c *candidates) fill(listed []candidate, directed bool) {
	nodes := len(c.UnlistedOut)
	each := func(visit func(u, v graph.Node, chance float32)) {
		for _, pair := range listed {
			if visit(pair.U, pair.V, pair.chance); !directed {
				visit(pair.V, pair.U, pair.chance)
			}
		}
	}
	offsets := make([]int, nodes+2)
	each(func(u, _ graph.Node, _ float32) { offsets[u+2]++ })
	for v := range nodes {
		offsets[v+2] += offsets[v+1]
	}
	c.Partners, c.Chances = make([]graph.Node, offsets[nodes+1]), make([]float32, offsets[nodes+1])
	each(func(u, v graph.Node, chance float32) {
		c.Partners[offsets[u+1]], c.Chances[offsets[u+1]] = v, chance
		offsets[u+1]++
	})
	c.Offsets = offsets[:nodes+1]
	for v := 0; v < nodes && !directed; v++ {
		c.UnlistedOut[v] += c.UnlistedIn[v]
		c.UnlistedIn[v] = c.UnlistedOut[v]
	}
}

// sums returns the listed chances of each of the first nodes, as a tail or else as a head.
func (c *candidates) sums(nodes int, asTail bool) []float32 {
	sums := make([]float32, nodes)
	for u := range graph.Node(nodes) {
		partners, chances := c.row(u)
		for i, v := range partners {
			if asTail {
				v = u
			}
			sums[v] += chances[i]
		}
	}
	return sums
}
