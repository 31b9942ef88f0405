package design

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// flow is in proportion to how often the walk crosses a tie between nodes of the given degrees.
func (w walk) flow(a, b int) float64 {
	if w.metropolis {
		return 1 / float64(max(a, b))
	}
	return 1
}

// Eigenvalue implements EigenvalueEstimator. The noise in a walk's matrix raises its eigenvalue by a share that
// doubles when the walk is halved, which removes it. As in any such extrapolation, the size of the correction
// measures its error. Cost: some hundreds of passes over the steps.
func (w walk) Eigenvalue(ctx context.Context, s *sample.Sample, env run.Env) (interval.Measured, error) {
	seen, vector, err := s.Graph.Leading(ctx, env.Cores())
	if err != nil || seen == 0 {
		return interval.Measured{Value: math.NaN()}, err
	}
	f := w.fit(s)
	moves := slices.DeleteFunc(slices.Clone(s.Steps()), func(step graph.Pair) bool { return step.U == step.V })
	whole, err := w.eigenvalueOf(ctx, moves, f.degrees, vector)
	m, bias := interval.Measured{Floor: max(seen, math.Sqrt(float64(slices.Max(f.degrees))))}, 0.0
	// Each mask parts the eighths of the walk into halves, by the parity of the bits that it keeps.
	masks := []int{1, 2, 4, 7}
	for i := 0; i < len(masks) && err == nil; i++ {
		var halves [2][]graph.Pair
		for at, stretch := range stretchesOf(moves) {
			side := bits.OnesCount(uint(at&masks[i])) % 2
			halves[side] = append(halves[side], stretch...)
		}
		var values [2]float64
		for side := 0; side < 2 && err == nil; side++ {
			values[side], err = w.eigenvalueOf(ctx, halves[side], f.degrees, vector)
		}
		bias += ((values[0]+values[1])/2 - whole) / float64(len(masks))
		m.Add((values[0]-values[1])/2, 1/float64(len(masks)))
	}
	m.Value = max(whole-max(bias, 0), m.Floor)
	m.AddVariance(bias*bias + math.Pow(f.outsideError()*m.Value, 2))
	return m, err
}

// eigenvalueOf scales the counts of moves between nodes so that each node's row stands for its true degree.
// It starts from vector, and leaves the eigenvector there.
func (w walk) eigenvalueOf(ctx context.Context, moves []graph.Pair, degrees []int, vector []float64) (float64, error) {
	if len(moves) == 0 {
		return 0, nil
	}
	ends, weights := make([]float64, len(degrees)), make([]float64, len(moves))
	for i, move := range moves {
		weights[i] = 1 / w.flow(degrees[move.U], degrees[move.V])
		ends[move.U] += weights[i]
		ends[move.V] += weights[i]
	}
	for i, move := range moves {
		weights[i] *= math.Sqrt(float64(degrees[move.U]) / ends[move.U] * float64(degrees[move.V]) / ends[move.V])
		vector[move.V] += 1e-4
	}
	return lowrank.Top(ctx, func(dst, x []float64) {
		clear(dst)
		for i, move := range moves {
			dst[move.U] += weights[i] * x[move.V]
			dst[move.V] += weights[i] * x[move.U]
		}
	}, vector, 1e-3)
}
