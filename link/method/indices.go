package method

import (
	"context"
	"math"
	"sync"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Index is a classic similarity index (Liben-Nowell and Kleinberg 2007; Zhou, Lü
// and Zhang 2009) on the observed ties. The common neighbours that can be seen
// are egos, whose degrees are known. A pair costs O(the lower of its degrees).
type Index string

// The indices.
const (
	ResourceAllocation Index = "ra"
	CommonNeighbours   Index = "cn"
	AdamicAdar         Index = "aa"
	Jaccard            Index = "jaccard"
)

// Name implements link.Method.
func (m Index) Name() string { return string(m) }

// Plan implements link.Method.
func (Index) Plan(s *sample.Sample) (link.Cost, error) {
	return link.Cost{Bytes: 32*int64(s.Population()) + 16*int64(s.Graph.Ties())}, nil
}

// Fit implements link.Method.
func (m Index) Fit(_ context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	defer env.Start("fitting", 0).Done()
	scorer := &indexScorer{Rows: egos.NewRows(env.Cores(), s), index: m, weights: make([]float64, len(s.Sampled()))}
	scorer.paths = egos.NewPaths(env.Cores(), scorer.Rows)
	for a, ego := range s.Sampled() {
		scorer.weights[a] = m.weight(float64(max(2, s.Graph.Degree(ego))))
	}
	return scorer, link.Info{Scale: link.Ranking}, nil
}

func (m Index) weight(degree float64) float64 {
	switch m {
	case ResourceAllocation:
		return 1 / degree
	case AdamicAdar:
		return 1 / math.Log(degree)
	}
	return 1
}

type indexScorer struct {
	egos.Rows
	index   Index
	weights []float64
	paths   *egos.Paths
	marks   sync.Pool
}

func (s *indexScorer) finish(sum float64, u, v graph.Node) float64 {
	if s.index == Jaccard && sum > 0 {
		return sum / (float64(s.Graph.Degree(u)+s.Graph.Degree(v)) - sum)
	}
	return sum
}

func (s *indexScorer) Pairs(dst []float64, pairs []graph.Pair) {
	var shared []int32
	for i, p := range pairs {
		sum := 0.0
		shared = graph.Common(shared[:0], s.Namers.Row(int(p.U)), s.Namers.Row(int(p.V)))
		for _, a := range shared {
			sum += s.weights[a]
		}
		dst[i] = s.finish(sum, p.U, p.V)
	}
}

func (s *indexScorer) Block(dst []float64, rows, cols []graph.Node) {
	held := par.Borrow(&s.marks, func() *[]float64 { return new(make([]float64, len(s.Sampled()))) })
	defer s.marks.Put(held)
	marks := *held
	for i, u := range rows {
		for _, a := range s.Namers.Row(int(u)) {
			marks[a] = s.weights[a]
		}
		for j, v := range cols {
			sum := 0.0
			for _, a := range s.Namers.Row(int(v)) {
				sum += marks[a]
			}
			dst[i*len(cols)+j] = s.finish(sum, u, v)
		}
		for _, a := range s.Namers.Row(int(u)) {
			marks[a] = 0
		}
	}
}

func (s *indexScorer) Complete() bool { return s.paths.Complete }

func (s *indexScorer) Core() []graph.Node { return s.Unsampled(s.IDs.Len()) }

// Shortlist lists the pairs that share an ego; all others score 0. One walk
// gives all of a node's scores, near enough to keep only those that could be among the k best.
func (s *indexScorer) Shortlist(_ context.Context, k int, perNode bool, _ run.Env) (link.Shortlist, error) {
	return link.Shortlist{NewPartners: func() func(graph.Node) []graph.Node {
		walker, bar := s.paths.NewWalker(s.weights), egos.NewBar(k)
		var partners []graph.Node
		return func(u graph.Node) []graph.Node {
			found := walker.From(u, !perNode)
			if partners = partners[:0]; perNode {
				bar.Reset()
			}
			for _, shared := range found {
				bar.Offer(float32(s.finish(float64(shared.Weight), u, shared.Node)))
			}
			if perNode {
				bar.Settle()
			}
			for _, shared := range found {
				if s.finish(float64(shared.Weight), u, shared.Node) >= float64(bar.Height)*(1-1e-4) {
					partners = append(partners, shared.Node)
				}
			}
			return partners
		}
	}}, nil
}

// DegreeProduct scores a pair by the product of the times that its nodes were named.
type DegreeProduct struct{}

// Name implements link.Method.
func (DegreeProduct) Name() string { return "dp" }

// Plan implements link.Method.
func (DegreeProduct) Plan(s *sample.Sample) (link.Cost, error) {
	return link.Cost{Bytes: kernel.MatrixBytes(s.Population(), 1) + 16*int64(s.Population())}, nil
}

// Fit implements link.Method.
func (DegreeProduct) Fit(_ context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	defer env.Start("fitting", 0).Done()
	degrees := kernel.NewMatrix(s.Population(), 1)
	for v := range graph.Node(s.Population()) {
		degrees.Row(int(v))[0] = float32(s.Graph.Degree(v))
	}
	return newEmbedding(env.Cores(), degrees, 1), link.Info{Scale: link.Ranking}, nil
}
