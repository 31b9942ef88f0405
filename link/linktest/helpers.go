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
func Rank(t *testing.T, model *link.Model, whole graph.Network) *accuracy.Ranking {
	t.Helper()
	ranking, _, err := accuracy.Rank(t.Context(), model.Scorer, model.Sample.AgainstNetwork(whole), 0, run.Env{})
	return sampletest.Must(ranking, err)(t)
}

// Oriented returns a directed network in which each tie of another is named by one end, or by both at some chance.
func Oriented(whole graph.Network, mutual float64) graph.Network {
	rng := run.Env{}.Rand("directions", 0)
	var arcs []graph.Pair
	for tie := range whole.Graph.All() {
		back := graph.Pair{U: tie.V, V: tie.U}
		if rng.Float64() < mutual {
			arcs = append(arcs, tie, back)
		} else {
			arcs = append(arcs, []graph.Pair{tie, back}[rng.IntN(2)])
		}
	}
	return whole.WithArcs(graph.NewDigraph(1, whole.Graph.Nodes(), arcs))
}

// TwoMode returns a network with every third node in a mode of its own, and only the ties that join the modes.
func TwoMode(whole graph.Network) graph.Network {
	whole.Mode = &graph.Attribute{Name: "mode", Levels: []string{"a", "b"}}
	for v := range int32(whole.Graph.Nodes()) {
		whole.Mode.Codes = append(whole.Mode.Codes, min(v%3, 1))
	}
	return whole.Keep(whole.Dyads().Allows)
}

// Merged returns the sample of the ties that a rule makes of a directed sample's nominations.
func Merged(s *sample.Sample, rule sample.TieRule) *sample.Sample {
	spec, answered := s.Spec(), make([]bool, s.Population())
	for _, ego := range s.Sampled() {
		answered[ego] = true
	}
	spec.Ties = rule
	return sample.Assemble(rule.Seen(s.Network, s.Arcs, answered), spec)
}
