package design

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// PopulationEstimator is a design whose samples show the size of the population, as its Traits say.
type PopulationEstimator interface {
	// Population does not depend on the size that the sample has been given.
	Population(s *sample.Sample) interval.Measured
}

// Warner is a design that can tell when one of its samples supports less than usual, or had to be mended.
type Warner interface {
	Warnings(s *sample.Sample) []string
}

// Population returns the number of nodes: as it was given, or else its estimate.
func Population(s *sample.Sample) interval.Measured {
	estimator, estimates := s.Design().(PopulationEstimator)
	if s.PopulationKnown() || !estimates {
		return interval.Certain(float64(s.Population()))
	}
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) interval.Measured {
		size := estimator.Population(s).Within(float64(s.Graph.Nodes()), graph.MaxNodes)
		size.Value = math.Round(size.Value)
		return size
	})
}

// Settle returns the sample with the estimate of its population, if that was not given. It passes on the design's warnings.
func Settle(s *sample.Sample, env run.Env) *sample.Sample {
	if size := int(Population(s).Value); size != s.Population() {
		s = s.WithPopulation(size)
	}
	if warner, warns := s.Design().(Warner); warns {
		for _, warning := range warner.Warnings(s) {
			env.Warnf("%s", warning)
		}
	}
	return s
}

// overPopulation returns an estimate that depends on the size of the population, with the error of that size added.
func overPopulation(s *sample.Sample, at func(population float64) interval.Measured) interval.Measured {
	size := Population(s)
	m := at(size.Value)
	if size.Variance() > 0 {
		low, high := populationRange(size)
		shift := (at(high).Value - at(low).Value) / 2
		m.AddEstimate(shift*shift, size.Freedom())
	}
	return m
}

// populationRange returns the sizes one standard error below and above an estimate.
func populationRange(size interval.Measured) (low, high float64) {
	e := interval.Above(size.Floor, size.Value, math.Sqrt(size.Variance()))
	return e.Low, e.High
}
