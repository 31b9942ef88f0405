package features

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link/internal/egos"
)

// The channels of a pair (u, v). Up to firstLatent, each is a sum over an ego a
// that named u and an ego b that named v, so one pass of vector additions gives
// them all.
const (
	// Sums over a = b.
	common      = iota
	allocation  // weighted by 1/degree
	rootWeighed // by 1/√degree
	closure     // by how often the ego's contacts know each other
	// The sum over a tied to b.
	threeSteps
	// How alike a and b are after 2, 4 and 8 steps of diffusion.
	diffusion2
	diffusion4
	diffusion8
	// How much the egos that resemble u's named v, and the reverse.
	voteOfFirst
	voteOfSecond
	firstLatent
)

// egoKernel holds, for each ego a, a line of channels for each related ego b.
type egoKernel struct {
	related kernel.Pattern
	lines   kernel.Matrix
	// directories index the rows longer than longRow, which are in rising order.
	directories []directory
	longRow     int
}

// directory finds an ego's place in a sorted list in constant time. Each word is for 32
// egos: its low half says which are listed, and its high half how many earlier ones are.
type directory []uint64

func newDirectory(list []int32, egos int) directory {
	d := make(directory, egos/32+1)
	for place, b := range list {
		if d[b>>5] == 0 {
			d[b>>5] = uint64(place) << 32
		}
		d[b>>5] |= 1 << (b & 31)
	}
	return d
}

// find returns b's place and 1, or 0 for its second result if b is not listed.
func (d directory) find(b int32) (place, listed int) {
	word := d[b>>5]
	return int(word>>32) + bits.OnesCount32(uint32(word)&(1<<(b&31)-1)), int(word >> (b & 31) & 1)
}

func (k *egoKernel) row(a int32) (kernel.Matrix, []int32) {
	return k.lines.Span(k.related.Offsets[a], k.related.Offsets[a+1]), k.related.Row(int(a))
}

// denseEgos is the most egos for which every pair of them is related.
const denseEgos = 640

// relatedEgos returns how many related egos of each kind an ego keeps.
func relatedEgos(n int) int {
	if n <= denseEgos {
		return n
	}
	return min(64, max(8, 600_000/n))
}

// overlaps returns, for each ego, the others that named the same nodes: with the
// number of those, and with that number weighted to discount often-named nodes
// and joined with their ties. It also counts the closed wedges at each ego.
func overlaps(ctx context.Context, workers int, rows egos.Rows, degree []float32) (shared, step egoMatrix, closed []float32, err error) {
	n := len(rows.Sampled())
	most, mostNamers := relatedEgos(n), egos.Cap(rows.Namers.Offsets, 1<<22+16*len(rows.Namers.Index))
	shared, step, closed = make(egoMatrix, n), make(egoMatrix, n), make([]float32, n)
	roots := make([]float32, n)
	for a, d := range degree {
		roots[a] = 1 / float32(math.Sqrt(float64(d)))
	}
	type cell struct{ count, weighted float32 }
	type scratch struct {
		cells   []cell
		touched []int32
		entries []entry
		lists   [][]int32
		// readAhead keeps the compiler from dropping reads that only fill the cache.
		readAhead int32
	}
	local := par.NewLocal(workers, func() *scratch { return &scratch{cells: make([]cell, n), touched: make([]int32, n+1)} })
	err = par.Spans(ctx, workers, n, 64, func(worker, lo, hi int) {
		s := local.Get(worker)
		for a := lo; a < hi; a++ {
			touched := 0
			add := func(others []int32, count, weight float32) {
				for _, b := range others {
					c := &s.cells[b]
					s.touched[touched] = b
					touched += int((math.Float32bits(c.weighted) - 1) >> 31) // counts b once, without a branch
					c.count, c.weighted = c.count+count, c.weighted+weight
				}
			}
			// Finding all the lists first lets their cache misses overlap.
			s.lists = s.lists[:0]
			for _, v := range rows.Graph.Neighbors(rows.Sampled()[a]) {
				s.lists = append(s.lists, rows.Namers.Row(int(v)))
			}
			for _, namers := range s.lists {
				if len(namers) > 0 {
					s.readAhead += namers[0]
				}
			}
			for _, namers := range s.lists {
				if len(namers) <= mostNamers {
					add(namers, 1, 1/float32(len(namers)))
				}
			}
			tied := rows.Namers.Row(int(rows.Sampled()[a]))
			for _, b := range tied {
				closed[a] += s.cells[b].count
			}
			add(tied, 0, 0.5)
			add([]int32{int32(a)}, 0, 0.3*degree[a])

			s.entries = s.entries[:0]
			for _, b := range s.touched[:touched] {
				s.entries = append(s.entries, entry{b, s.cells[b].weighted * roots[a] * roots[b]})
			}
			kept := largest(s.entries, most)
			both := make([]entry, 0, 2*len(kept))
			both = append(both, kept...)
			for _, e := range kept {
				if count := s.cells[e.ego].count; count > 0 && int(e.ego) != a {
					both = append(both, entry{e.ego, count})
				}
			}
			step[a], shared[a] = both[:len(kept)], both[len(kept):]
			for _, b := range s.touched[:touched] {
				s.cells[b] = cell{}
			}
		}
	})
	return shared, step, closed, err
}

// shrunkClustering estimates each ego's clustering from its wedges that end at another ego, drawn to the overall value.
func shrunkClustering(rows egos.Rows, degree, closed []float32) []float32 {
	wedges := make([]float32, len(degree))
	var allClosed, allWedges float64
	for a, ego := range rows.Sampled() {
		wedges[a] = float32(len(rows.Namers.Row(int(ego)))) * (degree[a] - 1)
		allClosed, allWedges = allClosed+float64(closed[a]), allWedges+float64(wedges[a])
	}
	overall, clustering := float32((allClosed+0.5)/(allWedges+3)), make([]float32, len(degree))
	for a := range clustering {
		const prior = 3
		clustering[a] = (closed[a] + prior*overall) / (wedges[a] + prior)
	}
	return clustering
}

// newEgoKernel costs O(ties · namers a node + egos · related²), and O(egos³) when dense.
func newEgoKernel(ctx context.Context, workers int, rows egos.Rows, scale float32) (*egoKernel, egoTraits, error) {
	n := len(rows.Sampled())
	traits := egoTraits{degree: make([]float32, n), votes: make([]float32, n)}
	for a, ego := range rows.Sampled() {
		traits.degree[a] = float32(max(1, rows.Graph.Degree(ego)))
	}
	shared, step, closed, err := overlaps(ctx, workers, rows, traits.degree)
	var diffused [diffusions]egoMatrix
	for i := 0; i < len(diffused) && err == nil; i++ {
		diffused[i], err = step.squared(ctx, workers, relatedEgos(n))
		step = diffused[i]
	}
	if err != nil {
		return nil, traits, err
	}
	traits.clustering = shrunkClustering(rows, traits.degree, closed)

	tiedTo := func(a int) []int32 { return rows.Namers.Row(int(rows.Sampled()[a])) }
	places := par.NewLocal(workers, func() *[]int32 {
		place := make([]int32, n)
		return &place
	})
	related, directories := make([][]int32, n), make([]directory, n)
	longRow := max(denseEgos, n/256) // a directory is then smaller than the row's lines
	par.Sweep(workers, n, 256, func(worker, lo, hi int) {
		place := *places.Get(worker)
		var list []int32
		for a := lo; a < hi; a++ {
			list, place[a] = append(list[:0], int32(a)), 1
			note := func(b int32) {
				if place[b] == 0 {
					list, place[b] = append(list, b), 1
				}
			}
			for _, b := range tiedTo(a) {
				note(b)
			}
			for _, row := range [...][]entry{shared[a], diffused[0][a], diffused[1][a], diffused[2][a]} {
				for _, e := range row {
					note(e.ego)
				}
			}
			for _, b := range list {
				place[b] = 0
			}
			if len(list) > longRow {
				slices.Sort(list)
				directories[a] = newDirectory(list, n)
			}
			related[a] = slices.Clone(list)
		}
	})
	k := &egoKernel{directories: directories, longRow: longRow, related: kernel.NewPattern(workers, n, n, func(a int) int { return len(related[a]) }, func(dst []int32, a int) { copy(dst, related[a]) })}
	k.lines = kernel.NewMatrix(len(k.related.Index), kernel.Line)

	roots := make([]float32, n)
	for a, d := range traits.degree {
		roots[a] = 1 / float32(math.Sqrt(float64(d)))
	}
	err = par.Spans(ctx, workers, n, 256, func(worker, lo, hi int) {
		place := *places.Get(worker)
		for a := lo; a < hi; a++ {
			lines, list := k.row(int32(a))
			for i, b := range list {
				place[b] = int32(i)
			}
			line := func(b int32) *[kernel.Line]float32 {
				return (*[kernel.Line]float32)(lines.Data[int(place[b])*kernel.Line:])
			}
			vote := func(b int32, weight float32) {
				line(b)[voteOfFirst] += weight
				line(b)[voteOfSecond] += weight
				traits.votes[a] += weight
			}
			own := line(int32(a))
			own[common], own[allocation], own[rootWeighed] = scale, scale/traits.degree[a], scale*roots[a]
			own[closure] = -scale * float32(math.Log1p(-min(float64(traits.clustering[a]), 0.99)))
			for _, b := range tiedTo(a) {
				line(b)[threeSteps] = scale * scale * roots[a] * roots[b]
				vote(b, 0.1)
			}
			for _, e := range shared[a] {
				vote(e.ego, e.value*roots[a]*roots[e.ego])
			}
			for power, m := range diffused {
				for _, e := range m[a] {
					line(e.ego)[diffusion2+power] = e.value * roots[a] * roots[e.ego]
				}
			}
		}
	})
	traits.weighChance(k)
	return k, traits, err
}
