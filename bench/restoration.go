package main

import (
	"math"
	"slices"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func init() {
	studies["restoration"] = study{"statistics from a walk, population unknown, against Nakajima and Shudo's tool",
		restorationStudy}
}

var restoredTerms = []statistic.Statistic{
	statistic.Nodes, statistic.MeanDegree, statistic.PathLength, statistic.Modularity,
	statistic.Clustering, statistic.LocalClustering, statistic.LargestEigenvalue,
}

// restoredErrors are the mean relative errors in restoredTerms of the tool of Nakajima and Shudo (2022),
// over five walks that each query a tenth of the largest component.
var restoredErrors = []struct {
	network string
	errors  []float64
}{
	{"lastfm_asia", []float64{0.15, 0.05, 0.12, 0.20, 0.29, 0.12, 0.14}},
	{"ca_hepth", []float64{0.28, 0.11, 0.11, 0.12, 0.40, 0.42, 0.22}},
	{"twitch_engb", []float64{0.21, 0.10, 0.07, 0.09, 0.37, 0.26, 0.04}},
	{"cora", []float64{0.35, 0.11, 0.19, 0.12, 0.45, 0.25, 0.04}},
	{"email_urv", []float64{0.19, 0.25, 0.07, 0.20, 0.50, 0.40, 0.23}},
	{"ppi_yeast", []float64{0.36, 0.18, 0.22, 0.23, 0.10, 0.35, 0.04}},
}

func restorationStudy(l *lab) {
	var t tally
	terms := statistic.Names(restoredTerms...)
	columns := []any{"Network"}
	for _, term := range terms {
		columns = append(columns, term)
	}
	heading(columns...)
	for _, theirs := range restoredErrors {
		if !l.wants(theirs.network) {
			continue
		}
		whole := giantComponent(l.network(theirs.network).Graph)
		want := must(statistic.Evaluate(l.ctx, whole, run.Env{}, restoredTerms...))
		l.inParallel(l.repeatsOr(5), func(task int) {
			s := sampletest.Uncounted(draw(whole, design.WalkCrawl, 0.1, task))
			got := must(unsample.Analyze(sample.NewSurvey(s), unsample.Options{}, oneCore).Estimate(l.ctx, restoredTerms...))
			for i, e := range got.Groups[0] {
				t.add(math.Abs(e.Value/want[i]-1), theirs.network, i)
				t.addIf(e.Covers(want[i]), "covered", i)
			}
		})
		cells := []any{theirs.network}
		for i := range terms {
			cells = append(cells, t.mean(theirs.network, i))
			t.add(t.mean(theirs.network, i)/theirs.errors[i], "ratio", i)
			t.add(t.mean(theirs.network, i)/theirs.errors[i], "ratio")
		}
		row(cells...)
	}
	ratios, covered := []any{"Over theirs"}, []any{"Covered"}
	for i := range terms {
		ratios, covered = append(ratios, t.geomean("ratio", i)), append(covered, t.percent("covered", i))
	}
	row(ratios...)
	row(covered...)
	row("Over theirs, all terms", t.geomean("ratio"))
}

// giantComponent returns the component of the node with the most ties.
func giantComponent(g *graph.Graph) graph.Network {
	degrees := g.Degrees()
	order, place := []graph.Node{graph.Node(slices.Index(degrees, slices.Max(degrees)))}, map[graph.Node]graph.Node{}
	place[order[0]] = 0
	var ties []graph.Pair
	for next := 0; next < len(order); next++ {
		for _, v := range g.Neighbors(order[next]) {
			if _, placed := place[v]; !placed {
				place[v], order = graph.Node(len(order)), append(order, v)
			}
			ties = append(ties, graph.Pair{U: graph.Node(next), V: place[v]})
		}
	}
	return graph.Numbered(graph.New(len(order), ties))
}
