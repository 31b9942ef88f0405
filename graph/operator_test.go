package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOperatorEqualsMultiply(t *testing.T) {
	const nodes = 2<<columnBits + 1001
	rng := rand.New(rand.NewPCG(1, 2))
	pairs := randomPairs(rng, nodes, 200_000)
	for i := range 5000 {
		pairs[i].U = nodes - 1 // a hub, with ties in every strip
	}
	g := New(nodes, pairs)
	x, got, want := make([]float64, nodes), make([]float64, nodes), make([]float64, nodes)
	for v := range x {
		x[v], got[v] = rng.NormFloat64(), 1
	}
	g.Multiply(1, want, x)
	if g.Operator(3)(got, x); !slices.Equal(got, want) {
		t.Error("the products differ")
	}
}
