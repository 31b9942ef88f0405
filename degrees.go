package unsample

import (
	"cmp"
	"context"

	"github.com/unsample/unsample/degree"
)

// Degrees estimates each group's degree distribution, its moments and the epidemic threshold.
// A nil method means the default.
func (a *Analysis) Degrees(ctx context.Context, how degree.Method) ([]*degree.Result, error) {
	type key struct{ degree.Method }
	options := degree.Options{Method: cmp.Or[degree.Method](how, degree.Auto{}), Level: a.options.Level}
	return once(a, key{options.Method}, func() ([]*degree.Result, error) {
		samples, err := a.Samples(ctx)
		if err != nil {
			return nil, err
		}
		results, err := degree.EstimateGroups(ctx, samples, options, a.env)
		for g := 0; g < len(results) && err == nil; g++ {
			results[g].Warnings = a.Warnings()
		}
		return results, err
	})
}

// Degrees estimates the degree distribution and the epidemic threshold, with 95% intervals.
func Degrees(ctx context.Context, s *Sample, env Env) (*degree.Result, error) {
	return only(analyzeOne(s, env).Degrees(ctx, nil))
}
