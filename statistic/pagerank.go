package statistic

import (
	"context"
	"math"
	"slices"
)

// PageRank is the share of its time that a walk spends at a node, if it follows a random tie or arc with chance 0.85
// and else jumps to any node, as it does from a dead end (Brin and Page 1998).
var PageRank = &NodeTerm{about: about{name: "pagerank", scale: Share}, values: pageRank}

// pageRank is the power method. Cost: O(n + m) a step, and each shrinks the error to the damping at least.
func pageRank(ctx context.Context, s *Subject) ([]float64, error) {
	const damping = 0.85
	out, in := s.rows()
	degrees, gather := out.Degrees(), in.Operator(s.Env.Cores())
	ranks := slices.Repeat([]float64{1 / s.size()}, len(degrees))
	sent, received := make([]float64, len(degrees)), make([]float64, len(degrees))
	for change := 1.0; change > s.tolerance()/100 && ctx.Err() == nil; {
		jumping := 1.0
		for v, degree := range degrees {
			if degree > 0 {
				sent[v], jumping = damping*ranks[v]/degree, jumping-damping*ranks[v]
			}
		}
		gather(received, sent)
		change = 0
		for v, old := range ranks {
			ranks[v] = min(1, received[v]+jumping/s.size())
			change += math.Abs(ranks[v] - old)
		}
	}
	return ranks, ctx.Err()
}
