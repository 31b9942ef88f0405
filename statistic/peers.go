package statistic

import (
	"context"
	"math"

	"github.com/unsample/unsample/graph"
)

var (
	peerMean = &NodeTerm{about: about{name: "peer_mean", arguments: "(COLUMN)"}, bind: ofColumn(PeerMean)}
	peerSum  = &NodeTerm{about: about{name: "peer_sum", arguments: "(COLUMN)"}, bind: ofColumn(PeerSum)}
)

// PeerMean returns the mean of a column over a node's neighbours, or over those that it points to.
// It skips the peers whose value is missing, and is 0 if none is left.
func PeerMean(c Column) *NodeTerm {
	term := overPeers("peer_mean", c, (*Subject).PeerMeans)
	term.least = func(n graph.Network) float64 { return min(0, DescribeMeasure(n, c).Least) }
	term.most = func(n graph.Network) float64 { return max(0, DescribeMeasure(n, c).Most) }
	return term
}

// PeerSum is PeerMean for the sum.
func PeerSum(c Column) *NodeTerm {
	term := overPeers("peer_sum", c, (*Subject).PeerSums)
	term.least = func(n graph.Network) float64 { return others(n) * min(0, DescribeMeasure(n, c).Least) }
	term.most = func(n graph.Network) float64 { return others(n) * max(0, DescribeMeasure(n, c).Most) }
	return term
}

func overPeers(name string, c Column, gather func(*Subject, []float64) []float64) *NodeTerm {
	return &NodeTerm{
		about: about{name: written(name, []string{c.Name()}), columns: c.reads()},
		values: func(ctx context.Context, s *Subject) ([]float64, error) {
			values, err := c.OfNodes(ctx, s)
			if err != nil {
				return nil, err
			}
			return gather(s, values), nil
		},
	}
}

// PeerMeans returns each node's mean of its peers' values, as PeerMean defines it.
func (s *Subject) PeerMeans(values []float64) []float64 { return s.gather(values, true) }

// PeerSums returns each node's sum of its peers' values, as PeerSum defines it.
func (s *Subject) PeerSums(values []float64) []float64 { return s.gather(values, false) }

func (s *Subject) gather(values []float64, mean bool) []float64 {
	out, _ := s.rows()
	gathered := make([]float64, len(values))
	for v := range gathered {
		sum, known := 0.0, 0
		for _, w := range out.Neighbors(graph.Node(v)) {
			if !math.IsNaN(values[w]) {
				sum, known = sum+values[w], known+1
			}
		}
		if gathered[v] = sum; mean && known > 0 {
			gathered[v] /= float64(known)
		}
	}
	return gathered
}

func ofColumn(term func(Column) *NodeTerm) func([]string) (*NodeTerm, error) {
	return func(arguments []string) (*NodeTerm, error) {
		c, err := ParseColumn(arguments[0])
		return term(c), err
	}
}
