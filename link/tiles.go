package link

import (
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// tile is a group of nodes that are scored together.
type tile struct {
	nodes []graph.Node
	bound float64    // the highest Reach among the nodes
	least graph.Node // the lowest node, which decides among equal scores
}

func boundsOf(scorer Scorer) func(graph.Node) float64 {
	if screener, ok := scorer.(Screener); ok {
		return screener.Reach
	}
	return func(graph.Node) float64 { return math.Inf(1) }
}

// tilesOf returns the tiles of a block's rows, and those of its columns.
func (m *Model) tilesOf(b block) (rows, cols []tile) {
	if rows = m.tiles(b.rows); b.triangular {
		return rows, rows
	}
	return rows, m.tiles(b.cols)
}

// tiles groups nodes by falling Reach, so that a search can stop at
// the first tile that cannot matter (as in LEMP; Teflioudi, Gemulla and Mykytiuk 2015).
func (m *Model) tiles(nodes []graph.Node) []tile {
	bound, size := boundsOf(m.Scorer), 128
	if _, ok := m.Scorer.(Screener); ok {
		size = 512
		nodes = byFallingBound(m.env.Cores(), nodes, bound)
	}
	tiles := make([]tile, par.Count(len(nodes), size))
	par.Sweep(m.env.Cores(), len(nodes), size, func(_, lo, hi int) {
		tiles[lo/size] = tile{nodes: nodes[lo:hi], least: slices.Min(nodes[lo:hi])}
		for _, v := range nodes[lo:hi] {
			tiles[lo/size].bound = max(tiles[lo/size].bound, bound(v))
		}
	})
	for i := len(tiles) - 2; i >= 0; i-- {
		tiles[i].bound = max(tiles[i].bound, tiles[i+1].bound)
	}
	return tiles
}

// byFallingBound sorts nodes to within 1% of their bound, by counting: O(nodes).
func byFallingBound(workers int, nodes []graph.Node, bound func(graph.Node) float64) []graph.Node {
	const buckets = 1 << 15
	keys := make([]uint16, len(nodes))
	par.Sweep(workers, len(nodes), 8192, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			keys[i] = buckets - 1 - uint16(math.Float32bits(float32(bound(nodes[i])))>>16)%buckets
		}
	})
	starts := make([]int32, buckets+1)
	for _, key := range keys {
		starts[key+1]++
	}
	for key := range buckets {
		starts[key+1] += starts[key]
	}
	sorted := make([]graph.Node, len(nodes))
	for i, key := range keys {
		sorted[starts[key]] = nodes[i]
		starts[key]++
	}
	return sorted
}

// couldBeat reports whether a pair that scores at most bound, and whose nodes
// are no lower than u and v, could rank above floor.
func couldBeat(floor Link, bound float64, u, v graph.Node) bool {
	return Link{graph.Pair{U: u, V: v}.Sorted(), bound}.Compare(floor) < 0
}

// sieve finds the pairs of a block that beat their row's floor. Each worker has its own.
type sieve struct {
	scorer  Scorer
	pairs   Open
	boundOf func(graph.Node) float64

	open   []int
	rows   []graph.Node
	scores []float64
}

func (m *Model) sieves() *par.Local[sieve] {
	return par.NewLocal(m.env.Cores(), func() *sieve { return &sieve{scorer: m.Scorer, pairs: m.Open, boundOf: boundsOf(m.Scorer)} })
}

// narrow keeps the open rows whose bound could still beat their floor.
func (s *sieve) narrow(rows []graph.Node, cols tile, floor func(row int) Link, bound func(place, row int) float64) {
	open := s.open[:0]
	s.rows = s.rows[:0]
	for place, row := range s.open {
		if couldBeat(floor(row), bound(place, row), rows[row], cols.least) {
			open, s.rows = append(open, row), append(s.rows, rows[row])
		}
	}
	s.open = open
}

// sift passes found each open pair of a row and a column node that ranks above floor(row).
func (s *sieve) sift(rows []graph.Node, cols tile, floor func(row int) Link, found func(row int, v graph.Node, l Link)) {
	s.open = s.open[:0]
	for row := range rows {
		s.open = append(s.open, row)
	}
	s.narrow(rows, cols, floor, func(_, row int) float64 { return s.boundOf(rows[row]) * cols.bound })
	if screener, ok := s.scorer.(Screener); ok && len(s.rows) > 0 {
		s.scores = resize(s.scores, len(s.rows))
		screener.Peaks(s.scores, s.rows, cols.nodes)
		s.narrow(rows, cols, floor, func(place, _ int) float64 { return s.scores[place] })
	}
	if len(s.rows) == 0 {
		return
	}
	width := len(cols.nodes)
	s.scores = resize(s.scores, len(s.rows)*width)
	s.scorer.Block(s.scores, s.rows, cols.nodes)
	for place, row := range s.open {
		least := floor(row)
		for j, score := range s.scores[place*width:][:width] {
			if score < least.Score || !s.pairs.Has(rows[row], cols.nodes[j]) {
				continue
			}
			if l := (Link{s.pairs.Canonical(graph.Pair{U: rows[row], V: cols.nodes[j]}), score}); l.Compare(least) < 0 {
				found(row, cols.nodes[j], l)
				least = floor(row)
			}
		}
	}
}
