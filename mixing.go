package unsample

import (
	"context"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/sample"
)

// Mixing estimates each group's ties between the classes of an attribute.
// From diaries of anonymous alters it also gives a contact matrix.
func (a *Analysis) Mixing(ctx context.Context, by estimate.Classes) ([]*estimate.Mixing, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	return sample.MapGroups(ctx, samples, "counting", a.env, func(g int, env Env) (*estimate.Mixing, error) {
		return estimate.MixingBy(samples[g], by, a.options.Level, env)
	})
}
