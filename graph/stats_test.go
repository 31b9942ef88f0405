package graph_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/sample/sampletest"
)

func TestStatsMatchDenseAlgebra(t *testing.T) {
	for _, model := range []string{"dcsbm", "ba", "distance"} {
		g := sampletest.Generate(t, model, 150, 8).Graph
		got, a := sampletest.Must(g.Stats(t.Context(), 2))(t), sampletest.Adjacency(g)
		var square, cube mat.Dense
		square.Mul(a, a)
		cube.Mul(&square, a)
		sampletest.Near(t, "triangles", got.Triangles, mat.Trace(&cube)/6, 0)
		sampletest.Near(t, "clustering", got.Clustering, mat.Trace(&cube)/(mat.Sum(&square)-mat.Trace(&square)), 1e-12)

		var x, y []float64
		for tie := range g.All() {
			u, v := float64(g.Degree(tie.U)), float64(g.Degree(tie.V))
			x, y = append(x, u, v), append(y, v, u)
		}
		sampletest.Near(t, "assortativity", got.Assortativity, stat.Correlation(x, y, nil), 1e-10)
		sampletest.Near(t, "largest eigenvalue", got.LargestEigenvalue, mat.Norm(singularValues(a), math.Inf(1)), 1e-8)
	}
}

func singularValues(a mat.Matrix) mat.Vector {
	var svd mat.SVD
	svd.Factorize(a, mat.SVDNone)
	values := svd.Values(nil)
	return mat.NewVecDense(len(values), values)
}

func TestCentralizationOfKnownGraphs(t *testing.T) {
	for want, tied := range map[float64]func(u, v int) bool{
		1:               func(_, v int) bool { return v == 1 },
		0:               func(_, _ int) bool { return true },
		(9 - 3.0) / 8.0: func(u, _ int) bool { return u == 0 }, // a star: the centre is 1/√2, and each leaf a third of that
	} {
		sampletest.Near(t, "centralization", sampletest.Must(sampletest.Rule(10, tied).Graph.Stats(t.Context(), 1))(t).Eigencentralization, want, 1e-6)
	}
}
