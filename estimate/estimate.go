// Package estimate gives any statistic of a whole network, and any measure of its nodes, an estimate and an interval
// from a sample.
//
// Each quantity has one answer. Where the design has an estimator, that is the answer, and completed networks aim
// at it. Everything else is taken over completed networks, and corrected by repeating the design on them.
package estimate

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// estimator answers for one sample. It is not safe for concurrent use.
type estimator struct {
	*sample.Sample
	// imputer is nil if the sample cannot be completed.
	imputer *impute.Imputer
	level   float64
	env     run.Env
	// degrees is nil until it is needed, and has no eigenvalue until that is.
	degrees       *degree.Result
	hasEigenvalue bool
}

// NeedsDraws reports whether estimating the statistics takes completed networks.
func NeedsDraws(s *sample.Sample, statistics ...statistic.Statistic) bool {
	if impute.Check(s) != nil || s.IsExact() || s.Graph.Ties() == 0 {
		return false
	}
	// A national survey would need draws of gigabytes, and they would show the model alone.
	const manyNodes, leastRate = 1_000_000, 0.002
	if s.Population() > manyNodes && s.Rate() < leastRate {
		return false
	}
	for _, term := range statistics {
		if !isCount(term) && !needsNoTies(s, term) {
			return true
		}
	}
	return false
}

// Of returns the estimates of the statistics' values, in the order of their names, at a level where 0 means 95%.
// The imputer may be nil unless the sample NeedsDraws. What the sample cannot show is undefined, with the reason.
func Of(ctx context.Context, s *sample.Sample, im *impute.Imputer, level float64, env run.Env,
	statistics ...statistic.Statistic,
) ([]interval.Estimate, error) {
	e := &estimator{Sample: s, imputer: im, level: cmp.Or(level, interval.DefaultLevel), env: env}
	if err := interval.CheckLevel(e.level); err != nil {
		return nil, err
	}
	if err := env.Afford("computing statistics", 3*s.Network.Bytes()+200*int64(s.Graph.Nodes()), ""); err != nil {
		return nil, err
	}
	if s.IsExact() {
		return e.ofCensus(ctx, statistics)
	}
	if !NeedsDraws(s, statistics...) {
		e.imputer = nil
	}
	var estimates []interval.Estimate
	var drawn []statistic.Statistic
	var places []int
	for _, term := range statistics {
		own, found, err := e.byDesign(ctx, term)
		if err != nil {
			return nil, err
		}
		if !found {
			drawn, own = append(drawn, term), make([]interval.Estimate, len(term.Names()))
			for i := range own {
				places = append(places, len(estimates)+i)
			}
		}
		estimates = append(estimates, own...)
	}
	overDraws, err := e.overDraws(ctx, drawn)
	for i, estimate := range overDraws {
		estimates[places[i]] = estimate
	}
	return estimates, err
}

// censusSeeds is how often a value that rests on random sources or trials is computed, to show its error.
const censusSeeds = 6

func (e *estimator) ofCensus(ctx context.Context, statistics []statistic.Statistic,
) (estimates []interval.Estimate, _ error) {
	defer e.env.Start("counting", 0).Done()
	whole := e.Padded().Network
	first := statistic.NewSubject(whole, e.env)
	for _, term := range statistics {
		values, err := first.Evaluate(ctx, term)
		if err != nil {
			return nil, err
		}
		trials := make(columns, len(values))
		trials.add(values)
		// A second seed shows whether it is this statistic that was sampled.
		for seed := 1; seed < censusSeeds && first.Sampled() && (seed == 1 || trials.vary()); seed++ {
			if values, err = statistic.Evaluate(ctx, whole, e.env.Child("sources", seed), term); err != nil {
				return nil, err
			}
			trials.add(values)
		}
		for i, traits := range statistic.Describe(whole, term) {
			estimates = append(estimates, meanOfTrials(trials[i], traits, e.level))
		}
	}
	return estimates, nil
}

// meanOfTrials returns the mean of some computations of one value, with the interval of that mean.
func meanOfTrials(values []float64, traits statistic.Traits, level float64) interval.Estimate {
	if len(values) == 0 {
		return interval.Undefined(traits.Undefined)
	} else if !varies(values) {
		return exactly(values[0], traits)
	}
	mean, spread := stat.MeanStdDev(values, nil)
	count := float64(len(values))
	estimate := interval.Around(mean, interval.Critical(level, count-1)*spread/math.Sqrt(count))
	estimate.Note = "from random sources or trials"
	return estimate.Clamped(traits.Least, traits.Most)
}

// exactly returns a value that is known, or the reason why there is none.
func exactly(value float64, traits statistic.Traits) interval.Estimate {
	if math.IsNaN(value) {
		return interval.Undefined(traits.Undefined)
	}
	return interval.Exact(value)
}
