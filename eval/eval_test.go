package eval_test

import (
	"testing"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestStudyFindsNoSignalInNoise(t *testing.T) {
	network := sampletest.Generate(t, "er", 600, 30).Network
	whole := sampletest.Draw(t, network, design.Whole, 1, 0)
	for _, s := range []*sample.Sample{whole, design.Egos(network, []graph.Node{}), sampletest.Draw(t, network, design.Ego, 0.5, 1)} {
		results, err := eval.LinkStudy{Methods: []link.Method{method.SE{Rank: 4}}}.Run(t.Context(), []*sample.Sample{s},
			run.Env{})
		if s.Graph.Ties() == 0 {
			if err == nil {
				t.Error("a sample without egos was evaluated")
			}
			continue
		}
		if err != nil || len(results[0].Runs) != 10 {
			t.Fatalf("got %v, error %v", results, err)
		}
		sampletest.Near(t, "AUC", results[0].AUC, 0.5, 0.02)
		sampletest.Near(t, "base rate", results[0].BaseRate, 0.05, 0.003)
	}
}

func TestDegreeStudyShowsTheBiasOfThinning(t *testing.T) {
	whole := sampletest.Draw(t, sampletest.Generate(t, "er", 2000, 20).Network, design.Whole, 1, 0)
	study := eval.DegreeStudy{Methods: []degree.Method{degree.Auto{}, degree.Raw{}},
		Designs: []sample.Design{design.Induced}, Rate: 0.4, Repeats: 3}
	results := sampletest.Must(study.Run(t.Context(), whole, run.Env{}))(t)
	sampletest.Near(t, "bias of the mean degree", float64(results.Bias[0].Mean), -0.6, 0.02)
	if corrected, raw := results.KS[0].Median, results.KS[1].Median; corrected > 0.1 || raw < 0.8 {
		t.Errorf("K-S is %v corrected and %v raw", corrected, raw)
	}
}
