package degree

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/interval"
)

// mixture averages splines by their posterior weight.
type mixture struct {
	bins    bins
	splines []*spline
	weights []float64
}

// fitMixture fits the families, which come in groups that differ only in smoothness.
// If the first of a group is hopeless, the others are not tried.
func fitMixture(ctx context.Context, workers int, b bins, families [][]shape, groups []evidence) (*mixture, error) {
	const hopeless = 12
	splines := make([]*spline, len(families))
	if err := par.For(ctx, workers, len(families), func(_, i int) { splines[i] = fitSpline(families[i][0], groups, families[i][0].mean) }); err != nil {
		return nil, err
	}
	best, others := math.Inf(-1), []*spline(nil)
	for _, s := range splines {
		best = max(best, s.logWeight)
	}
	for i, s := range splines {
		for _, family := range families[i][1:] {
			if s.logWeight > best-hopeless {
				others = append(others, &spline{shape: family, curve: s.curve})
			}
		}
	}
	if err := refit(ctx, workers, others, groups); err != nil {
		return nil, err
	}
	return newMixture(b, append(splines, others...))
}

// refit replaces each spline by its shape's fit to the evidence, starting from its curve.
func refit(ctx context.Context, workers int, splines []*spline, groups []evidence) error {
	return par.For(ctx, workers, len(splines), func(_, i int) { splines[i] = fitSpline(splines[i].shape, groups, splines[i].curve) })
}

func newMixture(b bins, splines []*spline) (*mixture, error) {
	logWeights := make([]float64, len(splines))
	for i, s := range splines {
		logWeights[i] = s.logWeight
	}
	m, total := &mixture{bins: b}, floats.LogSumExp(logWeights)
	for i, s := range splines {
		if weight := math.Exp(logWeights[i] - total); weight > 3e-3 {
			m.splines, m.weights = append(m.splines, s), append(m.weights, weight)
		}
	}
	if len(m.splines) == 0 {
		return nil, fmt.Errorf("%w: no smooth distribution fits these degrees; check the design and the rate, or use `method=wls`", ErrNoEstimate)
	}
	floats.Scale(1/floats.Sum(m.weights), m.weights)
	return m, nil
}

// widen returns the mixture joined by its fits to other versions of the evidence, each half as likely beforehand.
func (m *mixture) widen(ctx context.Context, workers int, versions ...[]evidence) (*mixture, error) {
	all := slices.Clone(m.splines)
	for _, groups := range versions {
		others := slices.Clone(m.splines)
		if err := refit(ctx, workers, others, groups); err != nil {
			return nil, err
		}
		for _, s := range others {
			s.logWeight -= math.Ln2
		}
		all = append(all, others...)
	}
	return newMixture(m.bins, all)
}

// density returns the mean chance of each bin.
func (m *mixture) density() []float64 {
	density := make([]float64, m.bins.count())
	for i, s := range m.splines {
		floats.AddScaled(density, m.weights[i], s.density)
	}
	return density
}

// quantiles returns posterior quantiles of the cumulative count of the nodes of unknown degree.
func (m *mixture) quantiles(ctx context.Context, workers int, chances ...float64) (curves [][]float64, err error) {
	centres, variances := make([][]float64, len(m.splines)), make([][]float64, len(m.splines))
	if err := par.For(ctx, workers, len(m.splines), func(_, i int) {
		centres[i], variances[i] = m.splines[i].impute()
	}); err != nil {
		return nil, err
	}
	for _, chance := range chances {
		values := make([]float64, m.bins.count())
		par.Sweep(workers, len(values), 32, func(_, lo, hi int) {
			for bin := lo; bin < hi; bin++ {
				values[bin] = m.quantile(centres, variances, bin, chance)
			}
		})
		curves = append(curves, m.bins.byDegree(values))
	}
	return curves, nil
}

// median returns the estimate. The median suits a mixture whose families disagree
// on the least degree: it takes a side, where the mean would be wrong either way.
func (m *mixture) median(ctx context.Context, workers int) (interval.Band, error) {
	curves, err := m.quantiles(ctx, workers, 0.5)
	if err != nil {
		return interval.Band{}, err
	}
	return interval.Band{Centre: curves[0]}, nil
}

// quantile takes each family's count to be normal on the arcsine scale, where
// the spread of a share no longer depends on its size.
func (m *mixture) quantile(centres, variances [][]float64, bin int, chance float64) float64 {
	total := centres[0][len(centres[0])-1]
	if total == 0 {
		return 0
	}
	angles, spreads := make([]float64, 0, 64), make([]float64, 0, 64) // on the stack
	lo, hi := math.Inf(1), math.Inf(-1)
	for i := range centres {
		share := min(1, centres[i][bin]/total)
		angles = append(angles, math.Asin(math.Sqrt(share)))
		spreads = append(spreads, math.Sqrt(variances[i][bin])/total/(2*math.Sqrt(share*(1-share))+1e-9)+1e-12)
		lo, hi = min(lo, angles[i]-5*spreads[i]), max(hi, angles[i]+5*spreads[i])
	}
	if lo > math.Pi/2-1e-4 {
		return total
	}
	// Bisection, until a straight line is close enough.
	atLo, atHi := 0.0, 1.0
	for step := 0; step < 15 && atHi-atLo > 0.1*min(chance, 1-chance); step++ {
		mid, below := (lo+hi)/2, 0.0
		for i, weight := range m.weights {
			below += weight * math.Erfc((angles[i]-mid)/spreads[i]/math.Sqrt2) / 2
		}
		if below < chance {
			lo, atLo = mid, below
		} else {
			hi, atHi = mid, below
		}
	}
	sine := math.Sin(min(max(lo+(hi-lo)*(chance-atLo)/(atHi-atLo), 0), math.Pi/2))
	if count := total * sine * sine; count > 1e-8*total {
		return count
	}
	return 0
}
