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

// Auto is the default method. It keeps every degree that was seen exactly, and imputes the others from what the design
// shows of them. The counts are then tilted to have the design-based moments, so that each has one value.
// Cost: linear in the ties, plus a fit that grows with the square root of the top degree.
type Auto struct{}

// Name implements Method.
func (Auto) Name() string { return "auto" }

// Fit implements Method.
func (Auto) Fit(ctx context.Context, o *Observed, level float64, env run.Env) (d *Distribution, err error) {
	if counts := exactCounts(o); counts != nil {
		return interval.ExactDistribution(counts), nil
	} else if len(o.Counts) == 1 {
		return nil, errNoTies
	}
	var l design.Likelihood
	if offered, ok := design.Offered[design.DegreeLikelihood](o.Design); ok {
		l = offered.Likelihood(o)
	}
	if l.Weight > 0 {
		if d, err = fitLikelihood(ctx, l, level, env); err != nil {
			return nil, err
		}
	}
	if l.Weight < 1 {
		own, err := fitOwn(ctx, o, level, env)
		if err != nil {
			return nil, err
		}
		d, l.Known = mix(own, 1-l.Weight, d, l.Weight), nil
		d.Mean, d.SecondMoment = own.Mean, own.SecondMoment
	}
	leastSecond := 0.0
	if s := o.Sample; s != nil {
		if ties := design.Ties(s); !math.IsNaN(ties.Value) && s.PopulationKnown() {
			d.Mean = ties.Scaled(2 / float64(o.Population)).At(level)
		}
		certain := design.CertainTies(s)
		leastSecond = (2*certain.Wedges() + 2*float64(certain.Ties())) / float64(o.Population)
	}
	return reconcile(d, l.Known, o.Population-1, leastSecond), nil
}

// fitOwn returns the design's own estimate.
func fitOwn(ctx context.Context, o *Observed, level float64, env run.Env) (*Distribution, error) {
	if own, ok := design.Offered[design.DegreeEstimator](o.Design); ok && o.Sample != nil {
		return own.Degrees(ctx, o.Sample, level, env)
	}
	if own, ok := design.Offered[design.HistogramEstimator](o.Design); ok {
		return interval.NewDistribution(own.FromHistogram(o)), nil
	}
	return nil, fmt.Errorf("%w: the %s design does not show the degrees", ErrNoEstimate, o.Design.Name())
}

// mix returns a weighted sum of the counts of two distributions, with their bounds. It has no intervals for moments.
func mix(a *Distribution, weightOfA float64, b *Distribution, weightOfB float64) *Distribution {
	if b == nil {
		return a
	}
	counts := make([]float64, max(len(a.Counts), len(b.Counts)))
	floats.AddScaled(counts[:len(a.Counts)], weightOfA, a.Counts)
	floats.AddScaled(counts[:len(b.Counts)], weightOfB, b.Counts)
	d, shareOfA := interval.NewDistribution(counts), weightOfA*floats.Sum(a.Counts)/floats.Sum(counts)
	for k := 0; k < len(counts) && a.Low != nil && b.Low != nil; k++ {
		inA, inB := a.Share(k), b.Share(k)
		d.Low = append(d.Low, shareOfA*inA.Low+(1-shareOfA)*inB.Low)
		d.High = append(d.High, shareOfA*inA.High+(1-shareOfA)*inB.High)
	}
	return d
}
