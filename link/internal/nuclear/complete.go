// Package nuclear completes a symmetric matrix with the least nuclear norm.
package nuclear

import (
	"cmp"
	"context"
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Steps is the length of the path. Its last threshold is 1/200 of the first.
const Steps = 13

// growth is the factor by which μ rises each step.
const growth = 1.55

// Path is the inexact augmented Lagrangian method of Lin, Chen and Ma (2010):
// soft-threshold the singular values at 1/μ, update the multiplier, raise μ.
// A step costs some twenty-five N × N products.
type Path struct {
	// Estimate is the completion so far, and Residual its relative error on the observed pairs.
	Estimate kernel.Matrix
	Residual float64

	s                 *sample.Sample
	workers           int
	threshold         float64
	multiplier, input kernel.Matrix
	scratch           [4]kernel.Matrix
}

// NewPath starts on an ego sample whose graph has the given largest eigenvalue.
func NewPath(s *sample.Sample, eigenvalue float64, workers int) *Path {
	p := &Path{s: s, workers: workers, threshold: eigenvalue}
	for _, m := range []*kernel.Matrix{
		&p.Estimate, &p.multiplier, &p.input, &p.scratch[0], &p.scratch[1], &p.scratch[2], &p.scratch[3],
	} {
		*m = kernel.NewMatrix(s.Population(), s.Population())
	}
	return p
}

// eachObserved visits the observed entries, with their values.
func (p *Path) eachObserved(visit func(at int, value float32)) {
	for u := range graph.Node(p.s.Population()) {
		ties := p.s.Graph.Neighbors(u)
		for v := range graph.Node(p.s.Population()) {
			if value := float32(0); p.s.Observed(u, v) {
				if len(ties) > 0 && ties[0] == v {
					value, ties = 1, ties[1:]
				}
				visit(int(u)*p.input.Stride+int(v), value)
			}
		}
	}
}

// Step takes one step.
func (p *Path) Step(ctx context.Context) error {
	threshold := float32(p.threshold)
	copy(p.input.Data, p.Estimate.Data)
	p.eachObserved(func(at int, value float32) { p.input.Data[at] = value + threshold*p.multiplier.Data[at] })
	if err := p.shrink(ctx); err != nil {
		return err
	}
	squares := 0.0
	p.eachObserved(func(at int, value float32) {
		miss := value - p.Estimate.Data[at]
		p.multiplier.Data[at] += miss / threshold
		squares += float64(miss * miss)
	})
	p.Residual, p.threshold = math.Sqrt(squares/float64(2*p.s.Graph.Ties())), p.threshold/growth
	return nil
}

// shrink soft-thresholds the input M at τ, as M + ½[M(s₁ − s₂) − τ(s₁ + s₂)] with
// s₁ = sign(M − τ) and s₂ = sign(M + τ). Matrix signs need only products, which
// run far faster than an eigendecomposition.
func (p *Path) shrink(ctx context.Context) error {
	above, below, product, tau := p.scratch[0], p.scratch[1], p.scratch[2], float32(p.threshold)
	bound, err := p.spectralBound(ctx)
	if err != nil {
		return err
	}
	if err := p.sign(ctx, above, -tau, bound); err != nil {
		return err
	}
	if err := p.sign(ctx, below, tau, bound); err != nil {
		return err
	}
	kernel.Combine(p.workers, 0, p.Estimate, -tau/2, above, -tau/2, below)
	kernel.Combine(p.workers, 1, above, -1, below, 0, below)
	err = kernel.MulSymmetric(ctx, p.workers, product, p.input, above)
	kernel.Combine(p.workers, 1, p.Estimate, 1, p.input, 0.5, product)
	return err
}

// spectralBound returns a little more than the size of the input's largest eigenvalue.
func (p *Path) spectralBound(ctx context.Context) (float64, error) {
	eigen, err := lowrank.Leading(ctx, squared{p.input}, lowrank.Options{
		Rank: 1, Tolerance: 1e-2, Rand: run.Env{}.Rand("bound", 0), Workers: p.workers,
	})
	if err != nil || len(eigen.Values) == 0 {
		return p.threshold, err
	}
	return 1.03*math.Sqrt(eigen.Values[0]) + p.threshold, nil
}

// squared is the operator M².
type squared struct{ kernel.Matrix }

func (m squared) Size() int { return m.Rows }

func (m squared) Apply(workers int, dst, x kernel.Matrix) {
	between := kernel.NewMatrix(x.Rows, x.Cols)
	kernel.Mul(workers, between, m.Matrix, x)
	kernel.Mul(workers, dst, m.Matrix, between)
}

// sign sets dst to the sign of the input plus shift, by the scaled Newton-Schulz
// iteration (Chen and Chow 2014). Eigenvalues within τ/2 of zero are left
// unsettled, which moves the result by under a tenth of τ.
func (p *Path) sign(ctx context.Context, dst kernel.Matrix, shift float32, bound float64) error {
	square, cube := p.scratch[2], p.scratch[3]
	kernel.Combine(p.workers, 0, dst, float32(1/bound), p.input, 0, p.input)
	for i := range dst.Rows {
		dst.Row(i)[i] += shift / float32(bound)
	}
	for least := p.threshold / 2 / bound; 1-least > 0.06*p.threshold/bound; {
		scale := min(math.Sqrt(3/(1+least+least*least)), 1.6)
		if err := cmp.Or(
			kernel.MulSymmetric(ctx, p.workers, square, dst, dst),
			kernel.MulSymmetric(ctx, p.workers, cube, dst, square),
		); err != nil {
			return err
		}
		kernel.Combine(p.workers, float32(1.5*scale), dst, float32(-0.5*scale*scale*scale), cube, 0, cube)
		least = scale * least * (3 - scale*scale*least*least) / 2
	}
	return nil
}
