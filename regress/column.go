package regress

import (
	"math"
	"slices"
)

// column is a regressor's mean by row, and its value in each draw. It has no draws if it is certain.
type column struct {
	mean  []float64
	draws [][]float64
}

func (m *measured) column(x regressor) column {
	if x.measure == nil {
		return column{mean: x.fixed}
	}
	draws := make([][]float64, len(m.draws))
	for d := range draws {
		draws[d] = m.draws[d].values[x.name]
	}
	return columnOf(draws)
}

// columnOf takes each row's mean over the draws in which it is defined.
func columnOf(draws [][]float64) column {
	if len(draws) == 1 {
		return column{mean: draws[0]}
	}
	// Summing differences from one draw keeps a value that is certain exact.
	mean, sums, counts := slices.Clone(draws[0]), make([]float64, len(draws[0])), make([]float64, len(draws[0]))
	for _, values := range draws {
		for row, value := range values {
			if math.IsNaN(mean[row]) {
				mean[row] = value
			}
			if !math.IsNaN(value) {
				sums[row], counts[row] = sums[row]+value-mean[row], counts[row]+1
			}
		}
	}
	for row := range mean {
		mean[row] += sums[row] / counts[row]
	}
	return column{mean, draws}
}

// deviation returns how far a draw lies from the mean, which is 0 where either is undefined.
func (c column) deviation(d int) []float64 { return difference(c.draws[d], c.mean) }

func difference(a, b []float64) []float64 {
	gaps := make([]float64, len(a))
	for row := range gaps {
		if gap := a[row] - b[row]; !math.IsNaN(gap) {
			gaps[row] = gap
		}
	}
	return gaps
}
