package impute

import (
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// observeLists estimates the clustering from lists that hold only a share of each respondent's ties.
// It is the share of the wedges on the ties between respondents that are closed.
// Cost: O(nodes + ties among respondents × degree).
func observeLists(s *sample.Sample) (o observation) {
	if s.Nominations() != nil && !s.AddsUnreported() {
		o = observeNominations(s)
	} else {
		o = observeShortLists(s)
	}
	o.wedges, o.assisted, o.egos = math.NaN(), math.NaN(), len(s.Sampled())
	return o
}

// observeShortLists takes each respondent to have named a random share of its ties.
func observeShortLists(s *sample.Sample) observation {
	weights, shares := weightsByNode(s), namedShares(s)
	list := func(ego graph.Node) []graph.Node { return listOf(s, ego) }
	var closed, wedges, links, steps float64
	eachLink(s, s.Graph, list, func(a, b graph.Node, others, egos float64) {
		weight := weights[a] * weights[b]
		if s.AddsUnreported() { // the tie itself might have been missed
			weight /= 1 - max(0, 1-shares[a])*max(0, 1-shares[b])
		}
		for _, ends := range [2][2]graph.Node{{a, b}, {b, a}} {
			_, named := slices.BinarySearch(list(ends[0]), ends[1])
			wedges += weight * float64(len(list(ends[0]))-int(flag(named))) / shares[ends[0]]
		}
		step := 2 * weight / (shares[a] * shares[b])
		closed, links, steps = closed+step*(others+egos), links+1, steps+step
	})
	return observation{clustering: closed / wedges, step: steps / links / wedges}
}

// namedShares returns, by node, the share of its ties that each respondent named.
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
		ofArcs = 1 / (2 - Reciprocity(s).Value)
	}
	for i, ego := range s.Sampled() {
		if shares[ego] = ofArcs * named / all; cut(i) {
			shares[ego] = ofArcs * max(float64(s.Named(ego)), 0.5) / max(expected[i], 0.5)
		}
	}
	return shares
}

// observeNominations estimates the clustering of a census of one-way nominations.
// Two tied respondents show a triangle only if both name its third node, so those seen are scaled up.
func observeNominations(s *sample.Sample) observation {
	arcs, weights, mutual := s.Nominations(), weightsByNode(s), s.Protocol().Ties == sample.Both
	// Each tie to a respondent that the list does not settle stands for those to non-respondents like it.
	further := func(ego, other graph.Node) float64 {
		if arcs.Has(other, ego) && arcs.Has(ego, other) == mutual {
			return weights[other]
		}
		return float64(flag(!mutual))
	}
	degrees := make([]float64, s.Graph.Nodes())
	for _, ego := range s.Sampled() {
		for _, v := range s.Graph.Neighbors(ego) {
			degrees[ego] += further(ego, v)
		}
	}
	var closed, wedges, links, steps, amongEgos float64
	eachLink(s, s.Graph, arcs.Out, func(a, b graph.Node, others, egos float64) {
		weight := weights[a] * weights[b]
		wedges += weight * (degrees[a] - further(a, b) + degrees[b] - further(b, a))
		closed, links, steps, amongEgos = closed+2*weight*(others+egos), links+1, steps+2*weight, amongEgos+egos
	})
	// Triangles of three respondents show the scale. The prior is that the two name the third independently.
	const priorTriangles, priorSpread = 10, 0.2
	exact, prior, expected := 0.0, 3*priorTriangles*(1-s.Rate())+1e-9, math.Pow(tiesPerNomination(s), 2)
	eachLink(s, s.Graph, s.Graph.Neighbors, func(_, _ graph.Node, _, egos float64) { exact += egos })
	evidence := expected*amongEgos + prior
	scale := expected * (exact + prior) / evidence
	return observation{
		clustering: scale * closed / wedges, step: scale * steps / links / wedges,
		priorVariance: math.Pow(priorSpread*prior/evidence, 2),
	}
}

// tiesPerNomination is their ratio within triangles, where nominations are returned more often than elsewhere.
func tiesPerNomination(s *sample.Sample) float64 {
	const priorArcs = 6
	arcs := s.Nominations()
	returned, all := priorArcs*Reciprocity(s).Value, float64(priorArcs)
	amongEgos := arcs.Filter(func(_, v graph.Node) bool { return s.IsSampled(v) }).Either()
	eachLink(s, amongEgos, arcs.Out, func(a, b graph.Node, others, egos float64) {
		both := float64(flag(arcs.Has(a, b) && arcs.Has(b, a)))
		returned, all = returned+2*both*(others+egos), all+(1+both)*(others+egos)
	})
	if s.Protocol().Ties == sample.Both {
		return returned / all
	}
	return 2 - returned/all
}
