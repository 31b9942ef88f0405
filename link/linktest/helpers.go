package linktest

import (
	"testing"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// Fit fits a method, or fails the test.
func Fit(t *testing.T, method link.Method, s *sample.Sample) *link.Model {
	t.Helper()
	return sampletest.Must(link.Fit(t.Context(), method, s, run.Env{}))(t)
}

// Rank tallies a model on all the pairs that its sample left open of a whole network.
func Rank(t *testing.T, model *link.Model, whole *graph.Graph) *accuracy.Ranking {
	t.Helper()
	ranking, _, err := accuracy.Rank(t.Context(), model.Scorer, model.Sample.Against(whole), 0, run.Env{})
	return sampletest.Must(ranking, err)(t)
}
