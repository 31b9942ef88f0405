package estimate_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func TestOddSamplesGivePossibleValuesOrReasons(t *testing.T) {
	terms := append(estimate.Usual(), statistic.Isolates, statistic.GiantComponent, statistic.Reciprocity, statistic.Nodes)
	env, count := run.Env{Workers: 1}, 0
	sampletest.OddSamples(t, 0, func(name string, s *sample.Sample) {
		t.Run(name, func(t *testing.T) {
			var model *link.Model
			if count++; impute.NeedsModel(s) && count%5 == 0 { // most go without, for speed
				model = sampletest.Must(link.Fit(t.Context(), auto.Method{}, s, env))(t)
			}
			var im *impute.Imputer
			if impute.Check(s) == nil {
				im = sampletest.Must(impute.New(t.Context(), s, model, env))(t)
				checkDraws(t, im)
			}
			got := sampletest.Must(estimate.Of(t.Context(), s, im, 0, env, terms...))(t)
			for i, traits := range statistic.Describe(s.Padded().Network, terms...) {
				checkPossible(t, terms[i].Names()[0], got[i], traits, s.PopulationKnown())
			}
			// At most a clique's triangles fit the ties.
			nodes := (1 + math.Sqrt(1+8*got[0].Value)) / 2
			if got[2].Value > nodes*(nodes-1)*(nodes-2)/6+1e-6 && got[2].Value > 0 {
				t.Errorf("%v ties cannot make %v triangles", got[0], got[2])
			}
			if im != nil && got[2].Low < exact(t, im.Certain(), statistic.Triangles)[0] {
				t.Errorf("%v triangles are fewer than were seen", got[2])
			}
			if shape, _, _ := strings.Cut(name, ","); strings.HasSuffix(name, ", ego") {
				for i, truth := range exact(t, sampletest.OddNetworks()[shape], terms...) {
					if got[i].Low == got[i].High && !got[i].Covers(truth) {
						t.Errorf("%v is given as certainly %v, and is %v", terms[i].Names(), got[i], truth)
					}
				}
			}
		})
	})
}

func checkPossible(t *testing.T, name string, e interval.Estimate, traits statistic.Traits, bounded bool) {
	t.Helper()
	const slack = 1e-9
	disordered := e.Low > e.Value+slack || e.High < e.Value-slack
	outside := e.Low < traits.Least-slack || e.High > traits.Most+slack && bounded
	if disordered || outside || math.IsInf(e.High, 0) || math.IsNaN(e.Value+e.Low+e.High) && e.Note == "" {
		t.Errorf("%s is %#v", name, e)
	}
}

func checkDraws(t *testing.T, im *impute.Imputer) {
	t.Helper()
	n, s := sampletest.Must(im.Network(t.Context(), 0, 1))(t), im.Sample()
	if slices.ContainsFunc(slices.Collect(im.Certain().All()), func(p graph.Pair) bool { return !n.Has(p.U, p.V) }) {
		t.Error("a draw lost a tie that is certain")
	}
	for tie := range n.All() {
		bothAnswered := int(max(tie.U, tie.V)) < s.Graph.Nodes() && s.IsSampled(tie.U) && s.IsSampled(tie.V)
		if !n.Dyads().Allows(tie.U, tie.V) || bothAnswered && !s.Has(tie.U, tie.V) && !s.AddsUnreported() {
			t.Errorf("a draw has the tie %v, which the sample rules out", tie)
		}
	}
	measures := []statistic.Measure{statistic.Degree, statistic.NodeClustering}
	nodes := sampletest.Must(estimate.NodesOf(t.Context(), im, 4, 0, run.Env{Workers: 1}, measures...))(t)
	for v := range graph.Node(s.IDs.Len()) {
		for m, measure := range measures {
			checkPossible(t, measure.Name(), nodes.Of(v, m), statistic.DescribeMeasure(s.Network, measure), s.PopulationKnown())
		}
	}
}
