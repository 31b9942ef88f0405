package estimate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// ImputerOf prepares draws. The model may be nil if the sample IsComplete.
func ImputerOf(ctx context.Context, s *sample.Sample, m *link.Model, env run.Env) (*Imputer, error) {
	if m == nil {
		m = &link.Model{Sample: s.Padded(), Info: link.Info{Scale: link.Calibrated}}
	}
	return NewImputer(ctx, m, env)
}

// Network returns the sample's nodes with the given ties.
func (im *Imputer) Network(g *graph.Graph) graph.Network {
	n := im.Sample().Network
	if g != n.Graph {
		n.Graph, n.Arcs = g, nil
	}
	return n
}

// Of estimates statistics of one group. The imputer is nil if the sample cannot be completed.
func Of(ctx context.Context, s *sample.Sample, im *Imputer, level float64, env run.Env, statistics ...statistic.Statistic) ([]interval.Estimate, error) {
	names := statistic.Names(statistics...)
	estimates, values := make([]interval.Estimate, len(names)), make([][]float64, len(names))
	if s.IsExact() {
		exact, err := statistic.Evaluate(ctx, s.Padded().Network, env, statistics...)
		for i, value := range exact {
			if estimates[i] = interval.Exact(value); math.IsNaN(value) {
				estimates[i] = interval.Undefined(statistic.Describe(s.Network, statistics...)[i].Undefined)
			}
		}
		return estimates, err
	}
	var six *Stats
	var err error
	if im == nil {
		six, err = fromDesign(ctx, s, level, env)
	} else if six, err = im.Stats(ctx, level); err == nil {
		err = each(ctx, im, 0, 20, false, func(g *graph.Graph, workers int) ([]float64, error) {
			return statistic.Evaluate(ctx, im.Network(g), run.Env{Workers: workers}, statistics...)
		}, func(_ int, drawn []float64) error {
			for i, value := range drawn {
				values[i] = append(values[i], value)
			}
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	known := TableOf([]*Stats{six})
	for i, name := range names {
		switch {
		case slices.Contains(known.Names, name):
			estimates[i] = known.Get(0, name)
		case im == nil:
			estimates[i] = interval.Undefined("the sample does not show it; an ego sample would")
		default:
			mean, spread := stat.MeanStdDev(values[i], nil)
			estimates[i] = interval.Around(mean, interval.Critical(level, 19)*spread)
		}
	}
	return estimates, nil
}

// Nodes holds the measures of each node of one group, in O(nodes) memory.
type Nodes struct {
	// Names are those of the measures.
	Names []string
	draws [][][]float64
	level float64
}

// NodesOf measures the nodes over completed networks.
func NodesOf(ctx context.Context, im *Imputer, draws int, level float64, measures ...statistic.Measure) (*Nodes, error) {
	n := &Nodes{level: level}
	for _, m := range measures {
		n.Names = append(n.Names, m.Name())
	}
	if im.Sample().IsExact() {
		draws = 1
	} else if draws == 0 {
		draws = 30
	}
	return n, each(ctx, im, 0, draws, false, func(g *graph.Graph, workers int) (all [][]float64, _ error) {
		subject := statistic.NewSubject(im.Network(g), run.Env{Workers: workers})
		for _, m := range measures {
			values, err := m.OfNodes(ctx, subject)
			if err != nil {
				return nil, err
			}
			all = append(all, values)
		}
		return all, nil
	}, func(_ int, all [][]float64) error {
		n.draws = append(n.draws, all)
		return nil
	})
}

// Of returns the estimate of a node's measure, given by its place in Names.
func (n *Nodes) Of(v graph.Node, measure int) interval.Estimate {
	var values []float64
	for _, draw := range n.draws {
		if x := draw[measure][v]; !math.IsNaN(x) {
			values = append(values, x)
		}
	}
	if slices.Sort(values); len(values) == 0 {
		return interval.Undefined("it has no value at this node")
	}
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, values, nil) }
	return interval.Estimate{Value: stat.Mean(values, nil), Low: quantile((1 - n.level) / 2), High: quantile((1 + n.level) / 2)}
}

// Leaders returns how many nodes count as the highest in Leading: a tenth of them, and at most 10.
func (n *Nodes) Leaders() int { return min(10, (len(n.draws[0][0])+9)/10) }

// Leading returns the chance that a node is among the Leaders by a measure.
func (n *Nodes) Leading(v graph.Node, measure int) (chance float64) {
	for _, draw := range n.draws {
		above := 0
		for _, x := range draw[measure] {
			if x > draw[measure][v] {
				above++
			}
		}
		if above < n.Leaders() {
			chance += 1 / float64(len(n.draws))
		}
	}
	return chance
}
