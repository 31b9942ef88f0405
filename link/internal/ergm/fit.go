package ergm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Fit is a fitted model.
type Fit struct {
	Theta      Vector
	Iterations int
	Stop       link.Stop
	// Held is the chain that holds the observed pairs fixed.
	Held *Chain
	// Sweep is the number of its steps that renew a good part of its ties.
	Sweep    int
	MostTies int
}

// Advance runs a copy of Held, or Held itself, for some sweeps.
func (f *Fit) Advance(ctx context.Context, c *Chain, sweeps int, rng *rand.Rand) {
	c.Run(ctx, f.Theta, sweeps*f.Sweep, f.MostTies, rng)
}

// pseudoLikelihood regresses the observed ties, and a sample of the observed non-ties, on their change in GWESP.
func pseudoLikelihood(s *sample.Sample, c *Chain, density float64, rng *rand.Rand) Vector {
	var changes, weights []float32
	var labels []bool
	add := func(u, v graph.Node, tied bool, weight float64) {
		changes = append(changes, float32(c.Change(u, v)))
		labels, weights = append(labels, tied), append(weights, float32(weight))
	}
	for tie := range s.Graph.All() {
		add(tie.U, tie.V, true, 1)
	}
	draws := 4*s.Graph.Ties() + 1000
	for range draws {
		u, v := s.Sampled()[rng.IntN(len(s.Sampled()))], rng.Int32N(int32(s.Population()))
		if u != v && !s.Graph.Has(u, v) && (u < v || !s.IsSampled(v)) {
			add(u, v, false, float64(len(s.Sampled()))*float64(s.Population())/float64(draws))
		}
	}
	edges, gwesp := trees.FitLine(changes, labels, weights, math.Log(density/(1-density)), 0, 0.1)
	return Vector{edges, gwesp}
}

// moments are those of a chain's statistics.
type moments struct {
	mean       *mat.VecDense
	covariance mat.SymDense
	exploded   bool
}

func measure(ctx context.Context, c *Chain, theta Vector, draws, sweep, mostTies int, rng *rand.Rand) (m moments) {
	const burnIn = 16
	stats := mat.NewDense(draws, 2, nil)
	m.exploded, m.mean = c.Run(ctx, theta, burnIn*sweep, mostTies, rng), mat.NewVecDense(2, nil)
	for i := 0; i < draws && !m.exploded; i++ {
		m.exploded = c.Run(ctx, theta, sweep, mostTies, rng)
		stats.SetRow(i, c.Stats[:])
		m.mean.AddScaledVec(m.mean, 1/float64(draws), stats.RowView(i))
	}
	stat.CovarianceMatrix(&m.covariance, stats, nil)
	return m
}

// newtonStep returns the step that raises the likelihood, and how far apart the
// chains are as a squared number of standard deviations. The gradient is the
// difference of their means, and the information that of their covariances.
func newtonStep(free, held moments) (step Vector, gap float64) {
	var gradient, scaled, move mat.VecDense
	var total, information mat.Dense
	gradient.SubVec(held.mean, free.mean)
	total.Add(&free.covariance, mat.NewDiagDense(2, []float64{0.01, 0.01}))
	_ = scaled.SolveVec(&total, &gradient) // the ridge keeps it regular
	gap = mat.Dot(&gradient, &scaled)
	// Noise can make the difference too small, so it keeps a part of the total.
	for share := 0.9; ; share *= 0.8 {
		information.Scale(-share, &held.covariance)
		information.Add(&information, &total)
		if information.At(0, 0) > 0 && mat.Det(&information) > 0.02*mat.Det(&total) {
			break
		}
	}
	_ = move.SolveVec(&information, &gradient)
	damping := 1 / max(1, math.Abs(move.AtVec(0))/0.6, math.Abs(move.AtVec(1))/0.25)
	return Vector{damping * move.AtVec(0), damping * move.AtVec(1)}, gap
}

// Estimate maximises the likelihood of the observed pairs by Monte Carlo (Handcock
// and Gile 2010), from the pseudo-likelihood estimate. One chain is free, and one
// holds the observed pairs fixed; at the maximum their mean statistics agree.
func Estimate(ctx context.Context, s *sample.Sample, deadline time.Time, env run.Env) (*Fit, error) {
	const mostIterations, mostRetreats, mostStalls, fewestDraws = 40, 8, 3, 24
	n, others := float64(s.Population()), float64(s.Population()-len(s.Sampled()))
	allPairs, hiddenPairs := n*(n-1)/2, others*(others-1)/2
	density := (float64(s.Graph.Ties()) + 0.5) / (allPairs - hiddenPairs + 1)
	sweeps := [2]int{int(density*allPairs) + 50, int(density*hiddenPairs) + 50}
	held := NewChain(s.Graph, s.Unsampled(s.Population()))
	f := &Fit{Held: held, Sweep: sweeps[1], MostTies: 3 * sweeps[1], Stop: link.NotConverged}
	theta := pseudoLikelihood(s, f.Held, density, env.Rand("start", 0))
	// Independent ties are a sound state to retreat to, and to start the chains from.
	f.Theta = Vector{math.Log(density / (1 - density)), 0}
	f.Advance(ctx, f.Held, 8, env.Rand("start", 1))
	free := NewChain(graph.New(s.Population(), slices.Collect(s.Graph.All()), f.Held.Ties), kernel.Count(s.Population()))

	// Without convergence, the iterate to keep is that whose chains came nearest to each other
	// and to the observed density.
	soundest, leastMiss := *f, math.Inf(1)
	progress := env.Start("fitting", mostIterations)
	defer progress.Done()
	retreats, stalls, lastGap, draws := 0, 0, math.Inf(1), fewestDraws
	for ; f.Stop == link.NotConverged && f.Iterations < mostIterations; f.Iterations++ {
		chains := [2]*Chain{free.Clone(), f.Held.Clone()}
		// Small graphs can afford more draws, and so are held to a smaller gap.
		count := max(draws, 100_000/sweeps[0])
		near := min(0.25, 30/float64(count))
		var seen [2]moments
		if err := par.For(ctx, env.Cores(), 2, func(_, i int) {
			seen[i] = measure(ctx, chains[i], theta, count, sweeps[i], 3*sweeps[i], env.Rand("chain", 2*f.Iterations+i))
		}); err != nil {
			return nil, err
		}
		if seen[0].exploded || seen[1].exploded || seen[0].mean.AtVec(0) < 0.2*seen[1].mean.AtVec(0) {
			// The model at theta piles its mass on nearly full or nearly empty graphs.
			theta = Vector{(theta[0] + f.Theta[0]) / 2, (theta[1] + f.Theta[1]) / 2}
			if retreats++; retreats == mostRetreats {
				f.Stop = link.Degenerate
			}
		} else {
			step, gap := newtonStep(seen[0], seen[1])
			free, f.Held, f.Theta, theta = chains[0], chains[1], theta, Vector{theta[0] + step[0], theta[1] + step[1]}
			apart := func(a, b float64) float64 { return math.Abs(math.Log((a + 1) / (b + 1))) }
			miss := apart(seen[0].mean.AtVec(1), seen[1].mean.AtVec(1)) + apart(seen[1].mean.AtVec(0), density*allPairs)
			if miss < leastMiss {
				soundest, leastMiss = *f, miss
			}
			// A gap that stays huge means that the observed statistics lie outside anything the model gives.
			if stalls++; gap < 100 || gap < 0.85*lastGap {
				stalls = 0
			}
			if lastGap = min(lastGap, gap); stalls == mostStalls {
				f.Stop = link.Degenerate
			} else if gap < near && draws > 2*fewestDraws {
				f.Theta, f.Stop = theta, link.Converged
			} else if gap < 2 {
				draws = min(2*draws+fewestDraws, 200)
			}
		}
		if progress.Add(1); f.Stop == link.NotConverged && time.Now().After(deadline) {
			f.Stop = link.OutOfTime
		}
	}
	if f.Stop != link.Converged {
		f.Theta, f.Held = soundest.Theta, soundest.Held
	}
	return f, nil
}
