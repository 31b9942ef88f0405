package design

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design/internal/frontier"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// crawlOf describes a crawl's sample to package frontier.
func crawlOf(s *sample.Sample) frontier.Crawl {
	c := frontier.Crawl{Lists: s.Graph, Namers: s.Graph, Visits: s.Order(), Directed: s.Arcs != nil}
	if nominations := s.Nominations(); nominations != nil && s.Protocol().Ties != sample.Both {
		c.Lists, c.Namers = nominations.Rows()
	}
	c.Degrees = make([]float64, s.Graph.Nodes())
	for i, v := range s.Sampled() {
		c.Degrees[v] = max(float64(len(listOf(s.Network, v))), s.Answer(i).Total)
		c.CutShort = c.CutShort || c.Degrees[v] > float64(c.Lists.Degree(v))
	}
	return c
}

// modelOf fits the model of a crawl, once.
func modelOf(s *sample.Sample) *frontier.Model {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *frontier.Model {
		if s.PopulationKnown() {
			return frontier.Fit(crawlOf(s), float64(s.Population()))
		}
		return frontier.Fit(crawlOf(s), 0)
	})
}

// Population implements PopulationEstimator.
func (*crawl) Population(s *sample.Sample) interval.Measured { return modelOf(s).Population }

// Progress says how far a crawl got.
type Progress struct {
	// Named counts the nodes that were named but not queried, and Repeats the visits to nodes queried before.
	Queried, Named, Repeats int
	// Outside is the share of the population that appears to lie outside the crawl's range.
	Outside float64
}

// ProgressOf returns the progress of a crawl.
func ProgressOf(s *sample.Sample) (_ Progress, isCrawl bool) {
	if _, isCrawl = s.Design().(*crawl); !isCrawl {
		return Progress{}, false
	}
	m, queried := modelOf(s), len(s.Sampled())
	return Progress{queried, m.Frontier(), len(s.Order()) - queried, m.Outside(Population(s).Value)}, true
}

// Warnings implements Warner.
func (*crawl) Warnings(s *sample.Sample) (warnings []string) {
	if s.AllObserved() {
		return nil
	}
	m := modelOf(s)
	if m.Reordered {
		warnings = append(warnings, "many nodes come before any node that names them, so this is not the order of "+
			"the crawl; a likely order was used, and the true one in `sampled` would give better estimates")
	}
	if outside := m.Outside(Population(s).Value); outside > 0.3 {
		warnings = append(warnings, fmt.Sprintf("the crawl has stayed in one corner: it keeps meeting the same nodes, "+
			"as if there were only %.0f%% of the population; estimates take the rest to be much like that part, and "+
			"their intervals are wide for it; further crawls from random nodes would narrow them", 100*(1-outside)))
	}
	if !s.PopulationKnown() {
		warnings = append(warnings, estimatedPopulation(s, "how often the crawl names the same nodes"))
	}
	return warnings
}

func estimatedPopulation(s *sample.Sample, from string) string {
	return fmt.Sprintf("the population is estimated at %v nodes from %s; parts with few or no ties to the sample go "+
		"uncounted, so give `population` if it is known", Population(s).At(interval.DefaultLevel), from)
}

// Ties implements TieCounter.
func (*crawl) Ties(s *sample.Sample) interval.Measured {
	ends := overPopulation(s, modelOf(s).Ends)
	if s.Arcs != nil {
		return ends
	}
	return ends.Scaled(0.5)
}

// crawlEnds returns the size of a crawl's population, and the sum of its degrees.
func crawlEnds(s *sample.Sample) (population, ends float64) {
	if s.Arcs != nil {
		return Population(s).Value, Ties(s).Value
	}
	return Population(s).Value, 2 * Ties(s).Value
}

// Weights implements Weigher. They reproduce the estimates of the population and of the ties.
func (*crawl) Weights(s *sample.Sample) []float64 {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) []float64 {
		m, weights := modelOf(s), make([]float64, len(s.Sampled()))
		byDegree := m.Weights(crawlEnds(s))
		for i, v := range s.Sampled() {
			weights[i] = byDegree[int(m.Degrees[v])]
		}
		return weights
	})
}

// HiddenTies returns how many ties each node of a crawl is expected to have that were not seen, and that number for
// a node that its graph leaves out. They are 0 for queried nodes, and add up to what Ties leaves. If ties have
// direction, they are those that a node would list. The caller must not change them.
func HiddenTies(s *sample.Sample) (byNode []float64, unnamed float64, isCrawl bool) {
	if _, isCrawl = s.Design().(*crawl); !isCrawl {
		return nil, 0, false
	}
	type hidden struct {
		byNode  []float64
		unnamed float64
	}
	type key struct{}
	h := sample.Derive(s, key{}, func(s *sample.Sample) (h hidden) {
		h.byNode, h.unnamed = modelOf(s).Hidden(crawlEnds(s))
		return h
	})
	return h.byNode, h.unnamed, true
}

// Degrees implements DegreeEstimator. If ties have direction, they are the lengths of the lists.
func (*crawl) Degrees(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (*interval.Distribution, error) {
	m := modelOf(s)
	population, ends := crawlEnds(s)
	if population == float64(len(s.Sampled())) && s.PopulationKnown() {
		return interval.ExactDistribution(slices.Clone(m.Seen())), nil
	}
	distribution := func(ends float64) *interval.Distribution {
		counts := m.Unqueried(population, ends)
		floats.Add(counts, m.Seen())
		return interval.NewDistribution(counts)
	}
	perNode := func(total func(population float64) interval.Measured) interval.Measured {
		moment := overPopulation(s, func(size float64) interval.Measured { return total(size).Scaled(1 / size) })
		if !s.PopulationKnown() {
			moment.Floor = 0
		}
		return moment
	}
	d, mean := distribution(ends), perNode(m.Ends)
	mean.Value = ends / population
	d.Mean = mean.At(level)
	d.SecondMoment = perNode(func(size float64) interval.Measured { return m.Squares(size, m.Ends(size)) }).At(level)
	if level > 0 {
		low, high := distribution(d.Mean.High*population), distribution(d.Mean.Low*population)
		boundCrawl(d, m.Seen(), m.Weights(population, ends), m.OutsideError(population), low.CDF, high.CDF, level)
	}
	return d, ctx.Err()
}

// boundCrawl gives a distribution its band, from four errors: that of the mean, which gives the CDFs low and high; the
// noise of the weighted counts; how far smoothing moved them; and the degrees of the nodes out of the crawl's range.
func boundCrawl(d *interval.Distribution, seen, weights []float64, outside float64, low, high []float64, level float64) {
	population := floats.Sum(d.Counts)
	// squares sums the squared weights of the queried nodes up to each degree, for the nodes that they stand for.
	squares := make([]float64, len(seen))
	for k, weight := range weights {
		squares[k] = seen[k] * weight * (weight - 1) / (population * population)
	}
	floats.CumSum(squares, squares)
	known, allSquares := floats.CumSum(make([]float64, len(seen)), seen), squares[len(seen)-1]
	unqueried, critical := 1-known[len(seen)-1]/population, interval.Critical(level, math.Inf(1))
	d.Low, d.High = make([]float64, len(d.CDF)), make([]float64, len(d.CDF))
	unsmoothed, allWeights := 0.0, floats.Dot(seen, weights)
	for k, cdf := range d.CDF {
		unsmoothed += seen[k] * weights[k] / allWeights
		// A degree that was never seen may still have been missed, as often as a typical weight allows.
		noise := squares[k]*(1-cdf)*(1-cdf) + (allSquares-squares[k])*cdf*cdf + allSquares*allSquares
		margin := func(shift, room float64) float64 {
			return math.Hypot(shift, critical*math.Sqrt(noise+outside*outside*room+(cdf-unsmoothed)*(cdf-unsmoothed)))
		}
		d.Low[k] = min(cdf, max(known[k]/population, cdf-margin(cdf-low[k], cdf)))
		d.High[k] = max(cdf, min(known[k]/population+unqueried, 1, cdf+margin(high[k]-cdf, 1-cdf)))
	}
	d.OrderBounds()
}
