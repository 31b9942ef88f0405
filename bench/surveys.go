package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func init() {
	studies["surveys"] = study{"partial reporting and caps, simulated on the small set", surveyStudy}
	studies["groups"] = study{"one model for all villages against one for each", groupStudy}
	studies["reading"] = study{"reading ten million ties, against pandas", readingStudy}
}

// partialSurvey is one whose respondents name each tie with some chance, up to a cap; 0 means none.
type partialSurvey struct {
	name   string
	chance float64
	limit  int
	// totals says that they also give their number of ties.
	totals bool
}

var partialSurveys = []partialSurvey{
	{"reported with chance 0.6", 0.6, 0, false}, {"cap of 5", 1, 5, false},
	{"chance 0.8 and cap of 10", 0.8, 10, false}, {"cap of 5, with totals", 1, 5, true},
}

func (p partialSurvey) draw(whole graph.Network, rate float64, rng *rand.Rand) *sample.Sample {
	g := whole.Graph
	egos := design.Choose(rng, g.Nodes(), int(rate*float64(g.Nodes())))
	protocol := sample.Protocol{MaxNominations: p.limit}
	if p.chance < 1 {
		protocol.ReportingRate = sample.EstimateRate
	}
	s := sampletest.Naming(whole, egos, p.chance, protocol, rng)
	spec := s.Spec()
	for i := 0; i < len(egos) && p.totals; i++ {
		spec.Answers = append(spec.Answers, sample.Answer{Total: float64(g.Degree(egos[i])), HasTotal: true})
	}
	return sample.Assemble(s.Network, spec)
}

func surveyStudy(l *lab) {
	var t tally
	names, rates := l.names("small"), l.ratesOr(0.2, 0.5)
	for _, name := range names {
		whole := plain(l.network(name))
		want := l.truthOf(whole)
		for _, kind := range partialSurveys {
			l.inParallel(l.repeatsOr(20)*len(rates), func(task int) {
				rate := rates[task%len(rates)]
				l.judge(&t, kind.draw(whole, rate, run.Env{}.Rand(name, task)), want, name, kind.name, rate)
			})
		}
	}
	heading(append([]any{"Survey", "Rate", "Error in ties"}, judgedColumns...)...)
	for _, kind := range partialSurveys {
		for _, rate := range rates {
			row(append([]any{kind.name, rate, t.overNetworks(names, "error", kind.name, rate)}, t.judged(kind.name, rate)...)...)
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
