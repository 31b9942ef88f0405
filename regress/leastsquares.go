package regress

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// problem is one weighted least-squares fit.
type problem struct {
	*frame
	*measured
	// columns and instruments follow the regressors, and differ only for a peer effect.
	// That has neither until a first fit without it.
	columns, instruments []column
	// weights are 0 in the rows that are not used.
	weights []float64
}

// solution solves Z'W(y − Xβ) = 0, for instruments Z.
type solution struct {
	problem
	coefficients []float64
	// basis has orthonormal rows that span the scaled instruments, and contrasts × basis × scaled(y) = coefficients.
	basis, contrasts *mat.Dense
	instrumentF      float64
	// mostlyNoise says that the correction for sampling error had to be held back.
	mostlyNoise bool
}

// centred returns a column less the weighted mean of its group, if there are group effects, and 0 in unused rows.
func (p *problem) centred(column []float64) []float64 {
	centred := make([]float64, len(column))
	for g := range p.samples {
		var sum, weight float64
		for row := p.starts[g]; p.groupEffects && row < p.starts[g+1]; row++ {
			if p.used[row] {
				sum, weight = sum+p.weights[row]*column[row], weight+p.weights[row]
			}
		}
		if weight > 0 {
			sum /= weight
		}
		for row := p.starts[g]; row < p.starts[g+1]; row++ {
			if p.used[row] {
				centred[row] = column[row] - sum
			}
		}
	}
	return centred
}

// scaled returns a column on which ordinary least squares does what the weights and the group effects ask.
func (p *problem) scaled(column []float64) []float64 {
	scaled := p.centred(column)
	for row, weight := range p.weights {
		scaled[row] *= math.Sqrt(weight)
	}
	return scaled
}

// order lists the columns in the fit, with a peer effect last.
func (p *problem) order() (order []int) {
	for j, x := range p.regressors {
		if x.peers == nil {
			order = append(order, j)
		}
	}
	if j := p.peerEffect(); j >= 0 && p.columns[j].mean != nil {
		order = append(order, j)
	}
	return order
}

// solve works in an orthonormal basis Q of the instruments, Z = QR, so that it never squares their condition.
// Cost: O(rows × columns²), and as much for each draw of the columns that have any.
func (p *problem) solve() (*solution, error) {
	order := p.order()
	if len(order) == 0 {
		return nil, p.noInstrument()
	}
	s := &solution{problem: *p, coefficients: make([]float64, len(p.columns)), instrumentF: math.NaN()}
	s.columns = slices.Clone(p.columns)
	triangle, err := s.orthonormalise(order)
	if err != nil {
		return nil, err
	}
	x := mat.NewDense(len(order), len(p.used), nil)
	for i, j := range order {
		x.SetRow(i, p.scaled(p.columns[j].mean))
	}
	var moments, inverse mat.Dense
	moments.Mul(s.basis, x.T())
	if last := len(order) - 1; p.regressors[order[last]].peers != nil {
		s.instrumentF = firstStageF(x.RawRowView(last), mat.Col(nil, last, &moments), p.rowsUsed())
	}
	s.mostlyNoise = p.correct(&moments, triangle, order)
	if err := invert(&inverse, &moments); err != nil {
		return nil, fmt.Errorf("the terms cannot be told apart in %s: %w", p.countOfRows(), err)
	}
	var projected mat.VecDense
	projected.MulVec(s.basis, mat.NewVecDense(len(p.used), p.scaled(p.outcome.fixed)))
	s.contrasts = mat.NewDense(len(p.columns), len(order), nil)
	for i, j := range order {
		s.contrasts.SetRow(j, inverse.RawRowView(i))
		s.coefficients[j] = mat.Dot(inverse.RowView(i), &projected)
	}
	return s, nil
}

// invert first gives a's columns one length, so that units of measurement cannot make it look singular.
func invert(dst, a *mat.Dense) error {
	size, _ := a.Dims()
	scales := mat.NewDiagDense(size, nil)
	for j := range size {
		scales.SetDiag(j, 1/mat.Norm(a.ColView(j), 2))
	}
	var even, inverse mat.Dense
	even.Mul(a, scales)
	err := inverse.Inverse(&even)
	if err == nil {
		dst.Mul(scales, &inverse)
	}
	return err
}

// firstStageF tests the last vector of the basis in the regression of x on all of them.
func firstStageF(x, projections []float64, rows int) float64 {
	unexplained := floats.Dot(x, x) - floats.Dot(projections, projections)
	return math.Pow(projections[len(projections)-1], 2) / (max(0, unexplained) / float64(rows-len(projections)))
}

// collinear is the share of a column's length below which what is left of it is rounding.
const collinear = 1e-7

// orthonormalise sets the basis by Gram-Schmidt, run twice for accuracy, and returns R.
func (s *solution) orthonormalise(order []int) (*mat.TriDense, error) {
	s.basis = mat.NewDense(len(order), len(s.used), nil)
	triangle := mat.NewTriDense(len(order), mat.Upper, nil)
	for i, j := range order {
		z := s.scaled(s.instruments[j].mean)
		for range 2 {
			for before := range i {
				part := floats.Dot(s.basis.RawRowView(before), z)
				floats.AddScaled(z, -part, s.basis.RawRowView(before))
				triangle.SetTri(before, i, triangle.At(before, i)+part)
			}
		}
		left, length := floats.Norm(z, 2), s.length(s.instruments[j].mean)
		if !(left > collinear*length) {
			return nil, s.collinearError(order[:i+1], triangle, length)
		}
		triangle.SetTri(i, i, left)
		floats.ScaleTo(s.basis.RawRowView(i), 1/left, z)
	}
	return triangle, nil
}

func (p *problem) length(column []float64) (length float64) {
	for row, x := range column {
		if p.used[row] {
			length += p.weights[row] * x * x
		}
	}
	return math.Sqrt(length)
}

// collinearError names the earlier columns that make up the last one of order.
func (p *problem) collinearError(order []int, triangle *mat.TriDense, length float64) error {
	last := len(order) - 1
	x := p.regressors[order[last]]
	if x.peers != nil {
		return p.noInstrument()
	}
	var names []string
	parts := mat.Col(nil, last, triangle)
	for i := last - 1; i >= 0; i-- { // back substitution
		share := parts[i] / triangle.At(i, i)
		floats.AddScaled(parts, -share, mat.Col(nil, i, triangle))
		if name := p.regressors[order[i]].name; math.Abs(share)*triangle.At(i, i) > collinear*length && name != Intercept {
			names = slices.Insert(names, 0, name)
		}
	}
	switch {
	case names != nil:
		return fmt.Errorf("%s is collinear with %s in the %s that are used; leave one of them out",
			x.name, strings.Join(names, " and "), p.countOfRows())
	case p.groupEffects:
		return fmt.Errorf("%s is collinear with the group effects: it does not vary within a group in the %s that are used; "+
			"leave it out, or give `no-group-effects`", x.name, p.countOfRows())
	}
	return fmt.Errorf("%s is collinear with the intercept: it does not vary in the %s that are used; leave it out",
		x.name, p.countOfRows())
}
