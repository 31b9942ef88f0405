package sample_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestEgoSampleSeesExactlyTheEgosRows(t *testing.T) {
	whole := sampletest.Generate(t, "er", 50, 6).Network
	times := make([]float64, 50)
	for seed := range 1000 {
		s := sampletest.Draw(t, whole, design.Ego, 0.2, seed)
		for _, ego := range s.Sampled() {
			times[ego]++
		}
		want := slices.DeleteFunc(slices.Collect(whole.Graph.All()), func(p graph.Pair) bool {
			return !slices.Contains(s.Sampled(), p.U) && !slices.Contains(s.Sampled(), p.V)
		})
		if len(s.Sampled()) != 10 || !slices.Equal(slices.Collect(s.Graph.All()), want) {
			t.Fatalf("seed %d: wrong sample", seed)
		}
	}
	for _, count := range times {
		sampletest.Near(t, "times sampled", count, 200, 50)
	}
}

func TestNewRefusesContradictions(t *testing.T) {
	path := sampletest.Rule(4, func(u, v int) bool { return v == u+1 })
	for name, spec := range map[string]sample.Spec{
		"no egos":          {Design: design.Ego, Population: 4},
		"unseen tie":       {Design: design.Ego, Population: 4, Sampled: []graph.Node{1}},
		"small population": {Design: design.Ego, Population: 3, Sampled: []graph.Node{1, 2}},
		"unknown ego":      {Design: design.Ego, Population: 9, Sampled: []graph.Node{1, 2, 7}},
	} {
		if _, err := sample.New(path, spec); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestHoldoutHidesAndDrawsWithoutBias(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "dcsbm", 300, 12).Network, design.Ego, 0.4, 1)
	rng := rand.New(rand.NewPCG(1, 1))
	h := s.Hide(s.Folds(4, rng)[0])
	shared := func(u, v graph.Node) float64 {
		return float64(len(graph.Common(nil, h.Train.Graph.Neighbors(u), h.Train.Graph.Neighbors(v))))
	}
	var pairs, ties, wantShared float64
	for _, u := range h.Probes {
		for _, v := range h.Train.Unsampled(300) {
			if !h.Counts(u, v) {
				continue
			}
			if h.Train.Graph.Has(u, v) {
				t.Fatal("a hidden tie is in the training sample")
			}
			if pairs++; s.Graph.Has(u, v) {
				ties++
			} else {
				wantShared += shared(u, v)
			}
		}
	}
	sampletest.Near(t, "hidden pairs", float64(h.Pairs()), pairs, 0)
	sampletest.Near(t, "hidden ties", float64(len(slices.Collect(h.Ties()))), ties, 0)
	var nonTies, gotShared float64
	h.NonTies().Draw(rng, 200000, 200000, func(p graph.Pair, weight float64) {
		nonTies, gotShared = nonTies+weight, gotShared+weight*shared(p.U, p.V)
	})
	sampletest.Near(t, "weighted non-ties", nonTies, pairs-ties, 0.01*pairs)
	sampletest.Near(t, "weighted shared egos", gotShared, wantShared, 0.015*wantShared)
}
