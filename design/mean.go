package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design/internal/frontier"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// MeanEstimator is a design that shows the population's mean of something that is known only of the nodes it reached.
type MeanEstimator interface {
	// Mean takes a value for each node, or NaN. It is the mean over the nodes that would have a value.
	Mean(s *sample.Sample, values []float64, level float64) interval.Estimate
}

const noValues = "no sampled node has a value"

// Mean implements MeanEstimator.
func (*crawl) Mean(s *sample.Sample, values []float64, level float64) interval.Estimate {
	m := modelOf(s)
	population, ends := crawlEnds(s)
	weights, series := m.Weights(population, ends), series{}
	for _, v := range m.Order() {
		if !math.IsNaN(values[v]) {
			series.add(values[v], weights[int(m.Degrees[v])])
		}
	}
	// A crawl that is no walk favours its own neighbourhood in ways that degrees do not show.
	unrepresented := m.OutsideError(population)
	if m.Gait == frontier.Jumping && m.Respondents() == 0 {
		unrepresented = math.Hypot(unrepresented, m.UnnamedError(population))
	}
	return series.populationMean(unrepresented, level)
}

// Mean implements MeanEstimator.
func (w walk) Mean(s *sample.Sample, values []float64, level float64) interval.Estimate {
	fit, series := w.fit(s), series{}
	for _, step := range s.Steps() {
		if !math.IsNaN(values[step.V]) {
			series.add(values[step.V], 1/w.favour(fit.degrees[step.V]))
		}
	}
	return series.populationMean(fit.outsideError(), level)
}

// populationMean is the series' mean with an interval, which allows for a further error of so many standard deviations.
func (s *series) populationMean(unrepresented, level float64) interval.Estimate {
	mean := s.mean()
	if math.IsNaN(mean.Value) {
		return interval.Undefined(noValues)
	}
	mean.AddVariance(unrepresented * unrepresented * variance(s.values, s.weights))
	return meanInterval(mean, s.values, s.weights, level)
}

func variance(values, weights []float64) float64 { return max(0, stat.PopVariance(values, weights)) }

// meanInterval returns the interval of a mean of the given values. For a share it is Wilson's (1927),
// at the effective size of the sample, which stays open where all the values are 0 or 1.
func meanInterval(mean interval.Measured, values, weights []float64, level float64) interval.Estimate {
	value := min(max(mean.Value, slices.Min(values)), slices.Max(values))
	isShare := !slices.ContainsFunc(values, func(x float64) bool { return x != 0 && x != 1 })
	switch {
	case level == 0:
		return interval.Point(value, "")
	case !isShare && variance(values, weights) == 0:
		return interval.Point(value, "all the values seen are the same")
	case !isShare && slices.Min(values) >= 0:
		return interval.Above(0, value, mean.HalfWidth(level))
	case !isShare:
		return interval.Around(value, mean.HalfWidth(level))
	}
	// pull is z²/n, where n is at most Kish's effective size.
	z := interval.Critical(level, math.Inf(1))
	pull := z * z * floats.Dot(weights, weights) / math.Pow(floats.Sum(weights), 2)
	if spread := value * (1 - value); spread > 0 && mean.Variance() > 0 {
		pull = math.Pow(mean.HalfWidth(level), 2) / spread
	}
	centre, half := (value+pull/2)/(1+pull), math.Sqrt(pull*value*(1-value)+pull*pull/4)/(1+pull)
	return interval.Estimate{Value: value, Low: min(value, max(0, centre-half)), High: max(value, min(1, centre+half))}
}
