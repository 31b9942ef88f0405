package auto_test

import (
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
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func clustered(t *testing.T, nodes int) graph.Network {
	t.Helper()
	return graph.Numbered(sampletest.Generate(t, "distance", nodes, 12).Graph)
}

func allLinks(t *testing.T, model *link.Model) (links []link.Link, sum float64) {
	t.Helper()
	if err := model.All(t.Context(), func(batch []link.Link) error {
		links = append(links, batch...)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	for _, l := range links {
		sum += l.Score
	}
	return links, sum
}

// checkSum checks the probabilities against the design's estimate, which they must equal, and against the truth.
func checkSum(t *testing.T, model *link.Model, whole graph.Network, tolerance float64) {
	t.Helper()
	_, sum := allLinks(t, model)
	seen := float64(model.Open.Settled())
	sampletest.Near(t, "sum over the design's estimate", sum/(design.Ties(model.Sample).Value-seen), 1, 0.03)
	sampletest.Near(t, "sum over the truth", sum/(float64(whole.Ties())-seen), 1, tolerance)
}

func TestDirectedTiesKnowReciprocity(t *testing.T) {
	whole := linktest.Oriented(clustered(t, 400), 0.3)
	s := sampletest.Draw(t, whole, design.Ego, 0.4, 1)
	model := linktest.Fit(t, auto.Method{}, s)
	checkSum(t, model, whole, 0.12)
	ours, theirs := linktest.Rank(t, model, whole), linktest.Rank(t, linktest.Fit(t, method.Returned{}, s), whole)
	if ours.AveragePrecision() < 1.05*theirs.AveragePrecision() {
		t.Errorf("average precision is %v, and %v by returning nominations", ours.AveragePrecision(),
			theirs.AveragePrecision())
	}
	links, _ := allLinks(t, model)
	chances := map[graph.Pair]float64{}
	for _, l := range links {
		chances[l.Pair] = l.Score
	}
	var returned, named, mutual, among float64
	for _, l := range links {
		if back := (graph.Pair{U: l.V, V: l.U}); s.Has(l.V, l.U) {
			returned, named = returned+l.Score, named+1
		} else if !s.IsSampled(l.V) {
			mutual, among = mutual+model.Scorer.(link.Reciprocator).Mutual(l.Score, chances[back]), among+l.Score
		}
	}
	const reciprocity = 2 * 0.3 / 1.3
	sampletest.Near(t, "nominations returned to respondents", returned/named, reciprocity, 0.07)
	sampletest.Near(t, "nominations returned among the others", mutual/among, reciprocity, 0.07)
}

func TestOneWayNominationsLeaveTiesOfRespondentsOpen(t *testing.T) {
	nominations := linktest.Oriented(clustered(t, 200), 0.4)
	for _, rule := range []sample.TieRule{sample.Either, sample.Both} {
		s := linktest.Merged(sampletest.Draw(t, nominations, design.Ego, 0.5, 1), rule)
		model, whole := linktest.Fit(t, auto.Method{}, s), rule.Apply(nominations, nominations.Arcs)
		checkSum(t, model, whole, 0.2)
		linktest.CheckLists(t, model)
		linktest.CheckShares(t, model)
		for tie := range whole.All() {
			if model.Open.Has(tie.U, tie.V) == model.Open.IsTie(tie.U, tie.V) {
				t.Fatalf("under %v, the tie %v must be either open or certain", rule, tie)
			}
		}
		if !model.Nominations().Open.Directed() {
			t.Errorf("under %v there is no model of the nominations", rule)
		}
	}
}

func TestOneModeAsked(t *testing.T) {
	whole := linktest.TwoMode(clustered(t, 300))
	var egos []graph.Node
	for v := graph.Node(0); v < 300; v += 6 {
		egos = append(egos, v)
	}
	model := linktest.Fit(t, auto.Method{}, design.Egos(whole, egos))
	checkSum(t, model, whole, 0.25)
	links, _ := allLinks(t, model)
	if len(links) != 50*200 || slices.ContainsFunc(links, func(l link.Link) bool { return !whole.Dyads().Allows(l.U, l.V) }) {
		t.Errorf("there are %d pairs, or one lies within a mode", len(links))
	}
}

func TestSelectiveAndWeightedSamplesAndCrawlsKeepTheirTotal(t *testing.T) {
	whole := graph.Numbered(sampletest.Generate(t, "dcsbm", 700, 14).Graph)
	selective := sample.Spec{Sampled: sampletest.Selective(whole.Graph, 0.3, 0.7, rand.New(rand.NewPCG(1, 2)))}
	var weighted sample.Spec
	for v := range graph.Node(700) {
		if every := 2 + 4*min(1, 12/max(1, whole.Graph.Degree(v))); int(v)%every == 0 {
			weighted.Sampled, weighted.Answers = append(weighted.Sampled, v), append(weighted.Answers,
				sample.Answer{Weight: float64(every)})
		}
	}
	for _, spec := range []sample.Spec{selective, weighted} {
		spec.Design, spec.Population = design.Ego, 700
		checkSum(t, linktest.Fit(t, auto.Method{}, sample.Assemble(design.Egos(whole, spec.Sampled).Network, spec)),
			whole, 0.15)
	}
	checkSum(t, linktest.Fit(t, auto.Method{}, sampletest.Draw(t, whole, design.WalkCrawl, 0.2, 1)), whole, 0.2)
}

func TestSymmetrisedFilesAreScaledToTheCensus(t *testing.T) {
	nominations := linktest.Oriented(clustered(t, 500), 0.3)
	seen := sampletest.Draw(t, nominations, design.Ego, 0.5, 1)
	spec := sample.Spec{Design: design.Ego, Population: 500, Sampled: seen.Sampled()}
	spec.Symmetrised = true
	s := sample.Assemble(graph.Numbered(seen.Graph), spec)
	ranking := linktest.Rank(t, linktest.Fit(t, auto.Method{}, s), graph.Numbered(nominations.Graph))
	ties, _ := ranking.Totals()
	sampletest.Near(t, "sum over the truth", ranking.Sum/ties, 1, 0.2)
}

func TestAnEarlierWaveHelpsAndNoiseIsLeftOut(t *testing.T) {
	whole, rng := linktest.Oriented(clustered(t, 300), 0.4), run.Env{}.Rand("waves", 0)
	s := sampletest.Draw(t, whole, design.Ego, 0.3, 1)
	labels := rng.Perm(300)
	var earlier, noise []graph.Pair
	for arc := range whole.All() {
		if noise = append(noise, graph.Pair{U: graph.Node(labels[arc.U]), V: graph.Node(labels[arc.V])}); rng.Float64() < 0.6 {
			earlier = append(earlier, arc)
		}
	}
	spec := s.Spec()
	spec.Others = []sample.Relation{
		{Name: "noise", Arcs: graph.NewDigraph(1, 300, noise)}, {Name: "wave 1", Arcs: graph.NewDigraph(1, 300, earlier)},
	}
	model := linktest.Fit(t, auto.Method{}, sample.Assemble(s.Network, spec))
	with, without := linktest.Rank(t, model, whole), linktest.Rank(t, linktest.Fit(t, auto.Method{}, s), whole)
	used := model.Info.Details.(auto.Details).Relations
	if !slices.Equal(used, []string{"wave 1"}) || with.AveragePrecision() < max(0.6, 1.5*without.AveragePrecision()) {
		t.Errorf("average precision went from %v to %v with %v", without.AveragePrecision(), with.AveragePrecision(), used)
	}
	if reason := model.Explain(sampletest.Must(model.Top(t.Context(), 1))(t), true)[0]; !strings.Contains(reason, "tied in wave 1") {
		t.Errorf("the best pair is explained by %q", reason)
	}
}

func TestStrongNominationsAreTheOnesReturned(t *testing.T) {
	whole := linktest.Oriented(clustered(t, 300), 0.3)
	s := sampletest.Draw(t, whole, design.Ego, 0.5, 1)
	spec := s.Spec()
	for arc := range s.All() {
		if spec.Relation.Ranks = append(spec.Relation.Ranks, 2); whole.Has(arc.V, arc.U) {
			spec.Relation.Ranks[len(spec.Relation.Ranks)-1] = 1
		}
	}
	with := linktest.Rank(t, linktest.Fit(t, auto.Method{}, sample.Assemble(s.Network, spec)), whole)
	if without := linktest.Rank(t, linktest.Fit(t, auto.Method{}, s), whole); with.AveragePrecision() < 1.2*without.AveragePrecision() {
		t.Errorf("average precision went from %v to %v", without.AveragePrecision(), with.AveragePrecision())
	}
}

func TestShortlistsOfEveryKindOfTies(t *testing.T) {
	base := clustered(t, 2700)
	directed := sampletest.Draw(t, linktest.Oriented(clustered(t, 1600), 0.4), design.Ego, 0.2, 1)
	for name, s := range map[string]*sample.Sample{
		"directed": directed, "either": linktest.Merged(directed, sample.Either),
		"two modes": sampletest.Draw(t, linktest.TwoMode(base), design.Ego, 0.2, 1),
	} {
		model := linktest.Fit(t, auto.Method{}, s)
		quick := sampletest.Must(model.Top(t.Context(), 200))(t)
		ofNodes := sampletest.Must(model.PerNode(t.Context(), 1))(t)
		if model.Exact() || slices.ContainsFunc(slices.Concat(quick, ofNodes), func(l link.Link) bool { return !model.Open.Has(l.U, l.V) }) {
			t.Errorf("%s: there is no shortlist, or it has a pair that is not open", name)
		}
		model.Exhaustive = true
		missed := slices.DeleteFunc(sampletest.Must(model.Top(t.Context(), 200))(t), func(l link.Link) bool { return slices.Contains(quick, l) })
		if len(missed) > 2 {
			t.Errorf("%s: %d of the best pairs were missed", name, len(missed))
		}
	}
}

func TestForecastCoversTheTiesInAList(t *testing.T) {
	whole := clustered(t, 800)
	model := linktest.Fit(t, auto.Method{}, sampletest.Draw(t, whole, design.Ego, 0.3, 1))
	top := sampletest.Must(model.Top(t.Context(), 300))(t)
	forecast := model.Forecast(top, 0)
	ties := len(slices.DeleteFunc(top, func(l link.Link) bool { return !whole.Has(l.U, l.V) }))
	if !forecast.Covers(float64(ties)) || forecast.High-forecast.Low > 100 {
		t.Errorf("the forecast is %v, and %d are ties", forecast, ties)
	}
}
