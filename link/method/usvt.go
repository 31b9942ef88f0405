package method

import (
	"context"
	"fmt"
	"math"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// USVT is universal singular value thresholding (Chatterjee 2015). It takes
// unobserved pairs as zeros, keeps the singular values above 2.01·√(N·q), where q
// is the observed share of the pairs, and divides by q. Cost: that of a truncated SVD.
type USVT struct{}

// Name implements link.Method.
func (USVT) Name() string { return "usvt" }

func observedShare(s *sample.Sample) float64 {
	n, others := float64(s.Population()), float64(s.Population()-len(s.Sampled()))
	return 1 - others*(others-1)/(n*(n-1))
}

// Plan implements link.Method. The squared singular values sum to twice the ties, which bounds how many can pass.
func (USVT) Plan(s *sample.Sample) (link.Cost, error) {
	most := int(float64(s.Graph.Ties())/(2*float64(s.Population())*observedShare(s))) + 1
	n := s.Population()
	bytes := 2*lowrank.Bytes(n, min(2*most, 256)) + lowrank.GramBytes(n, n, 2*s.Graph.Ties())
	return link.Cost{Bytes: bytes, Cheaper: "use `method=ra`"}, nil
}

// Fit implements link.Method.
func (m USVT) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	return checkpoint[*embedding, map[string]int](ctx, m, m.fit, s, env)
}

func (USVT) fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	defer env.Start("fitting", 0).Done()
	q, workers := observedShare(s), env.Cores()
	offsets, neighbors := s.Graph.Rows()
	a := kernel.Pattern{Cols: s.Population(), Offsets: offsets, Index: neighbors}
	// A rough pass counts the values near or above the threshold, and a fine one settles them.
	threshold, gram := 2.01*2.01*float64(s.Population())*q, lowrank.NewGram(workers, a)
	above := func(e lowrank.Eigen, least float64) (count int) {
		for count < len(e.Values) && e.Values[count] > least {
			count++
		}
		return count
	}
	options := lowrank.Options{Rank: 8, Tolerance: 1e-2, MaxCycles: 2, Rand: env.Rand("decompose", 0), Workers: workers}
	eigen, err := lowrank.Leading(ctx, gram, options)
	for err == nil && above(eigen, 0.9*threshold) == options.Rank {
		options.Rank, options.Start = 2*options.Rank, eigen.Block
		eigen, err = lowrank.Leading(ctx, gram, options)
	}
	if options.Rank = above(eigen, 0.9*threshold); err == nil {
		options.Tolerance, options.MaxCycles, options.Start = fineTolerance, 0, eigen.Block
		eigen, err = lowrank.Leading(ctx, gram, options)
	}
	if err != nil {
		return nil, link.Info{}, err
	}
	kept := above(eigen, threshold)
	info := link.Info{Scale: link.Uncalibrated, Details: map[string]int{"rank": kept},
		Summary: []string{fmt.Sprintf("%d singular values are above the threshold of %.3g.", kept, math.Sqrt(threshold))}}
	coordinates := kernel.NewMatrix(s.Population(), max(kept, 1))
	if kept == 0 {
		return newEmbedding(workers, coordinates, 1), info, nil
	}
	u := eigen.Block.Columns(0, kept)
	a.Mul(workers, coordinates, u)
	core := kernel.Cross(workers, u, coordinates)
	core.Scale(1/q, core)
	root, positive, err := lowrank.SignedRoot(core)
	if err != nil {
		return nil, link.Info{}, err
	}
	kernel.Mul(workers, coordinates, u, kernel.FromDense(root))
	return newEmbedding(workers, coordinates, positive), info, nil
}
