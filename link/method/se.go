package method

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// SE is subspace estimation (Li, Wu, Levina and Zhu 2023, Section 2).
//
// With A_in ≈ U D Vᵀ at rank r and V₁ the egos' rows of V, the estimate is
// V Z Vᵀ, where Z is the symmetric part of D Uᵀ (D V₁ᵀ)⁺ D. Each step of the
// decomposition costs O(ties · r + egos · r²), and the fit holds O(nodes · r).
type SE struct {
	// Rank is the rank of the estimate; 0 chooses it by cross-validation.
	Rank int
}

// SEDetails are the link.Info details of an SE fit.
type SEDetails struct {
	Rank int `json:"rank"`
	// StableRank is ‖A_in‖²_F / ‖A_in‖². Li et al. call a network approximately
	// low-rank when it is below twice the square root of the population.
	StableRank     float64   `json:"stable_rank"`
	SingularValues []float64 `json:"singular_values"`
	// Residual is the largest ‖A_in A_inᵀ u − d² u‖ / d² among the singular vectors.
	Residual float64 `json:"residual"`
	// Tuning is nil when the rank was given.
	Tuning *RankTuning `json:"tuning,omitempty"`
}

const (
	// A large decomposition is first made roughly, which is enough unless V₁ is
	// close to singular and magnifies the error.
	fineTolerance, roughTolerance = 1e-5, 1e-3
	roughAboveTies                = 1 << 20
	wellSeenByEgos                = 0.1
	// unseenByEgos is the singular value of V₁ (all lie in [0, 1]) below which a
	// direction counts as absent among the egos. Inverting it would only blow up rounding.
	unseenByEgos = 1e-3
)

// Name implements link.Method.
func (SE) Name() string { return "se" }

// Plan implements link.Method.
func (m SE) Plan(s *sample.Sample) (link.Cost, error) {
	if err := checkRank(m.Rank, s); err != nil {
		return link.Cost{}, err
	}
	if m.Rank == 0 {
		rank := min(maxTunedRank, len(s.Sampled()))
		return link.Cost{Bytes: seBytes(s, rank) + tuningBytes(s, rank), Cheaper: "give a low `rank`, such as 8"}, nil
	}
	return link.Cost{Bytes: seBytes(s, m.Rank), Cheaper: "lower `rank`"}, nil
}

func checkRank(rank int, s *sample.Sample) error {
	if n := len(s.Sampled()); rank < 0 || rank > n {
		return fmt.Errorf("the rank is %d, but %d egos support only 1 to %d; lower `rank`, or leave it out to have it chosen",
			rank, n, n)
	}
	return nil
}

func seBytes(s *sample.Sample, rank int) int64 {
	return egos.Bytes(s, rank) + kernel.MatrixBytes(s.Population(), rank)
}

// Fit implements link.Method.
func (m SE) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	return checkpoint[*embedding, SEDetails](ctx, m, m.fit, s, env)
}

func (m SE) fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	rows := egos.NewRows(env.Cores(), s)
	gram := lowrank.NewGram(env.Cores(), rows.Namers)
	options := lowrank.Options{Rank: m.Rank, Rand: env.Rand("decompose", 0), Workers: env.Cores()}
	var details SEDetails
	if m.Rank == 0 {
		var err error
		if details.Tuning, options.Start, err = tuneRank(ctx, rows, gram, env); err != nil {
			return nil, link.Info{}, err
		}
		options.Rank = details.Tuning.Rank
	}

	progress := env.Start("fitting", 0)
	defer progress.Done()
	scorer, eigen, err := subspaceEstimate(ctx, rows, gram, options)
	if err != nil {
		return nil, link.Info{}, err
	}

	details.Rank, details.Residual = len(eigen.Values), eigen.Residual
	details.StableRank = float64(len(rows.Namers.Index)) / eigen.Values[0]
	for _, square := range eigen.Values {
		details.SingularValues = append(details.SingularValues, math.Sqrt(square))
	}
	return scorer, link.Info{Scale: link.Uncalibrated, Summary: details.describe(m.Rank, s, env), Details: details}, nil
}

func (d SEDetails) describe(asked int, s *sample.Sample, env run.Env) []string {
	if d.Rank < asked {
		env.Warnf("the egos' rows have rank %d, so that was used instead of %d", d.Rank, asked)
	}
	ratio := d.StableRank / math.Sqrt(float64(s.Population()))
	if ratio >= 2 {
		env.Warnf("the network is far from low rank (stable rank %.0f), so subspace estimation may predict poorly",
			d.StableRank)
	}
	origin := ""
	if d.Tuning != nil {
		origin = d.Tuning.describe()
	}
	return []string{
		fmt.Sprintf("Subspace estimation at rank %d%s.", d.Rank, origin),
		fmt.Sprintf("The stable rank is %.1f, or %.2f √N; below 2 √N counts as low rank.", d.StableRank, ratio),
	}
}

// subspaceEstimate returns the embedding of V Z Vᵀ, and the decomposition behind it.
func subspaceEstimate(
	ctx context.Context, rows egos.Rows, gram *lowrank.Gram, options lowrank.Options,
) (*embedding, lowrank.Eigen, error) {
	options.Tolerance = fineTolerance
	if rows.Graph.Ties() > roughAboveTies {
		options.Tolerance = roughTolerance
	}
	for {
		eigen, err := lowrank.Leading(ctx, gram, options)
		if err != nil {
			return nil, eigen, err
		}
		if !eigen.Converged && eigen.Residual > roughTolerance {
			return nil, eigen, fmt.Errorf("the singular vectors of rank %d did not converge (relative residual %.2g); "+
				"try another `rank`", options.Rank, eigen.Residual)
		}
		u := eigen.Vectors()
		v1 := rows.RightVectors(options.Workers, rows.Sampled(), u, eigen.Values)
		uv, vv := kernel.Cross(options.Workers, u, v1), kernel.Cross(options.Workers, v1, v1)
		z, leastSeen, err := subspaceCore(uv, vv, eigen.Values)
		if err != nil {
			return nil, eigen, err
		}
		if leastSeen >= wellSeenByEgos || options.Tolerance == fineTolerance {
			scorer, err := embedCore(options.Workers, rows, eigen, z, v1)
			return scorer, eigen, err
		}
		options.Tolerance, options.Start = fineTolerance, eigen.Block
	}
}

// embedCore returns the embedding of V Z Vᵀ. It overwrites weights, which is shaped like U.
func embedCore(
	workers int, rows egos.Rows, eigen lowrank.Eigen, z mat.Matrix, weights kernel.Matrix,
) (*embedding, error) {
	u, squares := eigen.Vectors(), eigen.Values
	root, positive, err := lowrank.SignedRoot(z)
	if err != nil {
		return nil, err
	}
	// The coordinates V·root are A_inᵀ (U D⁻¹ root), so V itself is never formed.
	root.Apply(func(k, _ int, x float64) float64 { return x / math.Sqrt(squares[k]) }, root)
	kernel.Mul(workers, weights, u, kernel.FromDense(root))
	if kernel.MatrixBytes(rows.Population(), u.Cols) > 32<<20 {
		runtime.GC() // the coordinates then take the place of the decomposition's scratch
	}
	coordinates := kernel.NewMatrix(rows.Population(), u.Cols)
	rows.Namers.Mul(workers, coordinates, weights)
	return newEmbedding(workers, coordinates, positive), nil
}

// subspaceCore returns D Uᵀ (D V₁ᵀ)⁺ D from the r × r matrices UᵀV₁ and V₁ᵀV₁.
// With V₁ᵀV₁ = W S² Wᵀ over the directions that the egos show, this is
// D UᵀV₁ W S⁻² (D W)⁺ D. It also returns the least singular value of V₁.
func subspaceCore(uv, vv *mat.Dense, squares []float64) (*mat.Dense, float64, error) {
	shares, w, err := lowrank.SymmetricEigen(vv)
	if err != nil {
		return nil, 0, err
	}
	r, seen := len(squares), 0
	for seen < r && shares[seen] > unseenByEgos*unseenByEgos {
		seen++
	}
	if seen == 0 {
		return mat.NewDense(r, r, nil), 0, nil
	}
	d := mat.NewDiagDense(r, nil)
	for k, square := range squares {
		d.SetDiag(k, math.Sqrt(square))
	}
	var dw, right, z mat.Dense
	dw.Mul(d, w.Slice(0, r, 0, seen))
	if err := right.Solve(&dw, d); err != nil {
		return nil, 0, fmt.Errorf("inverting the egos' subspace: %w", err)
	}
	right.Apply(func(k, _ int, x float64) float64 { return x / shares[k] }, &right)
	z.Product(d, uv, w.Slice(0, r, 0, seen), &right)
	return &z, math.Sqrt(max(0, shares[r-1])), nil
}
