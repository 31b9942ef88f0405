package lowrank

import (
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
)

// Gram is the operator A·Aᵀ of a sparse 0/1 matrix A. Its eigenvectors are A's
// left singular vectors, and its eigenvalues their squared singular values.
// It is not safe for concurrent use.
type Gram struct {
	size    int
	strips  []strip
	between kernel.Matrix
}

// strip is some of A's columns, both ways round. The product is summed a strip
// at a time, so that the part of Aᵀ·x in between stays in cache.
type strip struct{ columns, rows kernel.Pattern }

// stripCount aims for strips of 8 MB, but keeps a few ones in each row of each.
func stripCount(rows, cols, ones int) int {
	return max(1, min(par.Count(cols, 1<<17), ones/(3*rows), 16))
}

// GramBytes returns about how much memory a Gram takes.
func GramBytes(rows, cols, ones int) int64 {
	strips := stripCount(rows, cols, ones)
	return 8*int64(ones+strips*rows+cols) + 4*int64(cols) + kernel.MatrixBytes(min(cols, ones)/strips, kernel.Line)
}

// NewGram returns A·Aᵀ given Aᵀ. Cost: O(rows + cols + ones).
func NewGram(workers int, transposed kernel.Pattern) *Gram {
	cols := transposed.Rows()
	size := par.Count(cols, stripCount(transposed.Cols, cols, len(transposed.Index)))
	g := &Gram{size: transposed.Cols, strips: make([]strip, par.Count(cols, size))}
	par.Sweep(workers, cols, size, func(_, lo, hi int) {
		columns := transposed.Pick(1, byLength(transposed, lo, hi))
		g.strips[lo/size] = strip{columns, columns.Transpose()}
	})
	return g
}

// byLength returns the rows from lo to hi that are not empty, sorted by their
// count of ones, which makes the kernel's loops predictable.
func byLength(p kernel.Pattern, lo, hi int) []int32 {
	const longest = 64
	length := func(i int) int { return min(len(p.Row(i)), longest) }
	var starts [longest + 2]int
	for i := lo; i < hi; i++ {
		starts[length(i)+1]++
	}
	empty := starts[1]
	for count := range longest {
		starts[count+1] += starts[count]
	}
	order := make([]int32, hi-lo)
	for i := lo; i < hi; i++ {
		order[starts[length(i)]] = int32(i)
		starts[length(i)]++
	}
	return order[empty:]
}

// Size returns the number of A's rows.
func (g *Gram) Size() int { return g.size }

// Apply sets dst to A·Aᵀ·x.
func (g *Gram) Apply(workers int, dst, x kernel.Matrix) {
	for i, s := range g.strips {
		g.between.Resize(s.columns.Rows(), x.Cols)
		s.columns.Mul(workers, g.between, x)
		if i == 0 {
			s.rows.Mul(workers, dst, g.between)
		} else {
			s.rows.MulAdd(workers, dst, g.between)
		}
	}
}

// Keep returns the operator of some of A's rows. It shares g's matrix, and may run beside g.
func (g *Gram) Keep(rows []int32) Operator {
	return &keptRows{gram: Gram{size: g.size, strips: g.strips}, rows: rows}
}

type keptRows struct {
	gram            Gram
	rows            []int32
	spread, product kernel.Matrix
}

func (k *keptRows) Size() int { return len(k.rows) }

func (k *keptRows) Apply(workers int, dst, x kernel.Matrix) {
	k.spread.Resize(k.gram.size, x.Cols) // the other rows are never written, so stay zero
	k.spread.Place(x, k.rows)
	k.product.Resize(k.gram.size, x.Cols)
	k.gram.Apply(workers, k.product, k.spread)
	dst.Take(k.product, k.rows)
}
