package estimate

import (
	"context"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
)

// pool stands for all the unobserved pairs in memory that is linear in the
// hidden ties. A sum of chances over it is unbiased for the sum over all pairs.
type pool struct {
	pairs []graph.Pair
	// A pair less likely than floor is listed with a chance of its probability over floor, and then has the chance floor.
	chances []float32
	floor   float64
	// partial says that only a shortlist is listed, and that rest is the mass of the other pairs.
	partial bool
	rest    float64
	// egoTriangles is the expected number of triangles with exactly one ego.
	egoTriangles float64
}

func clip(score float64) float64 { return min(max(score, 0), 1) }

// sampledSums estimates, by importance sampling, the expected ties and triangles
// with one ego among the unobserved pairs that skip does not rule out.
func sampledSums(ctx context.Context, m *link.Model, draws int, skip func(graph.Pair) bool, env run.Env) (ties, triangles float64, err error) {
	const span = 4096
	g, unobserved := m.Sample.Graph, m.Sample.Against(m.Sample.Graph).NonTies()
	err = par.Ordered(ctx, env.Cores(), par.Count(draws, span), func(_, task int) (sums [2]float64) {
		var pairs []graph.Pair
		var weights []float64
		unobserved.Draw(env.Rand("sums", task), min(span, draws-task*span), draws, func(p graph.Pair, weight float64) {
			if !skip(p) {
				pairs, weights = append(pairs, p), append(weights, weight)
			}
		})
		scores, shared := make([]float64, len(pairs)), []graph.Node(nil)
		m.Scorer.Pairs(scores, pairs)
		for i, p := range pairs {
			shared = graph.Common(shared[:0], g.Neighbors(p.U), g.Neighbors(p.V))
			sums[0] += weights[i] * clip(scores[i])
			sums[1] += weights[i] * clip(scores[i]) * float64(len(shared))
		}
		return sums
	}, func(sums [2]float64) error {
		ties, triangles = ties+sums[0], triangles+sums[1]
		return nil
	})
	return ties, triangles, err
}

// newPool scores every pair, keeping about size(expected ties) of them. For a
// model that uses a shortlist it scores only that, unless exhaustive is set.
func newPool(ctx context.Context, m *link.Model, size func(ties float64) float64, exhaustive bool, env run.Env) (*pool, error) {
	m = m.Everyone()
	m.Exhaustive = exhaustive
	p := &pool{}
	found := par.NewLocal[[]link.Link](env.Cores(), nil)
	var err error
	if p.partial, err = m.Promising(ctx, m.Sample.Graph.Ties()/100, func(worker int, links []link.Link) {
		*found.Get(worker) = append(*found.Get(worker), links...)
	}); err != nil {
		return nil, err
	}
	if p.partial {
		var links []link.Link
		found.Each(func(some *[]link.Link) { links, *some = append(links, *some...), nil })
		slices.SortFunc(links, func(a, b link.Link) int { return a.Pair.Compare(b.Pair) })
		for _, l := range links {
			p.pairs, p.chances = append(p.pairs, l.Pair), append(p.chances, float32(clip(l.Score)))
		}
		p.rest, p.egoTriangles, err = sampledSums(ctx, m, 400_000, p.lists, env)
	} else {
		err = p.thin(ctx, m, size, env)
	}
	if err != nil {
		return nil, err
	}
	g := m.Sample.Graph
	return p, par.Ordered(ctx, env.Cores(), par.Count(len(p.pairs), 1<<14), func(_, task int) (sum float64) {
		var shared []graph.Node
		for i := task << 14; i < min(len(p.pairs), (task+1)<<14); i++ {
			shared = graph.Common(shared[:0], g.Neighbors(p.pairs[i].U), g.Neighbors(p.pairs[i].V))
			sum += float64(p.chances[i]) * float64(len(shared))
		}
		return sum
	}, func(sum float64) error {
		p.egoTriangles += sum
		return nil
	})
}

func (p *pool) lists(pair graph.Pair) bool {
	_, found := slices.BinarySearchFunc(p.pairs, pair.Sorted(), graph.Pair.Compare)
	return found
}

func (p *pool) thin(ctx context.Context, m *link.Model, size func(ties float64) float64, env run.Env) error {
	ties, _, err := sampledSums(ctx, m, 8192, func(graph.Pair) bool { return false }, env)
	if err != nil {
		return err
	}
	wanted := min(size(ties), float64(m.Listable()))
	if err := env.Afford("listing the likely pairs", m.Bytes()+int64(60*wanted), "use another --method"); err != nil {
		return err
	}
	if wanted < float64(m.Listable()) {
		p.floor = ties / wanted
	}
	rng := env.Rand("pool", 0)
	return m.All(ctx, func(links []link.Link) error {
		for _, l := range links {
			if chance := clip(l.Score); chance > 0 && (chance >= p.floor || rng.Float64()*p.floor < chance) {
				p.pairs, p.chances = append(p.pairs, l.Pair), append(p.chances, float32(max(chance, p.floor)))
			}
		}
		return nil
	})
}
