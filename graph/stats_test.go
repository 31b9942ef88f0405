package graph_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/sample/sampletest"
)

func TestTrianglesAndEigenvalueMatchDenseAlgebra(t *testing.T) {
	for _, model := range []string{"dcsbm", "ba", "distance"} {
		g := sampletest.Generate(t, model, 150, 8).Graph
		a := sampletest.Adjacency(g)
		var square, cube mat.Dense
		square.Mul(a, a)
		cube.Mul(&square, a)
		for v, triangles := range sampletest.Must(g.Triangles(t.Context(), 2))(t) {
			sampletest.Near(t, "triangles", float64(triangles), cube.At(v, v)/2, 0)
		}
		sampletest.Near(t, "wedges", g.Wedges(), (mat.Sum(&square)-mat.Trace(&square))/2, 0)
		eigenvalue, _, err := g.Leading(t.Context(), 2)
		want := mat.Norm(singularValues(a), math.Inf(1))
		sampletest.Near(t, "largest eigenvalue", sampletest.Must(eigenvalue, err)(t), want, 1e-8)
	}
}

func singularValues(a mat.Matrix) mat.Vector {
	var svd mat.SVD
	svd.Factorize(a, mat.SVDNone)
	values := svd.Values(nil)
	return mat.NewVecDense(len(values), values)
}
