package method

import (
	"context"
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Suits implements link.Versatile: the matrix of two modes is symmetric like any other.
func (SE) Suits(dyads graph.Dyads) bool { return !dyads.Directed }

// Suits implements link.Versatile.
func (DegreeProduct) Suits(dyads graph.Dyads) bool { return !dyads.Directed }

// Returned is the usual remedy for the missing rows of a directed network (Stork and Richards 1992):
// it returns every nomination, and then prefers those who are named most.
type Returned struct{}

// Name implements link.Method.
func (Returned) Name() string { return "returned" }

// Suits implements link.Versatile.
func (Returned) Suits(dyads graph.Dyads) bool { return dyads.Directed }

// Plan implements link.Method.
func (Returned) Plan(*sample.Sample) (link.Cost, error) { return link.Cost{}, nil }

// Fit implements link.Method.
func (Returned) Fit(_ context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	defer env.Start("fitting", 0).Done()
	return rowScorer(func(u graph.Node) func(graph.Node) float64 {
		return func(v graph.Node) float64 {
			return indicator(s.Arcs.Has(v, u)) + float64(len(s.Arcs.In(v)))/float64(len(s.Sampled())+1)
		}
	}), link.Info{Scale: link.Ranking}, nil
}

// ThreeSteps counts the observed paths of length three, each weighted by 1/√degree at its two egos
// (Kovács et al. 2019). It is the simplest index that joins two modes.
type ThreeSteps struct{}

// Name implements link.Method.
func (ThreeSteps) Name() string { return "l3" }

// Suits implements link.Versatile.
func (ThreeSteps) Suits(dyads graph.Dyads) bool { return !dyads.Directed }

// Plan implements link.Method.
func (ThreeSteps) Plan(s *sample.Sample) (link.Cost, error) {
	return link.Cost{Bytes: 64 * int64(len(s.Sampled()))}, nil
}

// Fit implements link.Method. The weights are whole numbers, so that their sums do not depend on their order.
func (ThreeSteps) Fit(_ context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	defer env.Start("fitting", 0).Done()
	const unit = 1 << 16
	g := s.Graph
	weight := func(ego graph.Node) int64 { return int64(unit / math.Sqrt(float64(g.Degree(ego)))) }
	return rowScorer(func(u graph.Node) func(graph.Node) float64 {
		twoSteps := map[graph.Node]int64{}
		for _, a := range g.Neighbors(u) {
			for _, b := range g.Neighbors(a) {
				if s.IsSampled(b) {
					twoSteps[b] += weight(a) * weight(b)
				}
			}
		}
		return func(v graph.Node) float64 {
			sum := int64(0)
			for _, b := range g.Neighbors(v) {
				sum += twoSteps[b]
			}
			return float64(sum) / (unit * unit)
		}
	}), link.Info{Scale: link.Ranking}, nil
}

// rowScorer prepares a node, and returns the function that scores its pairs.
type rowScorer func(u graph.Node) func(v graph.Node) float64

func (r rowScorer) Pairs(dst []float64, pairs []graph.Pair) {
	var score func(graph.Node) float64
	for i, p := range pairs {
		if i == 0 || p.U != pairs[i-1].U {
			score = r(p.U)
		}
		dst[i] = score(p.V)
	}
}

func (r rowScorer) Block(dst []float64, rows, cols []graph.Node) {
	for i, u := range rows {
		score := r(u)
		for j, v := range cols {
			dst[i*len(cols)+j] = score(v)
		}
	}
}
