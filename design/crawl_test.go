package design_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/design/designtest"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

var crawls = []sample.Design{design.BreadthFirst, design.WalkCrawl, design.ForestFire, design.Waves}

func seeded(seed int) *rand.Rand { return run.Env{}.Rand("test", seed) }

// checkRepeats fails unless ten estimates average near the truth, and most of their intervals cover it.
func checkRepeats(t *testing.T, what string, truth, tolerance float64, estimate func(seed int) interval.Estimate) {
	t.Helper()
	const repeats = 10
	var mean, covered float64
	for seed := range repeats {
		e := estimate(seed)
		if mean += e.Value / repeats; e.Covers(truth) {
			covered++
		}
	}
	sampletest.Near(t, what+" over the truth", mean/truth, 1, tolerance)
	if covered < 7 {
		t.Errorf("%s: %v of %d intervals cover", what, covered, repeats)
	}
}

func settled(s *sample.Sample) (_ *sample.Sample, warnings string) {
	env, collected := run.Env{}.Collect()
	s = design.Settle(s, env)
	return s, strings.Join(collected.List(), "\n")
}

func valueOf(t *testing.T, whole graph.Network, term statistic.Statistic) float64 {
	t.Helper()
	return sampletest.Must(statistic.Evaluate(t.Context(), whole, run.Env{}, term))(t)[0]
}

func clusteringOf(t *testing.T, s *sample.Sample) interval.Estimate {
	t.Helper()
	return sampletest.Must(s.Design().(design.ClusteringEstimator).Clustering(t.Context(), s, 0.95, run.Env{}))(t)
}

// circles returns a network in which everyone is in one to three random groups of five, who all know each other.
func circles(nodes int) graph.Network {
	var ties []graph.Pair
	for round := range 3 {
		members := seeded(round).Perm(nodes - round*nodes/3)
		for i, u := range members {
			for _, v := range members[i-i%5 : i] {
				ties = append(ties, graph.Pair{U: graph.Node(u), V: graph.Node(v)})
			}
		}
	}
	return graph.Numbered(graph.New(nodes, ties))
}

func TestCrawlsQueryNamedNodesUntilNoneIsLeft(t *testing.T) {
	whole := circles(300)
	for _, how := range crawls[:3] {
		s, named := sampletest.Draw(t, whole, how, 0.5, 1), make([]bool, 300)
		for i, v := range s.Order() {
			if i > 0 && !named[v] {
				t.Fatalf("%s queries %d before anyone names it", how.Name(), v)
			}
			for _, w := range whole.Graph.Neighbors(v) {
				named[w] = true
			}
		}
		if len(s.Sampled()) != 150 {
			t.Errorf("%s queries %d nodes", how.Name(), len(s.Sampled()))
		}
	}
	pairs := sampletest.Rule(41, func(u, v int) bool { return u/2 == v/2 })
	for _, how := range crawls {
		if s := sampletest.Draw(t, pairs, how, 1, 1); !s.IsExact() || s.Ties() != 20 {
			t.Errorf("%s sees %d of 20 separate ties at rate 1", how.Name(), s.Ties())
		}
	}
}

func TestCrawlsEstimateTheNetwork(t *testing.T) {
	whole := circles(3000)
	for _, how := range crawls {
		draw := func(seed int) *sample.Sample { return sampletest.Draw(t, whole, how, 0.15, seed) }
		checkRepeats(t, how.Name()+" ties", float64(whole.Ties()), 0.1, func(seed int) interval.Estimate {
			return design.Ties(draw(seed)).At(0.95)
		})
		checkRepeats(t, how.Name()+" nodes", 3000, 0.35, func(seed int) interval.Estimate {
			return design.Population(sampletest.Uncounted(draw(seed))).At(0.95)
		})
		checkRepeats(t, how.Name()+" clustering", valueOf(t, whole, statistic.Clustering), 0.15,
			func(seed int) interval.Estimate {
				return clusteringOf(t, draw(seed))
			})
		checkRepeats(t, how.Name()+" eigenvalue", valueOf(t, whole, statistic.LargestEigenvalue), 0.15,
			func(seed int) interval.Estimate {
				return sampletest.Must(how.(design.EigenvalueEstimator).Eigenvalue(t.Context(), draw(seed), run.Env{}))(t).At(0.95)
			})
	}
}

func TestEvenDegreesStayEven(t *testing.T) {
	whole := sampletest.Rule(120, func(u, v int) bool { return u/10 == v/10 || u%10 == v%10 && (u+v)%7 == 0 })
	want := degree.Histogram(whole.Graph)
	for _, how := range crawls {
		got := sampletest.Must(how.(design.DegreeEstimator).Degrees(t.Context(), sampletest.Draw(t, whole, how, 0.3, 1),
			0, run.Env{}))(t)
		sampletest.Near(t, how.Name()+" K-S", got.KS(want), 0, 0.15)
	}
}

func TestACrawlHasOneAnswer(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 2000, 8).Network
	for _, how := range crawls {
		known := sampletest.Draw(t, whole, how, 0.1, 2)
		unknown, warnings := settled(sampletest.Uncounted(known))
		if !strings.Contains(warnings, "the population is estimated") {
			t.Errorf("%s warns %q", how.Name(), warnings)
		}
		for _, s := range []*sample.Sample{known, unknown} {
			ends, weights := 2*design.Ties(s).Value, design.Weights(s)
			var degrees []float64
			for _, v := range s.Sampled() {
				degrees = append(degrees, float64(s.Graph.Degree(v)))
			}
			sampletest.Near(t, "the weights", floats.Sum(weights), float64(s.Population()), 1e-3)
			sampletest.Near(t, "the weighted degrees", floats.Dot(weights, degrees), ends, 1e-3)
			hidden, unnamed, _ := design.HiddenTies(s)
			all := floats.Sum(hidden) + unnamed*float64(s.Population()-len(hidden))
			sampletest.Near(t, "the ends seen and hidden", all+2*float64(s.Ties()), ends, 1e-3)
			r := sampletest.Must(degree.Estimate(t.Context(), sampletest.Must(degree.Observe(s))(t), degree.Options{},
				run.Env{}))(t)
			designtest.CheckDegrees(t, s, r)
		}
	}
}

func TestACrawlInOneCornerSaysSoAndIsWide(t *testing.T) {
	// A tenth of the nodes have 10 ties among themselves, and the others have 16.
	whole := sampletest.Rule(2000, func(u, v int) bool {
		if u < 200 || v < 200 {
			return max(u, v) < 200 && slices.Contains([]int{1, 7, 31, 53, 89}, min((u-v+200)%200, (v-u+200)%200))
		}
		return max(u-v, v-u) <= 8
	})
	corner := sampletest.Draw(t, graph.Numbered(whole.Graph.Filter(func(u, _ graph.Node) bool { return u < 200 })), design.Crawl, 0.04, 1)
	s, warnings := settled(design.Crawled(whole, corner.Order()))
	if ties := design.Ties(s).At(0.95); !strings.Contains(warnings, "one corner") || !ties.Covers(float64(whole.Ties())) {
		t.Errorf("the ties are %v, truly %d, with the warnings %q", ties, whole.Ties(), warnings)
	}
	if _, warnings := settled(sampletest.Draw(t, circles(3000), design.Crawl, 0.1, 1)); warnings != "" {
		t.Errorf("a crawl that spreads warns %q", warnings)
	}
}

func TestACrawlInTheWrongOrderIsPutRight(t *testing.T) {
	whole := circles(3000)
	drawn := sampletest.Draw(t, whole, design.Crawl, 0.1, 1)
	s, warnings := settled(design.Crawled(whole, drawn.Sampled()))
	if !strings.Contains(warnings, "not the order of the crawl") {
		t.Errorf("the warnings are %q", warnings)
	}
	if ties := design.Ties(s).At(0.95); !ties.Covers(float64(whole.Ties())) {
		t.Errorf("the ties are %v, truly %d", ties, whole.Ties())
	}
}

func TestInterviewsAfterASurveyNeedNoModel(t *testing.T) {
	whole := sampletest.Generate(t, "ba", 3000, 6).Network
	checkRepeats(t, "ties", float64(whole.Ties()), 0.02, func(seed int) interval.Estimate {
		return design.Ties(sampletest.Interviews(whole, 300, seeded(seed))).At(0.95)
	})
	s := sampletest.Interviews(whole, 300, seeded(1))
	again := sampletest.Must(design.Repeat(s, whole, seeded(2)))(t)
	sampletest.Near(t, "ties seen by a repeat", float64(again.Ties())/float64(s.Ties()), 1, 0.1)
}

func TestListsCutShortCountByTheirTotals(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 3000, 16).Network
	cut := func(seed int) *sample.Sample {
		return sampletest.Must(sampletest.CutShort(whole, design.ForestFire, 0.2, 10, seeded(seed)))(t)
	}
	checkRepeats(t, "ties", float64(whole.Ties()), 0.12,
		func(seed int) interval.Estimate { return design.Ties(cut(seed)).At(0.95) })
	spec := cut(0).Spec()
	spec.Answers, spec.MaxNominations = nil, 10
	if _, err := sample.New(cut(0).Network, spec); err == nil || !strings.Contains(err.Error(), "`total`") {
		t.Errorf("without totals, the error is %v", err)
	}
}

func TestTinyLinkTracingSamplesGiveNumbersOrSayWhyNot(t *testing.T) {
	networks := []graph.Network{
		sampletest.Rule(12, func(u, v int) bool { return u == 0 || v == 0 }),
		sampletest.Rule(12, func(u, v int) bool { return max(u-v, v-u) == 1 }),
		sampletest.Rule(12, func(_, _ int) bool { return true }),
		sampletest.Rule(12, func(u, v int) bool { return u+v == 1 }),
	}
	for _, how := range append(crawls[:4:4], design.Walk, design.MetropolisWalk, design.Referral) {
		for seed := range 40 {
			s, err := how.Draw(networks[seed%4], []float64{0.1, 0.2, 0.5, 0.9, 1}[seed%5], seeded(seed))
			if err != nil {
				continue
			}
			if seed >= 20 {
				s, _ = settled(sampletest.Uncounted(s))
			}
			r, err := degree.Estimate(t.Context(), sampletest.Must(degree.Observe(s))(t), degree.Options{}, run.Env{})
			if err != nil {
				continue
			}
			for _, e := range []interval.Estimate{r.Mean, r.SecondMoment, r.LargestEigenvalue, r.Share(1),
				design.Ties(s).At(0.95)} {
				if !(0 <= e.Low && e.Low <= e.Value*(1+1e-9) && e.Value <= e.High*(1+1e-9)) || math.IsInf(e.High, 0) {
					t.Errorf("%s, seed %d: an estimate is %#v", how.Name(), seed, e)
				}
			}
		}
	}
}
