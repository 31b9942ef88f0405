package method

import (
	"math"
	"sync"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
)

// embedding scores a pair by a signed dot product of its nodes' coordinates.
// Any symmetric low-rank estimate can be written so.
type embedding struct {
	Points   kernel.Matrix
	Positive int // products of the later coordinates are subtracted
	Norms    []float32
}

type blockScratch struct{ rows, cols, product kernel.Matrix }

var blockScratches sync.Pool

func newEmbedding(workers int, coordinates kernel.Matrix, positive int) *embedding {
	e := &embedding{Points: coordinates, Positive: positive, Norms: make([]float32, coordinates.Rows)}
	// The Cauchy-Schwarz bound, with room for the rounding of a float32 dot product.
	slack := 1 + 2e-7*float64(coordinates.Cols+2)
	par.Sweep(workers, coordinates.Rows, 8192, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			squares := 0.0
			for _, x := range coordinates.Row(v) {
				squares += float64(x) * float64(x)
			}
			e.Norms[v] = float32(slack * math.Sqrt(squares))
		}
	})
	return e
}

func (e *embedding) Signature() (positive, negative int) {
	return e.Positive, e.Points.Cols - e.Positive
}

func (e *embedding) Coordinates(v graph.Node) []float32 { return e.Points.Row(int(v)) }

func (e *embedding) Reach(v graph.Node) float64 { return float64(e.Norms[v]) }

func (e *embedding) score(u, v graph.Node) float32 {
	return kernel.SignedDot(e.Coordinates(u), e.Coordinates(v), e.Positive)
}

func (e *embedding) Pairs(dst []float64, pairs []graph.Pair) {
	for i, p := range pairs {
		dst[i] = float64(e.score(p.U, p.V))
	}
}

// pack lays rows and cols out so that their product holds their scores.
func (e *embedding) pack(rows, cols []graph.Node) *blockScratch {
	s := par.Borrow(&blockScratches, func() *blockScratch { return new(blockScratch) })
	s.rows.Pick(e.Points, rows)
	for i := range rows {
		negative := s.rows.Row(i)[e.Positive:]
		for k := range negative {
			negative[k] = -negative[k]
		}
	}
	s.cols.PickTransposed(e.Points, cols)
	return s
}

func (e *embedding) Block(dst []float64, rows, cols []graph.Node) {
	const mostCols = 1024 // keeps the packed columns in cache
	for lo := 0; lo < len(cols); lo += mostCols {
		s := e.pack(rows, cols[lo:min(len(cols), lo+mostCols)])
		s.product.Resize(len(rows), s.cols.Cols)
		kernel.Mul(1, s.product, s.rows, s.cols)
		for i := range rows {
			scores := dst[i*len(cols)+lo:][:s.cols.Cols]
			for j, score := range s.product.Row(i) {
				scores[j] = float64(score)
			}
		}
		blockScratches.Put(s)
	}
}

func (e *embedding) Peaks(dst []float64, rows, cols []graph.Node) {
	s := e.pack(rows, cols)
	kernel.RowPeaks(dst, s.rows, s.cols, &s.product)
	blockScratches.Put(s)
}
