package main

import (
	"fmt"
	"math"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

func init() {
	studies["stats"] = study{"every term on real networks: its error, its coverage, and the bias of draws", statsStudy}
	studies["stats-tables"] = study{"whole-network statistics against the best entries of Li's Tables 2 to 4", statsTables}
}

var oneCore = run.Env{Workers: 1}

// inParallel runs tasks that each use one core.
func (l *lab) inParallel(tasks int, do func(task int)) {
	check(par.For(l.ctx, run.Env{}.Cores(), tasks, func(_, task int) { do(task) }))
}

// usualStats returns the exact values of the statistics of Stats.List.
func (l *lab) usualStats(g *graph.Graph) []float64 {
	return must(statistic.Evaluate(l.ctx, graph.Network{Graph: g}, oneCore, estimate.Usual()...))
}

// relativeErrors returns each statistic's, in the order of Stats.List; -1 stands for one that is undefined.
func relativeErrors(stats *estimate.Stats, truth []float64) (errs []float64) {
	for i, e := range stats.List() {
		if errs = append(errs, math.Abs(e.Value/truth[i]-1)); !(errs[i] < math.Inf(1)) {
			errs[i] = -1
		}
	}
	return errs
}

// The places in Stats.List of the statistics that Li et al. study.
var liStatistics = []int{1, 3, 4}

// statsOver returns the default estimates, given the default model.
func (l *lab) statsOver(s *sample.Sample, model *link.Model) *estimate.Stats {
	im := must(impute.New(l.ctx, s, model, oneCore))
	return estimate.StatsOf(must(estimate.Of(l.ctx, s, im, 0, oneCore, estimate.Usual()...)))
}

func analyzeAlone(s *sample.Sample) *unsample.Analysis {
	return unsample.Analyze(sample.NewSurvey(s), unsample.Options{}, oneCore)
}

// termError returns a relative error, or an absolute one for the terms that may be zero.
func termError(term string, value, truth float64) float64 {
	if term == "assortativity" || term == "isolates" {
		return value - truth
	}
	return value/truth - 1
}

// repeatsFor gives a network of many ties fewer of the repeats.
func (l *lab) repeatsFor(whole graph.Network, usual int) int {
	return max(1, min(l.repeatsOr(usual), l.repeatsOr(usual)*6000/whole.Ties()))
}

func statsStudy(l *lab) {
	var t tally
	terms := estimate.Usual()[1:]
	terms = append(terms, statistic.LocalClustering, statistic.PathLength, statistic.GiantComponent,
		statistic.Isolates, statistic.Modularity, statistic.Support, must(statistic.OutbreakSize(0.3)))
	names, rates := statistic.Names(terms...), l.ratesOr(0.2, 0.5)
	exact := func(n graph.Network) []float64 {
		subject := statistic.NewSubject(n, oneCore)
		subject.Rough = n.Ties() > 20_000
		return must(subject.Evaluate(l.ctx, terms...))
	}
	for _, network := range l.names("small", "medium") {
		whole := plain(l.network(network))
		truth, repeats := must(statistic.Evaluate(l.ctx, whole, run.Env{}, terms...)), l.repeatsFor(whole, 6)
		l.inParallel(repeats*len(rates), func(task int) {
			rate := rates[task/repeats]
			s := draw(whole, design.Ego, rate, task%repeats)
			analysis, seen := analyzeAlone(s), exact(s.Network)
			for i, e := range must(analysis.Estimate(l.ctx, terms...)).Groups[0] {
				t.add(math.Abs(termError(names[i], e.Value, truth[i])), "error", network, rate, i)
				t.add(math.Abs(termError(names[i], seen[i], truth[i])), "seen", network, rate, i)
				t.addIf(e.Covers(truth[i]), "covered", network, rate, i)
			}
			check(analysis.Draws(l.ctx, 0, 2, func(_ int, groups []graph.Network) error {
				for i, value := range exact(groups[0]) {
					t.add(termError(names[i], value, truth[i]), "draws", network, rate, i)
				}
				return nil
			}))
			plugIn := remember(l, fmt.Sprint("plug-in-", network, "-", rate, "-", task%repeats), func() []float64 {
				stats := must(estimate.PlugIn(l.ctx, must(link.Fit(l.ctx, method.SE{}, s, oneCore)), oneCore))
				return relativeErrors(stats, l.usualStats(whole.Graph))
			})
			for _, i := range liStatistics {
				t.add(plugIn[i], "se", network, rate, i-1)
			}
		})
		for _, rate := range rates {
			for i := range terms {
				for _, key := range []string{"error", "seen", "covered", "draws"} {
					t.add(t.mean(key, network, rate, i), key, rate, i)
				}
				t.add(t.mean("error", network, rate, i)/t.mean("se", network, rate, i), "se", rate, i)
			}
		}
	}
	heading("Rate", "Term", "Error", "Median", "Over the seen network's", "Over SE's plug-in", "Covered", "Bias of draws")
	for _, rate := range rates {
		for i, name := range names {
			cells := []any{rate, name, t.mean("error", rate, i), t.median("error", rate, i)}
			if cells = append(cells, t.mean("error", rate, i)/t.mean("seen", rate, i), ""); t.has("se", rate, i) {
				cells[5] = t.geomean("se", rate, i)
			}
			row(append(cells, t.percent("covered", rate, i), t.percent("draws", rate, i))...)
		}
	}
}

// liSetting is a row of Li's Tables 2 to 4.
type liSetting struct {
	model        string
	rate, degree float64
}

func liSettings() (settings []liSetting) {
	for _, model := range []string{"block", "product", "distance"} {
		for _, rate := range []float64{0.2, 0.5, 0.9} {
			settings = append(settings, liSetting{model, rate, 20}, liSetting{model, rate, 100})
		}
	}
	return settings
}

func (s liSetting) String() string { return fmt.Sprint(s.model, "-", s.rate, "-", s.degree) }

// generate returns a fresh network of 500 nodes and its sample.
func (s liSetting) generate(l *lab, repeat int) (*gen.Network, *sample.Sample) {
	network := must(gen.Generate(l.ctx, gen.Spec{Model: s.model, Nodes: 500, Degree: s.degree}, run.Env{Seed: uint64(repeat), Workers: 1}))
	return network, draw(plain(network.Network), design.Ego, s.rate, repeat)
}

// liBest holds the least entry of each row of Li et al.'s Tables 2, 3 and 4, with "<0.001" as 0.001.
var liBest = [3][18]float64{
	{.023, .008, .009, .004, .001, .001, .029, .017, .012, .005, .001, .001, .022, .017, .010, .004, .001, .001},
	{.130, .006, .039, .002, .003, .001, .048, .041, .029, .010, .003, .001, .056, .057, .035, .018, .004, .001},
	{.171, .028, .053, .011, .003, .001, .136, .103, .079, .044, .008, .004, .140, .096, .078, .050, .007, .002},
}

func statsTables(l *lab) {
	var t tally
	heading("Setting", "Density (best entry)", "Clustering", "Eigencentralization")
	for place, setting := range liSettings() {
		if !l.wants(setting.String()) {
			continue
		}
		l.inParallel(l.repeatsOr(20), func(repeat int) {
			network, s := setting.generate(l, repeat)
			truth, stats := l.usualStats(network.Graph), must(unsample.Stats(l.ctx, s, oneCore))
			for _, i := range liStatistics {
				t.add(relativeErrors(stats, truth)[i], setting, i)
				t.addIf(stats.List()[i].Covers(truth[i]), "covered", i)
			}
		})
		cells := []any{setting}
		for table, i := range liStatistics {
			t.add(t.mean(setting, i)/liBest[table][place], "ratio", i)
			cells = append(cells, fmt.Sprintf("%.4f (%.3f)", t.mean(setting, i), liBest[table][place]))
		}
		row(cells...)
	}
	heading("Table", "Error over the row's best entry", "Covered")
	for table, i := range liStatistics {
		row(fmt.Sprint(table+2, ": ", estimate.Usual()[i].Names()[0]), t.geomean("ratio", i), t.percent("covered", i))
	}
}
