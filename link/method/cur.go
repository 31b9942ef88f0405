package method

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// CUR is A_inᵀ A₁₁⁺ A_in, where A₁₁ holds the ties among the egos (Li et al. 2023,
// Section 2.1). Cost: O(egos³ + nodes · ties).
type CUR struct{}

// Name implements link.Method.
func (CUR) Name() string { return "cur" }

// Plan implements link.Method.
func (CUR) Plan(s *sample.Sample) (link.Cost, error) { return quadratic(s, 4+16*s.Rate()) }

// Fit implements link.Method.
func (m CUR) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	return checkpoint[*dense, struct{}](ctx, m, m.fit, s, env)
}

func (CUR) fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	defer env.Start("fitting", 0).Done()
	workers, rows, d := env.Cores(), egos.NewRows(env.Cores(), s), newDense(s)
	among, named := rows.Namers.Pick(workers, s.Sampled()), rows.Namers.Pick(workers, d.Nodes)
	// The pseudo-inverse is applied to the non-egos' columns or to the identity, whichever is narrower.
	columns := named
	if len(d.Nodes) > len(s.Sampled()) {
		n := len(s.Sampled())
		columns = kernel.NewPattern(1, n, n, func(int) int { return 1 }, func(dst []int32, a int) { dst[0] = int32(a) })
	}
	solved, err := pseudoSolve(ctx, workers, among, columns)
	if err != nil {
		return nil, link.Info{}, err
	}
	if len(d.Nodes) > len(s.Sampled()) {
		byNode := kernel.NewMatrix(len(d.Nodes), len(s.Sampled()))
		named.Mul(workers, byNode, solved)
		solved.PickTransposed(byNode, kernel.Count(len(d.Nodes)))
	}
	named.Mul(workers, d.Scores, solved)
	return d, link.Info{Scale: link.Uncalibrated}, nil
}

// pseudoSolve returns A⁺·Bᵀ for a symmetric A, as (A² + εI)⁻¹·A·Bᵀ. That needs no
// eigenvectors, and treats an eigenvalue as zero below about 10⁻⁶ of the largest.
func pseudoSolve(ctx context.Context, workers int, a, b kernel.Pattern) (kernel.Matrix, error) {
	n := a.Rows()
	times := func(rows kernel.Pattern) *mat.Dense { // rows·A
		product := mat.NewDense(rows.Rows(), n, nil)
		for i := range rows.Rows() {
			sums := product.RawRowView(i)
			for _, k := range rows.Row(i) {
				for _, j := range a.Row(int(k)) {
					sums[j]++
				}
			}
		}
		return product
	}
	square, solutions := times(a), times(b)
	ridge := 1e-12 * (1 + mat.Norm(square, 1))
	for i := range n {
		square.Set(i, i, square.At(i, i)+ridge)
	}
	if err := lowrank.SolvePositive(ctx, workers, square, solutions); err != nil {
		return kernel.Matrix{}, err
	}
	return kernel.FromDense(solutions.T()), nil
}
