package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func init() {
	studies["crawls"] = study{"crawls and walks against successive sampling and counting returns", crawlStudy}
	for what, constants := range map[string][]*fitted.Constant{
		"mean": {
			fitted.CrawlSuccessiveShare, fitted.CrawlUnnamedPower, fitted.CrawlNoise, fitted.CrawlDrift, fitted.CrawlBias,
			fitted.CrawlGap, fitted.CrawlOutsideError, fitted.WalkModelShare, fitted.SurveyDependence, fitted.Unreachable,
			fitted.WalkVisitShare,
		},
		"ks":           {fitted.CrawlBandwidth},
		"unknown mean": {fitted.UnreachableUnknown},
		"population": {
			fitted.CrawlMissed, fitted.WalkMissed, fitted.CrawlMissedError, fitted.WalkMissedError, fitted.CrawlRecaptures,
		},
		"eigenvalue": {fitted.CrawlLocalTies, fitted.CrawlAddedError, fitted.CrawlCoreError},
		"clustering": {fitted.CrawlClosureError},
	} {
		for _, c := range constants {
			losses[c] = func(l *lab) float64 { return l.judgeCrawls(l.names("medium")).geomean("score", what) }
		}
	}
}

// A crawlKind is a way to crawl a share of a network's nodes.
type crawlKind struct {
	name string
	draw func(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error)
}

var crawlKinds = []crawlKind{
	{"walk-crawl", design.WalkCrawl.Draw},
	{"bfs", design.BreadthFirst.Draw},
	{"forest-fire", design.ForestFire.Draw},
	{"waves", design.Waves.Draw},
	{"interviews", func(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
		return sampletest.Interviews(whole, int(rate*float64(whole.Graph.Nodes())/2), rng), nil
	}},
	{"bfs, lists cut", func(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
		twiceMean := 4 * whole.Ties() / whole.Graph.Nodes()
		return sampletest.CutShort(whole, design.BreadthFirst, rate, twiceMean, rng)
	}},
	{"walk", design.Walk.Draw},
	{"mh-walk", design.MetropolisWalk.Draw},
}

var crawlRates = []float64{0.02, 0.1, 1.0 / 3}

func crawlStudy(l *lab) {
	names := l.names("medium", "large")
	t := l.judgeCrawls(names)
	// errorOf is the geometric mean over networks and rates of the mean error.
	errorOf := func(what, kind string) float64 {
		var cases tally
		for _, rate := range l.ratesOr(crawlRates...) {
			cases.add(t.overNetworks(names, what, kind, rate))
		}
		return cases.geomean()
	}
	heading("Crawl", "Mean degree", "Over successive sampling's", "K-S", "Over successive sampling's",
		"Population", "Over counting returns", "λ₁", "Clustering")
	for _, kind := range crawlKinds {
		of := func(what string) float64 { return errorOf(what, kind.name) }
		row(kind.name, of("mean"), of("mean")/of("successive mean"), of("ks"), of("ks")/of("successive ks"),
			of("population"), of("population")/of("returns"), of("eigenvalue"), of("clustering"))
	}
	covered := []any{"mean", "cdf", "second", "eigenvalue", "clustering", "population", "unknown mean"}
	heading("Covered", "Mean degree", "CDF", "Second moment", "λ₁", "Clustering", "Population", "Mean, size unknown")
	for _, kind := range crawlKinds {
		cells := []any{kind.name}
		for _, what := range covered {
			cells = append(cells, t.percent("covered", what, kind.name))
		}
		row(cells...)
	}
}

// judgeCrawls tallies errors by what, network, kind and rate; coverage by what and kind; and scores by what.
func (l *lab) judgeCrawls(names []string) *tally {
	var t tally
	for _, name := range names {
		whole := plain(l.network(name))
		want := l.truthOf(whole)
		clustering := must(statistic.Evaluate(l.ctx, whole, run.Env{}, statistic.Clustering))[0]
		for _, kind := range crawlKinds {
			if !must(regexp.MatchString(l.onlyCrawls(), kind.name)) {
				continue
			}
			for _, rate := range l.ratesOr(crawlRates...) {
				l.inParallel(l.repeatsOr(4), func(task int) {
					s := must(kind.draw(whole, rate, run.Env{}.Rand(fmt.Sprint(name, kind.name, rate), task)))
					l.judgeCrawl(crawlJudge{&t, name, kind.name, rate}, s, want, clustering)
				})
			}
		}
	}
	return &t
}

// onlyCrawls lets -methods pick kinds of crawl, except where it picks constants.
func (l *lab) onlyCrawls() string {
	if flag.Arg(0) == "constants" {
		return ""
	}
	return l.onlyMethods
}

type crawlJudge struct {
	*tally
	network, kind string
	rate          float64
}

func (j crawlJudge) error(what string, err float64) { j.add(err, what, j.network, j.kind, j.rate) }

// estimate also tallies the interval score of Gneiting and Raftery (2007), relative to the truth.
func (j crawlJudge) estimate(what string, e interval.Estimate, want float64) {
	if !e.Defined() {
		return
	}
	j.error(what, math.Abs(e.Value/want-1))
	j.addIf(e.Covers(want), "covered", what, j.kind)
	const missPenalty = 2 / (1 - interval.DefaultLevel)
	j.add((e.High-e.Low+missPenalty*max(0, e.Low-want, want-e.High))/want+1e-4, "score", what)
}

func (l *lab) judgeCrawl(j crawlJudge, s *sample.Sample, want truth, clustering float64) {
	r := must(degree.Estimate(l.ctx, must(degree.Observe(s)), degree.Options{}, oneCore))
	j.estimate("mean", r.Mean, want.Mean.Value)
	j.estimate("second", r.SecondMoment, want.SecondMoment.Value)
	j.estimate("eigenvalue", r.LargestEigenvalue, want.eigenvalue)
	j.estimate("clustering", must(s.Design().(design.ClusteringEstimator).Clustering(l.ctx, s, 0.95, oneCore)), clustering)
	j.error("ks", r.KS(want.Counts))
	j.add(r.KS(want.Counts), "score", "ks")
	j.coversQuantiles(r.Distribution, want.Distribution, "covered", "cdf", j.kind)

	visits, degrees := visitsOf(s)
	baseline := successiveSampling(visits, degrees, float64(s.Population()))
	j.error("successive mean", math.Abs(baseline.Mean.Value/want.Mean.Value-1))
	j.error("successive ks", baseline.KS(want.Counts))
	if s.AddsUnreported() {
		return
	}
	if j.kind == "walk" || j.kind == "walk-crawl" {
		j.error("returns", math.Abs(countReturns(visits, degrees)/float64(s.Population())-1))
	}
	uncounted := design.Settle(sampletest.Uncounted(s), oneCore)
	j.estimate("population", design.Population(uncounted).At(0.95), float64(s.Population()))
	mean := must(degree.Fit(l.ctx, must(degree.Observe(uncounted)), degree.Options{}, oneCore)).Mean
	j.estimate("unknown mean", mean, want.Mean.Value)
}

// visitsOf returns the nodes of a crawl or a walk in order, and their true degrees by node.
func visitsOf(s *sample.Sample) (visits []graph.Node, degrees []int) {
	if s.Traits().ListsNodes {
		degrees = make([]int, s.Graph.Nodes())
		for i, v := range s.Sampled() {
			degrees[v] = max(1, int(s.Reported(i)))
		}
		return s.Order(), degrees
	}
	for _, step := range s.Steps() {
		visits = append(visits, step.V)
	}
	return visits, must(design.WalkDegrees(s))
}

// successiveSampling is the baseline of crawl.py: distinct nodes, as if drawn in proportion to degree.
func successiveSampling(visits []graph.Node, degrees []int, population float64) *interval.Distribution {
	var seen []float64
	for _, v := range slices.Compact(slices.Sorted(slices.Values(visits))) {
		seen = interval.Tally(seen, degrees[v], 1)
	}
	counts := make([]float64, len(seen))
	for low, high := 1e-12, 50.0; high > low*(1+1e-9); {
		clock := math.Sqrt(low * high)
		for k := 1; k < len(seen); k++ {
			counts[k] = seen[k] / -math.Expm1(-clock*float64(k))
		}
		if floats.Sum(counts) > population {
			low = clock
		} else {
			high = clock
		}
	}
	return interval.NewDistribution(counts)
}

// countReturns is the population's baseline in crawl.py, which leaves out visits close in time.
func countReturns(visits []graph.Node, degrees []int) float64 {
	gap, earlier := len(visits)/40+1, make([]float64, len(degrees))
	var sum, inverses, ratios, returns float64
	for i := gap; i < len(visits); i++ {
		before, now := float64(degrees[visits[i-gap]]), float64(degrees[visits[i]])
		earlier[visits[i-gap]]++
		sum, inverses = sum+before, inverses+1/before
		ratios, returns = ratios+now*inverses+sum/now, returns+2*earlier[visits[i]]
	}
	return ratios / max(returns, 1)
}
