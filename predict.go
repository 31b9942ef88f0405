package unsample

import (
	"context"

	"github.com/unsample/unsample/link"
)

// Models returns the link model of each group.
func (a *Analysis) Models(ctx context.Context) ([]*link.Model, error) {
	type key struct{}
	return once(a, key{}, func() ([]*link.Model, error) {
		samples, err := a.Samples(ctx)
		if err != nil {
			return nil, err
		}
		return link.FitGroups(ctx, a.options.Method, samples, a.env)
	})
}

// Predict fits the default link method to an ego sample. The model lists the likely ties.
func Predict(ctx context.Context, s *Sample, env Env) (*link.Model, error) {
	return only(analyzeOne(s, env).Models(ctx))
}
