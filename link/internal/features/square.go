package features

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
)

type entry struct {
	ego   int32
	value float32
}

// egoMatrix is a matrix over the egos with no negative entry, a list for each row.
type egoMatrix [][]entry

// sums gathers a sparse row.
type sums struct {
	values  []float32
	touched []int32
	entries []entry
}

func newSums(size int) func() *sums {
	return func() *sums { return &sums{values: make([]float32, size)} }
}

// add takes a value above zero.
func (s *sums) add(ego int32, value float32) {
	if s.values[ego] == 0 {
		s.touched = append(s.touched, ego)
	}
	s.values[ego] += value
}

// take empties the sums, and returns the most largest of them.
func (s *sums) take(most int) []entry {
	s.entries = s.entries[:0]
	for _, ego := range s.touched {
		if s.values[ego] > 0 {
			s.entries = append(s.entries, entry{ego, s.values[ego]})
		}
		s.values[ego] = 0
	}
	s.touched = s.touched[:0]
	return slices.Clone(largest(s.entries, most))
}

// largest moves the most largest entries to the front, by Hoare's selection, and returns them.
func largest(entries []entry, most int) []entry {
	if len(entries) <= most {
		return entries
	}
	for lo, hi := 0, len(entries)-1; lo < hi; {
		pivot, i, j := entries[most].value, lo, hi
		for i <= j {
			for entries[i].value > pivot {
				i++
			}
			for entries[j].value < pivot {
				j--
			}
			if i <= j {
				entries[i], entries[j], i, j = entries[j], entries[i], i+1, j-1
			}
		}
		if j < most {
			lo = i
		}
		if most < i {
			hi = j
		}
	}
	return entries[:most]
}

// squared returns m², for a symmetric m with a positive diagonal, scaled to a
// diagonal of ones. A row keeps only its most largest entries.
func (m egoMatrix) squared(ctx context.Context, workers, most int) (egoMatrix, error) {
	n := len(m)
	square, scales := make(egoMatrix, n), make([]float32, n)
	for a, row := range m {
		for _, e := range row {
			scales[a] += e.value * e.value
		}
		scales[a] = 1 / float32(math.Sqrt(float64(cmp.Or(scales[a], 1))))
	}
	const negligible = 1e-5
	if most >= n {
		dense, product := kernel.NewMatrix(n, n), kernel.NewMatrix(n, n)
		for a, row := range m {
			for _, e := range row {
				dense.Data[a*dense.Stride+int(e.ego)] = e.value
			}
		}
		kernel.Mul(workers, product, dense, dense)
		entries := make([]entry, 0, n*n)
		for a := range square {
			start := len(entries)
			for b, value := range product.Row(a) {
				if value *= scales[a] * scales[b]; value > negligible {
					entries = append(entries, entry{int32(b), value})
				}
			}
			square[a] = entries[start:]
		}
		return square, ctx.Err()
	}
	scratch := par.NewLocal(workers, newSums(n))
	err := par.Spans(ctx, workers, n, 64, func(worker, lo, hi int) {
		s := scratch.Get(worker)
		for a := lo; a < hi; a++ {
			for _, first := range m[a] {
				for _, second := range m[first.ego] {
					s.add(second.ego, first.value*second.value)
				}
			}
			for _, b := range s.touched {
				s.values[b] *= scales[a] * scales[b]
			}
			square[a] = s.take(most)
		}
	})
	return square, err
}
