package unsample_test

import (
	"math/rand/v2"
	"testing"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/design/designtest"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

// systematic asks every so many nodes of the roster, from a random start. It is all that a new design needs.
type systematic struct{}

func (systematic) Name() string { return "systematic" }

func (systematic) Traits() sample.Traits {
	return sample.Traits{Holds: "every tie of every so many nodes", Summary: "%s of %s among %s", ListsNodes: true, Egocentric: true}
}

func (systematic) Observed(s *sample.Sample, p graph.Pair) bool {
	return s.IsSampled(p.U) || s.IsSampled(p.V)
}

func (d systematic) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	var asked []graph.Node
	for at := rng.Float64() / rate; int(at) < whole.Graph.Nodes(); at += 1 / rate {
		asked = append(asked, graph.Node(at))
	}
	return design.FromNodes(d, whole, asked), nil
}

func TestANewDesignWorksThroughAnalysis(t *testing.T) {
	designtest.Run(t, systematic{})
	whole := sampletest.Generate(t, "dcsbm", 400, 10).Network
	s := sampletest.Draw(t, whole, systematic{}, 0.3, 0)
	analysis := unsample.Analyze(sample.NewSurvey(s), unsample.Options{}, unsample.Env{})
	table := sampletest.Must(analysis.Estimate(t.Context(), statistic.Ties, statistic.Clustering))(t)
	truth := sampletest.Must(statistic.Evaluate(t.Context(), whole, run.Env{}, statistic.Ties, statistic.Clustering))(t)
	for i, e := range table.Groups[0] {
		if !e.Covers(truth[i]) || e.High > 2*e.Low {
			t.Errorf("%s is %v, and truly %v", table.Names[i], e, truth[i])
		}
	}
	designtest.CheckDegrees(t, s, sampletest.Must(analysis.Degrees(t.Context(), nil))(t)[0])
	if links := sampletest.Must(sampletest.Must(analysis.Models(t.Context()))(t)[0].Top(t.Context(), 5))(t); len(links) != 5 {
		t.Errorf("%d ties were predicted", len(links))
	}
}
