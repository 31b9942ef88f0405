package impute

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// returns are the nominations that non-respondents may have returned to respondents.
type returns struct {
	// arcs run from the non-respondent.
	arcs []graph.Pair
	odds []float32
	// Share is the reciprocity of all nominations.
	Share
}

// findReturns takes the odds of each return from the model, if there is one.
func findReturns(ctx context.Context, s *sample.Sample, model *link.Model, env run.Env) (returns, error) {
	var r returns
	r.Share = Reciprocity(s)
	for arc := range s.Nominations().All() {
		if !s.IsSampled(arc.V) {
			r.arcs, r.odds = append(r.arcs, graph.Pair{U: arc.V, V: arc.U}), append(r.odds, 1)
		}
	}
	if model == nil {
		return r, nil
	}
	scores, err := link.ScorePairs(ctx, model.Scorer, s.Graph, r.arcs, env.Cores())
	for i := 0; i < len(scores) && err == nil; i++ {
		r.odds[i] = float32((clip(scores[i]) + 1e-4) / (1.0001 - clip(scores[i])))
	}
	return r, err
}

// draw returns about count of the arcs.
func (r *returns) draw(count float64, rng *rand.Rand) (arcs []graph.Pair) {
	factor, carry := fitOdds(r.odds, count), rng.Float32()
	// Systematic sampling in a random order holds the count.
	for _, i := range shuffledNodes(len(r.odds), rng) {
		odds := factor * r.odds[i]
		if carry += odds / (1 + odds); carry >= 1 {
			arcs, carry = append(arcs, r.arcs[i]), carry-1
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
