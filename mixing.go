package unsample

import (
	"context"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/sample"
)

// Mixing estimates each group's ties between the values of an attribute.
func (a *Analysis) Mixing(ctx context.Context, attribute string) ([]*estimate.Mixing, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	return sample.MapGroups(ctx, samples, "counting", a.env, func(g int, _ Env) (*estimate.Mixing, error) {
		return estimate.MixingMatrix(samples[g], attribute, a.options.Level)
	})
}
