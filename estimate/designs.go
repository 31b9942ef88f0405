package estimate

import (
	"context"
	"errors"
	"fmt"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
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
	if own, ok := s.Design().(design.ClusteringEstimator); ok {
		if stats.Clustering, err = own.Clustering(ctx, s, level, env); err != nil {
			return nil, err
		}
		stats.Triangles = stats.Clustering.Scaled((degrees.SecondMoment.Value - degrees.Mean.Value) * half / 3)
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
