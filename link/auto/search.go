package auto

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/link/internal/features"
	"github.com/unsample/unsample/run"
)

// shortlistPairs is about how many pairs that share an ego are scored in full in a search for the top few thousand.
const shortlistPairs = 3_000_000

func (s *scorer) Complete() bool { return false }

// Core sorts by how often each node was named, by counting: O(nodes).
func (s *scorer) Core() []graph.Node {
	var byDegree [][]graph.Node
	for _, v := range s.view.Unsampled(s.view.IDs.Len()) {
		degree := s.view.Graph.Degree(v)
		byDegree = append(byDegree, make([][]graph.Node, max(0, degree+1-len(byDegree)))...)
		byDegree[degree] = append(byDegree[degree], v)
	}
	slices.Reverse(byDegree)
	return slices.Concat(byDegree...)
}

// Shortlist sifts the pairs that share an ego with a logit on the few features
// that one walk from a node gives for all its partners.
func (s *scorer) Shortlist(ctx context.Context, k int, perNode bool, env run.Env) (link.Shortlist, error) {
	e := s.examples
	regression := trees.Regression{Prior: priorLogit(s.view.Sample, e.Floors()), Ridge: 10, Use: features.Quick(len(s.list))}
	logit, err := regression.Fit(ctx, e.Select(func(row int) bool { return e.Columns[features.Allocation][row] > 0 }), env.Cores())
	if err != nil {
		return link.Shortlist{}, err
	}
	quick, shares := s.view.NewQuickScorer(logit), make([]float64, len(s.view.Sampled()))
	for a, ego := range s.view.Sampled() {
		shares[a] = 1 / float64(s.view.Graph.Degree(ego))
	}
	nodes := s.view.Unsampled(s.view.IDs.Len())

	least := float32(math.Inf(-1))
	if !perNode {
		// Every 64th node shows how high the bar must be.
		const stride = 64
		walker, bar := s.paths().NewWalker(shares), egos.NewBar(max(shortlistPairs, 50*k)/stride)
		var scores []float32
		for i := 0; i < len(nodes) && ctx.Err() == nil; i += stride {
			scores = quick.Score(scores, nodes[i], s.sharing(walker, nodes[i], false))
			for _, score := range scores {
				bar.Offer(score)
			}
		}
		bar.Settle()
		least = bar.Height
	}

	return link.Shortlist{NewPartners: func() func(graph.Node) []graph.Node {
		walker, bar, least := s.paths().NewWalker(shares), egos.NewBar(4*k+20), least
		var scores []float32
		var partners []graph.Node
		return func(u graph.Node) []graph.Node {
			found := s.sharing(walker, u, perNode)
			scores, partners = quick.Score(scores, u, found), partners[:0]
			if perNode {
				bar.Reset()
				for _, score := range scores {
					bar.Offer(score)
				}
				bar.Settle()
				least = bar.Height
			}
			for i, score := range scores {
				if score >= least {
					partners = append(partners, found[i].Node)
				}
			}
			return partners
		}
	}}, ctx.Err()
}

// sharing returns all the nodes that share an ego with u, or only those in whose pair u leads.
func (s *scorer) sharing(walker *egos.Walker, u graph.Node, all bool) []egos.Shared {
	found := walker.From(u, !all && s.view.Graph.Degree(u) <= link.HubDegree)
	if all {
		return found
	}
	if s.view.Graph.Degree(u) > link.HubDegree {
		return slices.DeleteFunc(found, func(shared egos.Shared) bool { return !s.leads(u, shared.Node) })
	}
	return slices.DeleteFunc(found, func(shared egos.Shared) bool { return s.hubs.Has(shared.Node) })
}
