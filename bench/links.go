package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["zpeer"] = study{"", func(l *lab) {
		for repeat := range 5 {
			for _, name := range l.names("small") {
				whole := l.network(name)
				l.holdoutPeer(name, plain(whole), repeat)
			}
		}
	}}
}

// plain returns a network without its attributes.
func plain(network graph.Network) graph.Network {
	network.Attributes = nil
	return network
}

func holdoutArgs(dir string) []string {
	return []string{filepath.Join(dir, "ties.csv"), "--sampled", filepath.Join(dir, "sampled.csv"), "--nodes", filepath.Join(dir, "nodes.csv")}
}

// holdoutPeer returns the accuracy of holdout.py on a sample at rate 0.2.
func (l *lab) holdoutPeer(name string, whole graph.Network, repeat int) eval.Accuracy {
	return remember(l, fmt.Sprint("holdout-", name, "-", len(whole.Attributes), "-", repeat), func() eval.Accuracy {
		dir := must(os.MkdirTemp(l.work, "holdout"))
		defer func() { check(os.RemoveAll(dir)) }()
		s, out := draw(whole, sample.Ego, 0.2, repeat), filepath.Join(dir, "peer.csv")
		check(netio.WriteSample(l.ctx, dir, s))
		l.python(append([]string{l.sharedPath("peers", "holdout.py"), "-o", out}, holdoutArgs(dir)...)...)
		var ties, nonTies []float64
		pairs := must(netio.ReadPairs(l.ctx, out, s.IDs, netio.Source{}, run.Env{}))
		for i, record := range readTable(out, ',') {
			if score := must(strconv.ParseFloat(record[2], 64)); whole.Graph.Has(pairs[i].U, pairs[i].V) {
				ties = append(ties, score)
			} else {
				nonTies = append(nonTies, score)
			}
		}
		ranking := eval.NewRanking(ties, 1)
		for _, score := range nonTies {
			ranking.AddNonTie(score, 1)
		}
		return ranking.Accuracy(100)
	})
}

func init() {
	studies["z"] = study{"", func(l *lab) {
		var t tally
		names := l.names(strings.Fields(cmp.Or(os.Getenv("SETS"), "small"))...)
		names = append(names, strings.Fields(os.Getenv("GEN"))...)
		rate := must(strconv.ParseFloat(cmp.Or(os.Getenv("RATE"), "0.2"), 64))
		reps := l.repeatsOr(3)
		for _, name := range names {
			whole := l.network(name)
			if os.Getenv("ATTR") != "" && len(whole.Attributes) == 0 {
				continue
			}
			check(par.For(l.ctx, 2, reps, func(_, r int) {
				one := func(m link.Method) (eval.Accuracy, float64, float64) {
					s := draw(whole, sample.Ego, rate, r)
					var model *link.Model
					sec := timed(func() { model = must(link.Fit(l.ctx, m, s, run.Env{Workers: 1})) })
					h := s.Against(whole.Graph)
					rk, _, err := eval.Rank(l.ctx, model.Scorer, h, 2000000, run.Env{Workers: 1})
					check(err)
					ties, _ := rk.Totals()
					return rk.Accuracy(100), rk.Sum / ties, sec
				}
				a, sum, sec := one(method.Auto{IgnoreAttributes: os.Getenv("ATTR") == ""})
				var b eval.Accuracy
				if os.Getenv("ATTR") != "" {
					b = remember(l, fmt.Sprint("zplain", name, r, rate), func() eval.Accuracy { x, _, _ := one(method.Auto{IgnoreAttributes: true}); return x })
				} else if os.Getenv("SETS") == "" && rate == 0.2 {
					b = l.holdoutPeer(name, plain(whole), r)
				} else {
					b = remember(l, fmt.Sprint("zse", name, r, rate), func() eval.Accuracy { x, _, _ := one(method.SE{}); return x })
				}
				for _, k := range []string{name, "all"} {
					t.add(a.AveragePrecision/b.AveragePrecision, k, "ap")
					t.add(a.AUC-b.AUC, k, "auc")
					t.add(sum, k, "sum")
					t.add(sec, k, "s")
					t.add(a.AUC, k, "a")
				}
			}))
		}
		if os.Getenv("EACH") == "" {
			names = nil
		}
		for _, k := range append(names, "all") {
			fmt.Printf("%-26s ap %.4f auc %+.4f (%.3f) sum %.3f  %.3fs\n", k, t.geomean(k, "ap"), t.mean(k, "auc"), t.mean(k, "a"), t.mean(k, "sum"), t.geomean(k, "s"))
		}
	}}
}
