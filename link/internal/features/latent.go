package features

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
)

// The latent channels are subspace estimates at these ranks, and then the cosine of the leading coordinates.
var subspaceRanks = [...]int{2, 5, 10, 20}

const (
	cosineRank    = 11
	cosineChannel = firstLatent + len(subspaceRanks)
	latentWidth   = 2 + 5 + 10 + 20 + cosineRank
)

// latent holds coordinates for every node. Each adds its product, times its weight, to one channel.
type latent struct {
	coordinates kernel.Matrix
	channels    [latentWidth]int
	weights     [latentWidth]float32
}

// newLatent always starts from noise and runs a few cycles. A start from the
// whole sample would be quicker for a fold, but would leak its hidden egos.
func newLatent(ctx context.Context, rows egos.Rows, sources kernel.Pattern, env run.Env) (*latent, error) {
	workers, l := env.Cores(), &latent{coordinates: kernel.NewMatrix(rows.Population(), latentWidth)}
	eigen, err := lowrank.Leading(ctx, lowrank.NewGram(workers, rows.Namers), lowrank.Options{
		Rank: subspaceRanks[len(subspaceRanks)-1], Tolerance: 0.03, MaxCycles: 2, Rand: env.Rand("latent", 0), Workers: workers,
	})
	if err != nil || len(eigen.Values) == 0 {
		return l, err
	}
	u, found := eigen.Vectors(), len(eigen.Values)
	v1 := rows.RightVectors(workers, rows.Sampled(), u, eigen.Values)
	uv, vv := kernel.Cross(workers, u, v1), kernel.Cross(workers, v1, v1)
	// Scores count in units of the mean density, which keeps them within the range of a byte.
	density := float32(len(rows.Namers.Index)) / float32(len(rows.Sampled())) / float32(rows.Population())
	mix, column := mat.NewDense(found, latentWidth, nil), 0
	for i, wanted := range subspaceRanks {
		r := min(wanted, found)
		root, positive, err := lowrank.SignedRoot(ridgeCore(uv, vv, eigen.Values[:r], 0.1*rows.Rate()))
		if err != nil {
			return nil, err
		}
		for j := range r {
			l.channels[column+j], l.weights[column+j] = firstLatent+i, 1/(8*density)
			if j >= positive {
				l.weights[column+j] *= -1
			}
			for k := range r {
				mix.Set(k, column+j, root.At(k, j)/math.Sqrt(eigen.Values[k]))
			}
		}
		column += wanted
	}
	for k := range min(cosineRank, found) {
		l.channels[column+k], l.weights[column+k] = cosineChannel, 1
		mix.Set(k, column+k, 1/math.Sqrt(eigen.Values[k]))
	}
	weights := kernel.NewMatrix(u.Rows, latentWidth)
	kernel.Mul(workers, weights, u, kernel.FromDense(mix))
	sources.Mul(workers, l.coordinates, weights)
	par.Sweep(workers, rows.Population(), 4096, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			direction := l.coordinates.Row(v)[column:]
			scale := 1 / float32(math.Sqrt(float64(kernel.SignedDot(direction, direction, cosineRank))+1e-20))
			for k := range direction {
				direction[k] *= scale
			}
		}
	})
	return l, nil
}

// ridgeCore is the core of subspace estimation, D·UᵀV₁·(V₁ᵀV₁)⁻¹, with a ridge
// on the inverse so that a direction which the egos barely show stays small.
func ridgeCore(uv, vv *mat.Dense, squares []float64, ridge float64) *mat.Dense {
	r := len(squares)
	gram := mat.DenseCopyOf(vv.Slice(0, r, 0, r))
	for k := range r {
		gram.Set(k, k, gram.At(k, k)+ridge)
	}
	var transposed mat.Dense
	_ = transposed.Solve(gram, uv.Slice(0, r, 0, r).T()) // the ridge keeps it regular
	transposed.Apply(func(_, k int, x float64) float64 { return x * math.Sqrt(squares[k]) }, &transposed)
	return &transposed
}
