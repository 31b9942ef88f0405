package estimate_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func analyze(s *sample.Sample, workers int) *unsample.Analysis {
	return unsample.Analyze(sample.NewSurvey(s), unsample.Options{}, run.Env{Workers: workers})
}

func estimates(t *testing.T, s *sample.Sample, statistics ...statistic.Statistic) []interval.Estimate {
	t.Helper()
	return sampletest.Must(analyze(s, 1).Estimate(t.Context(), statistics...))(t).Groups[0]
}

func exact(t *testing.T, n graph.Network, statistics ...statistic.Statistic) []float64 {
	t.Helper()
	return sampletest.Must(statistic.Evaluate(t.Context(), n, run.Env{}, statistics...))(t)
}

var leaves = statistic.Func("up_to_8_ties", func(n graph.Network) (count float64) {
	for _, degree := range n.Graph.Degrees() {
		if degree <= 8 {
			count++
		}
	}
	return count
})

func TestIntervalsCoverUnderEveryDesign(t *testing.T) {
	whole := sampletest.Geometric(300, 12)
	terms := []statistic.Statistic{statistic.Clustering, statistic.Ties, statistic.Triangles, statistic.Modularity, leaves}
	truth := exact(t, whole, terms...)
	for _, how := range []sample.Design{design.Ego, design.Snowball, design.Induced, design.Incident} {
		const repeats = 10
		rate := 0.35
		if how == design.Snowball {
			rate = 0.1
		}
		var covered, cases, clustering float64
		for seed := range repeats {
			for i, e := range estimates(t, sampletest.Draw(t, whole, how, rate, seed), terms...) {
				if i == 0 {
					clustering += e.Value / repeats
				}
				if e.Defined() != (i < 3 || how == design.Ego) || !e.Defined() && e.Note == "" {
					t.Fatalf("%s: term %d is %v", how.Name(), i, e)
				}
				if e.Defined() {
					cases++
				}
				if e.Covers(truth[i]) {
					covered++
				}
			}
		}
		sampletest.Near(t, how.Name()+" coverage", covered/cases, 0.95, 0.11)
		sampletest.Near(t, how.Name()+" mean clustering", clustering, truth[0], 0.07*truth[0])
	}
}

func TestClusteringAllowsForShortLists(t *testing.T) {
	whole := sampletest.Geometric(400, 14)
	truth := exact(t, whole, statistic.Clustering)[0]
	for name, c := range map[string]struct {
		rate float64
		sampletest.Lists
	}{
		"capped census": {1, sampletest.Lists{Chance: 1, Totals: true, Protocol: sample.Protocol{MaxNominations: 6}}},
		"totals":        {0.5, sampletest.Lists{Chance: 0.6, Totals: true}},
		"rate":          {0.5, sampletest.Lists{Chance: 0.6, Protocol: sample.Protocol{ReportingRate: 0.6}}},
	} {
		s := sampletest.Must(c.Survey(whole, c.rate, run.Env{}.Rand(name, 0)))(t)
		if e := estimates(t, s, statistic.Clustering)[0]; math.Abs(e.Value/truth-1) > 0.1 || e.High == e.Low {
			t.Errorf("%s: the clustering is %v, want %.3f", name, e, truth)
		}
	}
}

func TestEachQuantityHasOneAnswer(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "dcsbm", 300, 10).Network, design.Ego, 0.3, 1)
	analysis := analyze(s, 2)
	degrees := sampletest.Must(analysis.Degrees(t.Context(), nil))(t)[0]
	got := estimates(t, s, statistic.MeanDegree, statistic.Mean(statistic.Degree), statistic.LargestEigenvalue,
		statistic.Clustering, statistic.Triangles)
	nodes, mean := sampletest.Must(analysis.NodesOver(t.Context(), 10, statistic.Degree))(t)[0], 0.0
	for v := range graph.Node(300) {
		mean += nodes.Of(v, 0).Value / 300
	}
	for _, value := range []float64{got[0].Value, got[1].Value, mean} {
		sampletest.Near(t, "mean degree", value, degrees.Mean.Value, 1e-6)
	}
	sampletest.Near(t, "largest eigenvalue", got[2].Value, degrees.LargestEigenvalue.Value, 1e-9)
	wedges := 300 * (degrees.SecondMoment.Value - degrees.Mean.Value) / 2
	sampletest.Near(t, "triangles", got[4].Value/(got[3].Value*wedges/3), 1, 1e-4)

	terms := append(estimate.Usual(), statistic.PathLength, leaves)
	if !slices.Equal(estimates(t, s, terms...), sampletest.Must(analysis.Estimate(t.Context(), terms...))(t).Groups[0]) {
		t.Error("the estimates depend on the workers")
	}
}

func TestMeanOfAColumnIsExactOnlyWithARoster(t *testing.T) {
	whole, term := sampletest.Geometric(400, 8), statistic.Mean(statistic.Column{Attribute: "x"})
	column := graph.Attribute{Name: "x", Levels: []string{"0", "1"}, Numbers: []float64{0, 1}}
	for v := range int32(400) {
		column.Codes = append(column.Codes, min(v%4, 1))
	}
	whole.Attributes = []graph.Attribute{column}
	s := sampletest.Draw(t, whole, design.Ego, 0.25, 1)
	if e := estimates(t, s, term)[0]; e != interval.Exact(0.75) {
		t.Errorf("with a roster the mean is %v", e)
	}
	for _, v := range s.Unsampled(400) {
		column.Codes[v] = graph.Missing
	}
	e := estimates(t, s, term)[0]
	standardError := math.Sqrt(e.Value * (1 - e.Value) * (1 - 0.25) / 99)
	sampletest.Near(t, "width from the respondents alone", e.High-e.Low, 4*standardError, 0.3*standardError)
}

func TestKnownTiesCountAmongTheTriangles(t *testing.T) {
	seen := sampletest.Rule(12, func(u, v int) bool { return u < 4 && v == u+4 })
	spec := design.Egos(seen, []graph.Node{0, 1, 2, 3}).Spec()
	spec.Known = sampletest.Rule(12, func(u, _ int) bool { return u >= 8 }).Graph
	got := estimates(t, sample.Assemble(seen, spec), statistic.Ties, statistic.Triangles)
	if !(got[0].Low >= 10 && got[1].Low >= 4) {
		t.Errorf("4 ties seen and a known clique of 4 give %v ties and %v triangles", got[0], got[1])
	}
}

func TestLevelsAndFaultyStatistics(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Geometric(100, 8), design.Ego, 0.4, 1)
	im := sampletest.Must(unsample.Impute(t.Context(), s, run.Env{}))(t)
	usual, zero := sampletest.Must(im.Stats(t.Context(), 0.95))(t), sampletest.Must(im.Stats(t.Context(), 0))(t)
	if *usual != *zero {
		t.Errorf("level 0 gives %v, and 0.95 gives %v", zero, usual)
	}
	if _, err := im.Stats(t.Context(), 95); err == nil || !strings.Contains(err.Error(), "0.95") {
		t.Errorf("level 95 gives %v", err)
	}
	fault := errors.New("fault")
	failing := statistic.Funcs([]string{"x"}, func(context.Context, graph.Network) ([]float64, error) { return nil, fault })
	if _, err := analyze(s, 2).Estimate(t.Context(), failing); !errors.Is(err, fault) {
		t.Errorf("a statistic's error became %v", err)
	}
	_, err := analyze(sampletest.Draw(t, s.Network, design.Induced, 0.5, 1), 1).Nodes(t.Context(), statistic.Degree)
	if !errors.Is(err, impute.ErrIncompletable) {
		t.Errorf("the nodes of an induced sample give %v", err)
	}
}

func TestNodeIntervalsCover(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 500, 12).Network
	s, measures := sampletest.Draw(t, whole, design.Ego, 0.3, 1), statistic.DefaultMeasures(statistic.Options{})
	got := sampletest.Must(analyze(s, 2).NodesOver(t.Context(), 40, measures...))(t)[0]
	truth := sampletest.Must(analyze(sampletest.Draw(t, whole, design.Whole, 1, 0), 1).Nodes(t.Context(), measures...))(t)[0]
	for m, name := range got.Names {
		var covered, cases, leading float64
		for v := range graph.Node(500) {
			e, want := got.Of(v, m), truth.Of(v, m)
			if leading += got.Leading(v, m); s.IsSampled(v) && name == "degree" && e != want {
				t.Fatalf("an ego's degree is %v, want %v", e, want)
			} else if !want.Defined() || s.IsSampled(v) {
				continue
			}
			if cases++; e.Low == e.High {
				t.Fatalf("the %s of a non-ego is given as certain", name)
			} else if e.Covers(want.Value) {
				covered++
			}
		}
		sampletest.Near(t, name+" coverage", covered/cases, 0.95, 0.06)
		sampletest.Near(t, name+" leaders", leading, 10, 1e-9)
	}
}

func TestHiddenEgosShowWhatDrawsReproduce(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "block", 400, 12).Network, design.Ego, 0.5, 1)
	checks := sampletest.Must(analyze(s, 2).CheckDraws(t.Context()))(t)[0]
	missed := slices.DeleteFunc(slices.Clone(checks), func(c estimate.Reproduction) bool { return c.Holds })
	if len(checks) < 8 || len(missed) > 0 {
		t.Errorf("a block model gives %d checks, and misses %+v", len(checks), missed)
	}
	// No draw keeps the long distances of a ring lattice.
	ring := sampletest.Rule(600, func(u, v int) bool { return v-u <= 4 || v-u >= 596 })
	analysis := analyze(sampletest.Draw(t, ring, design.Ego, 0.5, 1), 2)
	sampletest.Must(analysis.CheckDraws(t.Context()))(t)
	if !strings.Contains(strings.Join(analysis.Warnings(), " "), "path_length") {
		t.Errorf("a ring lattice gives the warnings %q", analysis.Warnings())
	}
}
