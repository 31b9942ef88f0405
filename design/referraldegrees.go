package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// meanOfSizes returns the mean of a function of the network size, in a population of the given size.
func (d referral) meanOfSizes(r *referrals, population float64, of func(size float64) float64) interval.Measured {
	f, values := r.having(r.sizes)
	for i, size := range values {
		values[i] = of(size)
	}
	m := f.weightedMean(values, f.pick(d.weightsIn(r, population)))
	if population == floats.Sum(r.seen) && d.method != VolzHeckathorn {
		return interval.Certain(m.Value)
	}
	return m
}

func (d referral) moment(s *sample.Sample, power float64) interval.Measured {
	return overPopulation(s, func(population float64) interval.Measured {
		return d.meanOfSizes(referralsOf(s), population, func(size float64) float64 { return math.Pow(size, power) })
	})
}

// Ties implements TieCounter.
func (d referral) Ties(s *sample.Sample) interval.Measured {
	r := referralsOf(s)
	ties := overPopulation(s, func(population float64) interval.Measured {
		return d.meanOfSizes(r, population, func(size float64) float64 { return size }).Scaled(population / 2)
	})
	ties.Floor = min(ties.Value, interval.Moment(r.seen, 1)/2)
	return ties
}

// Degrees implements DegreeEstimator. Its Details are the Recruitment for the network size.
func (d referral) Degrees(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (*interval.Distribution, error) {
	r, population := referralsOf(s), Population(s).Value
	f, sizes := r.having(r.sizes)
	weights, counts := f.pick(d.weightsIn(r, population)), make([]float64, len(r.seen))
	for i, size := range sizes {
		counts[int(size)] += weights[i]
	}
	floats.Scale(population/floats.Sum(counts), counts)
	result := interval.NewDistribution(counts)
	result.Details = f.recruitment(sizes, weights)
	if level == 0 {
		return result, nil
	}
	result.Mean, result.SecondMoment = d.moment(s, 1).At(level), d.moment(s, 2).At(level)
	result.Low, result.High = make([]float64, len(counts)), make([]float64, len(counts))
	atMost, share := make([]float64, len(sizes)), interval.Estimate{}
	for k := 0; k < len(counts) && ctx.Err() == nil; k++ {
		if k == 0 || counts[k] > 0 {
			for i, size := range sizes {
				if size == float64(k) {
					atMost[i] = 1
				}
			}
			share = meanInterval(f.weightedMean(atMost, weights), atMost, weights, level)
		}
		result.Low[k], result.High[k] = min(share.Low, result.CDF[k]), max(share.High, result.CDF[k])
	}
	result.OrderBounds()
	return result, ctx.Err()
}

// Eigenvalue implements EigenvalueEstimator. It is the Rayleigh quotient of the degrees: the mean degree of a contact,
// raised by the correlation between the sizes of recruiter and recruit. Dense groups, which referrals do not show,
// raise it further.
func (d referral) Eigenvalue(_ context.Context, s *sample.Sample, _ run.Env) (interval.Measured, error) {
	r := referralsOf(s)
	f, sizes := r.having(r.sizes)
	ends := f.pick(d.weightsIn(r, Population(s).Value))
	floats.Mul(ends, sizes)
	m := f.weightedMean(sizes, ends)
	assortativity, _ := f.likeness(sizes)
	m.Floor = math.Sqrt(float64(len(r.seen) - 1))
	m.Value = max(m.Floor, m.Value+assortativity*stat.PopVariance(sizes, ends)/m.Value)
	m.AddVariance(math.Pow(fitted.ReferralCoreError.Value*m.Value, 2))
	return m, nil
}
