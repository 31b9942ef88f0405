package unsample

import (
	"context"

	"github.com/unsample/unsample/choose"
)

// Choose picks people in each group: seeds that reach the most, those whose vaccination most shrinks an outbreak,
// or whom to interview next.
func (a *Analysis) Choose(ctx context.Context, goal choose.Goal) ([]choose.Choice, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	return choose.Among(ctx, samples, a.Draws, goal, a.env)
}
