package kernel

import (
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/mem"
	"github.com/unsample/unsample/internal/par"
)

// Matrix is a view of float32s by rows. Each row is followed by padding up to
// a whole line, which kernels may read and write.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{rows, cols, Pad(cols), mem.Make[float32](rows * Pad(cols))}
}

// MatrixBytes returns the memory that NewMatrix takes.
func MatrixBytes(rows, cols int) int64 { return 4 * int64(rows) * int64(Pad(cols)) }

// Resize makes m a matrix of the given shape and arbitrary content, reusing its memory if it can.
func (m *Matrix) Resize(rows, cols int) {
	if size := rows * Pad(cols); size <= cap(m.Data) {
		*m = Matrix{rows, cols, Pad(cols), m.Data[:size]}
	} else {
		*m = NewMatrix(rows, cols)
	}
}

// FromDense rounds a gonum matrix to float32.
func FromDense(source mat.Matrix) Matrix {
	m := NewMatrix(source.Dims())
	for i := range m.Rows {
		for j := range m.Cols {
			m.Data[i*m.Stride+j] = float32(source.At(i, j))
		}
	}
	return m
}

// Dense returns a float64 copy of a matrix that is not empty.
func (m Matrix) Dense() *mat.Dense {
	dense := mat.NewDense(m.Rows, m.Cols, nil)
	for i := range m.Rows {
		row := dense.RawRowView(i)
		for j, x := range m.Row(i) {
			row[j] = float64(x)
		}
	}
	return dense
}

// Row returns row i without its padding.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Span returns the view of rows lo to hi.
func (m Matrix) Span(lo, hi int) Matrix {
	return Matrix{hi - lo, m.Cols, m.Stride, m.Data[min(lo*m.Stride, len(m.Data)):]}
}

// Columns returns the view of columns lo to hi. lo must start a line.
func (m Matrix) Columns(lo, hi int) Matrix {
	return Matrix{m.Rows, hi - lo, m.Stride, m.Data[min(lo, len(m.Data)):]}
}

// copyRow spares rows of one line, the commonest, a call to memmove.
func copyRow(dst, source []float32) {
	if len(dst)%Line != 0 || len(dst) > min(len(source), 4*Line) {
		copy(dst, source)
		return
	}
	for at := 0; at < len(dst); at += Line {
		line := *(*[Line]float32)(source[at:])
		*(*[Line]float32)(dst[at:]) = line
	}
}

// Pick sets m to the given rows of source.
func (m *Matrix) Pick(source Matrix, rows []int32) {
	m.Resize(len(rows), source.Cols)
	m.Take(source, rows)
}

// Take copies the given rows of source to the rows of m.
func (m Matrix) Take(source Matrix, rows []int32) {
	for i, from := range rows {
		copyRow(m.Row(i), source.Row(int(from)))
	}
}

// Place copies the rows of source to the given rows of m.
func (m Matrix) Place(source Matrix, rows []int32) {
	for i, to := range rows {
		copyRow(m.Row(int(to)), source.Row(i))
	}
}

// PickTransposed sets m to the transpose of the given rows of source. The
// padding repeats the last of them, so that it cannot change a maximum.
func (m *Matrix) PickTransposed(source Matrix, rows []int32) {
	m.Resize(source.Cols, len(rows))
	for j := range m.Stride {
		for k, x := range source.Row(int(rows[min(j, len(rows)-1)])) {
			m.Data[k*m.Stride+j] = x
		}
	}
}

// spanRows is how many rows of the given width make a task worth handing to another core.
func spanRows(cols int) int { return max(tileRows, (1<<16)/max(Line, Pad(cols))/tileRows*tileRows) }

// Copy sets dst to source.
func Copy(workers int, dst, source Matrix) {
	par.Sweep(workers, dst.Rows, spanRows(dst.Cols), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			copyRow(dst.Row(i), source.Row(i))
		}
	})
}

// Combine sets dst to keep·dst + ofX·x + ofY·y. The three must be whole matrices of one shape, not views.
func Combine(workers int, keep float32, dst Matrix, ofX float32, x Matrix, ofY float32, y Matrix) {
	par.Sweep(workers, dst.Rows*dst.Stride, 1<<17, func(_, lo, hi int) {
		active.combine(dst.Data[lo:hi], x.Data[lo:hi], y.Data[lo:hi], keep, ofX, ofY)
	})
}

// Mirror copies the upper triangle of a square matrix to the lower.
func (m Matrix) Mirror(workers int) {
	par.Sweep(workers, m.Rows, 4*Line, func(_, lo, hi int) {
		for ; lo < hi; lo += Line {
			for j := range min(hi, lo+Line) {
				from := max(lo, j+1)
				at := from*m.Stride + j
				for _, x := range m.Data[j*m.Stride:][from:min(hi, lo+Line)] {
					m.Data[at] = x
					at += m.Stride
				}
			}
		}
	})
}

// Scale sets dst to factor·x, for rows of two matrices. It also sets as much of dst's padding as x has.
func Scale(dst []float32, factor float32, x []float32) {
	size := Pad(len(x))
	active.combine(dst[:size], x[:size], x[:size], 0, factor, 0)
}
