package estimate

import (
	"cmp"
	"context"
	"math"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// The measures of a node.
const (
	Degree = iota
	// Centrality is the node's entry in the unit leading eigenvector.
	Centrality
	// Clustering is the share of the pairs of its neighbours that are tied.
	Clustering
	measures
)

// NodeMeasures holds each node's measures over some networks, in O(nodes) memory.
type NodeMeasures struct {
	// sums are of each value and of its square root, on which scale its spread is most even.
	sums     [][measures]struct{ count, value, root float64 }
	networks int
	reach    float64
	seen     *sample.Sample
}

func measureNodes(ctx context.Context, g *graph.Graph, workers int) ([][measures]float64, error) {
	_, vector, err := g.Leading(ctx, workers)
	if err != nil {
		return nil, err
	}
	triangles, err := g.Triangles(ctx, workers)
	nodes := make([][measures]float64, g.Nodes())
	for v := range nodes {
		d := g.Degree(graph.Node(v))
		nodes[v] = [measures]float64{float64(d), vector[v], float64(triangles[v]) / pairsOf(d)}
	}
	return nodes, err
}

func (n *NodeMeasures) add(nodes [][measures]float64) {
	if n.networks++; n.sums == nil {
		n.sums = make([][measures]struct{ count, value, root float64 }, len(nodes))
	}
	for v, node := range nodes {
		for m, x := range node {
			if sum := &n.sums[v][m]; !math.IsNaN(x) {
				sum.count, sum.value, sum.root = sum.count+1, sum.value+x, sum.root+math.Sqrt(x)
			}
		}
	}
}

// ExactNodes measures the nodes of a whole network.
func ExactNodes(ctx context.Context, g *graph.Graph, workers int) (*NodeMeasures, error) {
	nodes, err := measureNodes(ctx, g, workers)
	n := &NodeMeasures{}
	n.add(nodes)
	return n, err
}

// CensusNodes measures the nodes of a sample that IsComplete: exactly, unless some ties went unreported.
func CensusNodes(ctx context.Context, s *sample.Sample, draws int, level float64, env run.Env) (*NodeMeasures, error) {
	if !design.ReportsOf(s).Incomplete() {
		return ExactNodes(ctx, s.Graph, env.Cores())
	}
	im, err := NewImputer(ctx, &link.Model{Sample: s.Padded(), Info: link.Info{Scale: link.Calibrated}}, env)
	if err != nil {
		return nil, err
	}
	return im.Nodes(ctx, draws, level)
}

// Nodes measures each node over completed networks. Draws of 0 means up to 100, and fewer for a large network.
func (im *Imputer) Nodes(ctx context.Context, draws int, level float64) (*NodeMeasures, error) {
	draws = cmp.Or(draws, int(min(max(1e7/float64(im.drawBytes()/32), 8), 100)))
	n := &NodeMeasures{seen: im.model.Sample, reach: interval.Critical(cmp.Or(level, interval.DefaultLevel), float64(draws-1)) * math.Sqrt(float64(draws+1)/max(1, float64(draws-1)))}
	return n, each(ctx, im, 0, draws, false, func(g *graph.Graph, workers int) ([][measures]float64, error) {
		return measureNodes(ctx, g, workers)
	}, func(_ int, nodes [][measures]float64) error {
		n.add(nodes)
		return nil
	})
}

// Of returns a node's mean measure and the interval for its true value. Its
// clustering is the mean where it has two ties or more, and undefined if it never does.
func (n *NodeMeasures) Of(v graph.Node, measure int) interval.Estimate {
	sum := n.sums[v][measure]
	if sum.count == 0 {
		return interval.Undefined("the node has fewer than two ties")
	}
	mean, root := sum.value/sum.count, sum.root/sum.count
	if measure == Clustering && sum.count < 3 && n.networks > 1 {
		return interval.Estimate{Value: mean, High: 1}
	}
	variance := mean - root*root
	if variance <= 1e-12*mean {
		return interval.Exact(mean)
	}
	reach := n.reach * math.Sqrt(variance)
	e := interval.Estimate{Value: mean, Low: min(mean, math.Pow(max(0, root-reach), 2)), High: max(mean, math.Pow(root+reach, 2))}
	if measure == Degree {
		e.Low, e.High = min(mean, math.Round(e.Low)), max(mean, math.Round(e.High))
		least := min(mean, float64(n.seen.Graph.Degree(v))) // where ties must be mutual, a draw may drop some
		return e.Clamped(least, float64(len(n.sums)-1))
	}
	return e.Clamped(0, 1)
}
