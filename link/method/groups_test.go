package method_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/link/linktest"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestPoolingBeatsSmallGroupsAlone(t *testing.T) {
	var samples []*sample.Sample
	var holdouts []*sample.Holdout
	for g := range 30 {
		whole := sampletest.Must(gen.Generate(t.Context(), gen.Spec{Model: "dcsbm", Nodes: 30 + 3*g, Degree: 6, Blocks: 4}, run.Env{Seed: uint64(g)}))(t)
		s := sampletest.Draw(t, whole.Network, design.Ego, 0.25, g)
		s = sampletest.InGroup(s, fmt.Sprint(g))
		samples, holdouts = append(samples, s), append(holdouts, s.Against(whole.Graph))
	}
	// One group that was asked in full, and one without ties, must not get in the way.
	idle := []*sample.Sample{sampletest.Draw(t, sampletest.Generate(t, "er", 20, 4).Network, design.Ego, 1, 0), design.Egos(graph.Numbered(graph.New(9)), []graph.Node{0, 1})}
	for i, s := range append(idle, samples...) {
		if i < len(idle) {
			s.Attributes = []graph.Attribute{{Name: samples[0].Attributes[0].Name}}
		}
		s.Attributes = s.Attributes[:1]
	}
	fit := func(m link.Method, workers int) (scorers []link.Scorer) {
		for _, model := range sampletest.Must(link.FitGroups(t.Context(), m, slices.Concat(samples, idle), run.Env{Workers: workers}))(t) {
			scorers = append(scorers, model.Scorer)
			sampletest.Must(model.Top(t.Context(), 5))(t)
		}
		return scorers[:len(samples)]
	}
	rank := func(scorers []link.Scorer) *accuracy.Ranking {
		ranking, _, err := accuracy.RankGroups(t.Context(), scorers, holdouts, 0, run.Env{})
		return sampletest.Must(ranking, err)(t)
	}
	pooled, alone := rank(fit(method.Auto{}, 1)), rank(fit(struct{ link.Method }{method.Auto{}}, 2))
	if pooled.AveragePrecision() <= alone.AveragePrecision() {
		t.Errorf("average precision is %v pooled, and %v alone", pooled.AveragePrecision(), alone.AveragePrecision())
	}
	ties, _ := pooled.Totals()
	sampletest.Near(t, "sum of probabilities", pooled.Sum/ties, 1, 0.1)
	sampletest.Near(t, "sum on three workers", rank(fit(method.Auto{}, 3)).Sum, pooled.Sum, 0)
}

func TestAttributeOfRespondentsAloneIsLeftOut(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "dcsbm", 600, 12).Network, design.Ego, 0.4, 0)
	for _, v := range s.Unsampled(s.Population()) {
		s.Attributes[0].Codes[v] = graph.Missing
	}
	if used := sampletest.Must(link.Fit(t.Context(), method.Auto{}, s, run.Env{}))(t).Info.Details.(auto.Details).Attributes; slices.Contains(used, s.Attributes[0].Name) {
		t.Errorf("it used %v", used)
	}
}

func TestShortlistsMergeFromShares(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "dcsbm", 6500, 6).Network, design.Ego, 0.2, 0)
	for _, m := range []link.Method{method.Auto{}, method.ResourceAllocation} {
		linktest.CheckShares(t, sampletest.Must(link.Fit(t.Context(), m, s, run.Env{}))(t))
	}
}
