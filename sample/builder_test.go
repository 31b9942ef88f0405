package sample_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func build(t *testing.T, b *sample.Builder) *sample.Sample {
	t.Helper()
	return sampletest.Must(b.Build(t.Context(), run.Env{}))(t).Samples[0]
}

func listTies(s *sample.Sample) string {
	var ties []string
	for tie := range s.All() {
		ties = append(ties, s.IDs.Name(tie.U)+s.IDs.Name(tie.V))
	}
	return strings.Join(ties, " ")
}

func TestBuilderKeepsWhatWasAnswered(t *testing.T) {
	for rule, want := range map[sample.TieRule]string{
		sample.Either: "ab ac bd", sample.Both: "ab bd", sample.Directed: "ab ba bd ca",
	} {
		b := &sample.Builder{Design: design.Ego, Direction: sample.Nominations, Protocol: sample.Protocol{Ties: rule}}
		g := b.Group("", 9)
		g.Respondent("c", sample.Answer{Weight: 3}, "a")
		g.Respondent("a", sample.Answer{Weight: 1}, "b", "b")
		g.Respondent("b", sample.Answer{Weight: 2}, "a", "d")
		g.Attribute("d", "age", "10")
		g.Attribute("a", "age", "9")
		s := build(t, b)
		got := fmt.Sprint(listTies(s), s.Answer(0).Weight, s.Answer(2).Weight, s.PooledReturns(), s.Attribute("AGE").Numbers, b.Found().Repeats)
		if want += "1 3 {2 1} [9 10] 1"; got != want {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
	}
}

func TestNewKeepsWeightsWithUnsortedEgosAndCopiesItsLists(t *testing.T) {
	whole := sampletest.Rule(6, func(u, v int) bool { return v == u+1 })
	egos, answers := []graph.Node{4, 0, 2}, []sample.Answer{{Weight: 40}, {Weight: 1}, {Weight: 20}}
	spec := sample.Spec{Design: design.Ego, Population: 6, Sampled: egos, Answers: answers}
	s := sampletest.Must(sample.New(whole, spec))(t)
	egos[0], answers[0].Weight = 5, 7
	if got := fmt.Sprint(s.Sampled(), s.Order(), s.Answer(0).Weight, s.Answer(1).Weight, s.Answer(2).Weight); got != "[0 2 4] [4 0 2] 1 20 40" {
		t.Errorf("got %s", got)
	}
}

func TestAWholeNetworkObservesEveryPair(t *testing.T) {
	if s := design.Census(sampletest.Rule(4, func(u, _ int) bool { return u == 0 })); !s.Observed(1, 2) || !s.IsExact() {
		t.Error("a non-tie of a whole network is unobserved")
	}
}

func TestDirectionIsToldFromTheRows(t *testing.T) {
	whole, rng := sampletest.Generate(t, "dcsbm", 400, 10).Network, run.Env{}.Rand("direction", 0)
	egos := design.Choose(rng, 400, 120)
	ties := slices.Collect(design.Egos(whole, egos).All())
	egoFirst := slices.Clone(ties)
	for i, tie := range egoFirst {
		if !slices.Contains(egos, tie.U) {
			egoFirst[i] = graph.Pair{U: tie.V, V: tie.U}
		}
	}
	nominations := func(chance float64) []graph.Pair {
		return slices.Collect(sampletest.Naming(whole, egos, chance, sample.Protocol{}, rng).Nominations().All())
	}
	stray := nominations(0.6)
	stray[0] = graph.Pair{U: stray[0].V, V: stray[0].U}
	for name, c := range map[string]struct {
		rows []graph.Pair
		want bool
	}{
		"each tie once":              {ties, false},
		"each tie once, egos first":  {egoFirst, false},
		"and one of them back again": {append(slices.Clone(egoFirst), graph.Pair{U: egoFirst[0].V, V: egoFirst[0].U}), false},
		"complete lists":             {nominations(1), true},
		"seldom returned":            {nominations(0.15), true},
		"one row reversed":           {stray, true},
	} {
		b, rows := &sample.Builder{Design: design.Ego}, sample.Rows{IDs: whole.IDs, Population: 400, Sampled: egos}
		rows.Ties = [][]graph.Pair{c.rows}
		b.Add(rows)
		if build(t, b); b.Found().Nominations != c.want {
			t.Errorf("%s: taken as nominations is %v", name, !c.want)
		}
	}
}

func TestBuilderRefusesWhatCannotBe(t *testing.T) {
	for want, change := range map[string]func(*sample.Builder, *sample.Group){
		"no weight above 0":    func(_ *sample.Builder, g *sample.Group) { g.Respondent("b", sample.Answer{Weight: 2}) },
		"neither is an ego":    func(_ *sample.Builder, g *sample.Group) { g.Tie("b", "c") },
		"reports 9 ties":       func(_ *sample.Builder, g *sample.Group) { g.Respondent("b", sample.Answer{Total: 9, HasTotal: true}) },
		"no column \"sex\"":    func(b *sample.Builder, _ *sample.Group) { b.Mode = "sex" },
		"no attribute \"age\"": func(b *sample.Builder, _ *sample.Group) { b.Attributes = []string{"age"} },
		"is lost":              func(b *sample.Builder, _ *sample.Group) { b.Symmetrised, b.Ties = true, sample.Both },
	} {
		b := &sample.Builder{Design: design.Ego}
		g := b.Group("", 5)
		g.Respondent("a", sample.Answer{}, "b")
		change(b, g)
		if _, err := b.Build(t.Context(), run.Env{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
