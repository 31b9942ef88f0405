package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/link/linktest"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["links"] = study{"the default predictor against SE, resource allocation and holdout.py; its calibration",
		linkAccuracy}
	studies["links-attributes"] = study{"what attributes add to the default predictor", linkAttributes}
	studies["links-speed"] = study{"the default predictor against holdout.py, on the small set", linkSpeed}
	studies["links-scale"] = study{"the default predictor on up to a million nodes: plain, with hubs and directed", linkScale}
	studies["links-forecast"] = study{"how many of the likeliest ties are real, against the forecast", linkForecast}
	studies["links-search"] = study{"how much of the exact top 1,000 the default's shortlist finds", linkSearch}
}

// plain returns a network without its attributes.
func plain(network graph.Network) graph.Network {
	network.Attributes = nil
	return network
}

func holdoutArgs(dir string) []string {
	return []string{filepath.Join(dir, "ties.csv"), "--sampled", filepath.Join(dir, "sampled.csv"), "--nodes",
		filepath.Join(dir, "nodes.csv")}
}

// holdoutPeer returns the accuracy of holdout.py on a sample at rate 0.2.
func (l *lab) holdoutPeer(name string, whole graph.Network, repeat int) accuracy.Measures {
	return l.peerAccuracy("holdout", fmt.Sprint(name, "-", len(whole.Attributes), "-", repeat),
		draw(whole, design.Ego, 0.2, repeat), whole)
}

// peerAccuracy returns the accuracy of a script that scores every open pair of a sample of numbered nodes.
func (l *lab) peerAccuracy(script, name string, s *sample.Sample, whole graph.Network) accuracy.Measures {
	return remember(l, script+"-"+name, func() accuracy.Measures {
		dir := must(os.MkdirTemp(l.work, script))
		defer func() { check(os.RemoveAll(dir)) }()
		out := filepath.Join(dir, "peer.csv")
		check(netio.WriteSample(l.ctx, dir, s))
		l.python(append([]string{l.sharedPath("peers", script+".py"), "-o", out}, holdoutArgs(dir)...)...)
		var ties, nonTies []float64
		for _, record := range readTable(out, ',') {
			u, _ := s.IDs.Lookup(record[0])
			v, _ := s.IDs.Lookup(record[1])
			if score := must(strconv.ParseFloat(record[2], 64)); whole.Has(u, v) {
				ties = append(ties, score)
			} else {
				nonTies = append(nonTies, score)
			}
		}
		ranking := accuracy.NewRanking(ties, 1)
		for _, score := range nonTies {
			ranking.AddNonTie(score, 1)
		}
		return ranking.Measures(100)
	})
}

// rank fits a method on one core, and tallies it on every hidden pair, or on a weighted subsample above a million.
func (l *lab) rank(m link.Method, s *sample.Sample, whole graph.Network) (*link.Model, *accuracy.Ranking) {
	model := must(link.Fit(l.ctx, m, s, oneCore))
	ranking, _, err := accuracy.Rank(l.ctx, model.Scorer, s.AgainstNetwork(whole), 1_000_000, oneCore)
	if errors.Is(err, accuracy.ErrOneKind) {
		return model, nil
	}
	check(err)
	return model, ranking
}

func linkAccuracy(l *lab) {
	var t tally
	sets, rates, repeats := []string{"small", "medium", "corpus"}, l.ratesOr(0.1, 0.2, 0.5, 0.9), l.repeatsOr(5)
	for _, set := range sets {
		for _, name := range l.names(set) {
			whole := plain(l.network(name))
			l.inParallel(repeats*len(rates), func(task int) {
				rate, repeat := rates[task/repeats], task%repeats
				s := draw(whole, design.Ego, rate, repeat)
				model, ranking := l.rank(method.Auto{}, s, whole)
				if ranking == nil {
					return
				}
				ours := ranking.Measures(100)
				rivals := map[string]accuracy.Measures{"auto": ours}
				for _, m := range []link.Method{method.SE{}, method.ResourceAllocation} {
					_, ranking := l.rank(m, s, whole)
					rivals[m.Name()] = ranking.Measures(100)
				}
				if set == "small" && rate == 0.2 {
					rivals["holdout.py"] = l.holdoutPeer(name, whole, repeat)
				}
				for rival, accuracy := range rivals {
					t.add(accuracy.AveragePrecision, "ap", name, rate, rival)
					t.add(accuracy.AUC, "auc", set, rate, rival)
				}
				ties, _ := ranking.Totals()
				t.add(ranking.Sum, "sum", name, rate)
				t.add(ties, "ties", name, rate)
				if expected := model.Info.Details.(auto.Details).Expected; expected != nil {
					t.add(expected.AUC-ours.AUC, "reported", set, rate)
					t.add(math.Abs(expected.AUC-ours.AUC), "reported error", set, rate)
				}
				for _, point := range ranking.Reliability(0) {
					band := sort.SearchFloat64s(reliabilityEdges, point.Predicted)
					t.add(point.Pairs*point.Predicted/ties, "predicted", band)
					t.add(point.Pairs*point.Observed/ties, "observed", band)
					t.add(point.Pairs/ties, "pairs", band)
				}
			})
			for _, rate := range rates {
				t.add(t.mean("sum", name, rate)/t.mean("ties", name, rate), "sum", set, rate)
				for _, rival := range []string{"se", "ra", "holdout.py"} {
					t.add(t.mean("ap", name, rate, "auto")/t.mean("ap", name, rate, rival), "over", set, rate, rival)
				}
			}
		}
	}
	heading("Set", "Rate", "AUC", "SE's AUC", "AP over SE's", "Worst network", "AP over RA's", "Sum over true count",
		"Reported AUC's bias", "Its mean error")
	for _, set := range sets {
		for _, rate := range rates {
			row(set, rate, t.mean("auc", set, rate, "auto"), t.mean("auc", set, rate, "se"),
				t.geomean("over", set, rate, "se"), t.get("over", set, rate, "se")[0],
				t.geomean("over", set, rate, "ra"), t.mean("sum", set, rate), fmt.Sprintf("%+.3f",
					t.mean("reported", set, rate)), t.mean("reported error", set, rate))
		}
	}
	fmt.Printf("\nAgainst holdout.py on the small set at 0.2: AP ratio %.3f, AUC %.4f against %.4f\n",
		t.geomean("over", "small", 0.2, "holdout.py"), t.mean("auc", "small", 0.2, "auto"), t.mean("auc", "small", 0.2,
			"holdout.py"))
	heading("Mean probability", "Share that are ties")
	for band := range len(reliabilityEdges) + 1 {
		row(t.mean("predicted", band)/t.mean("pairs", band), t.mean("observed", band)/t.mean("pairs", band))
	}
}

var reliabilityEdges = []float64{0.003, 0.025, 0.1, 0.3, 0.5, 0.7, 0.9}

func linkAttributes(l *lab) {
	var t tally
	heading("Network", "AP with attributes over AP without", "With them shuffled", "holdout.py's gain",
		"AP over holdout.py's, both with attributes")
	for _, name := range l.names("small", "medium") {
		whole := l.network(name)
		if len(whole.Attributes) == 0 {
			continue
		}
		small := slices.Contains(l.names("small"), name) // holdout.py is dense
		l.inParallel(l.repeatsOr(4), func(repeat int) {
			shuffled := whole
			shuffled.Attributes = slices.Clone(whole.Attributes)
			for i := range shuffled.Attributes {
				codes := slices.Clone(shuffled.Attributes[i].Codes)
				run.Env{}.Rand(name, repeat*100+i).Shuffle(len(codes), func(a, b int) { codes[a], codes[b] = codes[b], codes[a] })
				shuffled.Attributes[i].Codes = codes
			}
			for kind, network := range []graph.Network{plain(whole), whole, shuffled} {
				_, ranking := l.rank(method.Auto{}, draw(network, design.Ego, 0.2, repeat), whole)
				if t.add(ranking.AveragePrecision(), name, kind); kind < 2 && small {
					t.add(l.holdoutPeer(name, network, repeat).AveragePrecision, name, kind, "peer")
				}
			}
		})
		gain, noise := t.mean(name, 1)/t.mean(name, 0), t.mean(name, 2)/t.mean(name, 0)
		t.add(gain, strings.HasPrefix(name, "sp_") || strings.HasPrefix(name, "fb100"))
		t.add(noise, "noise")
		if small {
			row(name, gain, noise, t.mean(name, 1, "peer")/t.mean(name, 0, "peer"), t.mean(name, 1)/t.mean(name, 1, "peer"))
		} else {
			row(name, gain, noise, "", "")
		}
	}
	fmt.Printf("\nGeometric means: schools and universities %.3f, others %.3f, shuffled %.3f\n", t.geomean(true),
		t.geomean(false), t.geomean("noise"))
}

func linkSpeed(l *lab) {
	var t tally
	heading("Network", "`predict --all`, s", "holdout.py, s", "Ratio")
	for _, name := range l.names("small") {
		dir := l.folder(name+"-plain", func() *sample.Sample { return draw(plain(l.network(name)), design.Ego, 0.2, 0) })
		args := append(holdoutArgs(dir), "-o", filepath.Join(l.work, "all.csv"))
		ours, peer := sideBySide(l.repeatsOr(1),
			func() outcome { return l.unsample(append([]string{"predict", "--all"}, args...)...) },
			func() outcome { return l.python(append([]string{l.sharedPath("peers", "holdout.py")}, args...)...) })
		t.add(peer.seconds / ours.seconds)
		row(name, ours.seconds, peer.seconds, peer.seconds/ours.seconds)
	}
	fmt.Printf("\nGeometric mean of the ratios: %.3g\n", t.geomean())
}

func linkScale(l *lab) {
	heading("Network", "`predict`, s", "Processor, s", "MB", "Over one read and fit of se.py")
	for _, name := range []string{"dcsbm-100000-25", "dcsbm-1000000-25"} {
		if !l.wants(name) {
			continue
		}
		dir, population := l.egoFolder(name)
		peer := l.sePeer(append(sampleArgs(dir, population), "--rank", "16", "--top", "0")...)
		folders := [][2]string{
			{name, dir},
			{name + ", hubs", l.folder(name+"+hubs", func() *sample.Sample { return withHubs(l.network(name)) })},
			{name + ", directed", l.folder(name+"+directed", func() *sample.Sample {
				return draw(linktest.Oriented(l.network(name), 0.4), design.Ego, 0.2, 0)
			})},
		}
		for _, folder := range folders {
			ours := l.unsample("predict", folder[1])
			row(folder[0], ours.seconds, ours.cpu, ours.megabytes, ours.seconds/peer.seconds)
		}
	}
}

// withHubs samples a network after giving one ego and one non-ego ties to a tenth of the nodes.
func withHubs(whole graph.Network) *sample.Sample {
	s := draw(whole, design.Ego, 0.2, 0)
	return design.Egos(addHubs(whole, s.Sampled()[0], s.Unsampled(s.Population())[0]), s.Sampled())
}

func addHubs(whole graph.Network, hubs ...graph.Node) graph.Network {
	ties := slices.Collect(whole.Graph.All())
	for _, hub := range hubs {
		for _, v := range design.Choose(run.Env{}.Rand("hub", int(hub)), whole.Graph.Nodes(), whole.Graph.Nodes()/10) {
			ties = append(ties, graph.Pair{U: hub, V: v})
		}
	}
	whole.Graph = graph.New(whole.Graph.Nodes(), ties)
	return whole
}

func linkSearch(l *lab) {
	heading("Network", "Pairs", "Found of 1,000", "Shortlist, s", "Every pair, s")
	for _, name := range []string{"lastfm_asia", "twitch_engb", "ca_hepth", "as_20000102", "india_villages_all", "fb100_cornell5", "ca_astroph",
		"facebook_pages", "deezer_europe", "email_enron", "github_musae", "dcsbm-15000-25", "distance-15000-25", "ba-15000-10"} {
		if !l.wants(name) {
			continue
		}
		model := must(link.Fit(l.ctx, method.Auto{}, draw(l.network(name), design.Ego, 0.2, 0), run.Env{}))
		var quick, exact []link.Link
		quickSeconds := timed(func() { quick = must(model.Top(l.ctx, 1000)) })
		model.Exhaustive = true
		exactSeconds := timed(func() { exact = must(model.Top(l.ctx, 1000)) })
		found := slices.DeleteFunc(quick, func(x link.Link) bool { return !slices.Contains(exact, x) })
		row(name, model.Listable(), len(found), quickSeconds, exactSeconds)
	}
}

func linkForecast(l *lab) {
	var t tally
	sizes := []int{100, 1000}
	heading("Network", "Forecast of the top 100", "Real", "Of the top 1,000", "Real")
	for _, name := range append(l.names("small", "medium"), "dcsbm-100000-10", "dcsbm-100000-25") {
		if !l.wants(name) {
			continue
		}
		whole := plain(l.network(name))
		for repeat := range l.repeatsOr(2) {
			model := must(link.Fit(l.ctx, auto.Method{}, draw(whole, design.Ego, 0.2, repeat), oneCore))
			top, cells := must(model.Top(l.ctx, slices.Max(sizes))), []any{name}
			for _, size := range sizes {
				links := slices.Clone(top[:min(size, len(top))])
				forecast := model.Forecast(links, 0)
				ties := float64(len(slices.DeleteFunc(links, func(x link.Link) bool { return !whole.Has(x.U, x.V) })))
				t.addIf(forecast.Covers(ties), size)
				t.add(forecast.Value/ties, size, "ratio")
				cells = append(cells, forecast, ties)
			}
			if strings.Contains(name, "-") {
				row(cells...)
			}
		}
	}
	row("All: median over the real; covered", t.median(100, "ratio"), t.percent(100), t.median(1000, "ratio"),
		t.percent(1000))
}
