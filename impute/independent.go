package impute

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
)

// Pool stands for all the open pairs, in memory that is linear in the hidden ties. An unlikely pair is listed
// only now and then, with its chance raised to match, so a sum of chances over the pool is unbiased.
type Pool struct {
	Pairs   []graph.Pair
	Chances []float32
}

// NewPool scores every open pair, and clips the scores to [0, 1]. It lists them all if there are
// at most a million, and else about that many, or four for each tie that the model expects.
func NewPool(ctx context.Context, m *link.Model, env run.Env) (*Pool, error) {
	if m.Info.Scale == link.Ranking {
		return nil, errors.New("this method only ranks pairs, and gives no probabilities; " +
			"use one that does, such as auto or se")
	}
	m = m.Everyone()
	ties, floor := expectedTies(m, env.Rand("sums", 0)), 0.0
	size := min(max(1e6, 4*ties), float64(m.Listable()))
	if err := env.Afford("listing the likely pairs", m.Bytes()+int64(60*size), "use another `method`"); err != nil {
		return nil, err
	}
	if size < float64(m.Listable()) {
		floor = ties / size
	}
	p, rng := &Pool{}, env.Rand("pool", 0)
	return p, m.All(ctx, func(links []link.Link) error {
		for _, l := range links {
			if chance := clip(l.Score); chance > 0 && (chance >= floor || rng.Float64()*floor < chance) {
				p.Pairs, p.Chances = append(p.Pairs, l.Pair), append(p.Chances, float32(max(chance, floor)))
			}
		}
		return nil
	})
}

// expectedTies estimates the sum of the clipped scores by importance sampling.
func expectedTies(m *link.Model, rng *rand.Rand) (ties float64) {
	const draws = 8192
	var pairs []graph.Pair
	var weights []float64
	m.Sample.Unobserved().Draw(rng, draws, draws, func(p graph.Pair, weight float64) {
		pairs, weights = append(pairs, p), append(weights, weight)
	})
	scores := make([]float64, len(pairs))
	m.Scorer.Pairs(scores, pairs)
	for i, score := range scores {
		ties += weights[i] * clip(score)
	}
	return ties
}

// Draw ties each pair independently. It implements link.Drawer.
func (p *Pool) Draw(ctx context.Context, rng *rand.Rand) (ties []graph.Pair, _ error) {
	for i, chance := range p.Chances {
		if rng.Float32() < chance {
			ties = append(ties, p.Pairs[i])
		}
	}
	return ties, ctx.Err()
}
