package impute

import (
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// observeLists estimates the clustering from lists that hold only a share of each respondent's ties, or from a crawl.
// On a tie between two respondents, it is the chance that one named a node that the other did, over that share.
// Cost: O(nodes + ties among respondents × degree).
func observeLists(s *sample.Sample) observation {
	weights, shares := weightsByNode(s), namedShares(s)
	list := func(ego graph.Node) []graph.Node { return listOf(s, ego) }
	var closed, open, links, steps, closedAmongEgos float64
	eachLink(s, list, func(a, b graph.Node, others, egos float64) {
		weight := weights[a] * weights[b]
		if s.AddsUnreported() { // the tie itself might have been missed
			weight /= 1 - max(0, 1-shares[a])*max(0, 1-shares[b])
		}
		for _, ends := range [2][2]graph.Node{{a, b}, {b, a}} {
			_, named := slices.BinarySearch(list(ends[0]), ends[1])
			open += weight * float64(len(list(ends[0]))-int(flag(named))) / shares[ends[0]]
		}
		each := 1 / (shares[a] * shares[b])
		closed, closedAmongEgos = closed+2*weight*each*(others+egos), closedAmongEgos+each*egos
		links, steps = links+1, steps+2*weight*each
	})
	o := observation{clustering: closed / open, step: steps / links / open, egos: len(s.Sampled())}
	o.wedges, o.assisted = math.NaN(), math.NaN()
	if s.Nominations() == nil || s.AddsUnreported() {
		return o
	}
	// That takes people to name their ties independently. Triangles of three respondents show by how much they do not.
	const priorTriangles, priorSpread = 10, 0.2
	var exact float64
	eachLink(s, s.Graph.Neighbors, func(_, _ graph.Node, _, egos float64) { exact += egos })
	prior := 3 * priorTriangles * (1 - s.Rate())
	o.clustering *= (exact + prior) / max(closedAmongEgos+prior, 1e-9)
	o.priorVariance = math.Pow(priorSpread*prior/max(closedAmongEgos+prior, 1e-9), 2)
	return o
}

// namedShares returns, by node, the share of its ties that each respondent named. Where both ends must name a tie,
// that is above 1.
func namedShares(s *sample.Sample) []float64 {
	shares, expected, weights := make([]float64, s.Graph.Nodes()), expectedDegrees(s), weightsByNode(s)
	cut := func(i int) bool { return s.AtCap(i) || s.Answer(i).HasTotal }
	named, all := 1e-9, 1e-9
	for i, ego := range s.Sampled() {
		if !cut(i) {
			named, all = named+weights[ego]*float64(s.Named(ego)), all+weights[ego]*expected[i]
		}
	}
	ofArcs := 1.0
	if s.Arcs != nil {
		returned, _ := reciprocity(s)
		ofArcs = 1 / (2 - returned)
	}
	for i, ego := range s.Sampled() {
		if shares[ego] = ofArcs * named / all; cut(i) {
			shares[ego] = ofArcs * max(float64(s.Named(ego)), 0.5) / max(expected[i], 0.5)
		}
	}
	return shares
}
