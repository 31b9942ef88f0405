// Package qp solves quadratic programmes on a scaled simplex whose Hessian is banded.
package qp

import (
	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/internal/kernel"
)

// Band is a symmetric matrix whose entries lie within Width of the diagonal.
type Band struct {
	Size, Width int
	// data holds each column from the diagonal down, and then zeros that let a kernel run past its end.
	data   []float64
	stride int
}

// pentadiagonal is the width that serves matrices of 100,000 rows. It needs no padding, since its recurrences stay in registers.
const pentadiagonal = 2

// NewBand returns a matrix of zeros.
func NewBand(size, width int) *Band {
	stride := width + 1
	if width != pentadiagonal {
		stride += kernel.RowBlock
	}
	return &Band{size, width, make([]float64, size*stride), stride}
}

// Add adds x to the entries (i, j) and (j, i), for j ≤ i.
func (b *Band) Add(i, j int, x float64) { b.data[j*b.stride+i-j] += x }

// SetSum sets b to x + scale·y. All three have one shape.
func (b *Band) SetSum(x *Band, scale float64, y *Band) {
	floats.AddScaledTo(b.data, x.data, scale, y.data)
}

// column returns the diagonal entry of column j, and those below it.
func (b *Band) column(j int) (diagonal float64, below []float64) {
	return b.data[j*b.stride], b.data[j*b.stride+1:][:min(b.Width, b.Size-1-j)]
}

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
	for j := b.Size - 1; j >= 0; j-- {
		diagonal, below := b.column(j)
		dst[j] = diagonal*x[j] + dot(below, x[j+1:])
		addScaled(dst[j+1:], x[j], below)
	}
}

// factor finds L·D·Lᵀ = m + diag(shift), and sets b to L·D with 1/D on its diagonal. Cost: O(size · width²).
// gonum's banded routines take many times as long at these widths.
func (b *Band) factor(m *Band, shift []float64) {
	copy(b.data, m.data)
	if b.Width == pentadiagonal {
		b.factorPentadiagonal(shift)
		return
	}
	weights := make([]float64, b.Width)
	for i := range b.Size {
		first, column := max(0, i-b.Width), b.data[i*b.stride:]
		for j := first; j < i; j++ {
			weights[j-first] = -b.lower(i, j)
		}
		column[0] += shift[i]
		whole := column[0]
		for down := 0; down < min(b.Width, b.Size-i); down += kernel.RowBlock {
			from := max(first, i+down-b.Width) // earlier columns end above this block
			kernel.AddRows(column[down:down+kernel.RowBlock], weights[from-first:i-first], b.data[from*b.stride+i+down-from:], b.stride-1)
		}
		column[0] = 1 / max(column[0], leastPivot*whole)
	}
}

// lower returns the entry (i, j) of a factored matrix's L, for j < i.
func (b *Band) lower(i, j int) float64 { return b.data[j*b.stride+i-j] * b.data[j*b.stride] }

// leastPivot keeps a pivot that rounding has wiped out from turning negative.
const leastPivot = 1e-15

func (b *Band) factorPentadiagonal(shift []float64) {
	var owed, owedNext, owedBelow float64
	for i, extra := range shift {
		column := b.data[3*i : 3*i+3]
		whole, near, far := column[0]+extra, column[1]-owedBelow, column[2]
		inverse := 1 / max(whole-owed, leastPivot*whole)
		column[0], column[1] = inverse, near
		owed, owedNext, owedBelow = owedNext+near*near*inverse, far*far*inverse, near*far*inverse
	}
}

func (b *Band) solvePentadiagonal(x []float64) {
	var owed, owedNext float64
	for i := range x {
		column, rest := b.data[3*i:3*i+3], x[i]-owed
		x[i], owed, owedNext = rest*column[0], owedNext+rest*(column[0]*column[1]), rest*(column[0]*column[2])
	}
	var last, beforeLast float64
	for i := len(x) - 1; i >= 0; i-- {
		column := b.data[3*i : 3*i+3]
		last, beforeLast = x[i]-column[0]*column[2]*beforeLast-column[0]*column[1]*last, last
		x[i] = last
	}
}

// solve overwrites x with the factored matrix's inverse times x.
func (b *Band) solve(x []float64) {
	if b.Width == pentadiagonal {
		b.solvePentadiagonal(x)
		return
	}
	for j := range x {
		inverse, below := b.column(j)
		x[j] *= inverse
		addScaled(x[j+1:], -x[j], below)
	}
	for j := len(x) - 1; j >= 0; j-- {
		inverse, below := b.column(j)
		x[j] -= inverse * dot(below, x[j+1:])
	}
}
