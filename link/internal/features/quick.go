package features

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
)

// Quick marks the features, among the given number, that a QuickScorer can use.
func Quick(features int) []bool {
	use := make([]bool, features)
	use[common], use[allocation], use[DegreeProduct], use[degreeLow] = true, true, true, true
	for f := structural + mixing; f < features; f += perAttribute {
		use[f] = true
	}
	return use
}

// QuickScorer applies a logit on the Quick features, in a few nanoseconds a pair.
type QuickScorer struct {
	view    *View
	terms   [][256]float32
	degrees []uint8
}

// NewQuickScorer tabulates the logit, without its intercept.
func (v *View) NewQuickScorer(logit trees.Linear) *QuickScorer {
	q := &QuickScorer{view: v, terms: make([][256]float32, len(logit.Slopes)), degrees: make([]uint8, len(v.nodes))}
	for f, slope := range logit.Slopes {
		for x := range q.terms[f] {
			q.terms[f][x] = slope * max(0, float32(x)-logit.Floors[f])
		}
	}
	for node := range v.nodes {
		q.degrees[node] = v.nodes[node].degree
	}
	return q
}

// Score returns the score of u with each node that a walk found, whose weights
// are the inverses of the egos' degrees. It reuses dst.
func (q *QuickScorer) Score(dst []float32, u graph.Node, found []egos.Shared) []float32 {
	dst = dst[:0]
	scale, own := q.view.scale, q.degrees[u]
	for _, shared := range found {
		other := q.degrees[shared.Node]
		// The features are coarse, so a trace of noise keeps a bar from falling on a great many equal scores.
		noise := float32(run.Mix(uint64(u)<<32|uint64(shared.Node))>>48) / math.MaxUint16 * 1e-3
		dst = append(dst, noise+q.terms[common][logByte(scale*shared.Egos)]+q.terms[allocation][logByte(scale*shared.Weight)]+
			q.terms[DegreeProduct][(int(own)+int(other))/2]+q.terms[degreeLow][min(own, other)])
	}
	for n, a := range q.view.attributes {
		term, rates := &q.terms[structural+n*perAttribute+mixing], a.mixing[int(a.class[u])*a.classes:]
		for i, shared := range found {
			dst[i] += term[uint8(logOne+int(rates[a.class[shared.Node]]))]
		}
	}
	return dst
}
