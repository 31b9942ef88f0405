package sample_test

import (
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link/linktest"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestDrawnNonTiesStandForAll(t *testing.T) {
	base := sampletest.Generate(t, "dcsbm", 120, 12).Network
	for name, whole := range map[string]graph.Network{
		"undirected": base, "directed": linktest.Oriented(base, 0.4), "two modes": linktest.TwoMode(base),
		"directed, two modes": linktest.Oriented(linktest.TwoMode(base), 0.4),
	} {
		s := sampletest.Draw(t, whole, design.Ego, 0.4, 1)
		h, rng := s.Hide(s.Sampled()[:15]), run.Env{}.Rand("draws", 0)
		var pairs, all, drawn float64
		size := func(p graph.Pair) float64 { return float64(1 + h.Train.Graph.Degree(p.U)*h.Train.Graph.Degree(p.V)) }
		h.NonTies().Visit(rng, 1e6, func(p graph.Pair, weight float64) { pairs, all = pairs+weight, all+size(p) })
		h.NonTies().Draw(rng, 1e5, 1e5, func(p graph.Pair, weight float64) { drawn += weight * size(p) })
		for range h.Ties() {
			pairs++
		}
		sampletest.Near(t, name+": pairs", pairs, float64(h.Pairs()), 0)
		sampletest.Near(t, name+": drawn over all", drawn/all, 1, 0.015)
	}
}
