package degree

import (
	"context"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
)

// Referral is the standard method for respondent-driven samples that has this name among design.Methods.
type Referral string

// Name implements Method.
func (r Referral) Name() string { return string(r) }

// Fit implements Method.
func (r Referral) Fit(ctx context.Context, o *Observed, level float64, env run.Env) (*Distribution, error) {
	s, err := design.WithMethod(o.Sample, string(r))
	if err != nil {
		return nil, err
	}
	return s.Design().(design.DegreeEstimator).Degrees(ctx, s, level, env)
}
