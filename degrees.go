package unsample

import (
	"context"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/sample"
)

// Degrees estimates each group's degree distribution, its moments and the epidemic threshold.
// A nil method means the default.
func (a *Analysis) Degrees(ctx context.Context, method degree.Method) ([]*degree.Result, error) {
	type key struct{ method degree.Method }
	return once(a, key{method}, func() ([]*degree.Result, error) {
		samples, err := a.Samples(ctx)
		if err != nil {
			return nil, err
		}
		observed, err := sample.MapGroups(ctx, samples, "counting", a.env, func(g int, _ Env) (*degree.Observed, error) {
			return degree.Observe(samples[g])
		})
		if err != nil {
			return nil, err
		}
		return degree.EstimateGroups(ctx, samples, observed, degree.Options{Method: method, Level: a.options.Level}, a.env)
	})
}

// Degrees estimates the degree distribution and the epidemic threshold, with 95% intervals.
func Degrees(ctx context.Context, s *Sample, env Env) (*degree.Result, error) {
	return only(analyzeOne(s, env).Degrees(ctx, nil))
}
