package design

import (
	"cmp"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/sample"
)

// Weights returns how many nodes each of the Sampled stands for.
func Weights(s *sample.Sample) []float64 {
	weights, sum := make([]float64, len(s.Sampled())), 0.0
	for i := range weights {
		weights[i] = cmp.Or(s.Answer(i).Weight, 1)
		sum += weights[i]
	}
	floats.Scale(float64(s.Population())/sum, weights)
	return weights
}
