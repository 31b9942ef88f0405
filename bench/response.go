package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func init() {
	studies["response"] = study{"ties and degrees when answering goes with degree, on the small and medium networks", responseStudy}
}

// selective returns the ego sample in which the log odds of answering have a slope on standardised log degree.
// The analysis is not told how it came about.
func selective(whole graph.Network, rate, slope float64, rng *rand.Rand) *sample.Sample {
	s := design.Egos(whole, sampletest.Selective(whole.Graph, rate, slope, rng))
	spec := s.Spec()
	spec.Response = sample.DefaultResponse
	return sample.Assemble(s.Network, spec)
}

func responseStudy(l *lab) {
	var t tally
	rates, slopes, repeats := l.ratesOr(0.2, 0.5), []float64{-0.5, 0, 0.5, math.Inf(1)}, l.repeatsOr(20)
	for _, name := range l.names("small", "medium") {
		whole := plain(l.network(name))
		truth := float64(whole.Ties())
		for _, rate := range rates {
			for _, slope := range slopes {
				l.inParallel(repeats, func(repeat int) {
					s := draw(whole, design.Ego, rate, repeat)
					if slope < 9 {
						s = selective(whole, rate, slope, run.Env{}.Rand(name, repeat))
					}
					ties := design.Ties(s).At(0.95)
					t.add(math.Abs(ties.Value/truth-1), "error", name, rate, slope)
					t.add(ties.Value/truth-1, "bias", rate, slope)
					t.add(math.Abs(calibratedTies(s)/truth-1), "baseline", name, rate, slope)
					t.addIf(ties.Covers(truth), "ties", rate, slope)
				})
				t.add(t.mean("error", name, rate, slope), "error", rate, slope)
				t.add(t.mean("baseline", name, rate, slope), "baseline", rate, slope)
			}
		}
	}
	heading("Rate", "Slope", "Error in ties", "Of plain calibration", "geo", "geo", "bias", "Ties covered")
	for _, rate := range rates {
		for _, slope := range slopes {
			row(rate, slope, t.mean("error", rate, slope), t.mean("baseline", rate, slope), t.geomean("error", rate, slope), t.geomean("baseline", rate, slope), t.percent("bias", rate, slope), t.percent("ties", rate, slope))
		}
	}
}

// calibratedTies is the estimator of response.py: the slope that closes the gap, unshrunk, and credited ties.
func calibratedTies(s *sample.Sample) (ties float64) {
	egos, named := s.Sampled(), make([]float64, s.Population())
	activity := make([]float64, len(egos))
	for i, ego := range egos {
		activity[i] = math.Log1p(float64(s.Graph.Degree(ego)))
		for _, v := range s.Graph.Neighbors(ego) {
			named[v]++
		}
	}
	mean, spread := stat.PopMeanStdDev(activity, nil)
	weights := make([]float64, len(egos))
	gap := func(slope float64) (gap float64) {
		for i, z := range activity {
			weights[i] = math.Exp(-slope * (z - mean) / spread)
		}
		floats.Scale(float64(s.Population()-len(egos))/floats.Sum(weights), weights)
		floats.AddConst(1, weights)
		for i, ego := range egos {
			gap += weights[i] * math.Sqrt(named[ego])
		}
		for _, count := range named {
			gap -= math.Sqrt(count)
		}
		return gap
	}
	lo, hi := -4.0, 4.0
	if gap(lo)*gap(hi) >= 0 {
		lo, hi = 0, 0
	}
	for range 20 {
		if mid := (lo + hi) / 2; gap(mid) > 0 {
			lo = mid
		} else {
			hi = mid
		}
	}
	for i, ego := range egos {
		for _, v := range s.Graph.Neighbors(ego) {
			own := named[ego]
			if s.IsSampled(v) {
				own--
			}
			ties += weights[i] * design.Credit(own, named[v]-1)
		}
	}
	return ties
}
