package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func init() {
	studies["surveys"] = study{"partial reporting, caps and weights, simulated on the small set", surveyStudy}
	studies["groups"] = study{"one model for all villages against one for each", groupStudy}
	studies["reading"] = study{"reading ten million ties, against pandas", readingStudy}
}

func surveyStudy(l *lab) {
	var t tally
	kinds := []struct {
		name   string
		chance float64
		limit  int
	}{{"reported with chance 0.6", 0.6, 0}, {"cap of 5", 1, 5}, {"chance 0.8 and cap of 10", 0.8, 10}, {"weights of 1 to 4", 0, 0}}
	rates, repeats := l.ratesOr(0.2, 0.5), l.repeatsOr(20)
	for _, name := range l.names("small") {
		g := l.network(name).Graph
		truth := must(g.Stats(l.ctx, 2))
		cdf := must(degree.Raw{}.Fit(l.ctx, &degree.Observed{Counts: degree.Histogram(g)}, 0, run.Env{})).CDF
		for _, kind := range kinds {
			l.inParallel(repeats*len(rates), func(task int) {
				rate, rng := rates[task/repeats], run.Env{}.Rand(name, task)
				source := netio.Source{Ties: "-", SampledFromSource: true, Population: g.Nodes(), MaxNominations: kind.limit}
				text := sampletest.Nominations(g, design.Choose(rng, g.Nodes(), int(rate*float64(g.Nodes()))), kind.chance, cmp.Or(kind.limit, math.MaxInt), rng)
				if kind.chance == 0 {
					text, source.Weights, rate = sampletest.Weighted(g, rng), "w", rates[0]
				}
				source.Stdin = strings.NewReader(text)
				s := must(netio.Load(l.ctx, source, oneCore))
				observed := must(degree.Observe(s))
				fitted, raw := must(degree.Auto{}.Fit(l.ctx, observed, 0.95, oneCore)), must(degree.Raw{}.Fit(l.ctx, observed, 0, oneCore))
				mean := 2 * truth.Ties / float64(g.Nodes())
				t.add(fitted.Mean.Value/mean-1, "bias", name, kind, rate)
				t.add(raw.Mean.Value/mean-1, "naive", name, kind, rate)
				t.addIf(fitted.Mean.Covers(mean), "mean", kind, rate)
				for _, share := range []float64{0.25, 0.5, 0.75} {
					k := sort.SearchFloat64s(cdf, share)
					t.addIf(fitted.Share(k).Covers(cdf[k]), "cdf", kind, rate)
				}
				if task%repeats < 3 {
					c := must(estimate.Statistics(l.ctx, s, method.Auto{}, 0, oneCore)).Clustering
					t.add(c.Value/truth.Clustering-1, "clustering", kind, rate)
					t.addIf(c.Covers(truth.Clustering), "clustering covered", kind, rate)
				}
			})
			for _, rate := range rates {
				t.add(t.mean("bias", name, kind, rate), "bias", kind, rate)
				t.add(t.mean("naive", name, kind, rate), "naive", kind, rate)
				t.add(math.Abs(t.mean("bias", name, kind, rate)), "size", kind, rate)
			}
		}
	}
	heading("Survey", "Rate", "Mean degree and density: naive bias", "Bias", "Its mean size by network", "Worst", "Covered", "CDF covered", "Clustering: bias", "Covered")
	for _, kind := range kinds {
		for _, rate := range rates {
			if sizes := t.get("size", kind, rate); t.has("size", kind, rate) {
				row(kind.name, rate, t.percent("naive", kind, rate), t.percent("bias", kind, rate), t.percent("size", kind, rate), fmt.Sprintf("%.1f%%", 100*sizes[len(sizes)-1]),
					t.percent("mean", kind, rate), t.percent("cdf", kind, rate), t.percent("clustering", kind, rate), t.percent("clustering covered", kind, rate))
			}
		}
	}
}

func groupStudy(l *lab) {
	var t tally
	path := l.sharedPath("data", "networks", "india_villages_all")
	wholes := must(netio.Read(l.ctx, netio.Source{Ties: path + ".csv.gz", Nodes: path + ".nodes.csv", Design: design.Whole, Group: "village"}, run.Env{})).Samples
	heading("Rate", "Training", "AUC within villages", "Average precision within villages", "Over all pairs", "Sum over true count")
	for _, rate := range l.ratesOr(0.1, 0.2, 0.5) {
		for repeat := range l.repeatsOr(5) {
			samples := must(design.DrawGroups(wholes, design.Ego, rate, run.Env{Seed: uint64(repeat)}))
			pooled := must(link.FitGroups(l.ctx, method.Auto{}, samples, run.Env{}))
			apart := must(sample.MapGroups(l.ctx, samples, "", run.Env{}, func(g int, env run.Env) (*link.Model, error) { return link.Fit(l.ctx, method.Auto{}, samples[g], env) }))
			for way, models := range [][]*link.Model{pooled, apart} {
				scorers, holdouts := make([]link.Scorer, len(models)), make([]*sample.Holdout, len(models))
				for g, m := range models {
					scorers[g], holdouts[g] = m.Scorer, samples[g].Against(wholes[g].Graph)
					ranking, _, err := accuracy.Rank(l.ctx, scorers[g], holdouts[g], 0, run.Env{})
					check(err)
					t.add(ranking.AUC(), "auc", rate, way)
					t.add(ranking.AveragePrecision(), "ap", rate, way)
				}
				ranking, _, err := accuracy.RankGroups(l.ctx, scorers, holdouts, 0, run.Env{})
				check(err)
				ties, _ := ranking.Totals()
				t.add(ranking.AveragePrecision(), "all", rate, way)
				t.add(ranking.Sum/ties, "sum", rate, way)
			}
		}
		for way, name := range []string{"pooled", "village by village"} {
			row(rate, name, t.mean("auc", rate, way), t.mean("ap", rate, way), t.mean("all", rate, way), t.mean("sum", rate, way))
		}
	}
}

const pandasRead = `import sys, time
import numpy as np, pandas as pd
start = time.perf_counter()
ties = pd.read_csv(sys.argv[1], dtype=str)
pd.factorize(np.concatenate([ties.source.to_numpy(), ties.target.to_numpy()]))
print(time.perf_counter() - start)`

func readingStudy(l *lab) {
	heading("Ids", "`check`, s", "`netio.Load`, s", "pandas, s", "Ratio", "`check`, MB", "pandas, MB")
	for i, spelling := range []string{"%d", "u%d", "respondent-%012d"} {
		path := filepath.Join(l.work, fmt.Sprint("reading-", i, ".csv"))
		check(netio.WriteFile(l.ctx, path, func(file io.Writer) error {
			w, rng := bufio.NewWriter(file), run.Env{}.Rand("reading", 0)
			must(w.WriteString("source,target\n"))
			for range 10_000_000 {
				must(fmt.Fprintf(w, spelling+","+spelling+"\n", rng.IntN(1_000_000), rng.IntN(1_000_000)))
			}
			return w.Flush()
		}))
		ours, peer := sideBySide(l.repeatsOr(3), func() outcome { return l.unsample("check", path, "--design", "whole") }, func() outcome {
			o := l.python("-c", pandasRead, path)
			o.seconds = must(strconv.ParseFloat(strings.TrimSpace(string(o.stdout)), 64))
			return o
		})
		library := timed(func() { must(netio.Load(l.ctx, netio.Source{Ties: path, Design: design.Whole}, run.Env{})) })
		row(fmt.Sprintf("`"+spelling+"`", 123456), ours.seconds, library, peer.seconds, peer.seconds/ours.seconds, ours.megabytes, peer.megabytes)
		check(os.Remove(path))
	}
}
