package qp

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/internal/kernel"
)

// Problem is: minimise ½xᵀHx − Linear·x subject to x ≥ 0 and Weights·x = Total.
// H has no negative eigenvalue, and the weights are positive.
type Problem struct {
	H               *Band
	Linear, Weights []float64
	Total           float64
}

// Solution is a minimiser, with what is needed to differentiate it.
type Solution struct {
	X []float64

	weights []float64
	factor  *Band // of H plus the barrier's curvature, which pins the entries at zero
}

// Solve runs Mehrotra's (1992) predictor-corrector interior point method until
// the duality gap is under gap. Each of its steps, about twenty, costs O(size · width²).
func (p Problem) Solve(ctx context.Context, gap float64) (*Solution, error) {
	const mostSteps = 80
	n := len(p.Linear)
	vector := func() []float64 { return make([]float64, n) }
	x, dual := slices.Repeat([]float64{p.Total / floats.Sum(p.Weights)}, n), vector()
	p.H.multiply(dual, x)
	floats.Sub(dual, p.Linear)
	z := slices.Repeat([]float64{floats.Norm(dual, math.Inf(1)) + 1e-3}, n)
	s := &Solution{X: x, weights: p.Weights, factor: NewBand(n, p.H.Width)}
	inverseX, curvature, alongWeights, target, dx, dz := vector(), vector(), vector(), vector(), vector(), vector()
	multiplier := 0.0
	for range mostSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := range x {
			inverseX[i] = 1 / x[i]
			curvature[i] = z[i] * inverseX[i]
		}
		s.factor.factor(p.H, curvature)
		current := floats.Dot(x, z)
		if current < gap {
			break
		}
		copy(alongWeights, p.Weights)
		s.factor.solve(alongWeights)
		p.H.multiply(dual, x)
		for i := range dual {
			dual[i] += multiplier*p.Weights[i] - p.Linear[i] - z[i]
		}
		shortfall, stiffness := floats.Dot(p.Weights, x)-p.Total, floats.Dot(p.Weights, alongWeights)

		// direction moves each x·z by x·target, and returns how far it can go.
		direction := func() (step, dMultiplier float64) {
			floats.SubTo(dx, target, dual)
			s.factor.solve(dx)
			dMultiplier = (floats.Dot(p.Weights, dx) + shortfall) / stiffness
			worst := 1.0
			for i := range dx {
				dx[i] -= dMultiplier * alongWeights[i]
				dz[i] = target[i] - curvature[i]*dx[i]
				if -dx[i] > worst*x[i] {
					worst = -dx[i] / x[i]
				}
				if -dz[i] > worst*z[i] {
					worst = -dz[i] / z[i]
				}
			}
			return 1 / worst, dMultiplier
		}
		floats.ScaleTo(target, -1, z)
		step, _ := direction()
		predicted := current + step*(floats.Dot(x, dz)+floats.Dot(dx, z)) + step*step*floats.Dot(dx, dz)
		centre := math.Pow(predicted/current, 3) * current / float64(n)
		for i := range target {
			target[i] = (centre-dx[i]*dz[i])*inverseX[i] - z[i]
		}
		step, dMultiplier := direction()
		step *= 0.99
		floats.AddScaled(x, step, dx)
		floats.AddScaled(z, step, dz)
		multiplier += step * dMultiplier
	}
	return s, nil
}

// Sensitivity returns Σₖ uₖᵀ (∂X/∂Linear) vₖ over count pairs of vectors. row
// must write entry i of every u, and then of every v. It needs forward
// substitution alone, so the vectors are never held: O(size · width · count).
func (s *Solution) Sensitivity(count int, row func(dst []float64, i int)) float64 {
	f, length := s.factor, kernel.PadRow(2*count+1)
	// The rows that are still needed stand in a ring, and the constraint's weights ride along as a last vector.
	slots := f.Width + 1
	recent, weights := make([]float64, slots*length), make([]float64, slots)
	free, withWeights := 0.0, make([]float64, length)
	for i := range f.Size {
		slot := i % slots
		current := recent[slot*length:][:length]
		row(current[:2*count], i)
		current[2*count], weights[slot] = s.weights[i], 0
		for j := i - 1; j >= max(0, i-f.Width); j-- {
			if slot--; slot < 0 {
				slot = f.Width
			}
			weights[slot] = -f.lower(i, j)
		}
		kernel.AddRows(current, weights[:min(slots, i)], recent, length)
		inverse, _ := f.column(i)
		free += inverse * floats.Dot(current[:count], current[count:2*count])
		floats.AddScaled(withWeights, inverse*current[2*count], current)
	}
	return free - floats.Dot(withWeights[:count], withWeights[count:2*count])/withWeights[2*count]
}
