package estimate

import (
	"math"
	"strings"
	"testing"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// imperfect simulates a survey of 40% of a network. A chance of 0 stands for one with unequal weights.
func imperfect(t *testing.T, g *graph.Graph, chance float64, src netio.Source, seed int) *sample.Sample {
	t.Helper()
	rng, limit := run.Env{}.Rand("survey", seed), math.MaxInt
	if src.MaxNominations > 0 {
		limit = src.MaxNominations
	}
	text := sampletest.Nominations(g, design.Choose(rng, g.Nodes(), 2*g.Nodes()/5), chance, limit, rng)
	if chance == 0 {
		text, src.Weights = sampletest.Weighted(g, rng), "w"
	}
	src.Ties, src.Stdin, src.SampledFromSource, src.Population = "-", strings.NewReader(text), true, g.Nodes()
	return sampletest.Must(netio.Load(t.Context(), src, run.Env{}))(t)
}

func TestImperfectReportsAreCorrected(t *testing.T) {
	g := sampletest.Generate(t, "distance", 400, 14).Graph
	truth := sampletest.Must(g.Stats(t.Context(), 1))(t)
	for name, c := range map[string]struct {
		chance, kept float64
		src          netio.Source
	}{
		"partial":  {0.6, 1, netio.Source{}},
		"capped":   {1, 1, netio.Source{MaxNominations: 8}},
		"weighted": {0, 1, netio.Source{}},
		"mutual":   {0.7, 0.49, netio.Source{Mutual: true}}, // thinning keeps that share of the ties, and of the clustering
	} {
		const repeats = 60
		var ties, clustering, covered, distance float64
		for seed := range repeats {
			s := imperfect(t, g, c.chance, c.src, seed)
			stats := sampletest.Must(fromReports(t.Context(), s, nil, 0.95, run.Env{}))(t)
			if ties, clustering = ties+stats.Ties.Value/repeats, clustering+stats.Clustering.Value/repeats; stats.Ties.Covers(c.kept * truth.Ties) {
				covered++
			}
			distance += sampletest.Must(degree.Auto{}.Fit(t.Context(), sampletest.Must(degree.Observe(s))(t), 0, run.Env{}))(t).KS(degree.Histogram(g)) / repeats
		}
		sampletest.Near(t, name+": ties", ties/truth.Ties/c.kept, 1, 0.06)
		sampletest.Near(t, name+": clustering", clustering/truth.Clustering/c.kept, 1, 0.15)
		if covered < 0.85*repeats || c.kept == 1 && distance > 0.1 {
			t.Errorf("%s: %v of %d intervals cover, and the K-S distance is %.3f", name, covered, repeats, distance)
		}
	}
}

func TestDrawsAndProbabilitiesAllowForUnreportedTies(t *testing.T) {
	g := sampletest.Generate(t, "distance", 500, 20).Graph
	s := imperfect(t, g, 0.6, netio.Source{}, 1)
	spec := s.Spec()
	spec.Known = graph.New(s.IDs.Len(), []graph.Pair{{U: s.Unsampled(s.IDs.Len())[0], V: s.Unsampled(s.IDs.Len())[1]}})
	s = sample.Assemble(s.Network, spec)
	model := sampletest.Must(link.Fit(t.Context(), method.Auto{}, s, run.Env{}))(t)
	sum, im := 0.0, sampletest.Must(NewImputer(t.Context(), model, run.Env{}))(t)
	for _, l := range sampletest.Must(model.Everyone().Top(t.Context(), math.MaxInt))(t) {
		if sum += l.Score; s.IsKnown(l.U, l.V) {
			t.Error("a known tie is listed")
		}
	}
	sampletest.Near(t, "hidden ties expected", sum/(0.36*float64(g.Ties())), 1, 0.1)
	ties := 0.0
	for i := range 10 {
		drawn := sampletest.Must(im.Draw(t.Context(), i))(t)
		ties += float64(drawn.Ties()) / 10
		for tie := range s.Certain() {
			if !drawn.Has(tie.U, tie.V) {
				t.Fatalf("draw %d lost %v", i, tie)
			}
		}
	}
	sampletest.Near(t, "ties drawn", ties/float64(g.Ties()), 1, 0.12)
}

func TestAnonymousClusteringWeighsEgosByTheirWedges(t *testing.T) {
	answers := []sample.Answer{{Listed: 2, AskedPairs: 1, TiedPairs: 1}, {Listed: 5, AskedPairs: 3, TiedPairs: 1}, {}}
	s := sampletest.Must(sample.New(graph.Numbered(graph.New(3)), sample.Spec{Design: design.Ego, Population: 300, Sampled: []graph.Node{0, 1, 2}, Protocol: sample.Protocol{Anonymous: true}, Answers: answers}))(t)
	stats := sampletest.Must(Statistics(t.Context(), s, method.Auto{}, 0, run.Env{}))(t)
	sampletest.Near(t, "ties", stats.Ties.Value, 350, 1e-9)
	sampletest.Near(t, "clustering", stats.Clustering.Value, (1+10.0/3)/11, 1e-9)
	sampletest.Near(t, "triangles", stats.Triangles.Value, 100*(1+10.0/3)/3, 1e-9)
	if stats.Assortativity.Defined() {
		t.Error("anonymous alters gave an assortativity")
	}
}
