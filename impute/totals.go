package impute

import (
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
)

// limits bound the stubs of each node.
type limits struct{ least, most []float64 }

// sendingLimits keep a node's own total, and a declared cap on arcs. They let no node become an isolate.
func (im *Imputer) sendingLimits(settled graph.Network, counts []float64) limits {
	l := limits{make([]float64, len(counts)), make([]float64, len(counts))}
	// partners counts, by mode, the nodes that a non-respondent could be tied to.
	var partners [2]float64
	for v := range graph.Node(len(counts)) {
		if im.respondentsOpen || im.dyads.Directed || !im.answered(v) {
			partners[im.mode(v)^flag(im.dyads.Mode != nil)]++
		}
	}
	limit := float64(im.sample.Protocol().MaxNominations)
	for v := range graph.Node(len(counts)) {
		l.most[v] = partners[im.mode(v)] - float64(flag(im.dyads.Mode == nil))
		switch {
		case at(im.sent.fixed, v) || im.answered(v) && !im.respondentsOpen:
			l.least[v], l.most[v] = counts[v], counts[v]
		case im.dyads.Directed && limit > 0 && !im.addsUnreported:
			l.most[v] = min(l.most[v], max(0, limit-float64(len(settled.Arcs.Out(v)))))
		case settled.Graph.Degree(v) == 0 && counts[v] > 0:
			l.least[v] = min(1, l.most[v])
		}
	}
	return l
}

// fitTotal scales the counts of each side until they add up to the total, as far as the limits allow.
func (im *Imputer) fitTotal(counts []float64, l limits, total float64) {
	const rounds = 12
	for round := range rounds {
		var sums, free, open [2]float64
		for v, count := range counts {
			sums[im.side(graph.Node(v))] += count
		}
		oneSide := im.dyads.Directed || im.dyads.Mode == nil
		if round > 0 && math.Abs(sums[0]-total) < 0.1 && (oneSide || math.Abs(sums[1]-total) < 0.1) {
			return
		}
		canMove := func(v int, side int32) bool {
			return sums[side] < total && counts[v] < l.most[v] || sums[side] > total && counts[v] > l.least[v]
		}
		for v, count := range counts {
			if side := im.side(graph.Node(v)); canMove(v, side) {
				free[side], open[side] = free[side]+count, open[side]+1
			}
		}
		for v, count := range counts {
			side := im.side(graph.Node(v))
			if gap := total - sums[side]; canMove(v, side) && free[side] > 0 {
				count += gap * count / free[side]
			} else if canMove(v, side) {
				count += gap / open[side]
			}
			counts[v] = min(max(count, l.least[v]), l.most[v])
		}
	}
}

// fitWedges tilts the counts by the logarithm of the degree, so that the wedges are as given and the total stays.
// It takes one step of Newton's method.
func fitWedges(counts []float64, settled *graph.Graph, l limits, wedges float64) {
	logs := make([]float32, len(counts))
	var total, centre, slope float64
	for v, count := range counts {
		degree := count + float64(settled.Degree(graph.Node(v)))
		if wedges -= degree * (degree - 1) / 2; l.least[v] < l.most[v] && count > 0 {
			logs[v] = float32(math.Log1p(degree))
			total, centre = total+count, centre+count*float64(logs[v])
		}
	}
	centre /= max(total, 1e-9)
	for v, count := range counts {
		if logs[v] > 0 {
			slope += (count + float64(settled.Degree(graph.Node(v)))) * count * (float64(logs[v]) - centre)
		}
	}
	const mostTilt = 0.2
	tilt := min(max(wedges/max(slope, 1e-9), -mostTilt), mostTilt)
	for v := range counts {
		if logs[v] > 0 {
			counts[v] *= max(1+tilt*(float64(logs[v])-centre), 0)
		}
	}
}

// round rounds the counts at random, and keeps their sum (Madow's systematic sampling).
func round(counts []float64, rng *rand.Rand) []int32 {
	rounded, carry := make([]int32, len(counts)), 0.001+0.998*rng.Float64()
	for v, count := range counts {
		whole := math.Floor(count)
		if carry += count - whole; carry >= 1 {
			whole, carry = whole+1, carry-1
		}
		rounded[v] = int32(whole)
	}
	return rounded
}
