package design

import (
	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/interval"
)

// stretchCount is the number of stretches into which a walk or a crawl is cut, to see how its estimates vary.
// They are few, so that each is long enough to be nearly independent of the next.
const stretchCount = 8

// series holds weighted values in the order of a walk or a crawl, in which neighbours are alike.
type series struct{ values, weights []float64 }

func (s *series) add(value, weight float64) {
	s.values, s.weights = append(s.values, value), append(s.weights, weight)
}

// mean returns the weighted mean, with its variance from leaving out each stretch in turn.
// Its value is NaN if there is no weight.
func (s *series) mean() interval.Measured {
	sum, weight := floats.Dot(s.values, s.weights), floats.Sum(s.weights)
	m, parts := interval.Measured{Value: sum / weight}, min(stretchCount, len(s.values))
	var replicates []float64
	for part := range parts {
		lo, hi := part*len(s.values)/parts, (part+1)*len(s.values)/parts
		if rest := weight - floats.Sum(s.weights[lo:hi]); rest > 1e-9*weight {
			replicates = append(replicates, (sum-floats.Dot(s.values[lo:hi], s.weights[lo:hi]))/rest)
		}
	}
	m.Spread = jackknifed(m.Value, replicates)
	return m
}

// jackknifed returns the spread of an estimate from its replicates. With too few of them, it is as large as the value.
func jackknifed(value float64, replicates []float64) (spread interval.Spread) {
	if len(replicates) < 2 {
		spread.Add(value, 1)
		return spread
	}
	spread.AddEstimate(interval.Jackknife(replicates), float64(len(replicates)-1))
	return spread
}
