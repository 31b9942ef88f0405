package kernel

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/par"
)

// multiply applies tile to all rows of a on one core.
func multiply(c, a, b Matrix, mode int) {
	if a.Cols != b.Rows || c.Rows != a.Rows || mode != keepMax && Pad(c.Cols) != Pad(b.Cols) {
		panic("kernel: shapes do not match")
	}
	lines, whole := Pad(b.Cols)/Line, a.Rows/tileRows*tileRows
	for i := 0; i < whole; i += tileRows {
		active.tile(c.Data[i*c.Stride:], c.Stride, a.Data[i*a.Stride:], a.Stride, 1, b.Data, b.Stride, a.Cols, lines, mode)
	}
	if whole == a.Rows {
		return
	}
	// The last few rows go through a whole tile of scratch.
	lastA, lastC := NewMatrix(tileRows, a.Cols), NewMatrix(tileRows, c.Cols)
	Copy(1, lastA.Span(0, a.Rows-whole), a.Span(whole, a.Rows))
	Copy(1, lastC.Span(0, a.Rows-whole), c.Span(whole, a.Rows))
	multiply(lastC, lastA, b, mode)
	Copy(1, c.Span(whole, a.Rows), lastC)
}

func multiplySpans(workers int, dst, a, b Matrix, mode int) {
	if workers == 1 {
		multiply(dst, a, b, mode)
		return
	}
	par.Sweep(workers, a.Rows, spanRows(max(a.Cols, b.Cols)), func(_, lo, hi int) {
		multiply(dst.Span(lo, hi), a.Span(lo, hi), b, mode)
	})
}

// Mul sets dst to a·b, for a b that fits in cache.
func Mul(workers int, dst, a, b Matrix) { multiplySpans(workers, dst, a, b, overwrite) }

// MulAdd adds a·b to dst.
func MulAdd(workers int, dst, a, b Matrix) { multiplySpans(workers, dst, a, b, accumulate) }

// Transform sets a, a whole matrix and not a view, to a·b for a square b.
func Transform(workers int, a, b Matrix) {
	scratch := par.NewLocal[Matrix](workers, nil)
	par.Sweep(workers, a.Rows, spanRows(a.Cols), func(worker, lo, hi int) {
		const cachedRows = 64
		before := scratch.Get(worker)
		for ; lo < hi; lo += cachedRows {
			rows := a.Span(lo, min(hi, lo+cachedRows))
			before.Resize(rows.Rows, rows.Cols)
			copy(before.Data, rows.Data)
			multiply(rows, *before, b, overwrite)
		}
	})
}

// Cross returns aᵀ·b for tall matrices with at least one column. Short runs of
// rows are summed in float32 and the runs in float64, so the error does not
// grow with the height.
func Cross(workers int, a, b Matrix) *mat.Dense {
	const run, mostTasks = 256, 64
	height, width := Pad(a.Cols), Pad(b.Cols)
	size := max(4*run, spanRows(max(a.Cols, b.Cols)), par.Count(a.Rows, mostTasks))
	sums := make([][]float64, max(1, par.Count(a.Rows, size)))
	sums[0] = make([]float64, height*width)
	par.Sweep(workers, a.Rows, size, func(_, lo, hi int) {
		sum, part := make([]float64, height*width), make([]float32, height*width)
		sums[lo/size] = sum
		for ; lo < hi; lo += run {
			for i := 0; i < a.Cols; i += tileRows {
				active.tile(part[i*width:], width, a.Data[lo*a.Stride+i:], 1, a.Stride,
					b.Data[lo*b.Stride:], b.Stride, min(run, hi-lo), width/Line, overwrite)
			}
			for i, x := range part {
				sum[i] += float64(x)
			}
		}
	})
	for _, sum := range sums[1:] {
		floats.Add(sums[0], sum)
	}
	return mat.NewDense(height, width, sums[0]).Slice(0, a.Cols, 0, b.Cols).(*mat.Dense)
}

// RowPeaks sets dst[i] to the largest entry in row i of a·b, padding included,
// without storing the product. scratch is resized as needed.
func RowPeaks(dst []float64, a, b Matrix, scratch *Matrix) {
	scratch.Resize(a.Rows, Line)
	for i := range scratch.Data {
		scratch.Data[i] = float32(math.Inf(-1))
	}
	multiply(*scratch, a, b, keepMax)
	for i := range a.Rows {
		dst[i] = float64(slices.Max(scratch.Row(i)))
	}
}

// SignedDot adds the first positive products of x and y and subtracts the
// rest. It rounds as Mul does with the later entries of x negated.
func SignedDot(x, y []float32, positive int) float32 {
	return active.signedDot(x, y[:len(x)], min(positive, len(x)))
}

// MulSymmetric sets dst to a·b for large square matrices whose product is known
// to be symmetric, computing only half of it. b is packed a block at a time to stay in cache.
func MulSymmetric(ctx context.Context, workers int, dst, a, b Matrix) error {
	const depth = 512
	n, packed := a.Rows, par.NewLocal[Matrix](workers, nil)
	width := min(128, Pad(n/8+1))
	err := par.For(ctx, workers, par.Count(n, width), func(worker, task int) {
		lo, block := (par.Count(n, width)-1-task)*width, packed.Get(worker) // the longest first
		hi := min(n, lo+width)
		for from, mode := 0, overwrite; from < n; from, mode = from+depth, accumulate {
			to := min(n, from+depth)
			block.Resize(to-from, hi-lo)
			Copy(1, *block, b.Span(from, to).Columns(lo, hi))
			multiply(dst.Span(0, hi).Columns(lo, hi), a.Span(0, hi).Columns(from, to), *block, mode)
		}
	})
	dst.Mirror(workers)
	return err
}

// FourDots returns the float64 dot products of x with the starts of four rows.
func FourDots(x []float64, rows *[4][]float64) (sums [4]float64) {
	whole := len(x) &^ 7
	_, _, _, _ = rows[0][:len(x)], rows[1][:len(x)], rows[2][:len(x)], rows[3][:len(x)]
	lanes := active.fourDots(x[:whole], rows)
	for r, row := range rows {
		l := lanes[8*r : 8*r+8]
		sums[r] = (l[0] + l[1]) + (l[2] + l[3]) + ((l[4] + l[5]) + (l[6] + l[7]))
		for i := whole; i < len(x); i++ {
			sums[r] += x[i] * row[i]
		}
	}
	return sums
}

// LargestGap returns the largest |xᵢ − yᵢ|. The counts must be below 2¹⁵, and their number a multiple of 32.
func LargestGap(x, y []uint16) uint16 { return active.largestGap(x, y[:len(x)]) }

// RowBlock is the number of float64s that AddRows works on at once.
const RowBlock = 32

// PadRow rounds n up to whole blocks.
func PadRow(n int) int { return par.Count(n, RowBlock) * RowBlock }

// AddRows adds weights[j]·rows[j·stride:] to dst for every j. The length of dst is a whole number of blocks.
func AddRows(dst, weights, rows []float64, stride int) {
	if len(weights) == 0 {
		return
	}
	if len(dst)%RowBlock != 0 || len(rows) < (len(weights)-1)*stride+len(dst) {
		panic("kernel: shapes do not match")
	}
	for at := 0; at < len(dst); at += RowBlock {
		active.addRows(dst[at:], weights, rows[at:], stride)
	}
}
