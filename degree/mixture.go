package degree

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/internal/par"
)

// mixture averages splines by their posterior weight.
type mixture struct {
	bins    bins
	splines []*spline
	weights []float64
}

// reading is the evidence under one value of the sampling rate, with the prior chance of that value.
type reading struct {
	groups []evidence
	prior  float64
}

func fitMixture(ctx context.Context, workers int, b bins, families []shape, readings []reading) (*mixture, error) {
	var splines []*spline
	var logWeights []float64
	add := func(r reading, count int, from func(i int) (shape, []float64)) error {
		fitted := make([]*spline, count)
		if err := par.For(ctx, workers, count, func(_, i int) {
			family, start := from(i)
			fitted[i] = fitSpline(family, r.groups, start)
		}); err != nil {
			return err
		}
		for _, s := range fitted {
			splines, logWeights = append(splines, s), append(logWeights, s.logWeight+math.Log(r.prior))
		}
		return nil
	}
	if err := add(readings[0], len(families), func(i int) (shape, []float64) { return families[i], families[i].mean }); err != nil {
		return nil, err
	}
	// Other readings cannot rescue a family that is hopeless under the first.
	best := slices.Max(logWeights)
	hopeful := slices.DeleteFunc(slices.Clone(splines), func(s *spline) bool { return s.logWeight < best-25 })
	for _, r := range readings[1:] {
		if err := add(r, len(hopeful), func(i int) (shape, []float64) { return hopeful[i].shape, hopeful[i].curve }); err != nil {
			return nil, err
		}
	}
	m, total := &mixture{bins: b}, floats.LogSumExp(logWeights)
	for i, s := range splines {
		if weight := math.Exp(logWeights[i] - total); weight > 1e-3 {
			m.splines, m.weights = append(m.splines, s), append(m.weights, weight)
		}
	}
	if len(m.splines) == 0 {
		return nil, fmt.Errorf("%w: no smooth distribution fits these degrees; check the design and the rate, or use --method wls", ErrNoEstimate)
	}
	floats.Scale(1/floats.Sum(m.weights), m.weights)
	return m, nil
}

// density returns the mean chance of each bin.
func (m *mixture) density() []float64 {
	density := make([]float64, m.bins.count())
	for i, s := range m.splines {
		floats.AddScaled(density, m.weights[i], s.density)
	}
	return density
}

// band returns the posterior median of the cumulative count of nodes of unknown
// degree and, if level is not 0, its interval. The median suits a mixture whose
// families disagree on the least degree: it takes a side, where the mean would
// be wrong either way.
func (m *mixture) band(ctx context.Context, workers int, level float64) (band, error) {
	centres, variances := make([][]float64, len(m.splines)), make([][]float64, len(m.splines))
	if err := par.For(ctx, workers, len(m.splines), func(_, i int) {
		centres[i], variances[i] = m.splines[i].impute()
	}); err != nil {
		return band{}, err
	}
	quantiles := func(chance float64) []float64 {
		values := make([]float64, m.bins.count())
		par.Sweep(workers, len(values), 32, func(_, lo, hi int) {
			for bin := lo; bin < hi; bin++ {
				values[bin] = m.quantile(centres, variances, bin, chance)
			}
		})
		return m.bins.byDegree(values)
	}
	b := band{centre: quantiles(0.5)}
	if level > 0 {
		b.low, b.high = quantiles((1-level)/2), quantiles((1+level)/2)
	}
	return b, nil
}

// quantile takes each family's count to be normal on the arcsine scale, where
// the spread of a share no longer depends on its size.
func (m *mixture) quantile(centres, variances [][]float64, bin int, chance float64) float64 {
	total := slices.Max(centres[0])
	if total == 0 {
		return 0
	}
	angles, spreads := make([]float64, len(centres)), make([]float64, len(centres))
	lo, hi := math.Inf(1), math.Inf(-1)
	for i := range centres {
		share := min(1, centres[i][bin]/total)
		angles[i] = math.Asin(math.Sqrt(share))
		spreads[i] = math.Sqrt(variances[i][bin])/total/(2*math.Sqrt(share*(1-share))+1e-9) + 1e-12
		lo, hi = min(lo, angles[i]-5*spreads[i]), max(hi, angles[i]+5*spreads[i])
	}
	for range 24 {
		mid, below := (lo+hi)/2, 0.0
		for i, weight := range m.weights {
			below += weight * math.Erfc((angles[i]-mid)/spreads[i]/math.Sqrt2) / 2
		}
		if below < chance {
			lo = mid
		} else {
			hi = mid
		}
	}
	sine := math.Sin(min(max((lo+hi)/2, 0), math.Pi/2))
	if count := total * sine * sine; count > 1e-6 {
		return count
	}
	return 0
}
