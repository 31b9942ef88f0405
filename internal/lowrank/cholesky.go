package lowrank

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
)

// SolvePositive overwrites each row of b with a⁻¹ times it, and a with its Cholesky
// factor. Unlike gonum's, it runs on vector kernels and all cores, and can be
// cancelled. Cost: O(n³/3 + 2n²·rows).
func SolvePositive(ctx context.Context, workers int, a, b *mat.Dense) error {
	const block = 32
	n, _ := a.Dims()
	// forward continues the solution of L·x = row over the columns from lo to hi, for four rows at once.
	forward := func(m *mat.Dense, first, last, lo, hi int, triangle func(int) []float64) {
		var rows [4][]float64
		for r := range rows {
			rows[r] = m.RawRowView(min(first+r, last-1))
		}
		for j := lo; j < hi; j++ {
			factor := triangle(j)
			for r, sum := range kernel.FourDots(factor[:j], &rows) {
				if first+r < last {
					rows[r][j] = (rows[r][j] - sum) / factor[j]
				}
			}
		}
	}
	for lo := 0; lo < n; lo += block {
		hi := min(n, lo+block)
		for i := lo; i < hi; i++ {
			forward(a, i, i+1, lo, i, a.RawRowView)
			row := a.RawRowView(i)
			pivot := row[i] - kernel.FourDots(row[:i], &[4][]float64{row, row, row, row})[0]
			if !(pivot > 0) {
				return errors.New("the matrix is not positive definite")
			}
			row[i] = math.Sqrt(pivot)
		}
		if err := par.Spans(ctx, workers, n-hi, 64, func(_, from, to int) {
			for ; from < to; from += 4 {
				forward(a, hi+from, hi+to, lo, hi, a.RawRowView)
			}
		}); err != nil {
			return err
		}
	}
	// With everything reversed, the backward pass is a forward one too.
	reversed := mat.NewDense(n, n, nil)
	for i := range n {
		for j, x := range a.RawRowView(i)[:i+1] {
			reversed.Set(n-1-j, n-1-i, x)
		}
	}
	rows, _ := b.Dims()
	return par.Spans(ctx, workers, rows, 16, func(_, first, last int) {
		for _, triangle := range []*mat.Dense{a, reversed} {
			for lo := 0; lo < n; lo += block {
				for from := first; from < last; from += 4 {
					forward(b, from, last, lo, min(n, lo+block), triangle.RawRowView)
				}
			}
			for i := first; i < last; i++ {
				slices.Reverse(b.RawRowView(i))
			}
		}
	})
}
