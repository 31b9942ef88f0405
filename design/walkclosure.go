package design

import (
	"context"
	"math"

	"github.com/unsample/unsample/design/internal/sizebias"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// crossings knows when a walk first and last crossed each tie.
type crossings struct {
	arcs        *graph.Digraph
	first, last []int32
	// gap is how many steps apart two parts of the walk are taken to be independent.
	gap int32
}

func crossingsOf(s *sample.Sample) *crossings {
	c := &crossings{arcs: s.Graph.Symmetric(), gap: int32(len(s.Steps())/40 + 2)}
	c.first, c.last = make([]int32, c.arcs.Arcs()), make([]int32, c.arcs.Arcs())
	for i, step := range s.Steps() {
		if at, moved := c.arcs.Index(min(step.U, step.V), max(step.U, step.V)); moved {
			if c.last[at] = int32(i + 1); c.first[at] == 0 {
				c.first[at] = c.last[at]
			}
		}
	}
	return c
}

// farFrom reports whether the walk crossed between u and v long before or after a step.
func (c *crossings) farFrom(step int, u, v graph.Node) bool {
	at, tied := c.arcs.Index(min(u, v), max(u, v))
	return tied && (c.first[at] <= int32(step)-c.gap || c.last[at] > int32(step)+c.gap)
}

// Clustering implements ClusteringEstimator. Two moves in a row are a wedge. The walk shows it to be closed if it
// crosses the third tie just before or after, or far away; each such wedge is divided by the chance of that.
// Cost: O(steps · log degree).
func (w walk) Clustering(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (interval.Estimate, error) {
	const leastClosed = 5
	f, steps, crossed := w.fit(s), s.Steps(), crossingsOf(s)
	farChance := w.farChance(steps, f.degrees, crossed)
	var series series
	shown := 0
	for i := 2; i+1 < len(steps); i++ {
		a, b, c := steps[i-1].U, steps[i].U, steps[i].V
		da, db, dc := f.degrees[a], f.degrees[b], f.degrees[c]
		if steps[i-1].V != b || db < 2 {
			continue
		}
		wedges, closed := float64(db)*float64(db-1)/w.favour(db), 0.0
		closing := graph.Pair{U: c, V: a}
		if a != b && b != c && a != c && (steps[i-2] == closing || steps[i+1] == closing || crossed.farFrom(i, a, c)) {
			flow := w.flow(da, dc)
			unseen := (1 - farChance(flow)) * (1 - flow/w.favour(da)) * (1 - flow/w.favour(dc))
			closed, shown = w.favour(db)/(w.flow(da, db)*w.flow(db, dc))/(1-unseen), shown+1
		}
		series.add(closed/wedges, wedges)
	}
	if shown < leastClosed {
		const why = "the walk closes too few triangles to show it; a crawl that stores each node's ties would"
		return interval.Undefined(why), ctx.Err()
	}
	share := series.mean()
	share.AddVariance(math.Pow(f.outsideError()*share.Value, 2))
	return share.Within(0, 1).At(level), ctx.Err()
}

// farChance returns the chance that a tie of some flow is crossed far from a given step,
// such that the walk's own moves are as often as they should be.
func (w walk) farChance(steps []graph.Pair, degrees []int, crossed *crossings) func(flow float64) float64 {
	// moves counts them by the larger degree at their ends, which sets the flow.
	var moves []float64
	again := 0.0
	for i, step := range steps {
		if step.U != step.V {
			moves = interval.Tally(moves, max(degrees[step.U], degrees[step.V]), 1)
		}
		if crossed.farFrom(i, step.U, step.V) {
			again++
		}
	}
	rate := sizebias.Solve(1e-12, 1e12, func(rate float64) float64 {
		expected := 0.0
		for degree, count := range moves {
			if count > 0 {
				expected -= count * math.Expm1(-rate*w.flow(degree, degree))
			}
		}
		return expected - again
	})
	return func(flow float64) float64 { return -math.Expm1(-rate * flow) }
}
