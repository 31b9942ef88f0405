package gen_test

import (
	"math"
	"slices"
	"testing"

	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fixture"
	"github.com/unsample/unsample/run"
)

func TestModelsHitTheirDegreeOnAnyWorkers(t *testing.T) {
	for _, model := range gen.Models() {
		for _, spec := range []gen.Spec{{Nodes: 5000, Degree: 9}, {Nodes: 500, Degree: 100}, {Nodes: 12, Degree: 11}} {
			spec.Model = model.Name
			g := fixture.Must(gen.Generate(t.Context(), spec, run.Env{Workers: 1}))(t).Graph
			fixture.Near(t, model.Name+"'s mean degree", 2*float64(g.Ties())/float64(spec.Nodes), spec.Degree, 0.04*spec.Degree)
			again := fixture.Must(gen.Generate(t.Context(), spec, run.Env{Workers: 3}))(t).Graph
			if !slices.Equal(slices.Collect(g.All()), slices.Collect(again.All())) {
				t.Errorf("%s depends on the workers", model.Name)
			}
		}
	}
}

func TestTiesFollowTheStatedProbabilities(t *testing.T) {
	for _, model := range []string{"block", "product", "distance", "er", "dcsbm"} {
		network := fixture.Generate(t, model, 1000, 40)
		var expected, found [12]float64
		for v := range graph.Node(1000) {
			for u := range v {
				p := network.Probability(u, v)
				bin := min(len(found)-1, int(-math.Log2(p)))
				if expected[bin] += p; network.Graph.Has(u, v) {
					found[bin]++
				}
			}
		}
		for bin := range found {
			fixture.Near(t, model+"'s ties", found[bin], expected[bin], 4*math.Sqrt(expected[bin])+1)
		}
	}
}

// In the limit a share 2/(m + 2) of Barabási-Albert nodes keep the least degree, m.
func TestPreferentialAttachment(t *testing.T) {
	g, least := fixture.Generate(t, "ba", 20000, 6).Graph, 0.0
	for v := range graph.Node(g.Nodes()) {
		if g.Degree(v) == 3 {
			least++
		}
	}
	fixture.Near(t, "the share of degree 3", least/20000, 0.4, 0.015)
}
