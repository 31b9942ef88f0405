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

// sums gathers a sparse row. Its loops have no branches, which would be coin tosses.
type sums struct {
	values  []float32
	touched []int32
	entries []entry
	rows    [][]entry
}

func newSums(size int) func() *sums {
	return func() *sums {
		return &sums{values: make([]float32, size), touched: make([]int32, size+1), entries: make([]entry, size+1)}
	}
}

// product sets entries to a row times m, with each value multiplied by its column's scale and by own.
// Every row starts with its head of largest entries, and the products of two others are left out.
func (s *sums) product(row []entry, m egoMatrix, head int, scales []float32, own float32) []entry {
	values, touched, count := s.values, s.touched, 0
	s.rows = s.rows[:0]
	for i, first := range row { // finding all the rows first lets their cache misses overlap
		if s.rows = append(s.rows, m[first.ego]); i >= head {
			s.rows[i] = s.rows[i][:min(head, len(s.rows[i]))]
		}
	}
	for i, first := range row {
		for _, second := range s.rows[i] {
			before := values[second.ego]
			touched[count] = second.ego
			count += int((math.Float32bits(before) - 1) >> 31)
			values[second.ego] = before + (first.value*second.value + tiniest)
		}
	}
	entries := s.entries[:count]
	for i, ego := range touched[:count] {
		entries[i], values[ego] = entry{ego, values[ego] * own * scales[ego]}, 0
	}
	return entries
}

// tiniest keeps a sum above zero, which marks it as touched.
const tiniest = 1e-30

// sifted drops most of the entries that cannot be among the most largest, by counting them in quarters of a doubling.
func sifted(entries []entry, most int) []entry {
	if len(entries) <= 2*most {
		return entries
	}
	const top = 129 << 2 // no value is above 2
	var counts [256]int32
	for _, e := range entries {
		counts[uint8(min(255, top-min(top, math.Float32bits(e.value)>>21)))]++
	}
	class := 0
	for above := counts[0]; int(above) < most; above += counts[class] {
		class++
	}
	least, kept := int64(top-class)<<21, 0
	if class == 255 {
		least = 0
	}
	for _, e := range entries {
		entries[kept] = e
		kept += 1 + int((int64(math.Float32bits(e.value))-least)>>63)
	}
	return entries[:kept]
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
// diagonal of ones. A row keeps only its most largest entries. It reorders the rows of m.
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
	head := max(8, most/4)
	par.Sweep(workers, n, 1024, func(_, lo, hi int) {
		for _, row := range m[lo:hi] {
			largest(row, head)
		}
	})
	scratch := par.NewLocal(workers, newSums(n))
	err := par.Spans(ctx, workers, n, 64, func(worker, lo, hi int) {
		s := scratch.Get(worker)
		for a := lo; a < hi; a++ {
			square[a] = slices.Clone(largest(sifted(s.product(m[a], m, head, scales, scales[a]), most), most))
		}
	})
	return square, err
}
