// Package topology computes the topological features of Ghasemian et al. (2020),
// less Adamic-Adar, on a graph whose unobserved pairs count as non-ties.
package topology

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

// Names lists the 41 features in order.
func Names() []string {
	names := []string{"nodes", "edges", "mean degree", "spread of degree", "mean local clustering",
		"assortativity", "transitivity", "diameter"}
	for _, name := range []string{"triangles", "local clustering", "mean neighbour degree", "PageRank", "degree centrality",
		"eigenvector centrality", "Katz centrality", "closeness", "betweenness", "load"} {
		names = append(names, name+" of source", name+" of target")
	}
	names = append(names, "common neighbours", "Jaccard", "resource allocation", "degree product",
		"common neighbours over degree product", "shortest path", "personalised PageRank")
	for _, m := range []string{"fine", "coarse"} {
		names = append(names, m+" reconstruction", m+" reconstruction squared", m+" reconstruction at neighbours")
	}
	return names
}

// reconstructionRanks are those of the fine and the coarse reconstruction.
var reconstructionRanks = [2]int{16, 2}

// Features describes the pairs of one graph. It holds two N × N matrices, and is safe for concurrent use.
type Features struct {
	g      *graph.Graph
	global []float64
	nodes  [10][]float64
	*paths
	// pageRanks has a column for each node that a walk restarts at.
	pageRanks kernel.Matrix
	// vectors are eigenvectors, by the size of their values, and around is their mean at each node's neighbours.
	vectors, around kernel.Matrix
	values          []float64
}

// New costs O(nodes · ties).
func New(ctx context.Context, g *graph.Graph, env run.Env) (*Features, error) {
	workers, n, f := env.Cores(), g.Nodes(), &Features{g: g}
	triangles, err := g.Triangles(ctx, workers)
	if err != nil {
		return nil, err
	}
	eigenvalue, eigenvector, err := g.Leading(ctx, workers)
	if err != nil {
		return nil, err
	}
	if f.paths, err = shortestPaths(ctx, g, workers); err != nil {
		return nil, err
	}
	offsets, neighbors := g.Rows()
	a := kernel.Pattern{Cols: n, Offsets: offsets, Index: neighbors}
	if err := cmp.Or(f.rankPages(ctx, a, workers), f.decompose(ctx, a, env)); err != nil {
		return nil, err
	}

	degrees := g.Degrees()
	for i := range f.nodes {
		f.nodes[i] = make([]float64, n)
	}
	g.Multiply(workers, f.nodes[2], degrees)
	for v, d := range degrees {
		f.nodes[0][v], f.nodes[1][v] = float64(triangles[v]), float64(triangles[v])/max(1, d*(d-1)/2)
		f.nodes[4][v] = d / float64(n-1)
		f.nodes[2][v] /= max(1, d)
		// PageRank is the mean of the personalised ones, once isolated nodes' mass is shared out.
		for _, rank := range f.pageRanks.Row(v) {
			f.nodes[3][v] += float64(rank)
		}
	}
	floats.Scale(1/floats.Sum(f.nodes[3]), f.nodes[3])
	f.nodes[5], f.nodes[6] = eigenvector, katz(g, eigenvalue)
	f.nodes[7], f.nodes[8], f.nodes[9] = f.closeness, f.betweenness, f.load

	assortativity, err := statistic.Assortativity.Value(ctx, statistic.NewSubject(graph.Network{Graph: g}, env))
	if err != nil {
		return nil, err
	}
	mean, spread := stat.PopMeanStdDev(degrees, nil)
	f.global = []float64{
		float64(n), float64(g.Ties()), mean, spread, stat.Mean(f.nodes[1], nil),
		assortativity, floats.Sum(f.nodes[0]) / max(1, g.Wedges()), float64(f.diameter),
	}
	if math.IsNaN(f.global[5]) {
		f.global[5] = 0
	}
	return f, nil
}

// katz attenuates by 0.1, or by less where that would diverge.
func katz(g *graph.Graph, eigenvalue float64) []float64 {
	x, next := slices.Repeat([]float64{1}, g.Nodes()), make([]float64, g.Nodes())
	for range 150 {
		g.Multiply(1, next, x)
		floats.ScaleTo(x, min(0.1, 0.9/eigenvalue), next)
		floats.AddConst(1, x)
	}
	floats.Scale(1/floats.Norm(x, 2), x)
	return x
}

// rankPages iterates sixteen restart nodes at a time, with damping 0.85.
func (f *Features) rankPages(ctx context.Context, a kernel.Pattern, workers int) error {
	const damping, steps = 0.85, 50
	n := a.Rows()
	f.pageRanks = kernel.NewMatrix(n, n)
	return par.Spans(ctx, workers, n, kernel.Line, func(_, lo, hi int) {
		ranks, shares := kernel.NewMatrix(n, hi-lo), kernel.NewMatrix(n, hi-lo)
		for range steps {
			for v := range n {
				scale, share := damping/float32(max(1, len(a.Row(v)))), shares.Row(v)
				for j, rank := range ranks.Row(v) {
					share[j] = scale * rank
				}
			}
			a.Mul(1, ranks, shares)
			for v := lo; v < hi; v++ {
				ranks.Row(v)[v-lo] += 1 - damping
			}
		}
		kernel.Copy(1, f.pageRanks.Columns(lo, hi), ranks)
	})
}

func (f *Features) decompose(ctx context.Context, a kernel.Pattern, env run.Env) error {
	workers, n := env.Cores(), a.Rows()
	eigen, err := lowrank.Leading(ctx, lowrank.NewGram(workers, a), lowrank.Options{
		Rank: reconstructionRanks[0], Tolerance: 1e-4, Rand: env.Rand("decompose", 0), Workers: workers,
	})
	if err != nil || len(eigen.Values) == 0 {
		return err
	}
	u := eigen.Vectors()
	f.vectors, f.around = kernel.NewMatrix(n, u.Cols), kernel.NewMatrix(n, u.Cols)
	a.Mul(workers, f.around, u)
	values, rotation, err := lowrank.SymmetricEigen(kernel.Cross(workers, u, f.around))
	if err != nil {
		return err
	}
	order := kernel.Count(len(values))
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(math.Abs(values[j]), math.Abs(values[i])) })
	var sorted kernel.Matrix
	sorted.PickTransposed(kernel.FromDense(rotation.T()), order)
	kernel.Mul(workers, f.vectors, u, sorted)
	a.Mul(workers, f.around, f.vectors)
	for _, k := range order {
		f.values = append(f.values, values[k])
	}
	return nil
}

// Append appends the features of a pair to dst.
func (f *Features) Append(dst []float64, u, v graph.Node) []float64 {
	dst = append(dst, f.global...)
	for _, values := range f.nodes {
		dst = append(dst, values[u], values[v])
	}
	var buffer [64]graph.Node
	shared, allocation := graph.Common(buffer[:0], f.g.Neighbors(u), f.g.Neighbors(v)), 0.0
	for _, w := range shared {
		allocation += 1 / float64(f.g.Degree(w))
	}
	common, du, dv := float64(len(shared)), float64(f.g.Degree(u)), float64(f.g.Degree(v))
	dst = append(dst, common, common/max(1, du+dv-common), allocation, du*dv, common/max(1, du*dv),
		float64(f.distances[u][v]), float64(f.pageRanks.Row(int(v))[u]))
	for _, rank := range reconstructionRanks {
		var entry, squared, near float64
		for k, value := range f.values[:min(rank, len(f.values))] {
			x := value * float64(f.vectors.Row(int(u))[k])
			y := float64(f.vectors.Row(int(v))[k])
			entry, squared, near = entry+x*y, squared+x*y*value, near+x*float64(f.around.Row(int(v))[k])
		}
		dst = append(dst, entry, squared, near/max(1, dv))
	}
	return dst
}
