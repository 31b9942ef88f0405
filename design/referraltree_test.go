package design

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestTreeSumsMatchDenseMatrices(t *testing.T) {
	const n, decay = 30, 0.6
	rng, f, terms := rand.New(rand.NewPCG(1, 2)), &forest{}, make([]float64, n)
	correlations := mat.NewDense(n, n, nil)
	for i := range n {
		recruiter := max(rng.IntN(i+3)-3, noRecruiter)
		f.add(0, recruiter, 0, 0)
		for j := 0; j < i && recruiter != noRecruiter; j++ {
			correlations.Set(i, j, decay*correlations.At(recruiter, j))
			correlations.Set(j, i, correlations.At(i, j))
		}
		correlations.Set(i, i, 1)
		terms[i] = rng.NormFloat64()
	}
	vector := mat.NewVecDense(n, terms)
	offDiagonal := mat.Inner(vector, correlations, vector) - floats.Dot(terms, terms)
	if got, want := f.covariance(terms, decay), offDiagonal; math.Abs(got-want) > 1e-9 {
		t.Errorf("the covariance is %v, want %v", got, want)
	}
	var want mat.VecDense
	if err := want.SolveVec(correlations, mat.NewVecDense(n, slices.Repeat([]float64{1 + decay}, n))); err != nil {
		t.Fatal(err)
	}
	if got := f.leastSquares(decay); !floats.EqualApprox(got, want.RawVector().Data, 1e-9) {
		t.Errorf("the weights are %v, want %v", got, want.RawVector().Data)
	}
}
