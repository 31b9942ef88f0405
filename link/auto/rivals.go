package auto

import (
	"context"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// RivalChooser picks the methods that the default is compared with on a survey.
type RivalChooser interface {
	Choose(context.Context, []*sample.Sample, run.Env) ([]Contender, error)
}

// Contender is a method to compare with.
type Contender struct {
	Name string
	// For returns the method as it is to be fitted to one fold.
	For func(*sample.Sample) link.Method
}

// Rival is how another method ranks the pairs on which the default's accuracy was measured.
type Rival struct {
	Name    string
	Ranking *accuracy.Ranking
}

// scoreByRivals fits the rivals to a fold, and returns their scores of some pairs.
func scoreByRivals(ctx context.Context, train *sample.Sample, pairs []graph.Pair, rivals []Contender, env run.Env,
) ([][]float32, error) {
	scores, all := make([]float64, len(pairs)), make([][]float32, len(rivals))
	for r, rival := range rivals {
		if train.Graph.Ties() > 0 {
			scorer, _, err := rival.For(train).Fit(ctx, train, env.Quiet())
			if err != nil {
				return nil, err
			}
			scorer.Pairs(scores, pairs)
		}
		for _, score := range scores {
			all[r] = append(all[r], float32(score))
		}
	}
	return all, nil
}

func (e *examples) rankRivals(contenders []Contender) (rivals []Rival) {
	for r, contender := range contenders {
		rivals = append(rivals, Rival{contender.Name, accuracy.RankRows(&e.Table, e.Rivals[r])})
	}
	return rivals
}
