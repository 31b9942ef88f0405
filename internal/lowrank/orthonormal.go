package lowrank

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/kernel"
)

// Whitener returns the upper triangular T that makes the columns of X·T
// orthonormal, given gram = XᵀX, and for each column the squared length that is
// left after removing the earlier ones. A column j with no more than floor(j)
// left is dependent: T subtracts its projection but does not scale it, and
// later columns ignore it. This is Gram-Schmidt in gram's inner product, O(cols³).
func Whitener(gram *mat.Dense, floor func(j int) float64) (t *mat.Dense, left []float64) {
	n, _ := gram.Dims()
	// Row j of these holds column j of T, and of gram·T.
	columns, images := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
	left = make([]float64, n)
	for j := range n {
		column, image := columns.RawRowView(j), images.RawRowView(j)
		column[j] = 1
		copy(image, gram.RawRowView(j))
		for i := range j {
			if left[i] > floor(i) {
				along := images.At(i, j)
				floats.AddScaled(column[:i+1], -along, columns.RawRowView(i)[:i+1])
				floats.AddScaled(image[j:], -along, images.RawRowView(i)[j:])
			}
		}
		if left[j] = image[j]; left[j] > floor(j) {
			floats.Scale(1/math.Sqrt(left[j]), column)
			floats.Scale(1/math.Sqrt(left[j]), image)
		}
	}
	return mat.DenseCopyOf(columns.T()), left
}

// orthonormalize makes the columns of x orthonormal by repeated Cholesky QR
// (Fukaya et al. 2014). A column that stays dependent is replaced by noise.
func orthonormalize(workers int, x kernel.Matrix, rng *rand.Rand) {
	const dependent, sound, maxPasses = 1e-5, 0.3, 20
	wasDependent := make([]bool, x.Cols)
	for range maxPasses {
		gram := kernel.Cross(workers, x, x)
		t, left := Whitener(gram, func(j int) float64 { return dependent * gram.At(j, j) })
		kernel.Transform(workers, x, kernel.FromDense(t))
		done := true
		for j := range x.Cols {
			length := gram.At(j, j)
			done = done && left[j] > sound*length
			isDependent := left[j] <= dependent*length
			if isDependent && (wasDependent[j] || length == 0) {
				for i := range x.Rows {
					randomize(x.Row(i)[j:j+1], rng)
				}
				isDependent = false
			}
			wasDependent[j] = isDependent
		}
		if done {
			return
		}
	}
}
