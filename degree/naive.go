package degree

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
)

// Raw is the observed histogram, as if there had been no sampling.
type Raw struct{}

// Name implements Method.
func (Raw) Name() string { return "sample" }

// Fit implements Method.
func (Raw) Fit(_ context.Context, o *Observed, _ float64, _ run.Env) (*Distribution, error) {
	if o.seen() == 0 {
		return nil, fmt.Errorf("%w: no node was seen", ErrNoEstimate)
	}
	if o.Rate == 1 {
		return interval.ExactDistribution(o.withUnseen()), nil
	}
	return interval.NewDistribution(o.Counts), nil
}

// Naive is Frank's (1980) unbiased estimator P⁻¹N*. Under a thinning design its
// counts swing wildly and go negative. Cost: O(top degree × distinct degrees).
type Naive struct{}

// Name implements Method.
func (Naive) Name() string { return "naive" }

// Fit implements Method.
func (Naive) Fit(ctx context.Context, o *Observed, _ float64, _ run.Env) (*Distribution, error) {
	if o.Rate == 1 {
		return interval.ExactDistribution(o.withUnseen()), nil
	}
	p, top := o.Operator(), len(o.Counts)-1
	if !p.isDiagonal() && float64(top)*math.Log((2-p.Rate)/p.Rate) > 650 {
		return nil, fmt.Errorf("%w: the naive inverse overflows, because it multiplies a node seen with degree %d by about 10^%.0f; use --method auto or wls",
			ErrNoEstimate, top, float64(top)*math.Log10((2-p.Rate)/p.Rate))
	}
	counts := make([]float64, top+1)
	for x, seen := range o.Counts {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case seen == 0:
		case p.isDiagonal():
			counts[x] = seen / p.diagonal(x)
		default:
			for k := range x + 1 {
				counts[k] += seen * p.inverse(k, x)
			}
		}
	}
	if o.Design == design.Incident {
		counts[0] += float64(o.Population) - o.seen() // the nodes not seen invert to themselves
	}
	total := float64(o.Population)
	if p.isDiagonal() {
		total = floats.Sum(counts)
	}
	return interval.DistributionOver(counts, total), nil
}
