package method

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/sample"
)

// egoRows is the observed n × N matrix A_in of Li et al.: the egos' rows of the adjacency matrix.
type egoRows struct {
	*sample.Sample
	// namers is the transpose: for each node, the places in Sampled of the egos tied to it.
	namers kernel.Pattern
}

// ones counts the entries of A_in.
func ones(s *sample.Sample) (count int) {
	for _, ego := range s.Sampled {
		count += s.Graph.Degree(ego)
	}
	return count
}

func newEgoRows(workers int, s *sample.Sample) egoRows {
	places := make([]int32, s.Population)
	for place, ego := range s.Sampled {
		places[ego] = int32(place)
	}
	return egoRows{s, kernel.NewPattern(workers, s.Population, len(s.Sampled), func(v int) (count int) {
		if !s.IsSampled(graph.Node(v)) {
			return s.Graph.Degree(graph.Node(v))
		}
		for _, w := range s.Graph.Neighbors(graph.Node(v)) {
			if s.IsSampled(w) {
				count++
			}
		}
		return count
	}, func(dst []int32, v int) {
		all := s.Graph.Neighbors(graph.Node(v))
		if len(all) == len(dst) {
			for i, w := range all {
				dst[i] = places[w]
			}
			return
		}
		dst = dst[:0]
		for _, w := range all {
			if s.IsSampled(w) {
				dst = append(dst, places[w])
			}
		}
	})}
}

// rightVectors returns the given nodes' rows of V = A_inᵀ U D⁻¹, where u has a row for every ego.
func (a egoRows) rightVectors(workers int, nodes []graph.Node, u kernel.Matrix, squares []float64) kernel.Matrix {
	v := kernel.NewMatrix(len(nodes), u.Cols)
	a.namers.Pick(workers, nodes).Mul(workers, v, u)
	scales := make([]float32, len(squares))
	for k, square := range squares {
		scales[k] = float32(1 / math.Sqrt(square))
	}
	for i := range v.Rows {
		row := v.Row(i)[:len(scales)]
		for k, scale := range scales {
			row[k] *= scale
		}
	}
	return v
}

// egoRowsBytes returns about how much memory egoRows and a decomposition of the given rank take.
func egoRowsBytes(s *sample.Sample, rank int) int64 {
	n, count := len(s.Sampled), ones(s)
	return 12*int64(s.Population) + 4*int64(count) + lowrank.GramBytes(n, s.Population, count) + lowrank.Bytes(n, rank)
}
