package kernel

import (
	"sort"

	"github.com/unsample/unsample/internal/mem"
	"github.com/unsample/unsample/internal/par"
)

// Pattern is a sparse matrix of zeros and ones. Row i has its ones in the
// columns Index[Offsets[i]:Offsets[i+1]], all of which must be below Cols.
type Pattern struct {
	Cols    int
	Offsets []int
	Index   []int32
}

// NewPattern returns the pattern whose row i has count(i) ones, in the columns
// that fill writes. Cost: O(rows + ones).
func NewPattern(workers, rows, cols int, count func(i int) int, fill func(dst []int32, i int)) Pattern {
	p := Pattern{Cols: cols, Offsets: make([]int, rows+1)}
	for i := range rows {
		p.Offsets[i+1] = p.Offsets[i] + count(i)
	}
	p.Index = mem.Make[int32](p.Offsets[rows])
	par.Sweep(workers, rows, 4096, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			fill(p.Row(i), i)
		}
	})
	return p
}

// Rows returns the number of rows.
func (p Pattern) Rows() int { return len(p.Offsets) - 1 }

// Row returns the columns of the ones in row i.
func (p Pattern) Row(i int) []int32 { return p.Index[p.Offsets[i]:p.Offsets[i+1]] }

// Transpose returns pᵀ, with each row in rising order. Cost: O(rows + cols + ones).
func (p Pattern) Transpose() Pattern {
	offsets := make([]int, p.Cols+2)
	for _, j := range p.Index {
		offsets[j+2]++
	}
	for j := range p.Cols {
		offsets[j+2] += offsets[j+1]
	}
	index := mem.Make[int32](len(p.Index))
	for i := range p.Rows() {
		for _, j := range p.Row(i) {
			index[offsets[j+1]] = int32(i)
			offsets[j+1]++
		}
	}
	return Pattern{Cols: p.Rows(), Offsets: offsets[:p.Cols+1], Index: index}
}

// Mul sets dst to p·x. Cost: one cache line read for each one and each line of x's width.
func (p Pattern) Mul(workers int, dst, x Matrix) { p.multiply(workers, dst, x, overwrite) }

// MulAdd adds p·x to dst.
func (p Pattern) MulAdd(workers int, dst, x Matrix) { p.multiply(workers, dst, x, accumulate) }

func (p Pattern) multiply(workers int, dst, x Matrix, mode int) {
	if x.Rows != p.Cols || dst.Rows != p.Rows() || Pad(dst.Cols) != Pad(x.Cols) {
		panic("kernel: shapes do not match")
	}
	const taskWork, prefetchAhead = 1 << 15, 96
	if len(p.Index) <= taskWork && x.Cols <= Line && p.Rows() > 0 {
		active.gather(dst.Data, dst.Stride, x.Data, x.Stride, p.Offsets, p.Index, 0, mode)
		return
	}
	// Tasks hold equal work, so that hubs do not leave cores idle.
	firstRow := func(work int) int {
		return sort.Search(p.Rows(), func(i int) bool { return p.Offsets[i]+i >= work })
	}
	par.Sweep(workers, len(p.Index)+p.Rows(), taskWork, func(_, from, to int) {
		lo, hi := firstRow(from), firstRow(to)
		ahead := min(prefetchAhead, len(p.Index)-p.Offsets[hi])
		for col := 0; col < x.Cols && lo < hi; col += Line {
			from, plain := x.Data[min(col, len(x.Data)):], hi
			if len(p.Row(hi-1)) > taskWork { // only a task's last row can be this long
				plain--
				p.gatherHub(dst.Data[plain*dst.Stride+col:], from, x.Stride, plain, ahead, mode)
			}
			active.gather(dst.Data[lo*dst.Stride+col:], dst.Stride, from, x.Stride, p.Offsets[lo:plain+1], p.Index, ahead, mode)
		}
	})
}

// gatherHub sums a very long row in parts, since one float32 sum would lose three digits.
func (p Pattern) gatherHub(dst, x []float32, stride, row, ahead, mode int) {
	const part = 512
	var offsets []int
	var parts []int32
	for at := p.Offsets[row]; at < p.Offsets[row+1]; at += part {
		offsets, parts = append(offsets, at), append(parts, int32(len(parts)))
	}
	sums := make([]float32, Line*len(parts))
	active.gather(sums, Line, x, stride, append(offsets, p.Offsets[row+1]), p.Index, ahead, overwrite)
	active.gather(dst, Line, sums, Line, []int{0, len(parts)}, parts, 0, mode)
}

// Pick returns the pattern of the given rows.
func (p Pattern) Pick(workers int, rows []int32) Pattern {
	return NewPattern(workers, len(rows), p.Cols,
		func(i int) int { return len(p.Row(int(rows[i]))) },
		func(dst []int32, i int) { copy(dst, p.Row(int(rows[i]))) })
}

// Scatter adds each row i of source to row index[i] of dst. Both are one line
// wide, and every index must be below dst.Rows.
func Scatter(dst, source Matrix, index []int32) {
	if dst.Stride != Line || source.Stride != Line || source.Rows != len(index) {
		panic("kernel: shapes do not match")
	}
	active.scatter(dst.Data, source.Data, index)
}

// Count returns 0 to n-1.
func Count(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}
