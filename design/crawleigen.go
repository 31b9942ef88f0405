package design

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design/internal/frontier"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// expectedTies is the adjacency matrix to expect after a crawl: the ties seen, and each node's hidden ties. A share
// of those join nodes that have a namer in common, and the rest join nodes at random.
type expectedTies struct {
	seen    *graph.Graph
	workers int
	hidden  []float64
	// hiddenEnds also counts those of the nodes that the graph leaves out.
	hiddenEnds float64
	// perNamer is a node's hidden ties over its namers, and perList 1 over the sum of that in a queried node's list.
	perNamer, perList []float64
	// loops is what the path from a node to its namers and back adds to the diagonal.
	loops, scratch, through []float64
}

func newExpectedTies(s *sample.Sample, workers int) *expectedTies {
	m, g := modelOf(s), s.Graph
	hidden, unnamed, _ := HiddenTies(s)
	vector := func() []float64 { return make([]float64, g.Nodes()) }
	e := &expectedTies{
		seen: g, workers: workers, hidden: slices.Repeat([]float64{unnamed}, g.Nodes()),
		perNamer: vector(), perList: vector(), loops: vector(), scratch: vector(), through: vector(),
	}
	copy(e.hidden, hidden)
	for v := range graph.Node(g.Nodes()) {
		if s.IsSampled(v) {
			e.hidden[v], e.scratch[v] = m.Degrees[v]-float64(g.Degree(v)), 1
		}
	}
	g.Multiply(workers, e.perNamer, e.scratch)
	for v, namers := range e.perNamer {
		e.perNamer[v] = min(namers, 1) * e.hidden[v] / max(namers, 1)
	}
	e.hiddenEnds = floats.Sum(e.hidden) + unnamed*max(0, Population(s).Value-float64(g.Nodes()))
	g.Multiply(workers, e.perList, e.perNamer)
	for v, sum := range e.perList {
		if e.perList[v] = 0; sum > 0 && s.IsSampled(graph.Node(v)) {
			e.perList[v] = 1 / sum
		}
	}
	g.Multiply(workers, e.loops, e.perList)
	floats.Mul(e.loops, e.perNamer)
	floats.Mul(e.loops, e.perNamer)
	return e
}

// multiply costs three passes over the ties.
func (e *expectedTies) multiply(dst, x []float64, local float64) {
	e.seen.Multiply(e.workers, e.through, floats.MulTo(e.scratch, e.perNamer, x))
	floats.Mul(e.through, e.perList)
	e.seen.Multiply(e.workers, e.scratch, e.through)
	e.seen.Multiply(e.workers, dst, x)
	atRandom := (1 - local) * floats.Dot(e.hidden, x) / max(e.hiddenEnds, 1)
	for v := range dst {
		dst[v] += local*(e.perNamer[v]*e.scratch[v]-e.loops[v]*x[v]) + atRandom*e.hidden[v]
	}
}

// eigenvalue adds to that of the expected matrix what the scatter of real ties about it does, to second order.
func (e *expectedTies) eigenvalue(ctx context.Context, vector []float64, local float64) (float64, error) {
	value, err := lowrank.Top(ctx, func(dst, x []float64) { e.multiply(dst, x, local) }, vector, 1e-2)
	scatter := floats.Dot(floats.MulTo(e.scratch, vector, vector), e.hidden)
	return value/2 + math.Sqrt(value*value/4+scatter), err
}

// Eigenvalue implements EigenvalueEstimator. Cost: some tens of passes over the ties.
func (*crawl) Eigenvalue(ctx context.Context, s *sample.Sample, env run.Env) (interval.Measured, error) {
	if s.Arcs != nil {
		return interval.Measured{Value: math.NaN()}, nil
	}
	seen, vector, err := s.Graph.Leading(ctx, env.Cores())
	if err != nil || s.IsExact() {
		return interval.Certain(seen), err
	}
	population, ends := crawlEnds(s)
	if seen == 0 {
		return interval.Measured{Value: math.NaN()}, nil
	}
	floats.AddConst(0.1/math.Sqrt(float64(len(vector))), vector)
	value, err := newExpectedTies(s, env.Cores()).eigenvalue(ctx, vector, fitted.CrawlLocalTies.Value)
	// The mean degree and the root of the largest are lower bounds too.
	floor := max(seen, math.Sqrt(float64(len(modelOf(s).Seen())-1)))
	m := interval.Measured{Value: max(value, floor, ends/population), Floor: floor}
	// The part that is added to what was seen may be misjudged, and a denser core may lie among the ties not seen.
	unseen := max(0, 1-2*float64(s.Graph.Ties())/ends)
	added, elsewhere := fitted.CrawlAddedError.Value*(m.Value-floor), fitted.CrawlCoreError.Value*m.Value*math.Pow(unseen, 1.5)
	m.AddEstimate(added*added+elsewhere*elsewhere, frontier.Freedom)
	return m, err
}
