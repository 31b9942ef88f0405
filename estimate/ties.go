package estimate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/mem"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
)

// mass returns the expected number of ties among the listed pairs.
func (p *pool) mass() (sum float64) {
	for _, chance := range p.chances {
		sum += float64(chance)
	}
	return sum
}

// fitOdds returns the factor on the odds at which the chances sum to total, by Newton's method on its logarithm.
func fitOdds(odds []float32, total float64) float32 {
	factor := 1.0
	for range 30 {
		var sum, slope float64
		for _, o := range odds {
			unlikely := 1 / (1 + float32(factor)*o)
			sum, slope = sum+float64(float32(factor)*o*unlikely), slope+float64(float32(factor)*o*unlikely*unlikely)
		}
		if math.Abs(sum-total) < 0.1+1e-3*total || slope == 0 {
			break
		}
		factor *= math.Exp(min(max(math.Log((total+1e-3)/sum)*sum/slope, -1.5), 1.5))
	}
	return float32(factor)
}

// keep returns the pairs that come up under the odds, scaled to give about total of them.
func keep(pairs []graph.Pair, odds []float32, total float64, rng *rand.Rand) []graph.Pair {
	kept, factor := make([]graph.Pair, 0, int(1.02*total)+8), fitOdds(odds, total)
	for k, o := range odds {
		if o *= factor; rng.Float32()*(1+o) < o {
			kept = append(kept, pairs[k])
		}
	}
	return kept
}

// drawTies draws about total hidden ties independently, given each node's activity.
func (im *Imputer) drawTies(ctx context.Context, scorer link.Scorer, total float64, thorough bool, env run.Env) ([]graph.Pair, error) {
	p, rng := im.pool, env.Rand("ties", 0)
	factors, odds := im.activity.draw(im.model.Sample, rng), make([]float32, len(p.pairs))
	for k, pair := range p.pairs {
		odds[k] = p.chances[k] / (1 - min(p.chances[k], 0.9999)) * factors[pair.U] * factors[pair.V]
	}
	if scorer != im.model.Scorer { // a variant of the fit
		varied, err := link.ScorePairs(ctx, scorer, im.Sample().Graph, p.pairs, env.Cores())
		if err != nil {
			return nil, err
		}
		usual, err := im.usualScores(ctx, env.Cores())
		if err != nil {
			return nil, err
		}
		for k := range odds {
			odds[k] *= float32(varied[k] / (1 - varied[k]) * (1 - usual[k]) / usual[k])
		}
	}
	listed := total
	if p.partial {
		listed *= p.mass() / (p.mass() + p.rest)
	}
	ties := keep(p.pairs, odds, listed, rng)
	if !p.partial {
		return ties, ctx.Err()
	}
	rest, err := im.drawRest(ctx, scorer, factors, total-listed, thorough, env)
	return append(ties, rest...), err
}

// usualScores returns the model's own scores of the pool, which keeps only their chances.
func (im *Imputer) usualScores(ctx context.Context, workers int) ([]float64, error) {
	im.scoring.Lock()
	defer im.scoring.Unlock()
	if im.scores == nil {
		scores, err := link.ScorePairs(ctx, im.model.Scorer, im.Sample().Graph, im.pool.pairs, workers)
		if err != nil {
			return nil, err
		}
		im.scores = scores
	}
	return im.scores, nil
}

// drawRest draws the ties among the pairs that a partial pool does not list, in
// proportion to the ties that each end has left to make. A thorough draw
// proposes several times too many, and keeps those that the model favours.
func (im *Imputer) drawRest(ctx context.Context, scorer link.Scorer, factors []float32, total float64, thorough bool, env run.Env) ([]graph.Pair, error) {
	s, p := im.model.Sample, im.pool
	left := make([]float32, s.Population())
	for k, pair := range p.pairs {
		left[pair.U] -= p.chances[k]
		left[pair.V] -= p.chances[k]
	}
	sum := 0.0
	for v := range left {
		mean := float32(im.activity.mean(float64(s.Graph.Degree(graph.Node(v)))))
		left[v] = max(left[v]+mean, 0.1*mean)
		sum += float64(left[v] * factors[v])
	}
	// Each node fills a share of the ends, dealt to two sides in turn; a shuffle of one side is a configuration model.
	rng, due, side := env.Rand("ends", 0), 0.0, 0
	ends := [2][]graph.Node{make([]graph.Node, 0, int(total)+2), mem.Make[graph.Node](int(total) + 2)[:0]}
	for v := range graph.Node(s.Population()) {
		for due += 2 * total * float64(left[v]*factors[v]) / sum; due >= 1; due, side = due-1, 1-side {
			ends[side] = append(ends[side], v)
		}
	}
	rounds, proposals := 1, make([]graph.Pair, len(ends[1]))
	if thorough {
		rounds = 4
	}
	var ties []graph.Pair
	for range rounds {
		shuffle(ends[1], rng)
		for i, v := range ends[1] {
			proposals[i] = graph.Pair{U: ends[0][i], V: v}
		}
		if !thorough {
			return proposals, ctx.Err()
		}
		sorted := slices.Collect(graph.Build(env.Cores(), s.Population(), proposals).All())
		scores, err := link.ScorePairs(ctx, scorer, s.Graph, sorted, env.Cores())
		if err != nil {
			return nil, err
		}
		odds := make([]float32, len(sorted))
		for k, pair := range sorted {
			if !p.lists(pair) {
				odds[k] = float32(scores[k]*sum) / (left[pair.U] * left[pair.V] * float32(rounds))
			}
		}
		ties = append(ties, keep(sorted, odds, total/float64(rounds), rng)...)
	}
	return ties, nil
}

// shuffle is Fisher and Yates's, with the places drawn in batches so that their cache misses overlap.
func shuffle(nodes []graph.Node, rng *rand.Rand) {
	var places [256]int
	for lo := 0; lo < len(nodes); lo += len(places) {
		batch := places[:min(len(places), len(nodes)-lo)]
		for i := range batch {
			batch[i] = rng.IntN(lo + i + 1)
		}
		for i, place := range batch {
			nodes[lo+i], nodes[place] = nodes[place], nodes[lo+i]
		}
	}
}
