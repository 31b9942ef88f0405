package unsample_test

import (
	"context"
	"testing"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// leaves counts the nodes with one tie. It is all that a new statistic needs.
type leaves struct{}

func (leaves) Names() []string { return []string{"leaves"} }

func (leaves) Of(_ context.Context, n graph.Network) ([]float64, error) {
	count := 0.0
	for _, degree := range n.Graph.Degrees() {
		if degree == 1 {
			count++
		}
	}
	return []float64{count}, nil
}

func TestANewStatisticWorksThroughAnalysis(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 600, 4).Network
	truth := sampletest.Must(leaves{}.Of(t.Context(), whole))(t)[0]
	for _, d := range []sample.Design{design.Ego, systematic{}} {
		survey := sample.NewSurvey(sampletest.Draw(t, whole, d, 0.4, 0))
		e := sampletest.Must(unsample.Analyze(survey, unsample.Options{}, unsample.Env{}).Estimate(t.Context(), leaves{}))(t).Get(0, "leaves")
		if !e.Covers(truth) || e.High > 2.5*e.Low {
			t.Errorf("%s: got %v, and truly %v", d.Name(), e, truth)
		}
	}
}
