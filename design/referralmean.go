package design

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// Recruitment says how the trees of a referral sample bear on the mean of some value.
type Recruitment struct {
	Seeds int `json:"seeds"`
	Waves int `json:"waves"`
	// Homophily is the correlation between recruiter and recruit.
	Homophily float64 `json:"homophily"`
	// SeedPull is by how much the choice of seeds moves the weighted mean, if their likeness fades by Homophily a wave.
	SeedPull float64 `json:"seed_pull"`
}

func (r Recruitment) String() string {
	return fmt.Sprintf("homophily %.2f; pull of the seeds %+.2g", r.Homophily, r.SeedPull)
}

// RecruitmentOf describes the recruitment of a referral sample for a value of each node, which is NaN where missing.
func RecruitmentOf(s *sample.Sample, byNode []float64) (_ Recruitment, ok bool) {
	d, isReferral := s.Design().(referral)
	if !isReferral {
		return Recruitment{}, false
	}
	f, values := referralsOf(s).having(byNode)
	if len(values) == 0 {
		return Recruitment{}, false
	}
	return f.recruitment(values, f.pick(d.weightsIn(referralsOf(s), Population(s).Value))), true
}

func (f *forest) recruitment(values, weights []float64) Recruitment {
	r := Recruitment{Seeds: f.trees, Waves: slices.Max(f.wave)}
	r.Homophily, _ = f.likeness(values)
	usual, total := stat.Mean(values, nil), floats.Sum(weights)
	inherited := make([]float64, len(values))
	for i, recruiter := range f.recruiter {
		if recruiter != noRecruiter {
			inherited[i] = r.Homophily * inherited[recruiter]
		} else if f.wave[i] == 0 {
			inherited[i] = values[i] - usual
		}
		r.SeedPull += weights[i] * inherited[i] / total
	}
	return r
}

// weightedMean returns the plain weighted mean of the respondents' values.
func (f *forest) weightedMean(values, weights []float64) interval.Measured {
	m := interval.Measured{Value: stat.Mean(values, weights)}
	shares := floats.ScaleTo(make([]float64, len(weights)), 1/floats.Sum(weights), weights)
	deviations := slices.Clone(values)
	floats.AddConst(-m.Value, deviations)
	// The likeness that counts is that of the weighted deviations.
	residuals := floats.MulTo(make([]float64, len(values)), shares, deviations)
	floats.Scale(float64(len(values)), residuals)
	m.Spread = f.spread(slices.Repeat([]float64{1 / float64(len(values))}, len(values)), residuals, residuals)
	return m
}

// treeMean is the default. It tempers the weights, whose extremes are mostly noise, and makes up for that with the
// values' regression on log weight, as far as the slope is more than noise. What is left of the values is averaged by
// generalised least squares over the trees.
func (f *forest) treeMean(values, weights []float64) interval.Measured {
	n := len(values)
	tempered, logs := make([]float64, n), logsOf(weights)
	for i, weight := range weights {
		tempered[i] = math.Pow(weight, fitted.ReferralTempering.Value)
	}
	floats.AddConst(-stat.Mean(logs, tempered), logs)
	// The slope is the sum of the values times these.
	ofSlope := floats.MulTo(make([]float64, n), tempered, logs)
	floats.Scale(1/(floats.Dot(ofSlope, logs)+1e-12), ofSlope)
	slope, residuals := floats.Dot(ofSlope, values), slices.Clone(values)
	floats.AddConst(-stat.Mean(values, tempered), residuals)
	floats.AddScaled(residuals, -slope, logs)
	noise := math.Pow(floats.Norm(floats.MulTo(make([]float64, n), ofSlope, residuals), 2), 2)
	trusted := slope * slope / (slope*slope + noise + 1e-300)

	homophily, _ := f.likeness(values)
	coefficients := f.leastSquares(max(homophily, 0))
	floats.Mul(coefficients, tempered)
	if floats.Sum(coefficients) < 0.02*floats.Sum(tempered) {
		copy(coefficients, tempered)
	}
	floats.Scale(1/floats.Sum(coefficients), coefficients)
	floats.AddScaled(coefficients, trusted*(stat.Mean(logs, weights)-floats.Dot(coefficients, logs)), ofSlope)

	m, deviations := interval.Measured{Value: floats.Dot(coefficients, values)}, slices.Clone(values)
	floats.AddConst(-m.Value, deviations)
	m.Spread = f.spread(coefficients, residuals, deviations)
	// The gap to the plain weighted mean measures the bias that tempering may have left.
	m.AddVariance(math.Pow(m.Value-stat.Mean(values, weights), 2))
	return m
}

// Mean implements MeanEstimator. Its note gives the homophily and the pull of the seeds.
func (d referral) Mean(s *sample.Sample, byNode []float64, level float64) interval.Estimate {
	r := referralsOf(s)
	f, values := r.having(byNode)
	switch {
	case len(values) == 0:
		return interval.Undefined(noValues)
	case s.AllObserved():
		return interval.Exact(stat.Mean(values, nil))
	}
	estimate := f.weightedMean
	if d.method == "" {
		estimate = f.treeMean
	}
	mean := overPopulation(s, func(size float64) interval.Measured { return estimate(values, f.pick(d.weightsIn(r, size))) })
	weights := f.pick(d.weightsIn(r, Population(s).Value))
	e := meanInterval(mean, values, weights, level)
	e.Note = cmp.Or(e.Note, f.recruitment(values, weights).String())
	return e
}
