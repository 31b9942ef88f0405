package method

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// DefaultTimeLimit is the time budget of an iterative method.
const DefaultTimeLimit = 10 * time.Minute

// deadlines returns when tuning must end, and when the whole fit must.
func deadlines(limit time.Duration) (tuning, fit time.Time) {
	now, limit := time.Now(), cmp.Or(limit, DefaultTimeLimit)
	return now.Add(limit / 2), now.Add(limit)
}

// crossValidate hides a tenth of the egos repeatedly (the node split of Chen and
// Lei 2018). trial returns the merit of each candidate, or nil if it cannot tell.
// The result is the candidate that was best most often, or -1 if no repeat could tell.
func crossValidate(ctx context.Context, s *sample.Sample, repeats int, bytesEach int64, env run.Env,
	trial func(*sample.Holdout, run.Env) ([]float64, error),
) (int, error) {
	if len(s.Sampled()) < 2 {
		return -1, nil
	}
	progress := env.Start("cross-validating", repeats)
	defer progress.Done()
	merits := make([][]float64, repeats)
	atOnce, each := env.Split(repeats, s.Bytes(), s.Bytes()+bytesEach)
	err := par.Try(ctx, atOnce, repeats, func(_, repeat int) (err error) {
		defer progress.Add(1)
		if h := s.Hide(s.Folds(10, env.Rand("validation", repeat))[0]); h.Train.Graph.Ties() > 0 {
			merits[repeat], err = trial(h, each.Child("validation", repeat))
		}
		if errors.Is(err, accuracy.ErrOneKind) {
			merits[repeat], err = nil, nil
		}
		return err
	})
	var wins []float64
	for _, merit := range merits {
		if wins = append(wins, make([]float64, max(0, len(merit)-len(wins)))...); len(merit) > 0 {
			wins[floats.MaxIdx(merit)]++
		}
	}
	if err != nil || len(wins) == 0 {
		return -1, err
	}
	return floats.MaxIdx(wins), nil
}

func heldOutAUC(ctx context.Context, scorer link.Scorer, h *sample.Holdout, env run.Env) (float64, error) {
	ranking, _, err := accuracy.Rank(ctx, scorer, h, 200_000, env)
	if err != nil {
		return 0, err
	}
	return ranking.AUC(), nil
}
