package main

import (
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func init() {
	studies["clustering"] = study{"clustering under non-response, caps and totals, on the small networks", clusteringStudy}
	studies["nominations"] = study{"clustering, reciprocity and in-degrees from real nominations", nominationsStudy}
}

func (l *lab) tallyTerm(t *tally, s *sample.Sample, whole graph.Network, term *statistic.Term, key ...any) {
	truth := must(statistic.Evaluate(l.ctx, whole, oneCore, term))[0]
	tallyEstimate(t, must(analyzeAlone(s).Estimate(l.ctx, term)).Groups[0][0], truth, key...)
}

// tallyEstimate adds an estimate's relative error, and whether it covers, under a key.
func tallyEstimate(t *tally, e interval.Estimate, truth float64, key ...any) {
	if e.Defined() && truth > 0 {
		t.add(e.Value/truth-1, append(key, "bias")...)
		t.add(math.Abs(e.Value/truth-1), append(key, "error")...)
		t.addIf(e.Covers(truth), append(key, "covered")...)
	}
}

func termRow(t *tally, key ...any) {
	of := func(what string) []any { return append(key, what) }
	row(append(key, t.percent(of("bias")...), t.median(of("error")...), t.percent(of("covered")...))...)
}

func clusteringStudy(l *lab) {
	type survey func(whole graph.Network, rate float64, rng *rand.Rand) *sample.Sample
	sloped := func(slope float64) survey {
		return func(whole graph.Network, rate float64, rng *rand.Rand) *sample.Sample {
			s := selective(whole, rate, slope, rng)
			spec := s.Spec()
			spec.Response = sample.ResponseByDegree // or the design checks would stop the most extreme samples
			return sample.Assemble(s.Network, spec)
		}
	}
	short := func(chance float64, capped, totals bool) survey {
		return func(whole graph.Network, rate float64, rng *rand.Rand) *sample.Sample {
			lists := sampletest.Lists{Chance: chance, Totals: totals}
			if capped { // at the mean degree
				lists.MaxNominations = 2 * whole.Ties() / whole.Graph.Nodes()
			}
			return must(lists.Survey(whole, rate, rng))
		}
	}
	kinds := []struct {
		name string
		survey
	}{
		{"response slope −0.5", sloped(-0.5)}, {"response slope 0", sloped(0)}, {"response slope 0.5", sloped(0.5)},
		{"cap at the mean degree", short(1, true, false)}, {"cap and totals", short(1, true, true)},
		{"60% named, and totals", short(0.6, false, true)},
	}
	var t tally
	rates := l.ratesOr(0.2, 0.5)
	for _, name := range l.names("small") {
		whole := plain(l.network(name))
		l.inParallel(l.repeatsFor(whole, 4)*len(rates)*len(kinds), func(task int) {
			kind, rate := kinds[task%len(kinds)], rates[task/len(kinds)%len(rates)]
			l.tallyTerm(&t, kind.survey(whole, rate, run.Env{}.Rand(name, task)), whole, statistic.Clustering, kind.name, rate)
		})
	}
	heading("Survey", "Rate", "Bias", "Median error", "Covered")
	for _, kind := range kinds {
		for _, rate := range rates {
			termRow(&t, kind.name, rate)
		}
	}
}

func nominationsStudy(l *lab) {
	var t tally
	rates := l.ratesOr(0.2, 0.5)
	l.eachCensus("directed", 1100, func(_ string, a answers) {
		whole := a.whole()
		if a.nodes < 60 {
			return
		}
		l.inParallel(l.repeatsFor(whole, 4)*len(rates), func(task int) {
			rate := rates[task%len(rates)]
			s := draw(whole, design.Ego, rate, task)
			for _, rule := range []sample.TieRule{sample.Either, sample.Both} {
				if rule == sample.Both && s.PooledReturns().Returned == 0 {
					continue // such a survey is refused
				}
				survey, census := l.surveyOf(s, rule, a.predicted()), rule.Apply(whole, whole.Arcs)
				l.tallyTerm(&t, survey, census, statistic.Clustering, "clustering, "+rule.String(), rate)
			}
			l.tallyDirected(&t, s, whole, rate)
		})
	})
	heading("Estimate", "Rate", "Bias", "Median error", "Covered")
	for _, name := range []string{"clustering, either", "clustering, both", "clustering", "reciprocity", "transitivity"} {
		for _, rate := range rates {
			termRow(&t, name, rate)
		}
	}
	heading("Rate", "In-degree covered", "Its error over that of scaling up", "Draws' reciprocity", "Transitivity", "Clustering")
	for _, rate := range rates {
		row(rate, t.percent("in", rate), t.geomean("in error", rate),
			t.percent("drawn", rate, 0), t.percent("drawn", rate, 1), t.percent("drawn", rate, 2))
	}
}

func (l *lab) tallyDirected(t *tally, s *sample.Sample, whole graph.Network, rate float64) {
	terms := []statistic.Statistic{statistic.Reciprocity, statistic.Transitivity, statistic.Clustering}
	analysis, truth := analyzeAlone(s), must(statistic.Evaluate(l.ctx, whole, oneCore, terms...))
	for i, e := range must(analysis.Estimate(l.ctx, terms...)).Groups[0] {
		tallyEstimate(t, e, truth[i], terms[i].Names()[0], rate)
	}
	check(analysis.Draws(l.ctx, 0, 2, func(_ int, groups []graph.Network) error {
		for i, value := range must(statistic.Evaluate(l.ctx, groups[0], oneCore, terms...)) {
			t.add(value/truth[i]-1, "drawn", rate, i)
		}
		return nil
	}))
	nodes := must(analysis.NodesOver(l.ctx, 30, statistic.InDegree))[0]
	var covered, ours, scaled float64
	for v := range graph.Node(s.Population()) {
		e, in := nodes.Of(v, 0), float64(len(whole.Arcs.In(v)))
		if ours, scaled = ours+math.Abs(e.Value-in), scaled+math.Abs(float64(len(s.Arcs.In(v)))/s.Rate()-in); e.Covers(in) {
			covered++
		}
	}
	t.add(covered/float64(s.Population()), "in", rate)
	t.add(ours/scaled, "in error", rate)
}
