// Package statistictest checks that a statistic or a node measure keeps the contract that estimators rely on.
package statistictest

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

// Run checks a statistic on each of the Networks: it has a value for each name, the same for any number of workers
// and beside other terms; it leaves the network alone; and what its Traits say is true.
func Run(t *testing.T, s statistic.Statistic) {
	t.Helper()
	if names := s.Names(); len(names) == 0 || slices.Contains(names, "") {
		t.Errorf("the names are %q; each value needs one", names)
	}
	checkAll(t, candidate{
		values: func(ctx context.Context, subject *statistic.Subject) ([]float64, error) {
			return subject.Evaluate(ctx, s)
		},
		traits: func(n graph.Network) []statistic.Traits { return statistic.Describe(n, s) },
	})
}

// RunMeasure is Run for a measure of the nodes.
func RunMeasure(t *testing.T, m statistic.Measure) {
	t.Helper()
	checkAll(t, candidate{m.OfNodes, func(n graph.Network) []statistic.Traits {
		return slices.Repeat([]statistic.Traits{statistic.DescribeMeasure(n, m)}, n.Graph.Nodes())
	}})
}

type candidate struct {
	values func(context.Context, *statistic.Subject) ([]float64, error)
	traits func(graph.Network) []statistic.Traits
}

func checkAll(t *testing.T, c candidate) {
	for name, n := range Networks() {
		t.Run(name, func(t *testing.T) {
			ties := slices.Collect(n.All())
			values := c.of(t, statistic.NewSubject(n, run.Env{Workers: 1}))
			c.checkTraits(t, n, values)
			c.checkRepeats(t, n, values)
			c.checkTrend(t, n, values)
			if !slices.Equal(ties, slices.Collect(n.All())) {
				t.Error("the network was changed")
			}
		})
	}
}

func (c candidate) of(t *testing.T, s *statistic.Subject) []float64 {
	t.Helper()
	values, err := c.values(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	if traits := c.traits(s.Network); len(values) != len(traits) {
		t.Fatalf("there are %d values, and traits for %d", len(values), len(traits))
	}
	return values
}

const rounding = 1e-8

func (c candidate) checkTraits(t *testing.T, n graph.Network, values []float64) {
	for i, traits := range c.traits(n) {
		switch x := values[i]; {
		case math.IsNaN(x):
			if traits.Undefined == "" {
				t.Errorf("value %d is undefined, and its traits do not say why", i)
			}
		case traits.Meaningless:
			t.Errorf("value %d is %v, though it has no meaning here", i, x)
		case math.IsInf(x, 0) || x < traits.Least-rounding || x > traits.Most+rounding:
			t.Errorf("value %d is %v, outside [%v, %v]", i, x, traits.Least, traits.Most)
		case traits.Scale == statistic.Count && x != math.Round(x):
			t.Errorf("value %d is a count, and is %v", i, x)
		}
	}
}

func (c candidate) checkRepeats(t *testing.T, n graph.Network, values []float64) {
	used := statistic.NewSubject(n, run.Env{Workers: 3})
	if _, err := used.Evaluate(t.Context(), statistic.Default(statistic.Options{})...); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if again := c.of(t, used); slices.Compare(again, values) != 0 {
			t.Errorf("alone on one worker the values are %v, and beside other terms on three %v", values, again)
		}
	}
}

func (c candidate) checkTrend(t *testing.T, n graph.Network, values []float64) {
	fewer := n.Keep(func(u, v graph.Node) bool { return (u+v)%3 != 0 })
	before := c.of(t, statistic.NewSubject(fewer, run.Env{Workers: 1}))
	for i, traits := range c.traits(n) {
		rose, fell := values[i] > before[i]+rounding, values[i] < before[i]-rounding
		if traits.Trend != statistic.Varies &&
			(rose && traits.Trend != statistic.Rises || fell && traits.Trend != statistic.Falls) {
			t.Errorf("more ties take value %d from %v to %v, against its trend", i, before[i], values[i])
		}
	}
}
