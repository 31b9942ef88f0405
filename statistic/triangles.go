package statistic

import (
	"context"
	"math"

	"github.com/unsample/unsample/graph"
)

// Triangles is the number of triangles. It ignores direction.
var Triangles = &Term{
	about: about{
		name: "triangles", scale: Count, trend: Rises, unfit: needsOneMode,
		most: func(n graph.Network) float64 { return others(n) * (others(n) + 1) * max(0, others(n)-1) / 6 },
	},
	value: countTriangles,
}

// Clustering is the share of the wedges that are closed. It ignores direction.
var Clustering = &Term{
	about: about{name: "clustering", scale: Share, undefined: "there are no wedges", unfit: needsOneMode},
	value: func(ctx context.Context, s *Subject) (float64, error) {
		triangles, err := countTriangles(ctx, s)
		return 3 * triangles / s.Graph.Wedges(), err
	},
}

// LocalClustering is the mean of NodeClustering over all nodes, with 0 for those of fewer than two ties.
var LocalClustering = &Term{
	about: about{name: "local_clustering", scale: Share, undefined: "there are no nodes", unfit: needsOneMode},
	value: func(ctx context.Context, s *Subject) (float64, error) {
		shares, err := clusteringAtNodes(ctx, s)
		sum := 0.0
		for _, share := range shares {
			if !math.IsNaN(share) {
				sum += share
			}
		}
		return sum / s.size(), err
	},
}

// NodeClustering is the share of the pairs of a node's neighbours that are tied. It ignores direction.
var NodeClustering = &NodeTerm{
	about:  about{name: "clustering", scale: Share, undefined: "the node has fewer than two ties", unfit: needsOneMode},
	values: clusteringAtNodes,
}

func clusteringAtNodes(ctx context.Context, s *Subject) ([]float64, error) {
	triangles, err := trianglesAtNodes(ctx, s)
	shares := s.Graph.Degrees()
	for v, count := range triangles {
		degree := shares[v]
		shares[v] = float64(count) / (degree * (degree - 1) / 2)
	}
	return shares, err
}

var trianglesAtNodes = shared(func(ctx context.Context, s *Subject) ([]int64, error) {
	return s.Graph.Triangles(ctx, s.Env.Cores())
})

func countTriangles(ctx context.Context, s *Subject) (float64, error) {
	atNodes, err := trianglesAtNodes(ctx, s)
	var corners int64
	for _, count := range atNodes {
		corners += count
	}
	return float64(corners / 3), err
}

func needsOneMode(d graph.Dyads) string {
	if d.Mode != nil {
		return "a two-mode network has no triangles; four_cycle_closure measures its clustering"
	}
	return ""
}
