// Package lowrank finds the leading eigenvectors of large symmetric operators,
// and through them truncated singular value decompositions.
package lowrank

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
)

// Operator is a symmetric matrix with no negative eigenvalue, such as A·Aᵀ.
type Operator interface {
	Size() int
	// Apply sets dst to the operator times x, which is one line wide.
	Apply(workers int, dst, x kernel.Matrix)
}

// Options say what Leading must find.
type Options struct {
	// Rank is the number of eigenvectors wanted.
	Rank int
	// Tolerance bounds each residual ‖Gu − λu‖ as a share of λ.
	Tolerance float64
	// Start, if set, fills the first columns of the search block with guesses.
	Start kernel.Matrix
	// Rand fills the other columns.
	Rand    *rand.Rand
	Workers int
	// MaxCycles, if set, stops the search early, for callers that need only a rough subspace.
	MaxCycles int
}

// Eigen is a partial eigendecomposition.
type Eigen struct {
	// Values fall. There are fewer than the rank asked for if the rest are zero.
	Values []float64
	// Block holds the eigenvectors in its first columns. The others approximate
	// the next eigenvectors, and help to start a similar problem.
	Block kernel.Matrix
	// Residual is the largest ‖Gu − λu‖/λ.
	Residual float64
	// Converged says that the tolerance, or the limit of float32, was reached.
	Converged bool
}

// Vectors returns the eigenvectors of the Values.
func (e Eigen) Vectors() kernel.Matrix { return e.Block.Columns(0, len(e.Values)) }

const (
	// roundoff is the share of the largest eigenvalue that float32 cannot resolve.
	roundoff  = 1e-6
	maxCycles = 100
	maxDegree = 24
	// span is the number of rows in one task.
	span = 8192
)

// Width returns the number of vectors that Leading iterates to find rank of them.
func Width(size, rank int) int { return min(size, kernel.Pad(rank+max(6, rank/5))) }

// Bytes returns about how much memory Leading needs, apart from the operator's.
func Bytes(size, rank int) int64 {
	width := Width(size, rank)
	return 2*kernel.MatrixBytes(size, width) + 3*kernel.MatrixBytes(size, kernel.Line) + 600*int64(width)*int64(width)
}

// search is the state of one subspace iteration.
type search struct {
	Options
	op Operator
	// After a Rayleigh-Ritz step x holds the Ritz vectors and image the operator times x.
	x, image          kernel.Matrix
	values, residuals []float64
	panels            [3]kernel.Matrix
}

// Leading finds the largest eigenvalues and their vectors by Chebyshev-filtered
// subspace iteration (Zhou, Saad, Tiago and Chelikowsky 2006). The block is
// wider than the rank, so repeated eigenvalues are all found. A cycle costs one
// product with the operator for each degree of the filter, and O(size · width²).
func Leading(ctx context.Context, op Operator, opts Options) (Eigen, error) {
	n := op.Size()
	opts.Rank = min(opts.Rank, n)
	if opts.Rank < 1 {
		return Eigen{Converged: true}, nil
	}
	width := Width(n, opts.Rank)
	s := &search{Options: opts, op: op, x: kernel.NewMatrix(n, width), image: kernel.NewMatrix(n, width)}
	s.start()
	firstDegree := 3
	if opts.Start.Cols >= width {
		firstDegree = maxDegree
	}
	for cycle := 0; ; cycle++ {
		orthonormalize(s.Workers, s.x, s.Rand)
		if err := s.rayleighRitz(ctx); err != nil {
			return Eigen{}, err
		}
		found := s.nonZero()
		settled := 0
		for settled < found && s.excess(settled) <= 1 {
			settled++
		}
		if done := settled == found; done || width == n || cycle == cmp.Or(s.MaxCycles, maxCycles) {
			result := Eigen{Values: s.values[:found], Block: s.x, Converged: done || width == n}
			for j, value := range result.Values {
				result.Residual = max(result.Residual, s.residuals[j]/value)
			}
			return result, nil
		}
		// Ritz values of a random block understate the top of the spectrum, so degrees rise by steps.
		if err := s.filter(ctx, settled, found, min(maxDegree, firstDegree<<min(cycle, 8))); err != nil {
			return Eigen{}, err
		}
	}
}

func (s *search) start() {
	given := min(s.Start.Cols, s.x.Cols)
	if given > 0 {
		kernel.Copy(s.Workers, s.x.Columns(0, given), s.Start)
	}
	seed := s.Rand.Uint64()
	par.Sweep(s.Workers, s.x.Rows, span, func(_, lo, hi int) {
		rng := rand.New(rand.NewPCG(seed, uint64(lo)))
		for i := lo; i < hi; i++ {
			randomize(s.x.Row(i)[given:], rng)
		}
	})
}

// randomize fills row with noise, four values from each draw.
func randomize(row []float32, rng *rand.Rand) {
	var bits uint64
	for j := range row {
		if j%4 == 0 {
			bits = rng.Uint64()
		}
		row[j] = (float32(int16(bits)) + 0.5) / (1 << 15)
		bits >>= 16
	}
}

// nonZero counts the wanted Ritz values that stand clear of rounding.
func (s *search) nonZero() int {
	found := 0
	for found < s.Rank && s.values[found] > roundoff*s.values[0] {
		found++
	}
	return found
}

// excess returns the factor by which vector j's residual must still shrink.
func (s *search) excess(j int) float64 {
	return s.residuals[j] / (s.Tolerance*s.values[j] + roundoff*s.values[0])
}

func panel(m kernel.Matrix, col int) kernel.Matrix {
	return m.Columns(col, min(col+kernel.Line, m.Cols))
}

var errNoEigen = errors.New("the eigendecomposition of a small matrix failed")

// SymmetricEigen decomposes the symmetric part of a small square matrix. The values fall.
func SymmetricEigen(m mat.Matrix) (values []float64, vectors *mat.Dense, err error) {
	n, _ := m.Dims()
	negated := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			negated.SetSym(i, j, -(m.At(i, j)+m.At(j, i))/2)
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(negated, true) {
		return nil, nil, errNoEigen
	}
	values, vectors = eigen.Values(nil), &mat.Dense{}
	floats.Scale(-1, values)
	eigen.VectorsTo(vectors)
	return values, vectors, nil
}

// rayleighRitz turns the orthonormal x into the best eigenvectors in its span.
func (s *search) rayleighRitz(ctx context.Context) error {
	for col := 0; col < s.x.Cols; col += kernel.Line {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.op.Apply(s.Workers, panel(s.image, col), panel(s.x, col))
	}
	values, vectors, err := SymmetricEigen(kernel.Cross(s.Workers, s.x, s.image))
	if err != nil {
		return err
	}
	rotation := kernel.FromDense(vectors)
	kernel.Transform(s.Workers, s.x, rotation)
	kernel.Transform(s.Workers, s.image, rotation)
	s.values = values

	squares := make([][]float64, par.Count(s.x.Rows, span))
	par.Sweep(s.Workers, s.x.Rows, span, func(_, lo, hi int) {
		sums, values := make([]float64, s.Rank), values[:s.Rank]
		for i := lo; i < hi; i++ {
			x, image := s.x.Row(i)[:len(sums)], s.image.Row(i)[:len(sums)]
			for j, value := range values {
				miss := float64(image[j]) - value*float64(x[j])
				sums[j] += miss * miss
			}
		}
		squares[lo/span] = sums
	})
	s.residuals = make([]float64, s.Rank)
	for _, sums := range squares {
		floats.Add(s.residuals, sums)
	}
	for j, sum := range s.residuals {
		s.residuals[j] = math.Sqrt(sum)
	}
	return nil
}
