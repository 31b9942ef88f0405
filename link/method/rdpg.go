package method

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/ame"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// RDPG is the Bayesian random dot product graph: Hoff's probit model with additive
// and multiplicative effects, by Gibbs sampling, with the unobserved pairs left out
// of the likelihood. A pair's score is its posterior mean probability.
type RDPG struct {
	// Rank is the number of multiplicative effects; 0 has it chosen among 1, 2, 4 and 8 by three node splits.
	Rank      int
	TimeLimit time.Duration
}

// Name implements link.Method.
func (RDPG) Name() string { return "rdpg" }

// Plan implements link.Method.
func (m RDPG) Plan(s *sample.Sample) (link.Cost, error) {
	cost, _ := quadratic(s, 4)
	cost.Bytes += seBytes(s, max(m.Rank, 8)) + keptStates*kernel.MatrixBytes(s.Population(), m.Rank+1)
	return cost, checkRank(m.Rank, s)
}

const keptStates = 50

// chain holds states of the non-egos along the sampler's path.
type chain struct {
	states []ame.State
	sweeps int
	stop   link.Stop
}

// posterior scores pairs by their mean probability over the states.
type posterior struct {
	Means  *dense
	States []ame.State
}

func (p posterior) Pairs(dst []float64, pairs []graph.Pair)      { p.Means.Pairs(dst, pairs) }
func (p posterior) Block(dst []float64, rows, cols []graph.Node) { p.Means.Block(dst, rows, cols) }

func normalCDF(x float32) float32 { return float32(math.Erfc(-float64(x)/math.Sqrt2) / 2) }

// Draw picks a state, and then ties under it.
func (p posterior) Draw(ctx context.Context, rng *rand.Rand) (ties []graph.Pair, err error) {
	state, nodes := p.States[rng.IntN(len(p.States))], p.Means.Nodes
	for i := 0; i < len(nodes) && ctx.Err() == nil; i++ {
		for j := range i {
			if float64(state.Mean(i, j))+rng.NormFloat64() > 0 {
				ties = append(ties, graph.Pair{U: nodes[j], V: nodes[i]})
			}
		}
	}
	return ties, ctx.Err()
}

func (p *chain) mean(i, j int) (sum float32) {
	for _, state := range p.states {
		sum += normalCDF(state.Mean(i, j))
	}
	return sum / float32(len(p.states))
}

// samplePosterior starts at the subspace estimate, and runs rounds of sweeps until
// the two halves of a round agree (a split R-hat below 1.1). It keeps the last round.
func samplePosterior(ctx context.Context, s *sample.Sample, rank, sweeps, rounds int,
	deadline time.Time, env run.Env,
) (*chain, error) {
	scorer, _, err := SE{Rank: min(rank, len(s.Sampled()))}.Fit(ctx, s, env.Quiet())
	if err != nil {
		return nil, err
	}
	start := scorer.(*embedding)
	// SE's negative directions are mostly noise, and a dot product has none.
	coordinates := kernel.NewMatrix(s.Population(), rank)
	kernel.Copy(1, coordinates.Columns(0, start.Positive), start.Points)
	sampler, p := ame.New(s, coordinates, env), &chain{stop: link.NotConverged}
	progress := env.Start("sampling", sweeps*rounds)
	defer progress.Done()
	for round := 0; round < rounds && p.stop == link.NotConverged; round++ {
		var trace []float64
		for sweep := 0; sweep < sweeps && p.stop != link.OutOfTime; sweep++ {
			if err := sampler.Sweep(ctx); err != nil {
				return nil, err
			}
			if p.sweeps++; time.Now().After(deadline) {
				p.stop = link.OutOfTime
			}
			if sweep%5 == 4 || p.stop == link.OutOfTime {
				p.states, trace = append(p.states, sampler.Snapshot()), append(trace, sampler.Fit())
				p.states = p.states[max(0, len(p.states)-min(keptStates, p.sweeps/10+1)):]
			}
			progress.Add(1)
		}
		early, earlySpread := stat.MeanVariance(trace[:len(trace)/2], nil)
		late, lateSpread := stat.MeanVariance(trace[len(trace)/2:], nil)
		if round > 0 && p.stop != link.OutOfTime && (early-late)*(early-late) < 0.21*(earlySpread+lateSpread) {
			p.stop = link.Converged
		}
	}
	return p, nil
}

// Fit implements link.Method.
func (m RDPG) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	return checkpoint[posterior, map[string]int](ctx, m, m.fit, s, env)
}

func (m RDPG) fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	tuningEnds, deadline := deadlines(m.TimeLimit)
	rank, hurried := m.Rank, false
	if rank == 0 {
		ranks := []int{1, 2, 4, 8}
		bytes := 4 * int64(s.Population()) * int64(s.Population())
		best, err := crossValidate(ctx, s, 3, bytes, env, func(h *sample.Holdout, env run.Env) (aucs []float64, err error) {
			places := placesOf(h.Train.Unsampled(s.Population()), s.Population())
			for _, rank := range ranks {
				p, err := samplePosterior(ctx, h.Train, rank, 150, 1, tuningEnds, env)
				if err != nil {
					return nil, err
				}
				score := func(u, v graph.Node) float64 { return float64(p.mean(int(places[u]), int(places[v]))) }
				auc, err := heldOutAUC(ctx, byPair(score), h, env)
				if aucs = append(aucs, auc); err != nil || p.stop == link.OutOfTime {
					return aucs, err
				}
			}
			return aucs, nil
		})
		if err != nil {
			return nil, link.Info{}, err
		}
		rank, hurried = ranks[max(0, best)], time.Now().After(tuningEnds)
	}
	p, err := samplePosterior(ctx, s, rank, 250, 6, deadline, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	means := newDense(s)
	if hurried {
		p.stop = link.OutOfTime
	}
	defer env.Start("predicting", 0).Done()
	err = par.For(ctx, env.Cores(), len(means.Nodes), func(_, i int) {
		for j, row := i+1, means.Scores.Row(i); j < len(row); j++ {
			row[j] = p.mean(i, j)
		}
	})
	return posterior{means, p.states}, link.Info{
		Scale: link.Uncalibrated, Stop: p.stop, Details: map[string]int{"rank": rank, "sweeps": p.sweeps},
		Summary: []string{fmt.Sprintf("A latent space of rank %d, after %d sweeps.", rank, p.sweeps)},
	}, err
}
