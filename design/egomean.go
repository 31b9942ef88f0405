package design

import (
	"math"

	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// Mean implements MeanEstimator by the ratio of two weighted sums over the respondents who have a value (Hájek 1971).
func (ego) Mean(s *sample.Sample, byNode []float64, level float64) interval.Estimate {
	r := ResponseOf(s)
	var values, weights []float64
	for i, v := range r.egos {
		if !math.IsNaN(byNode[v]) {
			values, weights = append(values, byNode[v]), append(weights, 1+r.odds[i])
		}
	}
	if len(values) == 0 {
		return interval.Undefined(noValues)
	}
	// departures sums the weighted departures from a centre, as a share of the weights.
	departures := func(odds []float64, centre float64) (float64, influence) {
		has := func(i int) bool { return !math.IsNaN(byNode[r.egos[i]]) }
		count := 0.0
		for i := range odds {
			if has(i) {
				count += 1 + odds[i]
			}
		}
		return r.total(odds, func(i int) float64 {
			if !has(i) {
				return 0
			}
			return (byNode[r.egos[i]] - centre) / count
		})
	}
	at := func(odds []float64) float64 {
		mean, _ := departures(odds, 0)
		return mean
	}
	m := interval.Measured{Value: at(r.odds)}
	_, f := departures(r.odds, m.Value)
	m.Spread = r.spread(r.odds, f)
	m.AddVariance(r.slopeVariance(at))
	return meanInterval(m, values, weights, level)
}
