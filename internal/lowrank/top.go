package lowrank

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/mem"
)

// Top overwrites x, a guess, with the unit eigenvector of the highest eigenvalue
// of any symmetric operator, and returns that value. It stops when the residual
// is below tolerance times the value, or after a thousand products.
//
// It is Lanczos' method in float64, restarted from the best vector so far. It
// holds a dozen vectors.
func Top(ctx context.Context, apply func(dst, x []float64), x []float64, tolerance float64) (float64, error) {
	const steps, mostRestarts = 12, 80
	basis := make([][]float64, steps+1)
	var value float64
	for range mostRestarts {
		norm := floats.Norm(x, 2)
		if norm == 0 {
			return 0, nil
		}
		basis[0] = append(basis[0][:0], x...)
		floats.Scale(1/norm, basis[0])
		tridiagonal := mat.NewDense(steps+1, steps+1, nil)
		var vectors *mat.Dense
		size, converged := 0, false
		for ; size < steps && !converged; size++ {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			if basis[size+1] == nil {
				basis[size+1] = mem.Make[float64](len(x))
			}
			current, next := basis[size], basis[size+1]
			apply(next, current)
			if size > 0 {
				floats.AddScaled(next, -tridiagonal.At(size, size-1), basis[size-1])
			}
			tridiagonal.Set(size, size, floats.Dot(next, current))
			floats.AddScaled(next, -tridiagonal.At(size, size), current)
			rest := math.Sqrt(floats.Dot(next, next))
			tridiagonal.Set(size+1, size, rest)
			tridiagonal.Set(size, size+1, rest)

			values, small, err := SymmetricEigen(tridiagonal.Slice(0, size+1, 0, size+1))
			if err != nil {
				return 0, err
			}
			value, vectors = values[0], small
			if converged = rest*math.Abs(vectors.At(size, 0)) <= tolerance*math.Abs(value); !converged {
				floats.Scale(1/rest, next)
			}
		}
		clear(x)
		for i := range size {
			floats.AddScaled(x, vectors.At(i, 0), basis[i])
		}
		if converged {
			break
		}
	}
	floats.Scale(math.Copysign(1/floats.Norm(x, 2), floats.Sum(x)), x)
	return value, nil
}
