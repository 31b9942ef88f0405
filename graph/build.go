package graph

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/unsample/unsample/internal/mem"
	"github.com/unsample/unsample/internal/par"
)

// The rows that a pair enters: forward puts V in the row of U, and backward U in that of V.
const forward, backward = 1, 2

// build sorts pairs into rows in two steps, so that no access to memory is at random, however large the graph:
// it partitions them into blocks of rows, and then sorts each block by radix within the processor's cache
// (Manegold, Boncz and Kersten 2002). Cost: O(n + m), and two spare bytes for each entry.
func build(workers, n, sides int, batches [][]Pair) *Graph {
	p := newPartition(workers, n, sides, batches)
	g := &Graph{mem.Make[int](n + 1), p.columns}
	ends, sorters := make([]int, len(p.starts)-1), par.NewLocal[blockSorter](workers, nil)
	par.Sweep(workers, len(ends), 1, func(worker, block, _ int) {
		lo, hi := p.starts[block], p.starts[block+1]
		ends[block] = sorters.Get(worker).sort(p.offsetsOf(g, block), entries{p.rows[lo:hi], p.columns[lo:hi]}, lo, n)
	})

	// Merging repeats has left a gap after each block.
	end := 0
	for block, start := range p.starts[:len(ends)] {
		if gap := start - end; gap > 0 {
			copy(g.neighbors[end:], g.neighbors[start:ends[block]])
			offsets := p.offsetsOf(g, block)
			for row := range offsets {
				offsets[row] -= gap
			}
		}
		end += ends[block] - start
	}
	g.offsets[n], g.neighbors = end, g.neighbors[:end]
	return g
}

// partition holds a graph's entries by blocks of 2^shift rows, each in the order of the pairs.
type partition struct {
	shift  int
	starts []int
	entries
}

// entries says that the node columns[i] lies in row rows[i] of its block.
type entries struct {
	rows    []uint16
	columns []Node
}

func newPartition(workers, n, sides int, batches [][]Pair) *partition {
	const blockPairs, mostBlocks, sharePairs = 1 << 13, 1 << 10, 1 << 16
	pairs := 0
	for _, batch := range batches {
		pairs += len(batch)
	}
	p := &partition{shift: min(16, bits.Len(uint(n/min(1+pairs/blockPairs, mostBlocks))))}
	p.starts = make([]int, par.Count(n, 1<<p.shift)+1)

	// Each share of the pairs has its own run in every block.
	cursors := make([][]int, max(1, min(workers, pairs/sharePairs)))
	for share := range cursors {
		cursors[share] = make([]int, len(p.starts)-1)
	}
	eachShare(len(cursors), pairs, batches, func(share int, some []Pair) { p.count(cursors[share], some, n, sides) })
	for block := range len(p.starts) - 1 {
		end := p.starts[block]
		for _, cursor := range cursors {
			cursor[block], end = end, end+cursor[block]
		}
		p.starts[block+1] = end
	}
	entries := p.starts[len(p.starts)-1]
	p.rows, p.columns = mem.Make[uint16](entries), mem.Make[Node](entries)
	eachShare(len(cursors), pairs, batches, func(share int, some []Pair) { p.place(cursors[share], some, sides) })
	return p
}

// eachShare visits equal shares of the pairs side by side, a batch at a time.
func eachShare(shares, pairs int, batches [][]Pair, visit func(share int, some []Pair)) {
	par.Sweep(shares, shares, 1, func(_, share, _ int) {
		lo, hi := pairs*share/shares, pairs*(share+1)/shares
		for _, batch := range batches {
			visit(share, batch[min(max(lo, 0), len(batch)):min(max(hi, 0), len(batch))])
			lo, hi = lo-len(batch), hi-len(batch)
		}
	})
}

func (p *partition) count(counts []int, pairs []Pair, n, sides int) {
	shift := p.shift & 31
	for _, pair := range pairs {
		if max(uint(pair.U), uint(pair.V)) >= uint(n) {
			panic(fmt.Sprintf("graph: the pair %v is not among %d nodes", pair, n))
		}
		if pair.U != pair.V && sides&forward != 0 {
			counts[pair.U>>shift]++
		}
		if pair.U != pair.V && sides&backward != 0 {
			counts[pair.V>>shift]++
		}
	}
}

func (p *partition) place(cursor []int, pairs []Pair, sides int) {
	shift, rows, columns := p.shift&31, p.rows, p.columns
	put := func(row, column Node) {
		at := cursor[row>>shift]
		rows[at], columns[at], cursor[row>>shift] = uint16(row&(1<<shift-1)), column, at+1
	}
	for _, pair := range pairs {
		if pair.U != pair.V && sides&forward != 0 {
			put(pair.U, pair.V)
		}
		if pair.U != pair.V && sides&backward != 0 {
			put(pair.V, pair.U)
		}
	}
}

// offsetsOf returns where g keeps the starts of a block's rows.
func (p *partition) offsetsOf(g *Graph, block int) []int {
	return g.offsets[block<<p.shift : min((block+1)<<p.shift, g.Nodes())]
}

// blockSorter holds one worker's scratch space.
type blockSorter struct {
	spare  entries
	last   []Node
	digits []int
}

// repeat replaces the column of an entry that its row has already.
const repeat = -1

// sort orders a block's columns, all below n, by row and then by node, and merges repeats. It sets offsets
// to where the rows start if the block starts at base, and returns where the block ends.
func (s *blockSorter) sort(offsets []int, block entries, base, n int) (end int) {
	size := len(block.rows)
	s.spare = entries{slices.Grow(s.spare.rows[:0], size)[:size], slices.Grow(s.spare.columns[:0], size)[:size]}
	from, to := block, s.spare

	// Sorted pairs, as most files hold, leave each row in order already.
	if !s.countRows(offsets, from) {
		const mostBits = 12
		nodeBits := bits.Len(uint(n - 1))
		digitBits := par.Count(nodeBits, par.Count(nodeBits, mostBits))
		for shift := 0; shift < nodeBits; shift += digitBits {
			s.digits = append(s.digits[:0], make([]int, 1<<digitBits)...)
			from.sortByDigit(to, s.digits, shift)
			from, to = to, from
		}
		s.countRows(offsets, from)
	}
	kept := startsFromCounts(offsets)
	for i, row := range from.rows {
		if column := from.columns[i]; column != repeat {
			to.columns[offsets[row]] = column
			offsets[row]++
		}
	}
	copy(block.columns, to.columns[:kept])
	end = base
	for row, rowEnd := range offsets {
		offsets[row], end = end, base+rowEnd
	}
	return end
}

// countRows counts each row's different entries, and marks the repeats. It gives up at an entry that is out of order.
func (s *blockSorter) countRows(counts []int, e entries) (ordered bool) {
	clear(counts)
	last := slices.Grow(s.last[:0], len(counts))[:len(counts)]
	for row := range last {
		last[row] = repeat
	}
	s.last = last
	for i, row := range e.rows {
		switch column := e.columns[i]; {
		case column > last[row]:
			last[row] = column
			counts[row]++
		case column == last[row] || column == repeat:
			e.columns[i] = repeat
		default:
			return false
		}
	}
	return true
}

// sortByDigit is one stable pass of a radix sort. counts has a zero for each value of the digit.
func (e entries) sortByDigit(to entries, counts []int, shift int) {
	mask := len(counts) - 1
	for _, column := range e.columns {
		counts[int(column)>>(shift&31)&mask]++
	}
	startsFromCounts(counts)
	for i, column := range e.columns {
		at := &counts[int(column)>>(shift&31)&mask]
		to.rows[*at], to.columns[*at] = e.rows[i], column
		*at++
	}
}

func startsFromCounts(counts []int) (total int) {
	for i, count := range counts {
		counts[i], total = total, total+count
	}
	return total
}
