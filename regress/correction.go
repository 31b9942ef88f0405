package regress

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// correct adds to Q'X what it is expected to lack of its value for the true terms, as in a regression with errors in
// variables (Fuller 1987). It reports whether that had to be held back, because it would have left almost nothing.
func (p *problem) correct(moments *mat.Dense, triangle *mat.TriDense, order []int) (heldBack bool) {
	if len(p.draws) == 1 {
		return false
	}
	lack := mat.NewDense(len(order), len(order), nil)
	p.addNoiseOfMeans(lack, order, p.instruments, p.columns, -1)
	for i, repeat := range p.repeats {
		p.addErrorsOfRepeat(lack, order, repeat, p.draws[i], 1/float64(len(p.repeats)))
	}
	// From Z' to Q' = R⁻ᵀZ'. A warning of condition concerns only the columns' units.
	var correction, inverse, relative mat.Dense
	_ = correction.Solve(triangle.T(), lack)
	if invert(&inverse, moments) != nil {
		return false
	}
	relative.Mul(&inverse, &correction)

	// Fuller's factor offsets the bias of dividing by an estimate.
	const mostRemoved = 0.75
	factor := max(0, 1-float64(len(order)+2)/float64(p.independentRows()))
	if removed := factor * largestLoss(&relative); removed > mostRemoved {
		factor, heldBack = factor*mostRemoved/removed, true
	}
	correction.Scale(factor, &correction)
	moments.Add(moments, &correction)
	return heldBack
}

func (p *problem) independentRows() int {
	if p.repeats != nil {
		return p.groupsUsed()
	}
	return p.rowsUsed()
}

// largestLoss returns the largest share by which I + relative shrinks any direction.
func largestLoss(relative *mat.Dense) (loss float64) {
	var eigen mat.Eigen
	if eigen.Factorize(relative, mat.EigenNone) {
		for _, value := range eigen.Values(nil) {
			loss = max(loss, -real(value))
		}
	}
	return loss
}

// addNoiseOfMeans adds factor times the part of Z'X that comes from taking means over few draws.
func (p *problem) addNoiseOfMeans(sum *mat.Dense, order []int, z, x []column, factor float64) {
	draws := 0
	for _, c := range x {
		draws = max(draws, len(c.draws))
	}
	for d := range draws {
		deviation := func(columns []column) func(int) []float64 {
			return func(j int) []float64 {
				if columns[j].draws == nil {
					return nil
				}
				return columns[j].deviation(d)
			}
		}
		p.addProducts(sum, order, deviation(z), deviation(x), factor/float64(draws*(draws-1)))
	}
}

// addErrorsOfRepeat adds factor times Z'(X − X̄) as it came out in a survey of a network whose terms are known.
func (p *problem) addErrorsOfRepeat(sum *mat.Dense, order []int, repeat *measured, truth draw, factor float64) {
	estimates := make([]column, len(p.columns))
	for j, x := range p.regressors {
		if x.ofGroup && x.measure != nil {
			estimates[j] = repeat.column(x)
		}
	}
	p.addProducts(sum, order, func(j int) []float64 {
		if estimates[j].mean == nil {
			return p.instruments[j].mean
		}
		// Where the repeat left a term undefined, the real estimate stands in.
		z := difference(estimates[j].mean, p.columns[j].mean)
		floats.Add(z, p.columns[j].mean)
		return z
	}, func(j int) []float64 {
		if estimates[j].mean == nil {
			return nil
		}
		return difference(truth.values[p.regressors[j].name], estimates[j].mean)
	}, factor)
	p.addNoiseOfMeans(sum, order, estimates, estimates, factor)
}

// addProducts adds factor times the weighted product of each left column with each right one. nil stands for zeros.
func (p *problem) addProducts(sum *mat.Dense, order []int, left, right func(j int) []float64, factor float64) {
	rights := make([][]float64, len(order))
	for i, j := range order {
		if x := right(j); x != nil {
			rights[i] = p.scaled(x)
		}
	}
	for row, j := range order {
		z := left(j)
		if z == nil {
			continue
		}
		z = p.scaled(z)
		for i, x := range rights {
			if x != nil {
				sum.Set(row, i, sum.At(row, i)+factor*floats.Dot(z, x))
			}
		}
	}
}
