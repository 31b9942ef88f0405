package main

import (
	"compress/gzip"
	"context"
	"encoding/csv"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func init() {
	studies["one-way"] = study{"ties and degrees from real one-way nominations, as made, merged and directed", nominationStudy}
	studies["complex"] = study{"ties and degrees from stratified and cluster samples, and from two modes", complexStudy}
}

// indexed returns the wanted networks of a folder of the shared data, of one kind or of any.
func (l *lab) indexed(folder, kind string) (names []string) {
	const kindColumn = 9
	for _, entry := range readTable(l.sharedPath("data", folder, "INDEX.tsv"), '\t') {
		if kind == "" || entry[kindColumn] == kind {
			names = append(names, entry[0])
		}
	}
	return l.halved(names)
}

// arcsOf returns the nominations of a network's first relation or wave, and its modes if it has them.
func (l *lab) arcsOf(folder, name string) graph.Network {
	roster := readTable(l.sharedPath("data", folder, name+".nodes.csv"), ',')
	file := must(os.Open(l.sharedPath("data", folder, name+".csv.gz")))
	rows := must(csv.NewReader(must(gzip.NewReader(file))).ReadAll())
	check(file.Close())
	layer := slices.IndexFunc(rows[0], func(column string) bool { return column == "relation" || column == "wave" })
	var arcs []graph.Pair
	for _, r := range rows[1:] {
		if layer < 0 || r[layer] == rows[1][layer] || folder == "two_mode" {
			arcs = append(arcs, graph.Pair{U: graph.Node(must(strconv.Atoi(r[0]))), V: graph.Node(must(strconv.Atoi(r[1])))})
		}
	}
	if folder != "two_mode" {
		return graph.Numbered(graph.New(len(roster))).WithArcs(graph.NewDigraph(1, len(roster), arcs))
	}
	network := graph.Numbered(graph.New(len(roster), arcs))
	network.Mode = &graph.Attribute{Name: "mode", Levels: []string{"first", "second"}, Codes: make([]int32, len(roster))}
	for _, r := range roster {
		if r[1] != roster[0][1] {
			network.Mode.Codes[must(strconv.Atoi(r[0]))] = 1
		}
	}
	return network
}

// asked returns the sample in which some nodes give their arcs as rows of a file, of which nothing more is stated.
func asked(directed graph.Network, egos []graph.Node, protocol sample.Protocol) *sample.Sample {
	var arcs []graph.Pair
	for _, ego := range egos {
		for _, v := range directed.Arcs.Out(ego) {
			arcs = append(arcs, graph.Pair{U: ego, V: v})
		}
	}
	b, rows := sample.Builder{Design: design.Ego, Protocol: protocol}, sample.Rows{IDs: directed.IDs, Sampled: egos}
	rows.Population, rows.Ties = directed.Graph.Nodes(), [][]graph.Pair{arcs}
	b.Add(rows)
	survey, err := b.Build(context.Background(), oneCore)
	if err != nil { // no nomination was returned
		return nil
	}
	return survey.Samples[0]
}

// unionTies is the estimator of directed.py: the nominations, less the share that are mutual.
func unionTies(directed graph.Network, egos []graph.Node) float64 {
	s := design.Egos(directed, egos)
	returns := s.PooledReturns()
	return float64(s.Ties()) / s.Rate() * (1 - returns.Returned/max(returns.Returned+returns.OneWay, 1)/2)
}

func nominationStudy(l *lab) {
	var t tally
	names, rates := l.indexed("directed", "survey"), l.ratesOr(0.2, 0.5)
	protocols := map[string]sample.Protocol{
		"either": {}, "both": {Ties: sample.Both}, "symmetrised": {Symmetrised: true}, "directed (in-degree)": {Ties: sample.Directed},
	}
	for _, name := range names {
		directed := l.arcsOf("directed", name)
		nodes := directed.Graph.Nodes()
		for kind, protocol := range protocols {
			want := l.truthOf(protocol.Ties.Apply(directed, directed.Arcs))
			l.inParallel(len(rates)*l.repeatsOr(20), func(task int) {
				rate := rates[task%len(rates)]
				egos := design.Choose(run.Env{}.Rand(name, task), nodes, int(math.Round(rate*float64(nodes))))
				if s := asked(directed, egos, protocol); s != nil {
					l.judge(&t, s, want, name, kind, rate)
				}
				if protocol == (sample.Protocol{}) {
					t.add(math.Abs(unionTies(directed, egos)/want.ties-1), "baseline", name, kind, rate)
				}
			})
		}
	}
	heading(append([]any{"Ties", "Rate", "Error in ties", "Of union_ties"}, judgedColumns...)...)
	for _, kind := range slices.Sorted(maps.Keys(protocols)) {
		for _, rate := range rates {
			cells := []any{kind, rate, t.overNetworks(names, "error", kind, rate), ""}
			if baseline := t.overNetworks(names, "baseline", kind, rate); !math.IsNaN(baseline) {
				cells[3] = baseline
			}
			row(append(cells, t.judged(kind, rate)...)...)
		}
	}
}

// complexSamplers draw egos with the answers that record how.
var complexSamplers = map[string]func(whole graph.Network, rate float64, rng *rand.Rand) ([]graph.Node, []sample.Answer){
	"stratified by degree, 1 to 3": sampletest.Stratified, "clusters of neighbours": sampletest.Clustered,
}

func complexStudy(l *lab) {
	var t tally
	var kinds []string
	rates := l.ratesOr(0.2, 0.5)
	try := func(kind, name string, whole graph.Network, drawOne func(rate float64, rng *rand.Rand) *sample.Sample) {
		want := l.truthOf(whole)
		l.inParallel(len(rates)*l.repeatsOr(20), func(task int) {
			rate := rates[task%len(rates)]
			l.judge(&t, drawOne(rate, run.Env{}.Rand(name, task)), want, name, kind, rate)
		})
		kinds = append(kinds, kind)
	}
	names := l.names("small", "medium")
	for _, name := range names {
		whole := plain(l.network(name))
		for kind, sampler := range complexSamplers {
			try(kind, name, whole, func(rate float64, rng *rand.Rand) *sample.Sample {
				egos, answers := sampler(whole, rate, rng)
				return sampletest.Answering(whole, egos, answers)
			})
		}
	}
	for _, name := range l.indexed("two_mode", "") {
		whole := l.arcsOf("two_mode", name)
		for kind, modes := range map[string]int32{"two modes, both asked": 2, "two modes, one asked": 1} {
			try(kind, name, whole, func(rate float64, rng *rand.Rand) *sample.Sample {
				egos := design.Choose(rng, whole.Graph.Nodes(), int(rate*float64(whole.Graph.Nodes())))
				return sampletest.Answering(whole, slices.DeleteFunc(egos, func(v graph.Node) bool { return whole.Mode.Level(v) >= modes }), nil)
			})
		}
		names = append(names, name)
	}
	heading(append([]any{"Sample", "Rate", "Error in ties"}, judgedColumns...)...)
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		for _, rate := range rates {
			row(append([]any{kind, rate, t.overNetworks(names, "error", kind, rate)}, t.judged(kind, rate)...)...)
		}
	}
}

func oneWayEigenvalueError(l *lab) float64 {
	var t tally
	for _, name := range l.indexed("directed", "survey") {
		directed := l.arcsOf("directed", name)
		for _, rule := range []sample.TieRule{sample.Either, sample.Both} {
			want, nodes := l.truthOf(rule.Apply(directed, directed.Arcs)), directed.Graph.Nodes()
			l.inParallel(l.repeatsOr(10), func(task int) {
				egos := design.Choose(run.Env{}.Rand(name, task), nodes, nodes/[]int{5, 2}[task%2])
				if s := asked(directed, egos, sample.Protocol{Ties: rule}); s != nil {
					l.judge(&t, s, want, name)
				}
			})
		}
	}
	return t.mean("eigenvalue error")
}
