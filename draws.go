package unsample

import (
	"context"

	"github.com/unsample/unsample/estimate"
)

// Imputers returns what draws the completed networks of each group.
func (a *Analysis) Imputers(ctx context.Context) ([]*estimate.Imputer, error) {
	type key struct{}
	return once(a, key{}, func() ([]*estimate.Imputer, error) {
		models, err := a.Models(ctx)
		if err != nil {
			return nil, err
		}
		return estimate.NewImputers(ctx, models, a.env)
	})
}

// Impute prepares to draw completed networks from an ego sample.
func Impute(ctx context.Context, s *Sample, env Env) (*estimate.Imputer, error) {
	return only(analyzeOne(s, env).Imputers(ctx))
}
