package features

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
)

// QuickScorer applies a logit on the features that are Quick, in a few nanoseconds a pair.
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

// Score returns the score of u with each node that a walker of the view's NewWalker found. It reuses dst.
func (q *QuickScorer) Score(dst []float32, u graph.Node, found []egos.Shared) []float32 {
	dst = dst[:0]
	view, own := q.view, q.degrees[u]
	shared, near, scale := &q.terms[common], &q.terms[view.nearness()], view.scale
	nearScale, sorts, turned := scale, view.sortsNodes(), !view.Ordered && view.mode != nil && view.mode.Level(u) == 1
	if view.mode != nil {
		shared, nearScale = new([256]float32), scale*scale
	}
	for _, s := range found {
		other, first := q.degrees[s.Node], own
		if sorts {
			first = min(own, other)
		} else if turned {
			first = other
		}
		// The features are coarse, so a trace of noise keeps a bar from falling on a great many equal scores.
		noise := float32(run.Mix(uint64(u)<<32|uint64(s.Node))>>48) / math.MaxUint16 * 1e-3
		dst = append(dst, noise+shared[logByte(scale*s.Egos)]+near[logByte(nearScale*s.Weight)]+
			q.terms[degreeProduct][(int(own)+int(other))/2]+q.terms[firstDegree][first])
	}
	for i := 0; view.Ordered && i < len(found); i++ {
		if found[i].Tied {
			dst[i] += q.terms[structural][logOne]
		}
	}
	for n, a := range view.attributes {
		term, rates := &q.terms[view.firstAttribute()+n*perAttribute+mixing], a.mixing[int(a.class[u])*a.classes:]
		for i, s := range found {
			dst[i] += term[uint8(logOne+int(rates[a.class[s.Node]]))]
		}
	}
	return dst
}

// WalkWeights returns the weight of each ego in the walks that a QuickScorer scores.
func (v *View) WalkWeights() []float64 {
	weights := make([]float64, len(v.traits.degree))
	for a, degree := range v.traits.degree {
		if weights[a] = 1 / float64(degree); v.mode != nil { // a walk then passes two
			weights[a] = math.Sqrt(weights[a])
		}
	}
	return weights
}
