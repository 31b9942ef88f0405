package lowrank

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// SignedRoot writes the symmetric part of z as F·S·Fᵀ, where S is diagonal and
// holds positive ones followed by minus ones.
func SignedRoot(z mat.Matrix) (f *mat.Dense, positive int, err error) {
	values, f, err := SymmetricEigen(z)
	if err != nil {
		return nil, 0, err
	}
	for _, value := range values {
		if value >= 0 {
			positive++
		}
	}
	f.Apply(func(_, j int, x float64) float64 { return x * math.Sqrt(math.Abs(values[j])) }, f)
	return f, positive, nil
}
