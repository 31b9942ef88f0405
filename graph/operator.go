package graph

import (
	"github.com/unsample/unsample/internal/mem"
	"github.com/unsample/unsample/internal/par"
)

// A tile's entry holds its column in the low bits of a word, and its row in the rest.
const (
	columnBits = 19
	rowBits    = 32 - columnBits
)

// Operator returns Multiply for repeated use, with the same results to the bit. Where x outgrows the processor's
// cache, it copies the ties into tiles, and sums one strip of columns at a time (Zhang et al. 2017, "Making
// caches work for graph analytics"). Cost: O(n + m), and as much memory again as the ties take.
func (g *Graph) Operator(workers int) func(dst, x []float64) {
	if g.Nodes() <= 2<<columnBits {
		return func(dst, x []float64) { g.Multiply(workers, dst, x) }
	}
	strips, entries := par.Count(g.Nodes(), 1<<columnBits), mem.Make[uint32](len(g.neighbors))
	tiles := make([][][]uint32, par.Count(g.Nodes(), 1<<rowBits))
	par.Sweep(workers, g.Nodes(), 1<<rowBits, func(_, lo, hi int) {
		tiles[lo>>rowBits] = g.tile(entries[g.offsets[lo]:g.offsets[hi]], strips, lo, hi)
	})
	return func(dst, x []float64) {
		clear(dst[:g.Nodes()])
		for strip := range strips {
			par.Sweep(workers, g.Nodes(), 1<<rowBits, func(_, lo, hi int) {
				sums, values := dst[lo:hi], x[strip<<columnBits:]
				for _, entry := range tiles[lo>>rowBits][strip] {
					sums[entry>>columnBits] += values[entry&(1<<columnBits-1)]
				}
			})
		}
	}
}

// tile sorts the entries of the rows from lo to hi into space, and returns those of each strip.
func (g *Graph) tile(space []uint32, strips, lo, hi int) [][]uint32 {
	counts, tiles := make([]int, strips), make([][]uint32, strips)
	for _, w := range g.neighbors[g.offsets[lo]:g.offsets[hi]] {
		counts[w>>columnBits]++
	}
	for strip, count := range counts {
		tiles[strip], space = space[:0:count], space[count:]
	}
	for v := lo; v < hi; v++ {
		for _, w := range g.Neighbors(Node(v)) {
			tile := &tiles[w>>columnBits]
			*tile = append(*tile, uint32(v-lo)<<columnBits|uint32(w)&(1<<columnBits-1))
		}
	}
	return tiles
}
