package statistic

import (
	"context"

	"github.com/unsample/unsample/graph"
)

// Eigencentralization is Freeman's centralization of the unit leading eigenvector. It ignores direction.
var Eigencentralization = &Term{
	about: about{name: "eigencentralization", scale: Share, undefined: "it needs a tie and three nodes"},
	value: func(ctx context.Context, s *Subject) (float64, error) {
		leading, err := leadingPair(ctx, s)
		return min(1, graph.Centralization(leading.vector, s.Graph.Nodes())), err
	},
}

// Centrality is a node's entry in the unit leading eigenvector. It ignores direction.
var Centrality = &NodeTerm{
	about: about{name: "centrality", scale: Share},
	values: func(ctx context.Context, s *Subject) ([]float64, error) {
		leading, err := leadingPair(ctx, s)
		return leading.vector, err
	},
}

type eigenpair struct {
	value  float64
	vector []float64
}

var leadingPair = shared(func(ctx context.Context, s *Subject) (eigenpair, error) {
	value, vector, err := s.Graph.LeadingWithin(ctx, s.Env.Cores(), s.tolerance())
	return eigenpair{value, vector}, err
})
