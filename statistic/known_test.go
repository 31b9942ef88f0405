package statistic_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func valueOf(t *testing.T, term *statistic.Term, n graph.Network) float64 {
	t.Helper()
	return sampletest.Must(term.Of(t.Context(), n))(t)[0]
}

func TestEigencentralizationOfKnownGraphs(t *testing.T) {
	for want, tied := range map[float64]func(u, v int) bool{
		1: func(_, v int) bool { return v == 1 },
		0: func(_, _ int) bool { return true },
		// A star: the centre is 1/√2, and each leaf a third of that.
		(9 - 3.0) / 8.0: func(u, _ int) bool { return u == 0 },
	} {
		sampletest.Near(t, "centralization", valueOf(t, statistic.Eigencentralization, sampletest.Rule(10, tied)), want, 1e-6)
	}
}

func TestModularityFindsARingOfCliques(t *testing.T) {
	const cliques, size = 8, 6
	ring := sampletest.Rule(cliques*size, func(u, v int) bool {
		return u/size == v/size || v == u+1 || u == 0 && v == cliques*size-1
	})
	const inside = size * (size - 1) / 2
	sampletest.Near(t, "modularity", valueOf(t, statistic.Modularity, ring), inside/(inside+1.0)-1.0/cliques, 1e-12)
}

// In a random graph whose ties pass on 2 infections a case, the share s infected solves s = 1 − exp(−2s).
func TestOutbreakSizeOfARandomGraph(t *testing.T) {
	const nodes, degree = 2000, 10
	rng := run.Env{}.Rand("ties", 0)
	term := sampletest.Must(statistic.OutbreakSize(2.0 / degree))(t)
	var ties []graph.Pair
	for range nodes * degree {
		ties = append(ties, graph.Pair{U: rng.Int32N(nodes), V: rng.Int32N(nodes)})
	}
	plain := graph.Numbered(graph.New(nodes, ties[:len(ties)/2]))
	sampletest.Near(t, "outbreak", valueOf(t, term, plain), 0.7968, 0.01)
	sampletest.Near(t, "directed outbreak", valueOf(t, term, plain.WithArcs(graph.NewDigraph(1, nodes, ties))), 0.7968, 0.01)
}

func TestSampledSourcesAreUnbiasedAndVaryWithTheSeed(t *testing.T) {
	network := sampletest.Generate(t, "ba", 3000, 10).Network
	measure := func(s *statistic.Subject) []float64 {
		return sampletest.Must(s.Evaluate(t.Context(), statistic.PathLength, statistic.Mean(statistic.Betweenness)))(t)
	}
	exact := statistic.NewSubject(network, run.Env{})
	want := measure(exact)
	var got [2][]float64
	for seed := range uint64(12) {
		rough := statistic.NewSubject(network, run.Env{Seed: seed})
		rough.Rough = true
		for i, x := range measure(rough) {
			got[i] = append(got[i], x)
		}
		if exact.Sampled() || !rough.Sampled() {
			t.Fatalf("Sampled is %v when exact, and %v when rough", exact.Sampled(), rough.Sampled())
		}
	}
	for i, values := range got {
		mean, spread := stat.MeanStdDev(values, nil)
		sampletest.Near(t, "mean over seeds", mean, want[i], 4*spread/math.Sqrt(12))
		if floats.Min(values) == floats.Max(values) || spread > 0.01*mean {
			t.Errorf("the values over seeds are %v", values)
		}
	}
}
