// Package egos holds the views of an ego sample that link methods share.
package egos

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/sample"
)

// Rows is the observed n × N matrix A_in of Li et al.: the egos' rows of the adjacency matrix.
type Rows struct {
	*sample.Sample
	// Namers is the transpose: for each node, the places in Sampled of the egos tied to it.
	Namers kernel.Pattern
}

// ones counts the entries of A_in.
func ones(s *sample.Sample) (count int) {
	for _, ego := range s.Sampled() {
		count += s.Graph.Degree(ego)
	}
	return count
}

// NewRows lays a padded sample out. Cost: O(nodes + ties).
func NewRows(workers int, s *sample.Sample) Rows {
	places := make([]int32, s.Population())
	for place, ego := range s.Sampled() {
		places[ego] = int32(place)
	}
	return Rows{s, kernel.NewPattern(workers, s.Population(), len(s.Sampled()), func(v int) (count int) {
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

// RightVectors returns the given nodes' rows of V = A_inᵀ U D⁻¹, where u has a row for every ego.
func (a Rows) RightVectors(workers int, nodes []graph.Node, u kernel.Matrix, squares []float64) kernel.Matrix {
	v := kernel.NewMatrix(len(nodes), u.Cols)
	a.Namers.Pick(workers, nodes).Mul(workers, v, u)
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

// Bytes returns about how much memory Rows and a decomposition of the given rank take.
func Bytes(s *sample.Sample, rank int) int64 {
	n, count := len(s.Sampled()), ones(s)
	return 12*int64(s.Population()) + 4*int64(count) + lowrank.GramBytes(n, s.Population(), count) + lowrank.Bytes(n, rank)
}
