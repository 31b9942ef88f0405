package degree

import (
	"context"
	"math"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

// Bounds bracket the largest eigenvalue by the estimated moments: Mean ≤ RootSecondMoment ≤ λ₁ ≤ Stanley.
type Bounds struct {
	Mean             interval.Number `json:"mean"`
	RootSecondMoment interval.Number `json:"root_second_moment"`
	// Stanley is (√(1 + 8·ties) − 1)/2.
	Stanley interval.Number `json:"stanley"`
}

func stanley(ties float64) float64 { return (math.Sqrt(1+8*ties) - 1) / 2 }

func boundsOf(d *Distribution, population int) Bounds {
	mean := d.Mean.Value
	return Bounds{interval.Number(mean), interval.Number(math.Sqrt(d.SecondMoment.Value)), interval.Number(stanley(mean * float64(population) / 2))}
}

// largestEigenvalue estimates λ₁ from the ties as far as they show it, and else from the degrees in d.
func largestEigenvalue(ctx context.Context, o *Observed, d *Distribution, level float64, env run.Env) (interval.Estimate, error) {
	s := o.Sample
	if s != nil && s.IsExact() {
		values, err := statistic.Evaluate(ctx, s.Network, env, statistic.LargestEigenvalue)
		if err != nil {
			return interval.Estimate{}, err
		}
		return interval.Exact(values[0]), nil
	}
	e, floor := fromDegrees(d, level), 0.0
	if own, ok := design.Offered[design.EigenvalueEstimator](o.Design); ok && s != nil && s.Ties() > 0 {
		m, err := own.Eigenvalue(ctx, s, env)
		if err != nil || s.Arcs != nil {
			return m.Within(0, float64(o.Population-1)).At(level), err
		}
		if sampler, ok := design.Offered[design.CoreSampler](o.Design); ok {
			e = blend(m.At(level), e, m.Floor, sampler.CoreChance(s))
		} else {
			e = m.At(level)
		}
		floor = m.Floor
	}
	return possible(e, floor, d, o.Population), nil
}

// fromDegrees gives the eigenvalue of a random network with these degrees (Chung, Lu and Vu 2003), which is the mean
// degree of a neighbour. Real networks depart from that the more, the more their degrees vary.
func fromDegrees(d *Distribution, level float64) interval.Estimate {
	mean, second := d.Mean, d.SecondMoment
	e := interval.Estimate{Value: second.Value / mean.Value, Note: "from degrees alone; it assumes nearly random mixing"}
	ofMixing := interval.Critical(level, math.Inf(1)) * fitted.MixingSpread.Value * math.Log(e.Value/mean.Value)
	e.Low, e.High = math.Sqrt(second.Low), e.Value*math.Exp(math.Hypot(ofMixing, math.Log(second.High/second.Value)))
	return e
}

// blend weighs the estimate from the ties against that from the degrees, where each node was drawn with some chance.
// The former needs its square to stand above the edge of the noise from egos who share an alter by chance. And a dense
// core of k nodes, which would raise the eigenvalue to about k, shows only if two of them were drawn.
func blend(ofTies, ofDegrees interval.Estimate, floor, chance float64) interval.Estimate {
	square := math.Pow(max(ofDegrees.Value, floor), 2)
	sharing := chance * square // how many egos each shares an alter with
	noiseEdge := 2 * math.Sqrt(1+sharing) * (1 - chance) / chance
	trust := 1 / (1 + math.Pow(noiseEdge/square, 6))
	between := func(a, b float64) float64 { return math.Pow(a, trust) * math.Pow(b, 1-trust) }
	e := interval.Estimate{Value: between(ofTies.Value, ofDegrees.Value), Low: between(ofTies.Low, ofDegrees.Low)}
	e.High = max(between(ofTies.High, ofDegrees.High), min(ofDegrees.High, 2/chance))
	if trust < 0.5 {
		e.Note = "mostly from degrees, since the egos share few alters; it assumes nearly random mixing"
	}
	return e
}

// possible keeps an estimate between the root of the second moment and Stanley's bound, and above a certain floor.
func possible(e interval.Estimate, floor float64, d *Distribution, population int) interval.Estimate {
	most := func(meanDegree float64) float64 {
		return min(stanley(meanDegree*float64(population)/2), float64(population-1))
	}
	second := d.SecondMoment
	e = movedTo(e, most(d.Mean.Value))
	e.High = min(e.High, most(d.Mean.High))
	e = atLeast(e, interval.Estimate{Value: math.Sqrt(second.Value), Low: math.Sqrt(second.Low), High: math.Sqrt(second.High)})
	return holding(e, e.Value).Clamped(floor, float64(population-1))
}
