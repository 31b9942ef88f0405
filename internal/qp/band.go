// Package qp solves quadratic programmes on a scaled simplex whose Hessian is banded.
package qp

import "gonum.org/v1/gonum/floats"

// Band is a symmetric matrix whose entries lie within Width of the diagonal.
type Band struct {
	Size, Width int
	// data holds each row from Width places left of the diagonal up to it.
	data []float64
}

// NewBand returns a matrix of zeros.
func NewBand(size, width int) *Band {
	return &Band{size, width, make([]float64, size*(width+1))}
}

// Add adds x to the entries (i, j) and (j, i), for j ≤ i.
func (b *Band) Add(i, j int, x float64) { b.data[i*(b.Width+1)+b.Width-(i-j)] += x }

// SetSum sets b to x + scale·y. All three have one shape.
func (b *Band) SetSum(x *Band, scale float64, y *Band) {
	floats.AddScaledTo(b.data, x.data, scale, y.data)
}

// left returns the entries of row i left of the diagonal, and the column of the first.
func (b *Band) left(i int) (entries []float64, first int) {
	first = max(0, i-b.Width)
	end := i*(b.Width+1) + b.Width
	return b.data[end-(i-first) : end], first
}

func (b *Band) diagonal(i int) *float64 { return &b.data[i*(b.Width+1)+b.Width] }

// Short loops beat the call into assembly.
const shortLoop = 8

func dot(x, y []float64) (sum float64) {
	if len(x) > shortLoop {
		return floats.Dot(x, y[:len(x)])
	}
	for i, value := range x {
		sum += value * y[i]
	}
	return sum
}

func addScaled(dst []float64, scale float64, x []float64) {
	if len(x) > shortLoop {
		floats.AddScaled(dst[:len(x)], scale, x)
		return
	}
	for i, value := range x {
		dst[i] += scale * value
	}
}

// multiply sets dst to b·x.
func (b *Band) multiply(dst, x []float64) {
	for i := range b.Size {
		entries, first := b.left(i)
		dst[i] = *b.diagonal(i)*x[i] + dot(entries, x[first:])
		addScaled(dst[first:], x[i], entries)
	}
}

// factor sets b to L·D·Lᵀ = m + diag(shift), with 1/D on its diagonal. Cost: O(size · width²).
// gonum's banded routines take several times as long at these widths.
func (b *Band) factor(m *Band, shift []float64) {
	copy(b.data, m.data)
	if b.Width == 2 {
		b.factorPentadiagonal(shift)
		return
	}
	for i := range b.Size {
		row, first := b.left(i)
		for j := 1; j < len(row); j++ {
			above, _ := b.left(first + j)
			row[j] -= dot(row[:j], above[len(above)-j:])
		}
		whole := *b.diagonal(i) + shift[i]
		pivot := whole
		for j, scaled := range row {
			row[j] = scaled * *b.diagonal(first + j)
			pivot -= scaled * row[j]
		}
		*b.diagonal(i) = 1 / max(pivot, leastPivot*whole)
	}
}

// leastPivot keeps a pivot that rounding has wiped out from turning negative.
const leastPivot = 1e-15

// The pentadiagonal case serves matrices of 100,000 rows, so its recurrences stay in registers.
func (b *Band) factorPentadiagonal(shift []float64) {
	var inverse1, inverse2, nearBefore float64
	for i, extra := range shift {
		row := b.data[3*i : 3*i+3]
		far, near, whole := row[0], row[1]-row[0]*nearBefore, row[2]+extra
		row[0], row[1] = far*inverse2, near*inverse1
		row[2] = 1 / max(whole-far*row[0]-near*row[1], leastPivot*whole)
		inverse1, inverse2, nearBefore = row[2], inverse1, row[1]
	}
}

func (b *Band) solvePentadiagonal(x []float64) {
	var last, beforeLast float64
	for i := range x {
		row := b.data[3*i : 3*i+3]
		last, beforeLast = x[i]-row[0]*beforeLast-row[1]*last, last
		x[i] = last * row[2]
	}
	var owed, owedNext float64
	for i := len(x) - 1; i >= 0; i-- {
		row := b.data[3*i : 3*i+3]
		x[i] -= owed
		owed, owedNext = owedNext+row[1]*x[i], row[0]*x[i]
	}
}

// solve overwrites x with the factored matrix's inverse times x.
func (b *Band) solve(x []float64) {
	if b.Width == 2 {
		b.solvePentadiagonal(x)
		return
	}
	for i := range x {
		row, first := b.left(i)
		x[i] -= dot(row, x[first:])
	}
	for i := range x {
		x[i] *= *b.diagonal(i)
	}
	for i := len(x) - 1; i > 0; i-- {
		row, first := b.left(i)
		addScaled(x[first:], -x[i], row)
	}
}
