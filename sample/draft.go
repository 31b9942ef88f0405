package sample

import (
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// draft is one network of a Builder, until the direction of all their rows is settled.
type draft struct {
	Rows
	// answered marks those who could name others: everyone, unless the design is egocentric.
	answered     []bool
	graph, known *graph.Graph
	tally        rowTally
}

func (b *Builder) newDraft(rows Rows, workers int) *draft {
	nodes, traits := rows.IDs.Len(), b.Design.Traits()
	d := &draft{Rows: rows, answered: slices.Repeat([]bool{true}, nodes)}
	if traits.Egocentric {
		d.answered = mask(nodes, rows.Sampled)
	}
	if b.KnownTies && b.Ties != Directed {
		d.known = d.takeKnown()
	}
	d.graph = graph.Build(workers, nodes, rows.Ties...)
	if !traits.Steps && b.Direction != NoDirection {
		d.tallyRows(d.couldName(traits), workers)
	}
	return d
}

// takeKnown moves the ties between two non-respondents to a graph of their own, or returns nil if there are none.
func (d *draft) takeKnown() *graph.Graph {
	var known []graph.Pair
	for _, batch := range d.Ties {
		for i, tie := range batch {
			if !d.answered[tie.U] && !d.answered[tie.V] && tie.U != tie.V {
				known, batch[i].V = append(known, tie), tie.U
			}
		}
	}
	if known == nil {
		return nil
	}
	return graph.New(d.IDs.Len(), known)
}

// couldName marks those whose lists the rows hold. Unless the design says, they are the nodes that start a row.
func (d *draft) couldName(traits Traits) []bool {
	if traits.Egocentric || traits.Census {
		return d.answered
	}
	starts := make([]bool, len(d.answered))
	for _, batch := range d.Ties {
		for _, tie := range batch {
			starts[tie.U] = true
		}
	}
	return starts
}

// tallyRows counts the rows by their ends, and those that are repeated or returned. Cost: O(ties log degree).
func (d *draft) tallyRows(asked []bool, workers int) {
	t, rows := &d.tally, 0
	for _, batch := range d.Ties {
		for _, tie := range batch {
			if tie.U != tie.V {
				rows++
				t.count(asked[tie.U], asked[tie.V], tie.U < tie.V)
			}
		}
	}
	if n := float64(len(d.Sampled)); float64(d.Population) > n {
		t.expectedAmong = t.toOthers * (n - 1) / (float64(d.Population) - n)
	}
	if rows == d.graph.Ties() {
		return
	}
	different := d.differentRows(workers, func(graph.Pair) bool { return true })
	among, tiesAmong := different, d.graph.Ties()
	if t.toOthers+t.fromOthers > 0 {
		among = d.differentRows(workers, func(p graph.Pair) bool { return asked[p.U] && asked[p.V] })
		tiesAmong = d.tiesAmong(asked)
	}
	t.repeats, t.Returned = rows-different, float64(2*(among-tiesAmong))
	t.OneWay = float64(among) - t.Returned
}

// differentRows counts the rows that keep accepts, without repeats. Each marks its place in the graph's storage.
func (d *draft) differentRows(workers int, keep func(graph.Pair) bool) (count int) {
	arcs, marks := d.graph.Symmetric(), make([]uint64, d.graph.Ties()/32+1)
	par.Sweep(workers, len(d.Ties), 1, func(_, batch, _ int) {
		for _, tie := range d.Ties[batch] {
			if tie.U != tie.V && keep(tie) {
				at, _ := arcs.Index(tie.U, tie.V)
				atomic.OrUint64(&marks[at/64], 1<<(at%64))
			}
		}
	})
	for _, word := range marks {
		count += bits.OnesCount64(word)
	}
	return count
}

func (d *draft) tiesAmong(nodes []bool) (ties int) {
	for tie := range d.graph.All() {
		if nodes[tie.U] && nodes[tie.V] {
			ties++
		}
	}
	return ties
}

// orientation says which arcs a row stands for.
type orientation int

const (
	asListed orientation = iota
	// fromRespondent turns round the stray row that starts with a non-respondent.
	fromRespondent
	fromEachRespondent
	bothWays
)

// eachArc passes visit the arcs that rows stand for, with the place of each one's row.
func (d *draft) eachArc(rows RelationRows, how orientation, visit func(row int, arc graph.Pair)) {
	row := 0
	for _, batch := range rows.Ties {
		for _, tie := range batch {
			forward := how == asListed || how == bothWays || d.answered[tie.U]
			if forward {
				visit(row, tie)
			}
			if how == bothWays || d.answered[tie.V] && (!forward || how == fromEachRespondent) {
				visit(row, graph.Pair{U: tie.V, V: tie.U})
			}
			row++
		}
	}
}

func (d *draft) relation(rows RelationRows, how orientation, workers int) Relation {
	batches := rows.Ties
	if how != asListed {
		var arcs []graph.Pair
		d.eachArc(rows, how, func(_ int, arc graph.Pair) { arcs = append(arcs, arc) })
		batches = [][]graph.Pair{arcs}
	}
	r := Relation{Name: rows.Name, Arcs: graph.NewDigraph(workers, d.IDs.Len(), batches...)}
	byArc := func(byRow []float32, better func(a, b float32) float32) []float32 {
		if byRow == nil {
			return nil
		}
		values := slices.Repeat([]float32{float32(math.NaN())}, r.Arcs.Arcs())
		d.eachArc(rows, how, func(row int, arc graph.Pair) {
			if at, found := r.Arcs.Index(arc.U, arc.V); found && math.IsNaN(float64(values[at])) {
				values[at] = byRow[row]
			} else if found && !math.IsNaN(float64(byRow[row])) {
				values[at] = better(values[at], byRow[row])
			}
		})
		return values
	}
	r.Ranks = byArc(rows.Ranks, func(a, b float32) float32 { return min(a, b) })
	r.Strengths = byArc(rows.Strengths, func(a, b float32) float32 { return max(a, b) })
	return r
}
