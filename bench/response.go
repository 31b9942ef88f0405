package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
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

// truth holds what the studies of degrees compare with.
type truth struct {
	*interval.Distribution
	ties, eigenvalue float64
}

func (l *lab) truthOf(whole graph.Network) truth {
	r := must(degree.Estimate(l.ctx, must(degree.Observe(design.Census(whole))), degree.Options{}, run.Env{}))
	return truth{r.Distribution, float64(whole.Ties()), r.LargestEigenvalue.Value}
}

// coversQuantiles tallies whether a distribution's intervals cover the true CDF at five quantiles.
func (t *tally) coversQuantiles(d, truth *interval.Distribution, key ...any) {
	for _, share := range []float64{0.1, 0.25, 0.5, 0.75, 0.9} {
		k := sort.SearchFloat64s(truth.CDF, share)
		t.addIf(d.Share(k).Covers(truth.CDF[k]), key...)
	}
}

// judge tallies the errors and the coverage of a sample's ties and degrees under a key, and by network.
func (l *lab) judge(t *tally, s *sample.Sample, want truth, network string, key ...any) {
	under := func(what ...any) []any { return append(what, key...) }
	r, err := degree.Estimate(l.ctx, must(degree.Observe(s)), degree.Options{}, oneCore)
	if errors.Is(err, degree.ErrNoEstimate) {
		return
	}
	check(err)
	ties := design.Ties(s).At(0.95)
	t.add(math.Abs(ties.Value/want.ties-1), under("error", network)...)
	t.add(ties.Value/want.ties-1, under("bias")...)
	t.addIf(ties.Covers(want.ties), under("ties")...)
	t.add(r.KS(want.Counts), under("ks")...)
	t.coversQuantiles(r.Distribution, want.Distribution, under("cdf")...)
	t.addIf(r.SecondMoment.Covers(want.SecondMoment.Value), under("second")...)
	t.addIf(r.LargestEigenvalue.Covers(want.eigenvalue), under("eigenvalue")...)
	t.add(math.Abs(math.Log(r.LargestEigenvalue.Value/want.eigenvalue)), under("eigenvalue error")...)
	t.add(r.LargestEigenvalue.High/r.LargestEigenvalue.Low, under("eigenvalue width")...)
}

var judgedColumns = []any{"Bias in ties", "K-S", "Ties covered", "CDF covered", "Second moment covered", "λ₁ covered", "Its median error"}

// judged returns the cells of judgedColumns.
func (t *tally) judged(key ...any) []any {
	under := func(what any) []any { return append([]any{what}, key...) }
	return []any{t.percent(under("bias")...), t.median(under("ks")...), t.percent(under("ties")...),
		t.percent(under("cdf")...), t.percent(under("second")...), t.percent(under("eigenvalue")...),
		t.median(under("eigenvalue error")...)}
}

// overNetworks returns the geometric mean over networks of the mean of what was tallied by network.
func (t *tally) overNetworks(networks []string, what string, key ...any) float64 {
	var means []float64
	for _, network := range networks {
		if key := append([]any{what, network}, key...); t.has(key...) {
			means = append(means, t.mean(key...))
		}
	}
	return stat.GeometricMean(means, nil)
}

func responseStudy(l *lab) {
	var t tally
	names, rates, slopes := l.names("small", "medium"), l.ratesOr(0.2, 0.5), []float64{-0.5, 0, 0.5}
	for _, name := range names {
		whole := plain(l.network(name))
		want := l.truthOf(whole)
		for _, rate := range rates {
			l.inParallel(len(slopes)*l.repeatsOr(20), func(task int) {
				slope := slopes[task%len(slopes)]
				s := selective(whole, rate, slope, run.Env{}.Rand(name, task))
				l.judge(&t, s, want, name, rate, slope)
				t.add(math.Abs(calibratedTies(s)/want.ties-1), "baseline", name, rate, slope)
			})
		}
	}
	heading(append([]any{"Rate", "Slope", "Error in ties", "Of response.py's estimator"}, judgedColumns...)...)
	for _, rate := range rates {
		for _, slope := range slopes {
			cells := []any{rate, slope, t.overNetworks(names, "error", rate, slope), t.overNetworks(names, "baseline", rate, slope)}
			row(append(cells, t.judged(rate, slope)...)...)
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
