package estimate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestPlugInMatchesDenseAlgebra(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "block", 150, 20).Network, design.Ego, 0.3, 1)
	model := sampletest.Must(link.Fit(t.Context(), method.SE{Rank: 4}, s, run.Env{}))(t)
	p := sampletest.Adjacency(s.Graph)
	for _, l := range sampletest.Must(model.Top(t.Context(), 1<<30))(t) {
		p.Set(int(l.U), int(l.V), min(max(l.Score, 0), 1))
		p.Set(int(l.V), int(l.U), min(max(l.Score, 0), 1))
	}
	var square, cube, vectors mat.Dense
	square.Mul(p, p)
	cube.Mul(&square, p)
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(150, p.RawMatrix().Data), true)
	eigen.VectorsTo(&vectors)
	leading := mat.Col(nil, 149, &vectors)
	for v := range leading {
		leading[v] = math.Abs(leading[v])
	}
	got := sampletest.Must(PlugIn(t.Context(), model, run.Env{}))(t)
	sampletest.Near(t, "density", got.Density.Value, mat.Sum(p)/(150*149), 1e-7)
	sampletest.Near(t, "clustering", got.Clustering.Value, mat.Trace(&cube)/(mat.Sum(&square)-mat.Trace(&square)), 1e-6)
	sampletest.Near(t, "eigencentralization", got.Eigencentralization.Value, graph.Centralization(leading, 150), 1e-6)
}
