package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["stats"] = study{"whole-network statistics on real networks: error against SE's plug-in, coverage, and the bias of draws", statsStudy}
	studies["stats-tables"] = study{"whole-network statistics against the best entries of Li's Tables 2 to 4", statsTables}
}

var oneCore = run.Env{Workers: 1}

// inParallel runs tasks that each use one core.
func (l *lab) inParallel(tasks int, do func(task int)) {
	check(par.For(l.ctx, run.Env{}.Cores(), tasks, func(_, task int) { do(task) }))
}

// relativeErrors returns each statistic's, in the order of Stats.List; -1 stands for one that is undefined.
func relativeErrors(stats *estimate.Stats, truth graph.Stats) (errs []float64) {
	for i, named := range stats.List() {
		miss := math.Abs(named.Value/estimate.Values(truth)[i] - 1)
		if math.IsNaN(miss) || math.IsInf(miss, 0) {
			miss = -1
		}
		errs = append(errs, miss)
	}
	return errs
}

// The places in Stats.List of the statistics that Li et al. study.
var liStatistics = []int{1, 3, 4}

func statsStudy(l *lab) {
	var t tally
	names, rates := l.names("small", "medium"), l.ratesOr(0.2, 0.5, 0.9)
	for _, name := range names {
		whole := plain(l.network(name))
		truth, repeats := must(whole.Graph.Stats(l.ctx, 2)), l.repeatsOr(5)
		l.inParallel(repeats*len(rates), func(task int) {
			rate, repeat := rates[task/repeats], task%repeats
			s := draw(whole, design.Ego, rate, repeat)
			plugIn := remember(l, fmt.Sprint("plug-in-", name, "-", rate, "-", repeat), func() []float64 {
				return relativeErrors(must(estimate.PlugIn(l.ctx, must(link.Fit(l.ctx, method.SE{}, s, oneCore)), oneCore)), truth)
			})
			im := must(estimate.NewImputer(l.ctx, must(link.Fit(l.ctx, method.Auto{}, s, oneCore)), oneCore))
			stats := must(im.Stats(l.ctx, 0.95))
			for i, miss := range relativeErrors(stats, truth) {
				t.add(miss, "ours", name, rate, i)
				t.add(plugIn[i], "se", name, rate, i)
				t.addIf(stats.List()[i].Covers(estimate.Values(truth)[i]), "covered", rate, i)
			}
			t.add(math.Abs(stats.Assortativity.Value-truth.Assortativity), "assortativity", rate)
			drawn := must(must(im.Draw(l.ctx, 0)).Stats(l.ctx, 1))
			t.add(drawn.Density/truth.Density-1, "draws", rate, 1)
			t.add(drawn.Clustering/truth.Clustering-1, "draws", rate, 3)
		})
		for _, rate := range rates {
			for _, i := range liStatistics {
				t.add(t.mean("ours", name, rate, i), "error", rate, i)
				t.add(t.mean("ours", name, rate, i)/t.mean("se", name, rate, i), "ratio", rate, i)
			}
		}
	}
	heading("Rate", "Statistic", "Relative error", "Over SE's plug-in", "Covered", "Bias of draws")
	for _, rate := range rates {
		for i, named := range new(estimate.Stats).List() {
			cells := []any{rate, named.Name, "", "", t.percent("covered", rate, i), ""}
			if slices.Contains(liStatistics, i) {
				cells[2], cells[3] = t.geomean("error", rate, i), t.geomean("ratio", rate, i)
			}
			if i == 1 || i == 3 {
				cells[5] = t.percent("draws", rate, i)
			}
			if i == 5 {
				cells[2] = fmt.Sprintf("%.2g (absolute)", t.mean("assortativity", rate))
			}
			if i > 0 {
				row(cells...)
			}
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
			truth, stats := must(network.Graph.Stats(l.ctx, 1)), must(estimate.Statistics(l.ctx, s, method.Auto{}, 0, oneCore))
			for _, i := range liStatistics {
				t.add(relativeErrors(stats, truth)[i], setting, i)
				t.addIf(stats.List()[i].Covers(estimate.Values(truth)[i]), "covered", i)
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
		row(fmt.Sprint(table+2, ": ", new(estimate.Stats).List()[i].Name), t.geomean("ratio", i), t.percent("covered", i))
	}
}
