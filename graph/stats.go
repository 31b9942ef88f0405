package graph

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/internal/par"
)

// Multiply sets dst to the adjacency matrix times x. Cost: O(n + m).
func (g *Graph) Multiply(workers int, dst, x []float64) {
	par.Sweep(workers, g.Nodes(), 1<<13, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			sum := 0.0
			for _, w := range g.neighbors[g.offsets[v]:g.offsets[v+1]] {
				sum += x[w]
			}
			dst[v] = sum
		}
	})
}

// Degrees returns the degree of every node.
func (g *Graph) Degrees() []float64 {
	degrees := make([]float64, g.Nodes())
	for v := range degrees {
		degrees[v] = float64(g.Degree(Node(v)))
	}
	return degrees
}

// Leading returns the largest eigenvalue of the adjacency matrix and its unit
// eigenvector, which is not negative. Without ties both are zero.
func (g *Graph) Leading(ctx context.Context, workers int) (value float64, vector []float64, err error) {
	return g.LeadingWithin(ctx, workers, 1e-7)
}

// LeadingWithin is Leading that stops at the given relative residual.
func (g *Graph) LeadingWithin(ctx context.Context, workers int, tolerance float64) (float64, []float64, error) {
	vector := g.Degrees()
	value, err := lowrank.Top(ctx, g.Operator(workers), vector, tolerance)
	for v, x := range vector {
		vector[v] = max(x, 0)
	}
	return value, vector, err
}

// Wedges returns the number of paths of two ties.
func (g *Graph) Wedges() (wedges float64) {
	for v := range Node(g.Nodes()) {
		wedges += float64(g.Degree(v)) * float64(g.Degree(v)-1) / 2
	}
	return wedges
}

// EachTriangle calls visit once for every triangle, from several workers at once.
// It points each tie at its end of higher degree, so hubs stay cheap: O(m^1.5)
// at worst (Chiba and Nishizeki 1985).
func (g *Graph) EachTriangle(ctx context.Context, workers int, visit func(worker int, a, b, c Node)) error {
	// One byte a node is order enough, and stays in cache.
	sizes := make([]uint8, g.Nodes())
	for v := range sizes {
		sizes[v] = uint8(math.Float32bits(float32(g.Degree(Node(v))+1))>>20 - 127<<3)
	}
	upward := g.Filter(func(u, v Node) bool { return int64(sizes[u])<<32|int64(u) < int64(sizes[v])<<32|int64(v) })
	marks := par.NewLocal(workers, func() *[]bool {
		marked := make([]bool, g.Nodes())
		return &marked
	})
	return par.Spans(ctx, workers, g.Nodes(), 64, func(worker, lo, hi int) {
		marked, lists := *marks.Get(worker), [][]Node(nil)
		for a := Node(lo); a < Node(hi); a++ {
			above := upward.Neighbors(a)
			for _, c := range above {
				marked[c] = true
			}
			// Fetching all the lists' starts first lets their cache misses overlap.
			lists = lists[:0]
			for _, b := range above {
				lists = append(lists, upward.Neighbors(b))
			}
			for i, b := range above {
				for _, c := range lists[i] {
					if marked[c] {
						visit(worker, a, b, c)
					}
				}
			}
			for _, c := range above {
				marked[c] = false
			}
		}
	})
}

// Triangles returns the number of triangles at each node.
func (g *Graph) Triangles(ctx context.Context, workers int) ([]int64, error) {
	counts := par.NewLocal(workers, func() *[]int64 {
		count := make([]int64, g.Nodes())
		return &count
	})
	err := g.EachTriangle(ctx, workers, func(worker int, a, b, c Node) {
		count := *counts.Get(worker)
		count[a]++
		count[b]++
		count[c]++
	})
	total := make([]int64, g.Nodes())
	counts.Each(func(count *[]int64) {
		for v, triangles := range *count {
			total[v] += triangles
		}
	})
	return total, err
}

// Correlation returns the correlation of a value across ties, given the number
// of tie ends and the sums over them of the value, its square and its product
// with the other end's. It is NaN if the value does not vary.
func Correlation(ends, sum, squares, products float64) float64 {
	mean := sum / ends
	if variance := squares/ends - mean*mean; variance > 1e-12*mean*mean {
		return min(1, max(-1, (products/ends-mean*mean)/variance))
	}
	return math.NaN()
}

// Centralization returns Freeman's centralization of a unit eigenvector in a
// network of n nodes: Σ(max w − wᵢ) over (n − 2)/√2, its value for a single tie.
// Nodes beyond the vector have centrality 0. It is NaN without ties or below three nodes.
func Centralization(vector []float64, n int) float64 {
	if n < 3 || len(vector) == 0 || slices.Max(vector) == 0 {
		return math.NaN()
	}
	gaps := float64(n) * slices.Max(vector)
	for _, w := range vector {
		gaps -= w
	}
	return max(0, gaps) / (float64(n-2) / math.Sqrt2)
}
