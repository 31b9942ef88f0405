package method

import (
	"context"
	"fmt"
	"iter"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/kmeans"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// SBM is the stochastic block model, fitted as Chen and Lei (2018) do: k-means on
// the top right singular vectors of A_in labels every node, and a pair of blocks
// has the probability (ties + 1)/(pairs + 1) over its observed pairs. Cost: linear in the ties.
type SBM struct {
	// Blocks is the number of blocks; 0 has it chosen, up to 16, by 20 node splits.
	Blocks int
}

const mostTunedBlocks = 16

// Name implements link.Method.
func (SBM) Name() string { return "sbm" }

// Plan implements link.Method.
func (m SBM) Plan(s *sample.Sample) (link.Cost, error) {
	blocks := max(m.Blocks, mostTunedBlocks)
	bytes := s.Bytes() + seBytes(s, blocks) + 2*kernel.MatrixBytes(s.Population(), blocks)
	return link.Cost{Bytes: bytes, Cheaper: "use `method=ra`"}, checkRank(m.Blocks, s)
}

// rightVectors returns up to rank of the leading right singular vectors of A_in.
func rightVectors(ctx context.Context, s *sample.Sample, rank int, env run.Env) (kernel.Matrix, error) {
	rows := egos.NewRows(env.Cores(), s)
	eigen, err := lowrank.Leading(ctx, lowrank.NewGram(env.Cores(), rows.Namers), lowrank.Options{
		Rank: rank, Tolerance: roughTolerance, Rand: env.Rand("decompose", 0), Workers: env.Cores(),
	})
	if err != nil {
		return kernel.Matrix{}, err
	}
	return rows.RightVectors(env.Cores(), kernel.Count(s.Population()), eigen.Vectors(), eigen.Values), nil
}

// blockCounts holds, for each two blocks, a count of ties and of pairs.
type blockCounts struct{ ties, pairs *mat.SymDense }

// countBlocks counts the ties of a graph, and the pairs that have a node among some but none among the excluded.
func countBlocks(labels []int32, k int, ties iter.Seq[graph.Pair], some, excluded []graph.Node) blockCounts {
	c := blockCounts{mat.NewSymDense(k, nil), mat.NewSymDense(k, nil)}
	for tie := range ties {
		a, b := int(labels[tie.U]), int(labels[tie.V])
		c.ties.SetSym(a, b, c.ties.At(a, b)+1)
	}
	all, others := make([]float64, k), make([]float64, k)
	for _, label := range labels {
		all[label]++
	}
	for _, v := range excluded {
		all[labels[v]]--
	}
	copy(others, all)
	for _, v := range some {
		others[labels[v]]--
	}
	for a := range k {
		c.pairs.SetSym(a, a, (all[a]*(all[a]-1)-others[a]*(others[a]-1))/2)
		for b := range a {
			c.pairs.SetSym(a, b, all[a]*all[b]-others[a]*others[b])
		}
	}
	return c
}

func fitBlocks(
	ctx context.Context, s *sample.Sample, v kernel.Matrix, k, restarts int, env run.Env,
) (labels []int32, chances *mat.Dense, err error) {
	if labels, err = kmeans.Cluster(ctx, v.Columns(0, min(k, v.Cols)), k, restarts, env.Rand("k-means", k)); err != nil {
		return nil, nil, err
	}
	seen, chances := countBlocks(labels, k, s.Graph.All(), s.Sampled(), nil), mat.NewDense(k, k, nil)
	chances.Apply(func(a, b int, _ float64) float64 {
		return (seen.ties.At(a, b) + 1) / (seen.pairs.At(a, b) + 1)
	}, chances)
	return labels, chances, nil
}

// blockMerits returns the log-likelihood of the hidden pairs under 1, 2 and more blocks.
func blockMerits(ctx context.Context, h *sample.Holdout, env run.Env) (merits []float64, err error) {
	v, err := rightVectors(ctx, h.Train, mostTunedBlocks, env)
	for k := 1; k <= v.Cols && err == nil; k++ {
		labels, chances, err := fitBlocks(ctx, h.Train, v, k, 2, env)
		if err != nil {
			return nil, err
		}
		hidden, merit := countBlocks(labels, k, h.Ties(), h.Probes, h.Train.Sampled()), 0.0
		for a := range k {
			for b := range a + 1 {
				p := min(chances.At(a, b), 1-1e-6)
				merit += hidden.ties.At(a, b)*math.Log(p) + (hidden.pairs.At(a, b)-hidden.ties.At(a, b))*math.Log1p(-p)
			}
		}
		merits = append(merits, merit)
	}
	return merits, err
}

// Fit implements link.Method.
func (m SBM) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	return checkpoint[*embedding, map[string]int](ctx, m, m.fit, s, env)
}

func (m SBM) fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	k := m.Blocks
	if k == 0 {
		merits := func(h *sample.Holdout, env run.Env) ([]float64, error) { return blockMerits(ctx, h, env) }
		best, err := crossValidate(ctx, s, 20, 2*seBytes(s, mostTunedBlocks), env, merits)
		if err != nil {
			return nil, link.Info{}, err
		}
		k = max(1, best+1)
	}
	defer env.Start("fitting", 0).Done()
	v, err := rightVectors(ctx, s, k, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	labels, chances, err := fitBlocks(ctx, s, v, k, 10, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	root, positive, err := lowrank.SignedRoot(chances)
	if err != nil {
		return nil, link.Info{}, err
	}
	v.Pick(kernel.FromDense(root), labels)
	return newEmbedding(env.Cores(), v, positive), link.Info{Scale: link.Uncalibrated, Details: map[string]int{"blocks": k},
		Summary: []string{fmt.Sprintf("A block model with %d blocks.", k)}}, nil
}
