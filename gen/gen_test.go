package gen_test

import (
	"math"
	"slices"
	"testing"

	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestModelsHitTheirDegreeOnAnyWorkers(t *testing.T) {
	for _, model := range gen.Models() {
		for _, spec := range []gen.Spec{{Nodes: 5000, Degree: 9}, {Nodes: 500, Degree: 100}, {Nodes: 12, Degree: 11}} {
			spec.Model = model.Name
			g := sampletest.Must(gen.Generate(t.Context(), spec, run.Env{Workers: 1}))(t).Graph
			sampletest.Near(t, model.Name+"'s mean degree", 2*float64(g.Ties())/float64(spec.Nodes), spec.Degree,
				0.04*spec.Degree)
			again := sampletest.Must(gen.Generate(t.Context(), spec, run.Env{Workers: 3}))(t).Graph
			if !slices.Equal(slices.Collect(g.All()), slices.Collect(again.All())) {
				t.Errorf("%s depends on the workers", model.Name)
			}
		}
	}
}

func TestTiesFollowTheStatedProbabilities(t *testing.T) {
	for _, model := range []string{"block", "product", "distance", "er", "dcsbm"} {
		network := sampletest.Generate(t, model, 1000, 40)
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
			sampletest.Near(t, model+"'s ties", found[bin], expected[bin], 4*math.Sqrt(expected[bin])+1)
		}
	}
}

// In the limit a share 2/(m + 2) of Barabási-Albert nodes keep the least degree, m.
func TestPreferentialAttachment(t *testing.T) {
	g, least := sampletest.Generate(t, "ba", 20000, 6).Graph, 0.0
	for v := range graph.Node(g.Nodes()) {
		if g.Degree(v) == 3 {
			least++
		}
	}
	sampletest.Near(t, "the share of degree 3", least/20000, 0.4, 0.015)
}
