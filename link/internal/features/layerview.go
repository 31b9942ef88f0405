package features

import (
	"math"
	"slices"
	"sort"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/sample"
)

// layerView is what one set of egos shows of a layer.
type layerView struct {
	*Layer
	out, in weightedRows
}

// weightedRows are the arcs of each node, by their tail or by their head.
type weightedRows struct {
	offsets []int
	nodes   []graph.Node
	// weights is nil if all are 1.
	weights []float32
	// totals holds the logByte of each row's weight, and shares 1 over the number of its arcs.
	totals []uint8
	shares []float32
}

func (r *weightedRows) weight(at int) float32 {
	if r.weights == nil {
		return 1
	}
	return r.weights[at]
}

func newRows(g *graph.Graph, weights []float32, scale float32) weightedRows {
	r := weightedRows{weights: weights, totals: make([]uint8, g.Nodes()), shares: make([]float32, g.Nodes())}
	r.offsets, r.nodes = g.Rows()
	for v := range r.totals {
		count := float32(r.offsets[v+1] - r.offsets[v])
		total := count
		if weights != nil {
			total = 0
			for _, weight := range weights[r.offsets[v]:r.offsets[v+1]] {
				total += weight
			}
		}
		r.totals[v], r.shares[v] = logByte((total+0.5)*scale), 1/max(1, count)
	}
	return r
}

func (l *Layer) view(s *sample.Sample, scale float32) *layerView {
	r := l.relation(s)
	out, in := r.Arcs.Rows()
	var byTail, byHead []float32
	if l.graded {
		byTail = grades(r)
		byHead = make([]float32, 0, len(byTail))
		for v := range graph.Node(in.Nodes()) {
			for _, u := range in.Neighbors(v) {
				at, _ := r.Arcs.Index(u, v)
				byHead = append(byHead, byTail[at])
			}
		}
	}
	return &layerView{l, newRows(out, byTail, 1), newRows(in, byHead, scale)}
}

// grades gives each arc a weight from 1/4 for the weakest to 4 for the strongest, by its percentile.
func grades(r sample.Relation) []float32 {
	grades := slices.Repeat([]float32{1}, r.Arcs.Arcs())
	for i, values := range [][]float32{r.Strengths, r.Ranks} {
		isMissing := func(x float32) bool { return math.IsNaN(float64(x)) }
		sorted := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), isMissing)))
		for at, x := range values {
			below, found := slices.BinarySearch(sorted, x)
			if !found {
				continue
			}
			upTo := sort.Search(len(sorted), func(j int) bool { return sorted[j] > x })
			centred := float64(below+upTo)/float64(len(sorted)) - 1
			grades[at] *= float32(math.Pow(4, centred*float64(1-2*i))) // a low rank is a strong tie
		}
	}
	return grades
}

// layerFiller computes a layer's features for one worker. A pair costs O(the degree of the node that does not lead).
type layerFiller struct {
	*layerView
	// marks holds the weight of each node's arc to the lead, and of the lead's to it.
	marks []struct{ toLead, fromLead float32 }
	lead  graph.Node
}

func (l *layerView) newFiller() *layerFiller {
	return &layerFiller{layerView: l, marks: make([]struct{ toLead, fromLead float32 }, len(l.in.totals)), lead: -1}
}

func (f *layerFiller) mark(lead graph.Node, factor float32) {
	for at := f.in.offsets[lead]; at < f.in.offsets[lead+1]; at++ {
		f.marks[f.in.nodes[at]].toLead = factor * f.in.weight(at)
	}
	for at := f.out.offsets[lead]; at < f.out.offsets[lead+1]; at++ {
		f.marks[f.out.nodes[at]].fromLead = factor * f.out.weight(at)
	}
}

// values returns the features that have u, the lead, as the first node. Those after coNaming are left at 0.
func (f *layerFiller) values(u, v graph.Node, scale float32) (values [layerColumns]uint8) {
	if u != f.lead {
		if f.lead >= 0 {
			f.mark(f.lead, 0)
		}
		f.mark(u, 1)
		f.lead = u
	}
	var namedBoth, uToV, vToU, namedByBoth float32
	for at := f.in.offsets[v]; at < f.in.offsets[v+1]; at++ {
		if a := f.in.nodes[at]; f.marks[a].toLead+f.marks[a].fromLead > 0 {
			weight := f.in.weight(at) * f.out.shares[a]
			namedBoth, uToV = namedBoth+weight*f.marks[a].toLead, uToV+weight*f.marks[a].fromLead
		}
	}
	for at := f.out.offsets[v]; at < f.out.offsets[v+1]; at++ {
		if a := f.out.nodes[at]; f.marks[a].toLead+f.marks[a].fromLead > 0 {
			weight := f.out.weight(at)
			vToU += weight * f.marks[a].toLead * f.out.shares[a]
			namedByBoth += weight * f.marks[a].fromLead
		}
	}
	return [layerColumns]uint8{
		back: logByte(f.marks[v].toLead), forth: logByte(f.marks[v].fromLead),
		backPaths: logByte(vToU * scale), forthPaths: logByte(uToV * scale),
		secondNamed: f.in.totals[v], firstNamed: f.in.totals[u], secondNaming: f.out.totals[v], firstNaming: f.out.totals[u],
		coNamed: logByte(namedBoth * scale), coNaming: logByte(namedByBoth * (f.out.shares[u] + f.out.shares[v])),
	}
}

// fillLayers writes the layers' features of the pairs that Fill has arranged, once their structure is in the block.
func (f *Filler) fillLayers(block trees.Block) {
	first := structural
	for _, layer := range f.layers {
		for row, p := range f.arranged {
			values := layer.values(p.U, p.V, f.view.scale)
			for c := back; c < coNamed; c += 2 {
				if f.turned[row] || f.view.sortsNodes() && values[c] < values[c+1] {
					values[c], values[c+1] = values[c+1], values[c]
				}
			}
			target := p.V
			if f.turned[row] {
				target = p.U
			}
			if values[back] > 0 && f.view.Ordered {
				values[backDegrees], values[backNearness] = block.Column(degreeProduct)[row], block.Column(voteLift)[row]
				values[backFirstNamed], values[backSecondNaming] = values[firstNamed], values[secondNaming]
				values[backCoNamed], values[backReturns] = max(values[coNamed], logOne-16), f.view.returnOdds[target]
			} else if f.view.IsSampled(target) {
				values[unreturned] = logOne
			}
			for i, column := range layer.columns {
				block[(first+i)*trees.BlockRows+row] = values[column]
			}
		}
		first += len(layer.columns)
	}
}

// returnOdds draws each ego's own share of returned nominations towards the overall one.
func returnOdds(s *sample.Sample, reciprocity float64) []uint8 {
	const priorNominations = 3
	odds := make([]uint8, s.Population())
	for _, ego := range s.Sampled() {
		returned, oneWay := priorNominations*reciprocity, priorNominations*(1-reciprocity)
		for _, v := range s.Arcs.Out(ego) {
			if s.Arcs.Has(v, ego) {
				returned++
			} else if s.IsSampled(v) {
				oneWay++
			}
		}
		odds[ego] = logByte(float32(returned / oneWay))
	}
	return odds
}
