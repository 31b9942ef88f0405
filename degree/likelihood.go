package degree

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
)

// chanceStep is how many standard errors either side of the chance are tried: the outer nodes of the three-point
// Gauss-Hermite rule.
var chanceStep = math.Sqrt(3)

// fitLikelihood imputes the degrees that were not seen from a mixture of log-spline densities.
func fitLikelihood(ctx context.Context, l design.Likelihood, level float64, env run.Env) (*Distribution, error) {
	if floats.Sum(l.Known) == float64(l.Population) {
		return interval.ExactDistribution(l.Known), nil
	}
	m, err := fitSplines(ctx, l, env)
	if err != nil {
		return nil, err
	}
	b, err := m.median(ctx, env.Cores())
	if err == nil && l.Checks != nil {
		b = corrected(b, m, l, level)
	} else if err == nil && level > 0 {
		b.Low, b.High, err = posteriorBounds(ctx, m, l, level, env)
	}
	if err != nil {
		return nil, err
	}
	d := interval.Complete(l.Known, b, l.Population)
	// From thinned degrees alone the design-based spread is noisy, and the fit's is the better estimate.
	second := l.Second.At(level)
	if l.Known == nil && d.Mean.Value > 0 {
		second = holding(second, d.SecondMoment.Value*math.Pow(l.Mean.Value/d.Mean.Value, 2))
	}
	d.Mean, d.SecondMoment = l.Mean.At(level), second
	return d, nil
}

func fitSplines(ctx context.Context, l design.Likelihood, env run.Env) (*mixture, error) {
	top := float64(len(l.Known) + 4)
	if x := float64(len(l.Thinned) - 1); x >= 0 {
		top = max(top, (x+4*math.Sqrt(x+1)+4)/shifted(l, -chanceStep).Chance)
	}
	if l.Unreached > 0 {
		top = max(top, 12/l.Chance)
	}
	if l.Unseen > 0 {
		top *= 2 // the largest hub may be among them
	}
	if top = min(top, float64(cmp.Or(l.MostDegree, l.Population-1))); top > MaxDegree {
		return nil, design.CheckDegree(top)
	}
	resolution := l.Chance
	if l.Thinned == nil {
		resolution = 0.2
	}
	b := newBins(int(top), resolution)
	leastAtMost := slices.IndexFunc(l.Known, func(count float64) bool { return count > 0 })
	if leastAtMost < 0 {
		leastAtMost = int(top)
	}
	defer env.Start("fitting", 0).Done()
	mean := l.Mean.Value
	families := shapes(b, max(mean, 0.05), l.Second.Value-mean*mean, leastAtMost)
	return fitMixture(ctx, env.Cores(), b, families, evidenceOf(l, b))
}

// posteriorBounds returns the interval of the cumulative counts, allowing for the error of the chance.
func posteriorBounds(
	ctx context.Context, m *mixture, l design.Likelihood, level float64, env run.Env,
) (low, high []float64, err error) {
	if l.ChanceError > 0 {
		below, above := evidenceOf(shifted(l, -chanceStep), m.bins), evidenceOf(shifted(l, chanceStep), m.bins)
		if m, err = m.widen(ctx, env.Cores(), below, above); err != nil {
			return nil, nil, err
		}
	}
	curves, err := m.quantiles(ctx, env.Cores(), (1-level)/2, (1+level)/2)
	if err != nil {
		return nil, nil, err
	}
	return curves[0], curves[1], nil
}

func evidenceOf(l design.Likelihood, b bins) (groups []evidence) {
	typical := make([]float64, b.count())
	for k, count := range l.Typical {
		if count > 0 {
			typical[b.of(k)] += count
		}
	}
	for bin, count := range typical {
		if count > 0 {
			groups = append(groups, evidence{column: column{bin, []float64{1}}, count: count})
		}
	}
	for x, count := range l.Thinned {
		if count > 0 {
			groups = append(groups, thinnedEvidence(b, x, l.Chance, count))
		}
	}
	if l.Unreached > 0 {
		groups = append(groups, thinnedEvidence(b, 0, l.Chance, l.Unreached))
	}
	if l.Unseen > 0 {
		groups = append(groups, noEvidence(b, l.Unseen))
	}
	return groups
}

// noEvidence is for nodes that showed nothing.
func noEvidence(b bins, count float64) evidence {
	return evidence{column: column{0, slices.Repeat([]float64{1}, b.count())}, unknown: count}
}

// shifted returns the likelihood with its chance moved by so many standard errors, within reason.
func shifted(l design.Likelihood, steps float64) design.Likelihood {
	l.Chance = min(l.Chance*math.Exp(min(max(steps*l.ChanceError, -1), 1)), (1+l.Chance)/2)
	return l
}
