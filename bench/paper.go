package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["paper"] = study{"all of Li et al.'s study: the three parts below", func(l *lab) {
		paperTables(l)
		paperTimes(l)
		paperReal(l)
	}}
	studies["paper-tables"] = study{"Li et al.'s Tables 2 to 4, and their ROC and precision-recall figures", paperTables}
	studies["paper-tuning"] = study{"how tuning moves the errors of SE and MC in Tables 2 to 4", paperTuning}
	studies["paper-real"] = study{"Li et al.'s Section 4, on the corpus and the small set", paperReal}
}

var paperMethods = []string{"auto", "se", "cur", "ns", "mc", "usvt", "sbm", "ergm", "rdpg", "topo", "setopo", "oracle", "empirical"}

// methods returns those of some names that -methods allows.
func (l *lab) methods(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return l.onlyMethods != "" && !slices.Contains(strings.Split(l.onlyMethods, ","), name)
	})
}

// paperRun is what one method gave on one sample.
type paperRun struct {
	Accuracy eval.Accuracy
	Curve    []accuracy.CurvePoint
	// Errors are as from relativeErrors, or nil for a method that only ranks.
	Errors []float64
	Stop   link.Stop
}

func (l *lab) runPaperMethod(name string, s *sample.Sample, whole *graph.Graph) (r paperRun) {
	truth := l.usualStats(whole)
	if name == "empirical" {
		return paperRun{Errors: relativeErrors(must(estimate.Empirical(l.ctx, s, oneCore)), truth)}
	}
	model, ranking := l.rank(must(method.Find(name)).New(method.Options{TimeLimit: l.timeLimit}), s, graph.Numbered(whole))
	if r.Stop = model.Info.Stop; ranking != nil {
		r.Accuracy, r.Curve = ranking.Measures(100), ranking.Curve(50)
	}
	if name == "auto" {
		r.Errors = relativeErrors(l.statsOver(s, model), truth)
	} else if model.Info.Scale != link.Ranking {
		r.Errors = relativeErrors(must(estimate.PlugIn(l.ctx, model, oneCore)), truth)
	}
	return r
}

// addRun tallies a run under a key.
func (t *tally) addRun(r paperRun, key ...any) {
	add := func(value float64, measure ...any) { t.add(value, append(measure, key...)...) }
	if r.Curve != nil {
		add(r.Accuracy.AUC, "auc")
		add(r.Accuracy.AveragePrecision, "ap")
	}
	for i, point := range r.Curve {
		add(point.FalsePositiveRate, "false", i)
		add(point.Precision, "precision", i)
	}
	for i, miss := range r.Errors {
		if miss >= 0 {
			add(miss, i)
		}
	}
	if r.Stop != "" {
		add(map[bool]float64{true: 1}[r.Stop == link.Converged], "converged")
	}
}

// paperMeasures are the tables that both parts print, with their keys in a tally.
var paperMeasures = []struct {
	title string
	key   any
}{{"Density, relative error", 1}, {"Clustering, relative error", 3}, {"Eigencentralization, relative error", 4},
	{"ROC AUC", "auc"}, {"Average precision", "ap"}, {"Share of fits that converged", "converged"}}

// printMeasures prints a table for each measure, with a row for each case and a column for each method that has it.
func printMeasures(t *tally, cases, methods []string) {
	for _, measure := range paperMeasures {
		columns := []any{measure.title}
		for _, name := range methods {
			if t.has(measure.key, cases[0], name) {
				columns = append(columns, name)
			}
		}
		if len(columns) == 1 {
			continue
		}
		heading(columns...)
		for _, c := range cases {
			cells := []any{c}
			for _, name := range columns[1:] {
				cells = append(cells, fmt.Sprintf("%.3f", t.mean(measure.key, c, name)))
			}
			row(cells...)
		}
	}
}

func paperTables(l *lab) {
	var t tally
	var cases []string
	methods, repeats := l.methods(paperMethods), l.repeatsOr(50)
	settings := slices.DeleteFunc(liSettings(), func(s liSetting) bool { return !l.wants(s.String()) })
	l.inParallel(repeats*len(settings)*len(methods), func(task int) {
		name, setting, repeat := methods[task%len(methods)], settings[task/len(methods)%len(settings)], task/len(methods)/len(settings)
		t.addRun(remember(l, fmt.Sprint("paper-", setting, "-", repeat, "-", name), func() paperRun {
			network, s := setting.generate(l, repeat)
			return l.runPaperMethod(name, s, network.Graph)
		}), setting, name)
	})
	for _, setting := range settings {
		cases = append(cases, setting.String())
	}
	printMeasures(&t, cases, methods)
	fmt.Println("\nThe curves are in", l.drawCurves(&t, cases, methods))
}

func paperReal(l *lab) {
	var t tally
	var cases []string
	methods := slices.DeleteFunc(l.methods(paperMethods), func(name string) bool { return name == "oracle" })
	for _, rate := range l.ratesOr(0.2, 0.9) {
		for _, set := range []string{"small", "corpus"} {
			for _, name := range l.names(set) {
				domain, _, _ := strings.Cut(name, "_")
				if set == "small" {
					domain = "small set"
				}
				c, whole := fmt.Sprint(domain, ", ", rate), plain(l.network(name))
				if !slices.Contains(cases, c) {
					cases = append(cases, c)
				}
				l.inParallel(l.repeatsOr(5)*len(methods), func(task int) {
					m, repeat := methods[task%len(methods)], task/len(methods)
					r := remember(l, fmt.Sprint("paper-", name, "-", rate, "-", repeat, "-", m), func() paperRun {
						return l.runPaperMethod(m, draw(whole, design.Ego, rate, repeat), whole.Graph)
					})
					t.addRun(r, c, m)
					t.addRun(r, name, rate, m)
				})
				t.add(t.mean("ap", name, rate, "auto")/t.mean("ap", name, rate, "setopo"), set, rate)
			}
		}
	}
	printMeasures(&t, cases, methods)
	fmt.Printf("\nThe default's average precision over SeTopo's on the small set at 0.2: %.3g\n", t.geomean("small", 0.2))
}

func paperTuning(l *lab) {
	var t tally
	settings := slices.DeleteFunc(liSettings(), func(s liSetting) bool { return s.rate != 0.2 || s.degree != 20 })
	methods := []link.Method{method.SE{}, method.SE{Rank: 2}, method.SE{Rank: 8}, method.SE{Rank: 16}, method.SE{Rank: 20}, method.SE{Rank: 28}, method.MC{Steps: method.FullPath}}
	heading("Errors in density, clustering, eigencentralization", settings[0], settings[1], settings[2])
	for _, m := range methods {
		cells := []any{fmt.Sprintf("%s %+v", m.Name(), m)}
		for _, setting := range settings {
			l.inParallel(l.repeatsOr(50), func(repeat int) {
				network, s := setting.generate(l, repeat)
				stats := must(estimate.PlugIn(l.ctx, must(link.Fit(l.ctx, m, s, oneCore)), oneCore))
				for i, miss := range relativeErrors(stats, l.usualStats(network.Graph)) {
					t.add(miss, cells[0], setting, i)
				}
			})
			cells = append(cells, fmt.Sprintf("%.3f, %.2f, %.2f", t.mean(cells[0], setting, 1), t.mean(cells[0], setting, 3), t.mean(cells[0], setting, 4)))
		}
		row(cells...)
	}
}
