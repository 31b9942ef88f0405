package method

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Rival is how another method ranks the pairs on which the default's accuracy was measured.
type Rival struct {
	Name    string
	Ranking *eval.Ranking
}

const rivalCount = 2

// rivalRank tunes the rank of subspace estimation once, on the largest group, as the method itself would.
func rivalRank(ctx context.Context, samples []*sample.Sample, env run.Env) (int, error) {
	const mostTuned, untuned = 1_000_000, 16 // tuning more would cost more than the default's whole fit
	s := slices.MaxFunc(samples, func(a, b *sample.Sample) int { return cmp.Compare(a.Graph.Ties(), b.Graph.Ties()) })
	if s.Graph.Ties() > mostTuned {
		return untuned, nil
	}
	_, info, err := SE{}.Fit(ctx, s, env.Quiet())
	if err != nil {
		return 0, err
	}
	return info.Details.(SEDetails).Rank, nil
}

// scoreByRivals fits the rivals to a fold, and keeps their scores of its examples.
func (e *examples) scoreByRivals(ctx context.Context, train *sample.Sample, rank int, env run.Env) error {
	scores := make([]float64, len(e.pairs))
	for r, rival := range [rivalCount]link.Method{SE{Rank: min(rank, len(train.Sampled()))}, ResourceAllocation} {
		if train.Graph.Ties() > 0 {
			scorer, _, err := rival.Fit(ctx, train, env.Quiet())
			if err != nil {
				return err
			}
			scorer.Pairs(scores, e.pairs)
		}
		for _, score := range scores {
			e.rivals[r] = append(e.rivals[r], float32(score))
		}
	}
	return nil
}

func (e *examples) rankRivals(rank int) (rivals []Rival) {
	for r, name := range [rivalCount]string{fmt.Sprintf("Subspace estimation (rank %d)", rank), "Resource allocation"} {
		rivals = append(rivals, Rival{name, rankRows(e.Table, e.rivals[r])})
	}
	e.rivals = [rivalCount][]float32{}
	return rivals
}
