package netio

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/sample"
)

// nominations is a part with the direction of its ties.
type nominations struct {
	*part
	isSampled []bool
	known     *graph.Graph
	// named has a bit for each entry of the graph's rows: whether that node named that neighbour.
	// It is nil if no pair comes twice and there is no cap, since direction then changes nothing.
	named []uint64
	// fromOthers says that some rows start with a non-ego, so that rows are not nominations.
	fromOthers bool
	returns    sample.Returns
	reports    *sample.Reports
}

func (n *nominations) place(u, v graph.Node) int {
	offsets, _ := n.Graph.Rows()
	at, _ := slices.BinarySearch(n.Graph.Neighbors(u), v)
	return offsets[u] + at
}

func (n *nominations) names(u, v graph.Node) bool {
	at := n.place(u, v)
	return n.named[at/64]>>(at%64)&1 != 0
}

func (n *nominations) mark(workers int) {
	n.named = make([]uint64, n.Graph.Ties()/32+1)
	par.Sweep(workers, len(n.ties.batches), 1, func(_, batch, _ int) {
		for _, tie := range n.ties.batches[batch] {
			if tie.U != tie.V {
				at := n.place(tie.U, tie.V)
				atomic.OrUint64(&n.named[at/64], 1<<(at%64))
			}
		}
	})
}

// asked reports whether a node could name others.
func (n *nominations) asked(v graph.Node) bool { return n.isSampled == nil || n.isSampled[v] }

// buildGraph makes a part's graph, and counts its repeats and the nominations that were returned. Cost: O(ties log degree).
func (l *loader) buildGraph(p *part) *nominations {
	n := &nominations{part: p}
	if slices.Sort(p.sampled); l.Design == sample.Ego {
		n.isSampled = make([]bool, p.IDs.Len())
		for _, v := range p.sampled {
			n.isSampled[v] = true
		}
	}
	if l.KnownTies {
		n.known = p.takeKnown(n.isSampled)
	}
	p.Graph = graph.Build(l.env.Cores(), p.IDs.Len(), p.ties.batches...)
	if l.fromFolder && l.MaxNominations == 0 || l.Design == sample.Walk {
		n.fromOthers = true
		return n
	}
	rows, between := 0, 0
	for _, tie := range p.ties.all {
		if tie.U != tie.V {
			if rows++; !n.asked(tie.U) {
				n.fromOthers = true
			} else if n.asked(tie.V) {
				between++
			}
		}
	}
	if n.returns.OneWay = float64(between); rows == p.Graph.Ties() && l.MaxNominations == 0 {
		return n
	}
	n.mark(l.env.Cores())
	different := 0
	for _, word := range n.named {
		different += bits.OnesCount64(word)
	}
	l.findings.RepeatedTies += rows - different
	if n.isSampled == nil {
		mutual := float64(different - p.Graph.Ties())
		n.returns = sample.Returns{Returned: 2 * mutual, OneWay: float64(different) - 2*mutual}
		return n
	}
	n.returns = sample.Returns{}
	for _, ego := range p.sampled {
		n.returns = n.returns.Plus(n.received(ego))
	}
	return n
}

// received counts the nominations of an ego by other egos.
func (n *nominations) received(ego graph.Node) (r sample.Returns) {
	for _, v := range n.Graph.Neighbors(ego) {
		switch {
		case !n.isSampled[v] || !n.names(v, ego):
		case n.names(ego, v):
			r.Returned++
		default:
			r.OneWay++
		}
	}
	return r
}
