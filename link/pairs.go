package link

import (
	"context"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// HubDegree is the observed degree above which a node is a hub, and its pairs are best scored together.
const HubDegree = 512

// ScorePairs scores a list of unobserved pairs on several cores; seen holds the ties that
// the scorer was fitted to. The pairs of each hub are scored together, since a
// scorer may spend time in proportion to a node's degree whenever it meets the node anew.
func ScorePairs(ctx context.Context, scorer Scorer, seen *graph.Graph, pairs []graph.Pair, workers int) ([]float64, error) {
	const span = 2048
	order, atHubs := make([]uint64, 0, len(pairs)), []uint64(nil)
	for i, p := range pairs {
		if seen.Degree(p.V) > seen.Degree(p.U) {
			p.U = p.V
		}
		if seen.Degree(p.U) > HubDegree {
			atHubs = append(atHubs, uint64(p.U)<<32|uint64(i))
		} else {
			order = append(order, uint64(i))
		}
	}
	slices.Sort(atHubs)
	order = append(order, atHubs...)
	scores := make([]float64, len(pairs))
	return scores, par.Spans(ctx, workers, len(pairs), span, func(_, lo, hi int) {
		some, found := make([]graph.Pair, hi-lo), make([]float64, hi-lo)
		for i, key := range order[lo:hi] {
			some[i] = pairs[uint32(key)]
		}
		scorer.Pairs(found, some)
		for i, key := range order[lo:hi] {
			scores[uint32(key)] = found[i]
		}
	})
}
