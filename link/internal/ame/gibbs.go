// Package ame samples Hoff's (2009) probit model with additive and multiplicative
// effects: i and j are tied if aᵢ + aⱼ + uᵢ·uⱼ plus standard normal noise is positive.
package ame

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// State holds a row (a, u₁, …) for each node, the egos first and then the others, each in rising order.
type State struct {
	Effects kernel.Matrix
}

// Mean returns the probit of the pair in two rows.
func (s State) Mean(i, j int) float32 {
	x, y := s.Effects.Row(i), s.Effects.Row(j)
	return x[0] + y[0] + kernel.SignedDot(x[1:], y[1:], len(x))
}

// Sampler is a Gibbs sampler with latent normals for the observed pairs alone
// (Albert and Chib 1993). A sweep costs O(egos · nodes · rank).
type Sampler struct {
	State
	env    run.Env
	sweeps int
	egos   int
	ties   [][]int32 // of each ego, by row
	latent kernel.Matrix
	// partners has a column (1, u₁, …, a) for each node: what it adds to the others' regressions.
	partners kernel.Matrix
	// Each effect has a normal prior, whose mean is 0 except for a.
	means, variances []float64
}

// New starts from coordinates whose dot products estimate the probabilities of ties.
func New(s *sample.Sample, coordinates kernel.Matrix, env run.Env) *Sampler {
	n, size := len(s.Sampled()), coordinates.Cols+1
	g := &Sampler{
		State: State{kernel.NewMatrix(s.Population(), size)}, env: env, egos: n, ties: make([][]int32, n),
		latent: kernel.NewMatrix(n, s.Population()), partners: kernel.NewMatrix(size+1, s.Population()),
		means: make([]float64, size), variances: make([]float64, size),
	}
	order, rows, ends := slices.Concat(s.Sampled(), s.Unsampled(s.Population())), make([]int32, s.Population()), 0.5
	for row, v := range order {
		rows[v] = int32(row)
	}
	for a, ego := range s.Sampled() {
		for _, v := range s.Graph.Neighbors(ego) {
			g.ties[a], ends = append(g.ties[a], rows[v]), ends+1
		}
	}
	level := distuv.UnitNormal.Quantile(ends / (float64(n)*float64(s.Population()-1) + 1))
	scale := float32(0.7 / math.Sqrt(distuv.UnitNormal.Prob(level)))
	for row, v := range order {
		effects := g.Effects.Row(row)
		effects[0] = float32(level / 2)
		for k, x := range coordinates.Row(int(v)) {
			effects[k+1] = min(max(scale*x, -2), 2)
		}
		g.publish(row)
	}
	return g
}

// publish copies a node's effects to its column of partners.
func (g *Sampler) publish(row int) {
	effects := g.Effects.Row(row)
	g.partners.Row(0)[row], g.partners.Row(len(effects))[row] = 1, effects[0]
	for k, x := range effects[1:] {
		g.partners.Row(k + 1)[row] = x
	}
}

// above draws a standard normal above a bound (Robert 1995).
func above(bound float64, rng *rand.Rand) float64 {
	for bound < 0.4 {
		if x := rng.NormFloat64(); x > bound {
			return x
		}
	}
	for rate := (bound + math.Sqrt(bound*bound+4)) / 2; ; {
		if x := bound + rng.ExpFloat64()/rate; rng.ExpFloat64() > (x-rate)*(x-rate)/2 {
			return x
		}
	}
}

func (g *Sampler) drawLatent(ctx context.Context) error {
	const span = 16
	own := kernel.NewMatrix(g.egos, g.partners.Rows)
	for a := range g.egos {
		copy(own.Row(a), g.Effects.Row(a))
		own.Row(a)[g.Effects.Cols] = 1
	}
	err := par.Spans(ctx, g.env.Cores(), g.egos, span, func(_, lo, hi int) {
		kernel.Mul(1, g.latent.Span(lo, hi), own.Span(lo, hi), g.partners)
		rng, tied := g.env.Child("latent", g.sweeps).Rand("rows", lo), make([]bool, g.latent.Cols)
		for a := lo; a < hi; a++ {
			clear(tied)
			for _, j := range g.ties[a] {
				tied[j] = true
			}
			row := g.latent.Row(a)
			row[a] = 0
			for j := a + 1; j < len(row); j++ {
				if mean := float64(row[j]); tied[j] {
					row[j] += float32(above(-mean, rng))
				} else {
					row[j] -= float32(above(mean, rng))
				}
			}
		}
	})
	g.latent.Columns(0, g.egos).Mirror(g.env.Cores())
	return err
}

func (g *Sampler) drawPriors(rng *rand.Rand) {
	n := float64(g.Effects.Rows)
	for k := range g.means {
		var sum, squares float64
		for row := range g.Effects.Rows {
			x := float64(g.Effects.Row(row)[k]) - g.means[k]
			sum, squares = sum+x, squares+x*x
		}
		g.variances[k] = 1 / distuv.Gamma{Alpha: 1 + n/2, Beta: 0.1 + squares/2, Src: rng}.Rand()
		if k == 0 { // under a standard normal prior
			precision := n/g.variances[0] + 1
			g.means[0] = (sum+n*g.means[0])/g.variances[0]/precision + rng.NormFloat64()/math.Sqrt(precision)
		}
	}
}

// gram adds the outer products of the partners' columns from lo to hi, times sign, to sums.
func (g *Sampler) gram(sums *mat.Dense, lo, hi int, sign float64) {
	raw := sums.RawMatrix()
	for col := lo; col < hi; col++ {
		for k := range raw.Rows {
			x := sign * float64(g.partners.Data[k*g.partners.Stride+col])
			for l := k; l < raw.Rows; l++ {
				raw.Data[k*raw.Stride+l] += x * float64(g.partners.Data[l*g.partners.Stride+col])
			}
		}
	}
}

// regression draws a node's effects, given the gram matrix of its partners
// and the sums of their columns times its latent values.
type regression struct {
	factor blas64.Triangular
	offset []float64
}

func (g *Sampler) regression(gram *mat.Dense) regression {
	size := len(g.means)
	precision := blas64.Symmetric{Uplo: blas.Upper, N: size, Stride: size, Data: make([]float64, size*size)}
	offset := make([]float64, size)
	for k := range size {
		copy(precision.Data[k*size:][:size], gram.RawRowView(k))
		precision.Data[k*size+k] += 1 / g.variances[k]
		offset[k] = g.means[k]/g.variances[k] - gram.At(k, size)
	}
	factor, _ := lapack64.Potrf(precision) // the prior keeps it positive definite
	return regression{factor, offset}
}

func (g *Sampler) drawNode(row int, r regression, sums []float64, rng *rand.Rand) {
	x := blas64.Vector{N: len(r.offset), Inc: 1, Data: sums}
	for k, offset := range r.offset {
		sums[k] += offset
	}
	blas64.Trsv(blas.Trans, r.factor, x)
	for k := range r.offset {
		sums[k] += rng.NormFloat64()
	}
	blas64.Trsv(blas.NoTrans, r.factor, x)
	for k := range r.offset {
		g.Effects.Row(row)[k] = float32(sums[k])
	}
	g.publish(row)
}

// Sweep draws every unknown once.
func (g *Sampler) Sweep(ctx context.Context) error {
	g.sweeps++
	rng, size, n := g.env.Rand("sweep", g.sweeps), len(g.means), g.Effects.Rows
	if err := g.drawLatent(ctx); err != nil {
		return err
	}
	g.drawPriors(rng)

	// Given the egos, the others are independent and share one regression.
	gram, ofEgos := mat.NewDense(size+1, size+1, nil), kernel.Matrix{}
	g.gram(gram, 0, g.egos, 1)
	ofEgos.PickTransposed(g.partners.Columns(0, g.egos), kernel.Count(size))
	shared, first := g.regression(gram), g.egos/kernel.Line*kernel.Line
	sums := kernel.Cross(g.env.Cores(), g.latent.Columns(first, n), ofEgos)
	for row := g.egos; row < n; row++ {
		g.drawNode(row, shared, sums.RawRowView(row-first), rng)
	}

	g.gram(gram, g.egos, n, 1)
	own := make([]float64, size)
	for a := range g.egos {
		for k := range own {
			own[k] = float64(blas32.Implementation().Sdot(n, g.latent.Row(a), 1, g.partners.Row(k), 1))
		}
		g.gram(gram, a, a+1, -1)
		g.drawNode(a, g.regression(gram), own, rng)
		g.gram(gram, a, a+1, 1)
	}
	return nil
}

// Snapshot returns a copy of the state of the non-egos.
func (g *Sampler) Snapshot() State {
	effects := kernel.NewMatrix(g.Effects.Rows-g.egos, g.Effects.Cols)
	kernel.Copy(1, effects, g.Effects.Span(g.egos, g.Effects.Rows))
	return State{effects}
}

// Fit returns the mean probit of the observed ties, which rises until the chain has settled.
func (g *Sampler) Fit() (mean float64) {
	count := 0.0
	for a, ties := range g.ties {
		for _, j := range ties {
			mean, count = mean+float64(g.Mean(a, int(j))), count+1
		}
	}
	return mean / count
}
