package method

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/ergm"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// ERGM is an exponential random graph model of edges and GWESP at decay 0.5,
// fitted by Monte Carlo likelihood with the unobserved pairs missing. A pair's score
// is its mean conditional probability along the chain that holds the observed pairs fixed.
type ERGM struct{ TimeLimit time.Duration }

// ERGMDetails are the link.Info details of an ERGM fit.
type ERGMDetails struct {
	Edges      float64 `json:"edges"`
	GWESP      float64 `json:"gwesp"`
	Iterations int     `json:"iterations"`
}

// Name implements link.Method.
func (ERGM) Name() string { return "ergm" }

// Plan implements link.Method.
func (ERGM) Plan(s *sample.Sample) (link.Cost, error) { return quadratic(s, 5) }

type ergmScorer struct {
	Means *dense
	Fit   *ergm.Fit
}

func (s ergmScorer) Pairs(dst []float64, pairs []graph.Pair)      { s.Means.Pairs(dst, pairs) }
func (s ergmScorer) Block(dst []float64, rows, cols []graph.Node) { s.Means.Block(dst, rows, cols) }

// Draw runs the held chain on from where the fit left it.
func (s ergmScorer) Draw(ctx context.Context, rng *rand.Rand) ([]graph.Pair, error) {
	chain := s.Fit.Held.Clone()
	s.Fit.Advance(ctx, chain, 60, rng)
	return chain.Ties, ctx.Err()
}

// Fit implements link.Method.
func (m ERGM) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	return checkpoint[ergmScorer, ERGMDetails](ctx, m, m.fit, s, env)
}

func (m ERGM) fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	const mostStates = 24
	_, deadline := deadlines(m.TimeLimit)
	fit, err := ergm.Estimate(ctx, s, deadline, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	progress := env.Start("predicting", mostStates)
	defer progress.Done()
	d, rng, alone := newDense(s), env.Rand("predict", 0), float32(trees.Sigmoid(fit.Theta[0]))
	for state := 1; state <= mostStates && err == nil; state++ {
		fit.Advance(ctx, fit.Held, 6, rng)
		err = par.For(ctx, env.Cores(), len(d.Nodes), func(_, i int) {
			for j, row := i+1, d.Scores.Row(i); j < len(row); j++ {
				chance := alone
				if change := fit.Held.Change(d.Nodes[i], d.Nodes[j]); change > 0 {
					chance = float32(trees.Sigmoid(fit.Theta[0] + fit.Theta[1]*change))
				}
				row[j] += (chance - row[j]) / float32(state)
			}
		})
		if progress.Add(1); time.Now().After(deadline) {
			fit.Stop = link.OutOfTime
			break
		}
	}
	details := ERGMDetails{fit.Theta[0], fit.Theta[1], fit.Iterations}
	summary := fmt.Sprintf("The coefficients are %.3f for edges and %.3f for GWESP, after %d iterations.",
		details.Edges, details.GWESP, details.Iterations)
	info := link.Info{Scale: link.Uncalibrated, Stop: fit.Stop, Details: details, Summary: []string{summary}}
	return ergmScorer{d, fit}, info, err
}
