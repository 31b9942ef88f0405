package degree

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Side is the distribution of in- or out-degrees, or of the degrees of one mode.
type Side struct {
	design.Side
	*Distribution
}

// fitSides estimates the distribution of each side of a directed or two-mode network.
func fitSides(ctx context.Context, s *sample.Sample, level float64, env run.Env) (sides []Side, err error) {
	counter, counts := design.Offered[design.SideCounter](s.Design())
	own, estimates := s.Design().(design.SideEstimator)
	switch {
	case s.IsExact():
	case !counts && !estimates || s.Anonymous():
		return nil, fmt.Errorf("%w: this sample does not show the degrees of a directed or two-mode network; "+
			"an ego sample with identified alters would", ErrNoEstimate)
	case s.Ties() == 0:
		return nil, errNoTies
	}
	for _, side := range design.Sides(s.Network) {
		if s.IsExact() {
			sides = append(sides, Side{side, interval.ExactDistribution(side.Histogram(s.Network, s.Population()))})
			continue
		}
		if estimates {
			d, err := own.SideDegrees(ctx, s, side, level, env)
			if err != nil {
				return nil, err
			}
			sides = append(sides, Side{side, reconcile(d, nil, s.Population()-1, 0)})
			continue
		}
		l := counter.Side(s, side)
		d, err := fitLikelihood(ctx, l, level, env)
		if err != nil {
			return nil, err
		}
		sides = append(sides, Side{side, reconcile(d, l.Known, cmp.Or(l.MostDegree, l.Population-1), l.Second.Floor)})
	}
	return sides, nil
}

// overSides returns the distribution of all nodes: of their in-degrees, or the sum of those of the two modes.
func overSides(s *sample.Sample, sides []Side, level float64) *Distribution {
	if s.Arcs != nil {
		return sides[0].Distribution
	}
	a, b, population := sides[0].Distribution, sides[1].Distribution, float64(s.Population())
	d := mix(a, 1, b, 1)
	ofA, ofB := a.SecondMoment.Scaled(floats.Sum(a.Counts)/population), b.SecondMoment.Scaled(floats.Sum(b.Counts)/population)
	d.Mean = design.Ties(s).Scaled(2 / population).At(level)
	d.SecondMoment = interval.Estimate{Value: ofA.Value + ofB.Value, Low: ofA.Low + ofB.Low, High: ofA.High + ofB.High}
	d.SecondMoment = atLeast(d.SecondMoment, squared(d.Mean))
	return d
}
