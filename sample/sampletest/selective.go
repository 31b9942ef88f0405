package sampletest

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
)

// Selective tosses a coin for each node, whose log odds of answering have the given slope
// on standardised log degree. The chances average the rate.
func Selective(g *graph.Graph, rate, slope float64, rng *rand.Rand) (egos []graph.Node) {
	activity := g.Degrees()
	for v, degree := range activity {
		activity[v] = math.Log1p(degree)
	}
	mean, spread := stat.PopMeanStdDev(activity, nil)
	chances := make([]float64, len(activity))
	for lo, hi := -20.0, 20.0; hi-lo > 1e-4; {
		level := (lo + hi) / 2
		for v, z := range activity {
			chances[v] = 1 / (1 + math.Exp(-level-slope*(z-mean)/max(spread, 1e-9)))
		}
		if stat.Mean(chances, nil) < rate {
			lo = level
		} else {
			hi = level
		}
	}
	for v, chance := range chances {
		if rng.Float64() < chance {
			egos = append(egos, graph.Node(v))
		}
	}
	return egos
}
