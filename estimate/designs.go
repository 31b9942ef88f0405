package estimate

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// fromDesign gives what a sample supports without a link model.
func fromDesign(ctx context.Context, s *sample.Sample, level float64, env run.Env) (*Stats, error) {
	if err := env.Afford("computing statistics", 3*s.Network.Bytes()+200*int64(s.Graph.Nodes()), ""); err != nil {
		return nil, err
	}
	progress := env.Start("counting", 0)
	defer progress.Done()
	if design.ReportsOf(s) != nil {
		return fromReports(ctx, s, nil, level, env)
	}
	if IsComplete(s) {
		exact, err := s.Graph.StatsAmong(ctx, env.Cores(), s.Population())
		return statsOf(exact, interval.Exact), err
	}
	why := fmt.Sprintf("the %s design does not show it; an ego sample would", s.Design().Name())
	switch {
	case s.Graph.Ties() == 0:
		why = "no tie was seen"
	case s.Design() == design.Ego:
		why = "it needs two egos or more"
	}
	stats := undefinedStats(why)
	if s.Design() == design.Ego {
		if s.Graph.Ties() > 0 {
			stats.setTies(interval.Point(float64(s.Graph.Ties())/s.Rate()/2, "one ego gives no interval"), s.Population())
		}
		return stats, nil
	}

	degrees, err := fitDegrees(ctx, s, level, env)
	if errors.Is(err, degree.ErrNoEstimate) {
		return stats, nil
	} else if err != nil {
		return nil, err
	}
	half := float64(s.Population()) / 2
	stats.setTies(degrees.Mean.Scaled(half), s.Population())
	if s.Design() == design.Walk {
		return stats, nil
	}
	if stats.Triangles, err = designTriangles(ctx, s, level); err != nil {
		return nil, err
	}
	stats.Clustering = interval.Undefined("no wedge was seen")
	if wedges := (degrees.SecondMoment.Value - degrees.Mean.Value) * half; s.Graph.Wedges() > 0 && wedges > 0 {
		// Errors in the two counts mostly go together; allowing half of the wedges' on top is ample.
		widen := math.Log(degrees.SecondMoment.High/degrees.SecondMoment.Value) / 2
		c := stats.Triangles.Scaled(3 / wedges)
		if c.Value > 0 {
			c = c.Widened(widen)
		}
		stats.Clustering = c.Clamped(0, 1)
	}
	if s.Design() == design.Snowball {
		seen, err := s.Graph.StatsAmong(ctx, env.Cores(), s.Population())
		note := fmt.Sprintf("of the ties seen, about %.0f%% of all; it has no interval", 100*seen.Ties/stats.Ties.Value)
		stats.Eigencentralization, stats.Assortativity = interval.Point(seen.Eigencentralization, note), interval.Point(seen.Assortativity, note)
		return stats.explained(), err
	}
	return stats, nil
}

func fitDegrees(ctx context.Context, s *sample.Sample, level float64, env run.Env) (*degree.Distribution, error) {
	observed, err := degree.Observe(s)
	if err != nil {
		return nil, err
	}
	return degree.Auto{}.Fit(ctx, observed, level, env)
}

// designTriangles is a Horvitz-Thompson estimate. Its variance comes from the influence of each sampled node or tie.
func designTriangles(ctx context.Context, s *sample.Sample, level float64) (interval.Estimate, error) {
	g, rate := s.Graph, s.Rate()
	var seen, unseen, weight float64
	atNode, atTie := make([]float64, g.Nodes()), map[graph.Pair]float64{}
	var visit func(a, b, c graph.Node)
	switch s.Design() {
	case design.Snowball:
		// A triangle is seen if two of its nodes are reached. Those that only their own seed reveals stand for the unseen.
		weight = (1 - rate) / rate / 3
		seedsNear := design.SeedsNear(s)
		visit = func(a, b, c graph.Node) {
			if nodes := [3]graph.Node{a, b, c}; min(seedsNear[a], 2)+min(seedsNear[b], 2)+min(seedsNear[c], 2) <= 4 {
				for _, v := range nodes {
					if s.IsSampled(v) {
						atNode[v], unseen = atNode[v]+weight, unseen+weight
					}
				}
			}
		}
	case design.Induced:
		weight = 1 / chances{float64(len(s.Sampled())), float64(s.Population())}.of(3, 0)
		visit = func(a, b, c graph.Node) {
			atNode[a], atNode[b], atNode[c], unseen = atNode[a]+weight, atNode[b]+weight, atNode[c]+weight, unseen+weight-1
		}
	default:
		weight = 1 / (rate * rate * rate)
		visit = func(a, b, c graph.Node) {
			unseen += weight - 1
			for _, tie := range [3]graph.Pair{{U: a, V: b}, {U: b, V: c}, {U: a, V: c}} {
				atTie[tie.Sorted()] += weight
			}
		}
	}
	if math.IsInf(weight, 0) {
		return interval.Undefined("it needs three sampled nodes"), nil
	}
	err := g.EachTriangle(ctx, 1, func(_ int, a, b, c graph.Node) {
		seen++
		visit(a, b, c)
	})

	var spread interval.Spread
	switch s.Design() {
	case design.Snowball:
		for _, v := range s.Sampled() {
			spread.Add(atNode[v], 1/(1-rate))
		}
		spread.AddVariance(unseen)
	case design.Induced:
		for _, v := range s.Sampled() {
			spread.Add(atNode[v]-3*(seen+unseen)/float64(len(s.Sampled())), 1-rate)
		}
	default:
		for tie := range g.All() {
			spread.Add(atTie[tie], 1-rate)
		}
	}
	if s.Design() != design.Snowball {
		// Each triangle's own chance was counted from all three of its parts.
		own := seen * weight * weight * (1 - rate)
		spread.AddVariance(max(-2*own*(1-rate), own-spread.Variance()))
	}
	estimate := interval.Above(seen, seen+unseen, spread.HalfWidth(level))
	// With few or none seen, the next one that could have been sets the bound.
	estimate.High = max(estimate.High, estimate.Value-math.Log((1-level)/2)*weight*(1-rate))
	return estimate, err
}
