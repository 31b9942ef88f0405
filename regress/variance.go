package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/internal/fitted"
)

type standardError struct{ value, freedom float64 }

// standardErrors adds two variances. The residuals show that of errors which are independent between clusters, the
// unknown parts of the terms included. The draws show what is shared across clusters, such as an error in the number
// of ties. Degrees of freedom are combined as by Satterthwaite (1946).
func (f *frame) standardErrors(s *solution) []standardError {
	var influence mat.Dense // a coefficient is the product of its row with the scaled outcome
	influence.Mul(s.contrasts, s.basis)
	adjusted, residuals := s.adjustedInfluence(&influence), s.residuals()
	shared, sharedFreedom := s.sharedVariances(&influence)
	errors := make([]standardError, len(s.coefficients))
	for j := range errors {
		_, own := f.sumByCluster(adjusted.RawRowView(j), residuals)
		variance := own + shared[j]
		freedom := s.freedom(influence.RawRowView(j))
		if shared[j] > 0 {
			freedom = variance * variance / (own*own/freedom + shared[j]*shared[j]/sharedFreedom)
		}
		errors[j] = standardError{math.Sqrt(variance), freedom}
	}
	return errors
}

// eachCluster visits the rows of each group if errors are clustered, and else each row alone.
func (f *frame) eachCluster(visit func(lo, hi int)) {
	for g := range f.samples {
		if f.clustered {
			visit(f.starts[g], f.starts[g+1])
			continue
		}
		for row := f.starts[g]; row < f.starts[g+1]; row++ {
			visit(row, row+1)
		}
	}
}

// sumByCluster takes the product of two columns in each cluster, and returns the sum of those and of their squares.
func (f *frame) sumByCluster(a, b []float64) (sum, squares float64) {
	f.eachCluster(func(lo, hi int) {
		product := floats.Dot(a[lo:hi], b[lo:hi])
		sum, squares = sum+product, squares+product*product
	})
	return sum, squares
}

// residuals returns the scaled residuals, less any part along the instruments that the correction leaves.
func (s *solution) residuals() []float64 {
	residuals := s.scaled(difference(s.outcome.fixed, s.fitted()))
	columns, _ := s.basis.Dims()
	for i := range columns {
		floats.AddScaled(residuals, -floats.Dot(s.basis.RawRowView(i), residuals), s.basis.RawRowView(i))
	}
	return residuals
}

// adjustedInfluence undoes the shrinking of each cluster's residuals by its own leverage, which gives the estimators
// HC2 and CR2 (Bell and McCaffrey 2002). For a cluster's part Q of the basis, Q'(I − QQ')^−½ = (I − Q'Q)^−½ Q', so
// no matrix is larger than the number of columns.
func (s *solution) adjustedInfluence(influence *mat.Dense) *mat.Dense {
	adjusted := mat.DenseCopyOf(influence)
	columns, _ := s.basis.Dims()
	s.eachCluster(func(lo, hi int) {
		if hi == lo+1 {
			leverage := 0.0
			for i := range columns {
				leverage += s.basis.At(i, lo) * s.basis.At(i, lo)
			}
			for j := range s.coefficients {
				adjusted.Set(j, lo, influence.At(j, lo)*unshrink(leverage))
			}
		} else if hi > lo {
			part := s.basis.Slice(0, columns, lo, hi)
			adjusted.Slice(0, len(s.coefficients), lo, hi).(*mat.Dense).Product(s.contrasts, unshrinking(part), part)
		}
	})
	return adjusted
}

// unshrink returns (1 − leverage)^−½, or 0 for a residual that the fit forces to be 0.
func unshrink(leverage float64) float64 {
	if leverage > 1-1e-10 {
		return 0
	}
	return 1 / math.Sqrt(1-leverage)
}

// unshrinking applies unshrink to the eigenvalues of part × part'.
func unshrinking(part mat.Matrix) *mat.Dense {
	var leverage mat.SymDense
	leverage.SymOuterK(1, part)
	var eigen mat.EigenSym
	eigen.Factorize(&leverage, true) // a finite symmetric matrix always has one
	factors := eigen.Values(nil)
	for i, value := range factors {
		factors[i] = unshrink(value)
	}
	var vectors, result mat.Dense
	eigen.VectorsTo(&vectors)
	result.Product(&vectors, mat.NewDiagDense(len(factors), factors), vectors.T())
	return &result
}

// freedom returns the effective number of clusters that carry a coefficient (Carter, Schnepel and Steigerwald 2017),
// less the share that the fit uses up.
func (s *solution) freedom(influence []float64) float64 {
	sum, squares := s.sumByCluster(influence, influence)
	clusters, spent := s.rowsUsed(), len(s.coefficients)
	if s.clustered {
		clusters, spent = s.groupsUsed(), 1
	}
	return min(sum*sum/squares, float64(clusters-spent))
}

// sharedVariances returns, for each coefficient, how much more it varies over the draws than it would if their
// clusters were independent, and the degrees of freedom of that.
func (s *solution) sharedVariances(influence *mat.Dense) (variances []float64, freedom float64) {
	variances, draws := make([]float64, len(s.coefficients)), float64(len(s.draws))
	if draws == 1 {
		return variances, math.Inf(1)
	}
	shifts := make([][]float64, len(variances))
	for d := range s.draws {
		shift := s.scaled(s.shift(d, -1))
		for j := range variances {
			sum, squares := s.sumByCluster(influence.RawRowView(j), shift)
			variances[j] += (sum*sum - squares) / (draws - 1)
			shifts[j] = append(shifts[j], sum)
		}
	}
	for j := range variances {
		variances[j] = withModelError(variances[j])
		if s.repeats != nil { // their correction is as uncertain as the mean of so many draws
			variances[j] += stat.Variance(shifts[j], nil) / float64(len(s.repeats))
		}
	}
	return variances, draws - 1
}

// withModelError adds, to a variance that rows share over the draws, that from the faults of the draws themselves.
// Those too are shared by the rows, and are known to be in proportion to it.
func withModelError(shared float64) float64 {
	return max(0, shared) * (1 + fitted.ModelError.Value*fitted.ModelError.Value)
}
