package diagnose_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/diagnose"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// worst returns the text of the first of the gravest findings, and its severity.
func worst(s *sample.Sample) diagnose.Finding {
	findings := append(diagnose.Check([]*sample.Sample{s}), diagnose.Finding{})
	return slices.MaxFunc(findings, func(a, b diagnose.Finding) int { return cmp.Compare(a.Severity, b.Severity) })
}

func changed(s *sample.Sample, change func(*sample.Spec)) *sample.Sample {
	spec := s.Spec()
	change(&spec)
	return sample.Assemble(s.Network, spec)
}

func attribute(name string, nodes, levels int, level func(v int) int) []graph.Attribute {
	a := graph.Attribute{Name: name}
	for l := range levels {
		a.Levels = append(a.Levels, strconv.Itoa(l))
	}
	for v := range nodes {
		a.Codes = append(a.Codes, int32(level(v)))
	}
	return []graph.Attribute{a}
}

func TestContradictionsStopAndNameTheOptionThatFits(t *testing.T) {
	whole, rng := sampletest.Generate(t, "dcsbm", 2000, 8).Network, run.Env{}.Rand("diagnose", 0)
	whole.Attributes = nil
	egos := design.Choose(rng, 2000, 600)
	crawl, fire := sampletest.Draw(t, whole, design.BreadthFirst, 0.1, 0), sampletest.Draw(t, whole, design.ForestFire, 0.1, 0)
	classes, sexes := whole, whole.Keep(func(u, v graph.Node) bool { return u%2 != v%2 })
	classes.Attributes = attribute("class", 2000, 50, func(v int) int { return v % 50 })
	sexes.Attributes = attribute("sex", 2000, 2, func(v int) int { return v % 2 })
	inClasses := slices.DeleteFunc(design.Choose(rng, 2000, 1900), func(v graph.Node) bool { return v%50 >= 15 })
	merged := sampletest.Naming(whole, egos, 0.5, sample.Protocol{Symmetrised: true}, rng)
	for _, c := range []struct {
		s        *sample.Sample
		severity diagnose.Severity
		names    string
	}{
		{sampletest.Answering(whole, crawl.Order(), nil), diagnose.Stop, "listed before them"},
		{sampletest.Answering(whole, crawl.Sampled(), nil), diagnose.Stop, "`design=crawl`"},
		{design.Egos(whole, crawl.Sampled()), diagnose.Caution, "`design=crawl`"},
		{changed(design.FromNodes(design.Induced, whole, fire.Order()), func(s *sample.Spec) { s.Response = 0 }), diagnose.Stop, "forest fire"},
		{sampletest.Answering(classes, inClasses, nil), diagnose.Stop, "`clusters=class`"},
		{sampletest.Answering(sexes, egos, nil), diagnose.Stop, "`mode=sex`"},
		{changed(merged, func(s *sample.Spec) { s.Symmetrised, s.LostDirection = false, true }), diagnose.Stop, "`symmetrised`"},
		{merged, diagnose.Passed, ""},
		{changed(sampletest.Naming(whole, egos, 1, sample.Protocol{MaxNominations: 6}, rng), func(s *sample.Spec) { s.MaxNominations = 0 }),
			diagnose.Caution, "`max-nominations=6`"},
		{sampletest.Answering(whole, sampletest.Selective(whole.Graph, 0.3, 0.5, rng), nil), diagnose.Passed, "correct for that"},
	} {
		if got := worst(c.s); got.Severity != c.severity || !strings.Contains(got.Text, c.names) {
			t.Errorf("got %+v, want severity %d and %s", got, c.severity, c.names)
		}
	}
}

func TestRandomSamplesPass(t *testing.T) {
	stopped := 0
	for _, model := range []string{"dcsbm", "ba", "distance"} {
		whole := sampletest.Generate(t, model, 600, 8).Network
		for seed := range 100 {
			s := sampletest.Draw(t, whole, []sample.Design{design.Ego, design.Induced}[seed%2], []float64{0.1, 0.2, 0.5}[seed%3], seed)
			if worst(changed(s, func(s *sample.Spec) { s.Response, s.LostDirection = 0, true })).Severity == diagnose.Stop {
				stopped++
			}
		}
	}
	sampletest.Near(t, "samples stopped of 300", float64(stopped), 0, 1)
}

func TestAssumptionsSayHowFarTheResponseMovedTheAnswer(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 2000, 10).Network
	groups := []*sample.Sample{sampletest.Answering(whole, sampletest.Selective(whole.Graph, 0.3, 0.6, run.Env{}.Rand("who", 0)), nil)}
	who, truth := diagnose.WhoAnswered(groups), float64(whole.Ties())
	sampletest.Near(t, "slope", who.Slope, 0.6, 0.2)
	sampletest.Near(t, "ties", who.Ties/truth, 1, 0.04)
	if said := strings.Join(diagnose.Assumptions(groups), " "); who.UncorrectedTies < 1.08*truth || !strings.Contains(said, "ties by -") {
		t.Errorf("%v ties uncorrected, and: %s", who.UncorrectedTies, said)
	}
}
