package netio

import (
	"sort"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// pairStore gathers pairs in batches, which spares copying them as they grow.
type pairStore struct {
	batches [][]graph.Pair
	count   int
}

func (s *pairStore) add(pair graph.Pair) {
	last := len(s.batches) - 1
	if last < 0 || len(s.batches[last]) == cap(s.batches[last]) {
		s.batches, last = append(s.batches, make([]graph.Pair, 0, min(max(s.count, 256), 1<<17))), last+1
	}
	s.batches[last] = append(s.batches[last], pair)
	s.count++
}

// all yields the pairs with their places.
func (s *pairStore) all(yield func(int, graph.Pair) bool) {
	index := 0
	for _, batch := range s.batches {
		for _, pair := range batch {
			if !yield(index, pair) {
				return
			}
			index++
		}
	}
}

// number turns the stored codes into nodes.
func (s *pairStore) number(workers int, numbering *graph.Numbering) {
	par.Sweep(workers, len(s.batches), 1, func(_, batch, _ int) {
		for i, pair := range s.batches[batch] {
			s.batches[batch][i] = graph.Pair{U: numbering.Node(pair.U), V: numbering.Node(pair.V)}
		}
	})
}

// lineLog remembers the line of each stored tie. It keeps only the places where
// lines stop counting up by one, so a clean file costs nothing.
type lineLog struct {
	jumps       []lineJump
	count, last int
}

type lineJump struct{ index, line int }

func (g *lineLog) add(line int) {
	if g.count == 0 || line != g.last+1 {
		g.jumps = append(g.jumps, lineJump{g.count, line})
	}
	g.count, g.last = g.count+1, line
}

func (g *lineLog) join(later lineLog) {
	for _, jump := range later.jumps {
		g.jumps = append(g.jumps, lineJump{g.count + jump.index, jump.line})
	}
	g.count, g.last = g.count+later.count, later.last
}

func (g *lineLog) at(index int) int {
	jump := g.jumps[sort.Search(len(g.jumps), func(i int) bool { return g.jumps[i].index > index })-1]
	return jump.line + index - jump.index
}
