package auto

import (
	"context"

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

// scoreByRivals fits the rivals to a fold, and keeps their scores of its examples.
func (e *examples) scoreByRivals(ctx context.Context, train *sample.Sample, rivals []Contender, env run.Env) error {
	scores := make([]float64, len(e.pairs))
	e.rivals = make([][]float32, len(rivals))
	for r, rival := range rivals {
		if train.Graph.Ties() > 0 {
			scorer, _, err := rival.For(train).Fit(ctx, train, env.Quiet())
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

func (e *examples) rankRivals(contenders []Contender) (rivals []Rival) {
	for r, contender := range contenders {
		rivals = append(rivals, Rival{contender.Name, accuracy.RankRows(e.Table, e.rivals[r])})
	}
	e.rivals = nil
	return rivals
}
