package estimate

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/statistic"
)

// Stats are the estimates of the Usual statistics.
type Stats struct {
	Ties                interval.Estimate `json:"ties"`
	Density             interval.Estimate `json:"density"`
	Triangles           interval.Estimate `json:"triangles"`
	Clustering          interval.Estimate `json:"clustering"`
	Eigencentralization interval.Estimate `json:"eigencentralization"`
	Assortativity       interval.Estimate `json:"assortativity"`
}

// Usual returns the six statistics of Stats, in order.
func Usual() []statistic.Statistic { return statistic.Default(statistic.Options{}) }

// StatsOf names the estimates of the Usual statistics.
func StatsOf(e []interval.Estimate) *Stats { return &Stats{e[0], e[1], e[2], e[3], e[4], e[5]} }

// List returns the estimates in order.
func (s *Stats) List() []interval.Estimate {
	return []interval.Estimate{s.Ties, s.Density, s.Triangles, s.Clustering, s.Eigencentralization, s.Assortativity}
}

// pointStats returns estimates without intervals.
func pointStats(values []float64, note string) *Stats {
	var estimates []interval.Estimate
	for i, traits := range statistic.Describe(graph.Numbered(graph.New(0)), Usual()...) {
		if estimates = append(estimates, interval.Point(values[i], note)); math.IsNaN(estimates[i].Value) {
			estimates[i].Note = traits.Undefined
		}
	}
	return StatsOf(estimates)
}
