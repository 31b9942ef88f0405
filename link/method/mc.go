package method

import (
	"context"
	"fmt"
	"time"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/nuclear"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// MC seeks the matrix of least nuclear norm that agrees with the observed pairs.
// Its threshold falls step by step, and stopping early regularises it. Cost: O(nodes³) a step.
type MC struct {
	// Steps is where to stop; 0 has it chosen by five node splits. FullPath runs to the end.
	Steps     int
	TimeLimit time.Duration
}

// FullPath is the number of MC's steps that reach agreement with the observed pairs.
const FullPath = nuclear.Steps

const mcBytesAnEntry = 28

type mcDetails struct {
	Residual float64 `json:"residual"`
	Steps    int     `json:"steps"`
}

// Name implements link.Method.
func (MC) Name() string { return "mc" }

// Plan implements link.Method.
func (MC) Plan(s *sample.Sample) (link.Cost, error) { return quadratic(s, mcBytesAnEntry) }

func entriesOf(m kernel.Matrix) link.Scorer { return &dense{Places: kernel.Count(m.Rows), Scores: m} }

// followPath takes the steps, or as many as start before the deadline, and says how many.
func followPath(ctx context.Context, s *sample.Sample, steps int, deadline time.Time, env run.Env,
	visit func(*nuclear.Path) error,
) (path *nuclear.Path, taken int, err error) {
	progress := env.Start("completing the matrix", steps)
	defer progress.Done()
	eigenvalue, _, err := s.Graph.LeadingWithin(ctx, env.Cores(), 1e-3)
	path = nuclear.NewPath(s, eigenvalue, env.Cores())
	for ; err == nil && taken < steps && time.Now().Before(deadline); taken++ {
		if err = path.Step(ctx); err == nil {
			err = visit(path)
		}
		progress.Add(1)
	}
	return path, taken, err
}

// Fit implements link.Method.
func (m MC) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	return checkpoint[*dense, mcDetails](ctx, m, m.fit, s, env)
}

func (m MC) fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	tuningEnds, deadline := deadlines(m.TimeLimit)
	steps, stop := m.Steps, link.Converged
	if steps == 0 {
		bytes := mcBytesAnEntry * int64(s.Population()) * int64(s.Population())
		best, err := crossValidate(ctx, s, 5, bytes, env, func(h *sample.Holdout, env run.Env) (aucs []float64, err error) {
			_, _, err = followPath(ctx, h.Train, FullPath, tuningEnds, env, func(path *nuclear.Path) error {
				auc, err := heldOutAUC(ctx, entriesOf(path.Estimate), h, env)
				aucs = append(aucs, auc)
				return err
			})
			return aucs, err
		})
		if err != nil {
			return nil, link.Info{}, err
		}
		if steps = best + 1; best < 0 {
			steps = FullPath
		}
		if time.Now().After(tuningEnds) {
			stop = link.OutOfTime
		}
	}
	path, taken, err := followPath(ctx, s, steps, deadline, env, func(*nuclear.Path) error { return nil })
	if taken < steps {
		stop = link.OutOfTime
	}
	summary := fmt.Sprintf("Matrix completion took %d of %d steps, to a relative error of %.2g on the observed pairs.",
		taken, FullPath, path.Residual)
	return entriesOf(path.Estimate), link.Info{
		Scale: link.Uncalibrated, Stop: stop, Details: mcDetails{path.Residual, taken}, Summary: []string{summary},
	}, err
}
