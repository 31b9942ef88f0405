package sample

import (
	"errors"
	"fmt"
	"math"

	"github.com/unsample/unsample/run"
)

// CheckRate returns an error unless rate is a share in (0, 1].
func CheckRate(rate float64) error {
	if rate > 0 && rate <= 1 {
		return nil
	}
	return run.OptionErrorf("rate", "the rate %v is outside (0, 1]; give the sampled share, such as 0.2 for 20%%", rate)
}

// SettlePopulation returns the population that a count of sampled nodes comes
// from, given its size, the rate or both; 0 stands for one that is not given.
// If both are, they must agree.
func SettlePopulation(population, sampled int, rate float64) (int, error) {
	switch {
	case population == 0 && rate == 0:
		return 0, errors.New("the size of the population is not known; give `population` or `rate`")
	case population == 0:
		if implied := math.Round(float64(sampled) / rate); implied < 1<<50 {
			return int(implied), nil
		}
		return 0, fmt.Errorf("the rate %v is too small to be real; give `population` instead", rate)
	}
	// A rate may be rounded, or be the chance of a coin tossed for each node.
	expected := rate * float64(population)
	if rate != 0 && math.Abs(float64(sampled)-expected) > max(1, min(4*math.Sqrt(expected), 0.2*expected)) {
		return 0, fmt.Errorf("the rate is given as %v, but %d of %d nodes were sampled, which is %.3g; correct one of them",
			rate, sampled, population, float64(sampled)/float64(population))
	}
	return population, nil
}
