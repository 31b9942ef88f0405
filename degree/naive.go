package degree

import (
	"context"
	"fmt"
	"math"

	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
)

// Raw is the observed histogram, as if there had been no sampling.
type Raw struct{}

// Name implements Method.
func (Raw) Name() string { return "sample" }

// Fit implements Method.
func (Raw) Fit(_ context.Context, o *Observed, _ float64, _ run.Env) (*Distribution, error) {
	if counts := exactCounts(o); counts != nil {
		return interval.ExactDistribution(counts), nil
	} else if o.Seen() == 0 {
		return nil, fmt.Errorf("%w: no node was seen", ErrNoEstimate)
	}
	return interval.NewDistribution(o.Counts), nil
}

// Naive is Frank's (1980) unbiased estimator P⁻¹N*. Under a thinning design its
// counts swing wildly and go negative. Cost: O(top degree × distinct degrees).
type Naive struct{}

// Name implements Method.
func (Naive) Name() string { return "naive" }

// Fit implements Method.
func (m Naive) Fit(ctx context.Context, o *Observed, _ float64, _ run.Env) (*Distribution, error) {
	if counts := exactCounts(o); counts != nil {
		return interval.ExactDistribution(counts), nil
	}
	p, err := operatorOf(o, m.Name())
	if err != nil {
		return nil, err
	}
	top := len(o.Counts) - 1
	if logGrowth := float64(top) * math.Log10(2/p.TieChance-1); logGrowth > 280 {
		return nil, fmt.Errorf("%w: the naive inverse overflows, because it multiplies a node seen with degree %d "+
			"by about 10^%.0f; use `method=auto` or wls", ErrNoEstimate, top, logGrowth)
	}
	counts := make([]float64, top+1)
	for x, seen := range o.Counts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for k := x; seen > 0 && k >= 0 && (k == x || !p.isDiagonal()); k-- {
			counts[k] += seen * p.inverse(k, x)
		}
	}
	if p.isDiagonal() {
		return interval.NewDistribution(counts), nil
	} else if p.MissesZero {
		counts[0] += float64(o.Population) - o.Seen() // the nodes not seen invert to themselves
	}
	return interval.DistributionOver(counts, float64(o.Population)), nil
}
