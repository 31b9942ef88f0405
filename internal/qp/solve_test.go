package qp

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestSolutionsMeetTheOptimalityConditions(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n, width := 2+rng.IntN(60), 1+rng.IntN(14)
		p, dense := Problem{H: NewBand(n, width), Total: 10}, mat.NewDense(n, n, nil)
		for i := range n {
			p.Linear, p.Weights = append(p.Linear, 5*rng.NormFloat64()), append(p.Weights, 0.5+rng.Float64())
			row := make([]float64, n)
			for j := max(0, i-width); j <= i; j++ {
				row[j] = rng.NormFloat64()
				for k := max(0, i-width); k <= j; k++ {
					p.H.Add(j, k, row[j]*row[k])
				}
			}
			dense.RankOne(dense, 1, mat.NewVecDense(n, row), mat.NewVecDense(n, row))
		}
		s, err := p.Solve(t.Context(), 1e-9)
		if err != nil {
			t.Fatal(err)
		}
		var gradient mat.VecDense
		gradient.MulVec(dense, mat.NewVecDense(n, s.X))
		slopes := gradient.RawVector().Data
		floats.Sub(slopes, p.Linear)
		floats.Div(slopes, p.Weights)
		floats.AddConst(-floats.Min(slopes), slopes)
		if floats.Min(s.X) < 0 || floats.Dot(slopes, s.X) > 1e-6 || math.Abs(floats.Dot(p.Weights, s.X)-10) > 1e-8 {
			t.Errorf("seed %d: the solution is not optimal", seed)
		}
	}
}
