package lowrank_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/sample/sampletest"
)

func gramOf(g *graph.Graph) *lowrank.Gram {
	offsets, neighbors := g.Rows()
	return lowrank.NewGram(2, kernel.Pattern{Cols: g.Nodes(), Offsets: offsets, Index: neighbors})
}

func leading(t *testing.T, g *graph.Graph, rank int) lowrank.Eigen {
	t.Helper()
	eigen := sampletest.Must(lowrank.Leading(t.Context(), gramOf(g), lowrank.Options{Rank: rank, Tolerance: 1e-5, Rand: rand.New(rand.NewPCG(1, 1)), Workers: 2}))(t)
	if !eigen.Converged {
		t.Errorf("rank %d did not converge: residual %g", rank, eigen.Residual)
	}
	return eigen
}

func TestLeadingMatchesDenseEigenvalues(t *testing.T) {
	for name, g := range map[string]*graph.Graph{
		"flat spectrum":  sampletest.Generate(t, "er", 300, 10).Graph,
		"one far ahead":  sampletest.Generate(t, "er", 300, 200).Graph,
		"hubs":           sampletest.Generate(t, "ba", 300, 4).Graph,
		"equal cliques":  sampletest.Rule(300, func(u, v int) bool { return u/5 == v/5 }).Graph,
		"rank two":       sampletest.Rule(300, func(u, v int) bool { return u < 100 && v >= 100 }).Graph,
		"one tie":        sampletest.Rule(300, func(_, v int) bool { return v == 1 }).Graph,
		"ring":           sampletest.Rule(300, func(u, v int) bool { return v-u == 1 || v-u == 299 }).Graph,
		"under one line": sampletest.Generate(t, "er", 9, 4).Graph,
	} {
		t.Run(name, func(t *testing.T) {
			var square mat.Dense
			square.Mul(sampletest.Adjacency(g), sampletest.Adjacency(g))
			want, _, err := lowrank.SymmetricEigen(&square)
			if err != nil {
				t.Fatal(err)
			}
			for _, rank := range []int{1, 7, 40} {
				eigen := leading(t, g, rank)
				u := eigen.Vectors().Dense()
				var projected mat.Dense
				projected.Product(u.T(), &square, u)
				for j, value := range want[:min(rank, len(want))] {
					got := 0.0
					if j < len(eigen.Values) {
						got = eigen.Values[j]
					}
					sampletest.Near(t, "eigenvalue", got, value, 3e-5*want[0])
				}
				if !mat.EqualApprox(&projected, mat.NewDiagDense(len(eigen.Values), eigen.Values), 3e-5*want[0]) {
					t.Errorf("rank %d: the vectors do not diagonalise the matrix", rank)
				}
			}
		})
	}
}

// A random start barely sees a few huge hubs; a bold first filter would overflow on them.
// The graph also spans several strips.
func TestLeadingOnLargeStars(t *testing.T) {
	const nodes, hubs = 300000, 4
	var ties []graph.Pair
	for v := graph.Node(hubs); v < nodes; v++ {
		for hub := range graph.Node(hubs) {
			ties = append(ties, graph.Pair{U: hub, V: v})
		}
	}
	g := graph.New(nodes, ties)
	sampletest.Near(t, "largest eigenvalue", leading(t, g, 2).Values[0], hubs*(nodes-hubs), 1e-3*nodes)
}
