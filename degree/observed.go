package degree

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// MaxDegree is the highest degree that a distribution can list.
const MaxDegree = design.MaxDegree

type (
	// Observed is what a design saw of the degrees.
	Observed = design.DegreeCounts
	// Distribution is an estimated degree distribution.
	Distribution = interval.Distribution
)

// Histogram returns how many nodes of a graph have each degree.
func Histogram(g *graph.Graph) []float64 {
	return design.Histogram(design.Census(graph.Network{Graph: g}))
}

// Observe counts the degrees in a sample, and keeps its ties for the estimators that can use them.
func Observe(s *sample.Sample) (*Observed, error) { return design.CountDegrees(s) }

// FromCounts describes a sample of which only the counts by degree are known.
// Where the counts show how many nodes were sampled, one of rate and population may be 0. A walk needs no rate.
func FromCounts(counts []float64, how sample.Design, rate float64, population int) (*Observed, error) {
	counter, ok := design.Offered[design.DegreeCounter](how)
	if !ok {
		return nil, run.OptionErrorf("histogram", "a histogram says too little of the %s design; give the sample itself", how.Name())
	}
	if slices.ContainsFunc(counts, func(count float64) bool { return !(count >= 0) || math.IsInf(count, 0) }) {
		return nil, errors.New("a count of nodes is negative or not a number")
	}
	if err := sample.CheckRate(rate); err != nil && rate != 0 {
		return nil, err
	}
	for len(counts) > 0 && counts[len(counts)-1] == 0 {
		counts = counts[:len(counts)-1]
	}
	if len(counts) == 0 {
		return nil, errors.New("the histogram counts no nodes")
	}
	o := &Observed{Design: how, Rate: rate, Population: population, Counts: slices.Clone(counts)}
	switch err, top := counter.Settle(o), len(counts)-1; {
	case err != nil:
		return nil, err
	case o.Population == 0:
		return nil, run.OptionErrorf("population",
			"a histogram of the %s design does not show the size of the population; give `population`", how.Name())
	case top >= o.Population:
		return nil, fmt.Errorf("a degree of %d needs more nodes than there are; "+
			"check the order of the columns, the design and the population", top)
	}
	return o, nil
}

// exactCounts returns the true counts if they were seen, and else nil.
func exactCounts(o *Observed) []float64 {
	if o.Sample != nil && o.Sample.IsExact() {
		return design.Histogram(o.Sample)
	} else if o.Sample != nil || o.Rate != 1 {
		return nil
	}
	counts := slices.Clone(o.Counts)
	counts[0] += float64(o.Population) - o.Seen()
	return counts
}
