package lowrank

import (
	"context"
	"math"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
)

// filter multiplies the unsettled columns of x by a Chebyshev polynomial of the
// operator that stays within ±1 below the block's least Ritz value and grows fast above it.
func (s *search) filter(ctx context.Context, settled, found, mostDegree int) error {
	// The cut stays clear of the wanted values, or a cluster wider than the block would stall.
	cut := min(s.values[len(s.values)-1], 0.99*s.values[found-1])
	cut = max(cut, roundoff*s.values[0]/2)
	growth := func(j int) float64 { return math.Acosh(2*s.values[j]/cut - 1) }

	// Settled vectors far above the rest are projected out, or they would swamp them.
	deflated := 0
	for deflated < settled && s.values[deflated] > 1.5*s.values[settled] {
		deflated++
	}
	needed := 0.0
	for j := settled; j < found; j++ {
		needed = max(needed, math.Log(3*s.excess(j))/growth(j))
	}
	// Every column holds a little of the leading vector; it must not grow past what float32 can take out again.
	leadShare := max(1e-4, min(1, s.residuals[deflated]/s.values[deflated]))
	degree := max(1, int(min(math.Ceil(needed), math.Log(1e4/leadShare)/growth(deflated), float64(mostDegree))))

	for col := settled / kernel.Line * kernel.Line; col < s.x.Cols; col += kernel.Line {
		filtered, err := s.filterPanel(ctx, col, degree, float32(cut), s.x.Columns(0, deflated))
		if err != nil {
			return err
		}
		x, kept := panel(s.x, col), max(0, settled-col)
		par.Sweep(s.Workers, x.Rows, span, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				copy(x.Row(i)[kept:], filtered.Row(i)[kept:])
			}
		})
	}
	return nil
}

// filterPanel runs the three-term recurrence on one line of columns, which then stay in cache.
func (s *search) filterPanel(ctx context.Context, col, degree int, cut float32, deflated kernel.Matrix) (kernel.Matrix, error) {
	x := panel(s.x, col)
	for i := range s.panels {
		s.panels[i].Resize(x.Rows, x.Cols)
	}
	previous, current, product := s.panels[0], s.panels[1], s.panels[2]
	kernel.Copy(s.Workers, previous, x)
	kernel.Copy(s.Workers, current, panel(s.image, col))
	s.deflate(current, deflated)
	kernel.Combine(s.Workers, 2/cut, current, -1, previous, 0, previous)
	for range degree - 1 {
		if err := ctx.Err(); err != nil {
			return kernel.Matrix{}, err
		}
		s.op.Apply(s.Workers, product, current)
		s.deflate(product, deflated)
		kernel.Combine(s.Workers, -1, previous, 4/cut, product, -2, current)
		previous, current = current, previous
	}
	return current, nil
}

// deflate removes from m its part along the orthonormal columns of basis.
func (s *search) deflate(m, basis kernel.Matrix) {
	if basis.Cols == 0 {
		return
	}
	along := kernel.Cross(s.Workers, basis, m)
	along.Scale(-1, along)
	kernel.MulAdd(s.Workers, m, basis, kernel.FromDense(along))
}
