package impute

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// returns are the nominations that non-respondents may have returned to respondents.
type returns struct {
	// Arcs run from the non-respondent.
	Arcs []graph.Pair
	Odds []float32
	// Share estimates the reciprocity of all nominations, with the given Variance.
	Share, Variance float64
}

// findReturns takes the odds of each return from the model, if there is one.
func findReturns(ctx context.Context, s *sample.Sample, model *link.Model, env run.Env) (returns, error) {
	var r returns
	r.Share, r.Variance = reciprocity(s)
	for arc := range s.Nominations().All() {
		if !s.IsSampled(arc.V) {
			r.Arcs, r.Odds = append(r.Arcs, graph.Pair{U: arc.V, V: arc.U}), append(r.Odds, 1)
		}
	}
	if model == nil {
		return r, nil
	}
	scores, err := link.ScorePairs(ctx, model.Scorer, s.Graph, r.Arcs, env.Cores())
	for i := 0; i < len(scores) && err == nil; i++ {
		r.Odds[i] = float32((clip(scores[i]) + 1e-4) / (1.0001 - clip(scores[i])))
	}
	return r, err
}

// reciprocity estimates the share of nominations that are returned, from the pairs of respondents, with its variance
// by linearisation. A small group leans on all the groups of its survey. Cost: O(nominations).
func reciprocity(s *sample.Sample) (share, variance float64) {
	arcs, weights := s.Nominations(), weightsByNode(s)
	each := func(visit func(arc graph.Pair, weight, returned float64)) {
		for arc := range arcs.All() {
			if s.IsSampled(arc.V) {
				visit(arc, weights[arc.U]*weights[arc.V], float64(flag(arcs.Has(arc.V, arc.U))))
			}
		}
	}
	var count, total float64
	each(func(_ graph.Pair, weight, returned float64) {
		count, total, share = count+1, total+weight, share+weight*returned
	})
	share /= max(total, 1e-300)

	influences, ofPairs := make([]float64, len(weights)), 0.0
	each(func(arc graph.Pair, weight, returned float64) {
		influence := weight * (returned - share) / total
		influences[arc.U] += influence
		influences[arc.V] += influence
		ofPairs += (1 + returned) * influence * influence
	})
	var ofEgos interval.Spread
	for _, ego := range s.Sampled() {
		ofEgos.Add(influences[ego], max(0, 1-1/weights[ego]))
	}
	// Both egos of a pair have counted its own noise.
	unsampled := 1 - s.Rate()
	variance = max(ofEgos.Variance()-unsampled*unsampled*ofPairs, (1-s.Rate()*s.Rate())*ofPairs)

	pooled := s.PooledReturns()
	const mostBorrowed = 20
	all := pooled.Returned + pooled.OneWay
	prior, worth := (pooled.Returned+0.5)/(all+1), unsampled*(1+min(all-count, mostBorrowed))
	trust := count / max(count+worth, 1e-300)
	return prior + trust*(share-prior), trust*trust*variance + (1-trust)*2*prior*(1-prior)/(count+worth+1)
}

// draw returns about count of the arcs.
func (r *returns) draw(count float64, rng *rand.Rand) (arcs []graph.Pair) {
	factor, carry := fitOdds(r.Odds, count), rng.Float32()
	// Systematic sampling in a random order holds the count.
	for _, i := range shuffledNodes(len(r.Odds), rng) {
		odds := factor * r.Odds[i]
		if carry += odds / (1 + odds); carry >= 1 {
			arcs, carry = append(arcs, r.Arcs[i]), carry-1
		}
	}
	return arcs
}

// fitOdds returns the factor on the odds at which the chances sum to total, by Newton's method on its logarithm.
func fitOdds(odds []float32, total float64) float32 {
	factor := 1.0
	for range 30 {
		var sum, slope float64
		for _, o := range odds {
			unlikely := 1 / (1 + float32(factor)*o)
			chance := float32(factor) * o * unlikely
			sum, slope = sum+float64(chance), slope+float64(chance*unlikely)
		}
		if math.Abs(sum-total) < 0.1+1e-3*total || slope == 0 {
			break
		}
		factor *= math.Exp(min(max(math.Log((total+1e-3)/sum)*sum/slope, -1.5), 1.5))
	}
	return float32(factor)
}

// weightsByNode returns how many nodes each respondent stands for, and 0 for the other nodes.
func weightsByNode(s *sample.Sample) []float64 {
	weights := make([]float64, s.Graph.Nodes())
	for i, weight := range design.Weights(s) {
		weights[s.Sampled()[i]] = weight
	}
	return weights
}

// listOf returns the nodes that a respondent named.
func listOf(s *sample.Sample, ego graph.Node) []graph.Node {
	if nominations := s.Nominations(); nominations != nil {
		return nominations.Out(ego)
	}
	return s.Graph.Neighbors(ego)
}

// listsAreWhole reports whether each respondent's list is all its ties, and holds everyone who would name it.
func listsAreWhole(s *sample.Sample) bool {
	return s.Arcs == nil && !s.OneWay() && !s.Protocol().Symmetrised && !s.AddsUnreported()
}

// expectedDegrees returns those of the respondents in the network to be estimated, or their out-degrees.
func expectedDegrees(s *sample.Sample) (degrees []float64) {
	if s.Arcs == nil && !listsAreWhole(s) {
		degrees, _ = design.ExpectedDegrees(s)
		return degrees
	}
	for i := range s.Sampled() {
		degrees = append(degrees, s.Reported(i))
	}
	return degrees
}
