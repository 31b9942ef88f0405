package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["constants"] = study{"fits the table of constants on the tuning half of the networks; -methods picks some by name", fitConstants}
}

// losses say how badly a constant's present value does. Each file adds those of its own constants.
var losses = map[*fitted.Constant]func(l *lab) float64{}

// fitConstants tries each constant at a few multiples of its value, with the others as they are.
func fitConstants(l *lab) {
	l.half = tuningHalf
	factors := []float64{0.5, 0.71, 1, 1.41, 2}
	heading("Constant", "Value", "Best", "Losses from half to twice the value")
	for _, c := range fitted.Table {
		loss, value := losses[c], c.Value
		if !must(regexp.MatchString(l.onlyMethods, c.Name)) {
			continue
		} else if loss == nil {
			row(c.Name, value, "", "no study fits it")
			continue
		}
		var tried []float64
		for _, factor := range factors {
			c.Value = value * factor
			tried = append(tried, loss(l))
		}
		c.Value = value
		row(c.Name, value, value*factors[floats.MinIdx(tried)], fmt.Sprintf("%.3g", tried))
	}
}

// missedCoverage returns how far the intervals that judge tallies under a name are from covering 95%, over some samples
// of each network.
func missedCoverage(what string, networks func(*lab) []string, repeats int, drawOne sampler) func(*lab) float64 {
	return func(l *lab) float64 {
		return math.Abs(l.judgeAll(networks(l), l.repeatsOr(repeats), drawOne).mean(what) - 0.95)
	}
}

// A sampler draws the sample of a task.
type sampler func(whole graph.Network, task int, rng *rand.Rand) *sample.Sample

// truths keeps the networks that fitting goes over again and again.
var truths = map[string]struct {
	whole graph.Network
	truth
}{}

func (l *lab) judgeAll(networks []string, repeats int, drawOne sampler) *tally {
	var t tally
	for _, name := range networks {
		known, found := truths[name]
		if !found {
			known.whole = plain(l.network(name))
			known.truth = l.truthOf(known.whole)
			truths[name] = known
		}
		l.inParallel(repeats, func(task int) {
			l.judge(&t, drawOne(known.whole, task, run.Env{}.Rand(name, task)), known.truth, name)
		})
	}
	return &t
}

func init() {
	small := func(l *lab) []string { return l.names("small") }
	medium := func(l *lab) []string { return append(l.names("medium"), "er-5000-10", "ba-10000-6") }
	large := func(l *lab) []string { return append(l.names("large"), "er-50000-6", "ba-50000-6") }
	ofDesign := func(d sample.Design) sampler {
		return func(whole graph.Network, task int, _ *rand.Rand) *sample.Sample {
			return draw(whole, d, degreeRates[task%len(degreeRates)], task)
		}
	}
	national := func(anonymous bool) sampler {
		return func(whole graph.Network, task int, rng *rand.Rand) *sample.Sample {
			return unlisted(whole, design.Choose(rng, whole.Graph.Nodes(), []int{50, 200, 1000}[task%3]), anonymous || task%2 == 0)
		}
	}
	reporting := func(kinds ...int) sampler {
		return func(whole graph.Network, task int, rng *rand.Rand) *sample.Sample {
			return partialSurveys[kinds[task/2%len(kinds)]].draw(whole, []float64{0.2, 0.5}[task%2], rng)
		}
	}
	losses[fitted.EgoEigenvalueBias] = missedCoverage("eigenvalue", medium, 12, ofDesign(design.Ego))
	losses[fitted.SnowballEigenvalueBias] = missedCoverage("eigenvalue", medium, 12, ofDesign(design.Snowball))
	losses[fitted.InducedEigenvalueBias] = missedCoverage("eigenvalue", medium, 12, ofDesign(design.Induced))
	losses[fitted.IncidentEigenvalueBias] = missedCoverage("eigenvalue", medium, 12, ofDesign(design.Incident))
	losses[fitted.UnseenTail] = missedCoverage("second", large, 24, national(false))
	losses[fitted.MixingSpread] = missedCoverage("eigenvalue", large, 24, national(true))
	losses[fitted.CapTailSpread] = missedCoverage("ties", small, 16, reporting(1, 2))
	losses[fitted.UnreportedShape] = missedCoverage("cdf", small, 18, reporting(0, 1, 2))
	losses[fitted.UnreportedEigenvalue] = missedCoverage("eigenvalue", small, 18, reporting(0, 1, 2, 3))
	losses[fitted.UnreportedPower] = func(l *lab) float64 {
		return l.judgeAll(small(l), l.repeatsOr(18), reporting(0, 1, 2, 3)).mean("eigenvalue error")
	}
	losses[fitted.OneWayPower] = oneWayEigenvalueError
	losses[fitted.ResponseSpread] = func(l *lab) float64 {
		return l.judgeAll(small(l), l.repeatsOr(36), func(whole graph.Network, task int, rng *rand.Rand) *sample.Sample {
			return selective(whole, []float64{0.2, 0.5}[task%2], []float64{-0.5, 0, 0.5}[task%3], rng)
		}).overNetworks(small(l), "error")
	}
}
