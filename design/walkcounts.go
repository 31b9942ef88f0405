package design

import (
	"errors"
	"slices"

	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

func (walk) CountDegrees(s *sample.Sample) ([]float64, error) {
	degrees, err := WalkDegrees(s)
	if err == nil {
		err = CheckDegree(float64(slices.Max(degrees)))
	}
	counts := []float64{0}
	for i := 0; i < len(s.Steps()) && err == nil; i++ {
		counts = interval.Tally(counts, degrees[s.Steps()[i].V], 1)
	}
	return counts, err
}

// Operator counts visits. A connected walk leaves every node that it enters, so its ties are no random draw.
// Its rate is the one at which the visits account for the population.
func (w walk) Operator(c *DegreeCounts) Operator {
	rate := 0.0
	for k := 1; k < len(c.Counts); k++ {
		rate += c.Counts[k] / w.favour(k) / float64(c.Population)
	}
	return Operator{Counted: func(k int) float64 { return rate * w.favour(k) }, TieChance: 1, MissesZero: true}
}

func (walk) Settle(c *DegreeCounts) error {
	if c.Counts[0] > 0 {
		return errors.New("a walk cannot visit a node of degree 0; count the visits to nodes of each true degree")
	}
	return nil
}

// FromHistogram weights each visit by the inverse of its chance (Hansen and Hurwitz 1943).
func (w walk) FromHistogram(c *DegreeCounts) []float64 {
	counts, p := make([]float64, len(c.Counts)), w.Operator(c)
	for k := 1; k < len(counts); k++ {
		counts[k] = c.Counts[k] / p.Counted(k)
	}
	return counts
}
