package main

import (
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["links-directed"] = study{"the default predictor on directed ties, against directed.py", linkDirected}
	studies["links-merged"] = study{"what direction adds where either end, or both, must name a tie", linkMerged}
	studies["links-relations"] = study{"what strengths, other relations and earlier waves add", linkRelations}
	studies["links-two-mode"] = study{"the default predictor on two modes, against its baselines", linkTwoMode}
}

// answers are a census's nominations for each of its questions or waves. The last is the one to predict.
type answers struct {
	nodes     int
	areWaves  bool
	relations []sample.RelationRows
}

// leastStrengths are those below which the sources say that an answer is no tie.
var leastStrengths = map[string]float64{"cross_parker_consulting": 4, "cross_parker_manufacturing": 4, "eies": 3}

// eachCensus runs do on the wanted networks of a folder that have at most so many nodes.
func (l *lab) eachCensus(folder string, mostNodes int, do func(name string, a answers)) {
	var names []string
	nodes := map[string]int{}
	for _, entry := range readTable(l.sharedPath("data", folder, "INDEX.tsv"), '\t') {
		names, nodes[entry[0]] = append(names, entry[0]), must(strconv.Atoi(entry[1]))
	}
	for _, name := range l.halved(names) {
		if nodes[name] <= mostNodes {
			do(name, readAnswers(l.sharedPath("data", folder, name+".csv.gz"), nodes[name], leastStrengths[name]))
		}
	}
}

func readAnswers(path string, nodes int, leastStrength float64) answers {
	file := must(os.Open(path))
	defer func() { check(file.Close()) }()
	records := must(csv.NewReader(must(gzip.NewReader(file))).ReadAll())
	weight, wave := slices.Index(records[0], "weight"), slices.Index(records[0], "wave")
	layer, byName := max(wave, slices.Index(records[0], "relation")), map[string]*sample.RelationRows{}
	for _, record := range records[1:] {
		name, strength := "", 0.0
		if layer >= 0 {
			name = record[layer]
		}
		if weight >= 0 {
			strength = must(strconv.ParseFloat(record[weight], 64))
		}
		if leastStrength > 0 && strength < leastStrength {
			continue
		}
		r := cmp.Or(byName[name], &sample.RelationRows{Name: name, Ties: [][]graph.Pair{nil}})
		byName[name] = r
		r.Ties[0] = append(r.Ties[0], graph.Pair{U: graph.Node(must(strconv.Atoi(record[0]))),
			V: graph.Node(must(strconv.Atoi(record[1])))})
		if weight >= 0 {
			r.Strengths = append(r.Strengths, float32(strength))
		}
	}
	a := answers{nodes: nodes, areWaves: wave >= 0}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		a.relations = append(a.relations, *byName[name])
	}
	return a
}

func (a answers) predicted() sample.RelationRows { return a.relations[len(a.relations)-1] }

// whole returns the directed network that is to be predicted.
func (a answers) whole() graph.Network {
	return graph.Numbered(graph.New(a.nodes)).WithArcs(graph.NewDigraph(1, a.nodes, a.predicted().Ties...))
}

// rowsFrom returns the rows that some people gave.
func rowsFrom(r sample.RelationRows, answered func(graph.Node) bool) sample.RelationRows {
	kept := sample.RelationRows{Name: r.Name, Ties: [][]graph.Pair{nil}}
	for i, arc := range r.Ties[0] {
		if !answered(arc.U) {
			continue
		}
		if kept.Ties[0] = append(kept.Ties[0], arc); r.Strengths != nil {
			kept.Strengths = append(kept.Strengths, r.Strengths[i])
		}
	}
	return kept
}

// surveyOf returns the sample in which the egos of another answered a question, and perhaps others.
func (l *lab) surveyOf(egos *sample.Sample, rule sample.TieRule, asked sample.RelationRows, others ...sample.RelationRows,
) *sample.Sample {
	b := sample.Builder{Design: design.Ego, Direction: sample.Nominations}
	b.Ties, b.Response = rule, sample.RandomResponse
	b.Add(sample.Rows{
		IDs: egos.IDs, Population: egos.Population(), Sampled: egos.Sampled(),
		RelationRows: rowsFrom(asked, egos.IsSampled), Others: others,
	})
	return must(b.Build(l.ctx, oneCore)).Samples[0]
}

func linkDirected(l *lab) {
	const mostForPeer = 1100 // directed.py is dense
	var t tally
	rates, repeats := l.ratesOr(0.2, 0.5), l.repeatsOr(2)
	heading("Network", "Rate", "AP", "Over directed.py's trees", "Over returning every nomination", "Sum over true count")
	l.eachCensus("directed", mostForPeer, func(name string, a answers) {
		whole := a.whole()
		for _, rate := range rates {
			for repeat := range repeats {
				s := draw(whole, design.Ego, rate, repeat)
				_, ours := l.rank(auto.Method{}, s, whole)
				_, returned := l.rank(method.Returned{}, s, whole)
				ties, _ := ours.Totals()
				t.add(ours.AveragePrecision(), name, rate)
				t.add(returned.AveragePrecision(), name, rate, "returned")
				t.add(ours.Sum/ties, name, rate, "sum")
				t.add(l.peerAccuracy("directed", fmt.Sprint(name, "-", rate, "-", repeat), s, whole).AveragePrecision,
					name, rate, "peer")
			}
			ap := t.mean(name, rate)
			cells := []any{name, rate, ap}
			for _, ratio := range []float64{ap / t.mean(name, rate, "peer"), ap / t.mean(name, rate, "returned"), t.mean(name, rate, "sum")} {
				t.add(ratio, rate, len(cells))
				cells = append(cells, ratio)
			}
			row(cells...)
		}
	})
	for _, rate := range rates {
		row("Geometric mean", rate, "", t.geomean(rate, 3), t.geomean(rate, 4), t.geomean(rate, 5))
		row("Median", rate, "", t.median(rate, 3), t.median(rate, 4), t.median(rate, 5))
	}
}

// linkMerged ranks the pairs of non-respondents with the direction of nominations, and with it thrown away.
func linkMerged(l *lab) {
	heading("Ties", "Rate", "AP over that without direction", "Sum over true count", "Share of it at respondents")
	for _, rule := range []sample.TieRule{sample.Either, sample.Both} {
		for _, rate := range l.ratesOr(0.2, 0.5) {
			var t tally
			l.eachCensus("directed", 1100, func(name string, a answers) {
				truth := rule.Apply(a.whole(), a.whole().Arcs)
				for repeat := range l.repeatsOr(3) {
					egos := draw(a.whole(), design.Ego, rate, repeat)
					if egos.Arcs.Both().Ties() == 0 {
						continue
					}
					s := l.surveyOf(egos, rule, a.predicted())
					model, ours := l.rank(auto.Method{}, s, truth)
					_, without := l.rank(auto.Method{}, design.Egos(graph.Numbered(s.Graph), s.Sampled()), truth)
					sum := 0.0
					check(model.All(l.ctx, func(links []link.Link) error {
						for _, x := range links {
							sum += x.Score
						}
						return nil
					}))
					if ours != nil {
						t.add(ours.AveragePrecision(), name)
						t.add(without.AveragePrecision(), name, "without")
						t.add(sum/float64(int64(truth.Ties())-model.Open.Settled()), "sum")
						t.add(1-ours.Sum/sum, "added")
					}
				}
				t.add(t.mean(name)/t.mean(name, "without"), "gain")
			})
			row(rule, rate, t.geomean("gain"), t.mean("sum"), t.mean("added"))
		}
	}
}

// relabelled returns a relation among other people, which keeps its structure and loses its meaning.
func relabelled(r sample.RelationRows, nodes int) sample.RelationRows {
	labels, arcs := run.Env{}.Rand(r.Name, 0).Perm(nodes), slices.Clone(r.Ties[0])
	for i, arc := range arcs {
		arcs[i] = graph.Pair{U: graph.Node(labels[arc.U]), V: graph.Node(labels[arc.V])}
	}
	r.Ties = [][]graph.Pair{arcs}
	return r
}

// extras returns the samples of one survey that hold more than the bare nominations, by what they hold.
func (l *lab) extras(a answers, egos *sample.Sample) map[string]*sample.Sample {
	bare, samples := a.predicted(), map[string]*sample.Sample{}
	if bare.Strengths = nil; a.predicted().Strengths != nil {
		samples["strengths"] = l.surveyOf(egos, sample.Directed, a.predicted())
	}
	others := map[string][]sample.RelationRows{}
	for _, r := range a.relations[:len(a.relations)-1] {
		others["others"] = append(others["others"], rowsFrom(r, egos.IsSampled))
		others["shuffled"] = append(others["shuffled"], rowsFrom(relabelled(r, a.nodes), egos.IsSampled))
		if a.areWaves {
			others["everyone's"] = append(others["everyone's"], r)
		}
	}
	for kind, relations := range others {
		samples[kind] = l.surveyOf(egos, sample.Directed, bare, relations...)
	}
	return samples
}

func linkRelations(l *lab) {
	var t tally
	rates, kinds := l.ratesOr(0.2, 0.5), []string{"strengths", "others", "shuffled", "everyone's"}
	heading("Network", "Rate", "AP gained by strengths", "By the respondents' other answers", "By those shuffled",
		"By everyone's earlier waves")
	l.eachCensus("directed", 1100, func(name string, a answers) {
		whole := a.whole()
		for _, rate := range rates {
			for repeat := range l.repeatsOr(4) {
				egos := draw(whole, design.Ego, rate, repeat)
				samples := l.extras(a, egos)
				if len(samples) == 0 {
					return
				}
				samples["bare"] = egos
				for kind, s := range samples {
					_, ranking := l.rank(auto.Method{}, s, whole)
					t.add(ranking.AveragePrecision(), name, rate, kind)
				}
			}
			cells := []any{name, rate}
			for _, kind := range kinds {
				gain := t.mean(name, rate, kind) / t.mean(name, rate, "bare")
				t.add(gain, rate, kind)
				cells = append(cells, gain)
			}
			row(cells...)
		}
	})
	for _, rate := range rates {
		row("Geometric mean", rate, t.geomean(rate, kinds[0]), t.geomean(rate, kinds[1]), t.geomean(rate, kinds[2]),
			t.geomean(rate, kinds[3]))
	}
}

// twoMode returns the network of all of a census's ties, whose sources are one mode.
func (a answers) twoMode() graph.Network {
	mode := &graph.Attribute{Name: "mode", Levels: []string{"target", "source"}, Codes: make([]int32, a.nodes)}
	var ties []graph.Pair
	for _, r := range a.relations {
		ties = append(ties, r.Ties[0]...)
	}
	for _, tie := range ties {
		mode.Codes[tie.U] = 1
	}
	whole := graph.Numbered(graph.New(a.nodes, ties))
	whole.Mode = mode
	return whole
}

func linkTwoMode(l *lab) {
	var t tally
	rates := l.ratesOr(0.2, 0.5)
	heading("Network", "Rate", "AP", "Over the degree product's", "Over that of paths of length three", "Sum over true count")
	l.eachCensus("two_mode", graph.MaxNodes, func(name string, a answers) {
		whole := a.twoMode()
		for _, rate := range rates {
			for repeat := range l.repeatsOr(3) {
				s := draw(whole, design.Ego, rate, repeat)
				for _, m := range []link.Method{auto.Method{}, method.DegreeProduct{}, method.ThreeSteps{}} {
					_, ranking := l.rank(m, s, whole)
					ties, _ := ranking.Totals()
					t.add(ranking.AveragePrecision(), name, rate, m.Name())
					t.add(ranking.Sum/ties, name, rate, m.Name(), "sum")
				}
			}
			ap, product, paths := t.mean(name, rate, "auto"), t.mean(name, rate, "dp"), t.mean(name, rate, "l3")
			t.add(ap/max(product, paths), rate)
			row(name, rate, ap, ap/product, ap/paths, t.mean(name, rate, "auto", "sum"))
		}
	})
	for _, rate := range rates {
		fmt.Printf("\nOver the better of the two at rate %v: %.3g\n", rate, t.geomean(rate))
	}
}
