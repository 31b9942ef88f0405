package netio

import (
	"math"
	"sort"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/sample"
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

// relation holds the ties of one question or wave.
// Its ranks and strengths are nil, or follow the ties up to the last that has one.
type relation struct {
	name             string
	ties             pairStore
	ranks, strengths []float32
}

// note gives the tie at an index its rank and strength, either of which may be NaN.
func (r *relation) note(index int, rank, strength float64) {
	if !math.IsNaN(rank) {
		r.ranks = append(padded(r.ranks, index), float32(rank))
	}
	if !math.IsNaN(strength) {
		r.strengths = append(padded(r.strengths, index), float32(strength))
	}
}

func padded(values []float32, length int) []float32 {
	for len(values) < length {
		values = append(values, float32(math.NaN()))
	}
	return values
}

// copyTie adds a tie with the rank and strength that another relation has at an index.
func (r *relation) copyTie(tie graph.Pair, from *relation, index int) {
	at := func(values []float32) float64 {
		if index >= len(values) {
			return math.NaN()
		}
		return float64(values[index])
	}
	r.note(r.ties.count, at(from.ranks), at(from.strengths))
	r.ties.add(tie)
}

// rows leaves out ranks or strengths that are all alike.
func (r *relation) rows() sample.RelationRows {
	varying := func(values []float32) []float32 {
		if all(values, func(x float32) bool { return x == values[0] }) {
			return nil
		}
		return padded(values, r.ties.count)
	}
	return sample.RelationRows{Name: r.name, Ties: r.ties.batches, Ranks: varying(r.ranks), Strengths: varying(r.strengths)}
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
