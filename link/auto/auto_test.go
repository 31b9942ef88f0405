package auto_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/link/linktest"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestAutoIsCalibratedAndKnowsItsAccuracy(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 1200, 20).Network
	s := sampletest.Draw(t, whole, design.Ego, 0.3, 1)
	model := linktest.Fit(t, auto.Method{IgnoreAttributes: true}, s)
	ranking := linktest.Rank(t, model, whole)
	ties, _ := ranking.Totals()
	sampletest.Near(t, "sum of probabilities", ranking.Sum, ties, 0.08*ties)
	sampletest.Near(t, "reported AUC", model.Info.Details.(auto.Details).Expected.AUC, ranking.AUC(), 0.03)
	for _, point := range ranking.Reliability(800) {
		sampletest.Near(t, "share of ties", point.Observed, point.Predicted, 0.25*point.Predicted)
	}
	for _, rival := range []link.Method{method.SE{}, method.ResourceAllocation, method.DegreeProduct{}} {
		if theirs := linktest.Rank(t, linktest.Fit(t, rival, s), whole); theirs.AveragePrecision() > ranking.AveragePrecision() {
			t.Errorf("%s has the better average precision", rival.Name())
		}
	}
}

func TestAutoUsesAttributesOnlyWhereTheyHelp(t *testing.T) {
	const nodes = 500
	rng := rand.New(rand.NewPCG(1, 2))
	age, noise := graph.Attribute{Name: "age"}, graph.Attribute{Name: "noise", Levels: []string{"a", "b", "c"}}
	for years := range 60 {
		age.Levels, age.Numbers = append(age.Levels, strings.Repeat("i", years)), append(age.Numbers, float64(years))
	}
	for range nodes {
		age.Codes, noise.Codes = append(age.Codes, rng.Int32N(61)-1), append(noise.Codes, rng.Int32N(3))
	}
	whole := sampletest.Rule(nodes, func(u, v int) bool {
		return rng.Float64() < 0.002+0.08*math.Exp(-math.Abs(float64(age.Codes[u]-age.Codes[v]))/3)
	})
	without := linktest.Rank(t, linktest.Fit(t, auto.Method{}, sampletest.Draw(t, whole, design.Ego, 0.2, 1)), whole)
	whole.Attributes = []graph.Attribute{noise, age}
	model := linktest.Fit(t, auto.Method{}, sampletest.Draw(t, whole, design.Ego, 0.2, 1))
	details := model.Info.Details.(auto.Details)
	if with := linktest.Rank(t, model, whole); with.AUC() < without.AUC()+0.15 || !slices.Equal(details.Attributes, []string{"age"}) || details.Importance[0].Feature != "age" {
		t.Errorf("AUC went from %v to %v with %+v", without.AUC(), with.AUC(), details)
	}
	if reason := model.Explain(sampletest.Must(model.Top(t.Context(), 1))(t), false)[0]; !strings.Contains(reason, "age") {
		t.Errorf("the best pair is explained by %q", reason)
	}
}

// The sample is large enough for sparse lists of related egos, for a hub that leads its pairs, and for a shortlist.
func TestShortlistsFindTheBestPairs(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 6400, 10).Network
	whole.Attributes = nil
	s := sampletest.Draw(t, whole, design.Ego, 0.2, 1)
	ties, hub := slices.Collect(whole.Graph.All()), s.Unsampled(6400)[77]
	for v := graph.Node(0); v < 6400; v += 2 {
		ties = append(ties, graph.Pair{U: hub, V: v})
	}
	whole.Graph = graph.New(6400, ties)
	s = design.Egos(whole, s.Sampled())
	for _, m := range []link.Method{auto.Method{}, method.Jaccard} {
		model := linktest.Fit(t, m, s)
		quick, ofNodes := sampletest.Must(model.Top(t.Context(), 500))(t), sampletest.Must(model.PerNode(t.Context(), 2))(t)
		if model.Exact() != (m == method.Jaccard) || len(ofNodes) < 5120 {
			t.Errorf("%s: exact is %v, with %d pairs for the nodes", m.Name(), model.Exact(), len(ofNodes))
		}
		var pairs []graph.Pair
		for _, l := range ofNodes {
			pairs = append(pairs, l.Pair)
		}
		if !slices.Equal(sampletest.Must(model.Score(t.Context(), pairs))(t), ofNodes) {
			t.Errorf("%s: a pair's score depends on its company", m.Name())
		}
		model.Exhaustive = true
		exact := sampletest.Must(model.Top(t.Context(), 500))(t)
		if missed := slices.DeleteFunc(exact, func(l link.Link) bool { return slices.Contains(quick, l) }); len(missed) > 5 || len(missed) > 0 && m == method.Jaccard {
			t.Errorf("%s missed %d of the best pairs", m.Name(), len(missed))
		}
	}
}

// A lone pair reads only the egos that it needs, by directory at a hub. A whole row reads them all.
func TestAutoScoresAPairAloneAsInARow(t *testing.T) {
	const nodes = 4000
	base := sampletest.Generate(t, "dcsbm", nodes, 8).Graph
	whole := sampletest.Rule(nodes, func(u, v int) bool {
		return base.Has(graph.Node(u), graph.Node(v)) || min(u, v) < 12 && (u*7+v*v)%5 < 4
	})
	s := sampletest.Draw(t, whole, design.Ego, 0.3, 1)
	scorer, others := linktest.Fit(t, auto.Method{}, s).Scorer, s.Unsampled(nodes)
	if s.Sampled()[0] >= 12 || others[0] >= 12 {
		t.Fatal("the sample needs a hub among the egos and one among the others")
	}
	rows, cols := others[:30], others[30:]
	inRows := make([]float64, len(rows)*len(cols))
	scorer.Block(inRows, rows, cols)
	var pairs []graph.Pair
	var want []float64
	for i := 0; i < len(inRows); i += 211 {
		pairs, want = append(pairs, graph.Pair{U: rows[i/len(cols)], V: cols[i%len(cols)]}), append(want, inRows[i])
	}
	for i := range pairs {
		alone := []float64{0}
		if scorer.Pairs(alone, pairs[i:i+1]); alone[0] != want[i] {
			t.Fatalf("%v scores %v alone and %v in a row", pairs[i], alone[0], want[i])
		}
	}
	if got := sampletest.Must(link.ScorePairs(t.Context(), scorer, s.Graph, pairs, 2))(t); !slices.Equal(got, want) {
		t.Error("a list of pairs scores differently from the rows")
	}
}
