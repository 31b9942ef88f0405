package design

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design/internal/sizebias"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// favour is in proportion to how often the walk visits a node of the degree.
func (w walk) favour(degree int) float64 {
	if w.metropolis {
		return float64(min(degree, 1))
	}
	return float64(degree)
}

// stretchesOf cuts a walk's steps into stretches.
func stretchesOf(steps []graph.Pair) [][]graph.Pair {
	stretches := make([][]graph.Pair, min(stretchCount, len(steps)))
	for i := range stretches {
		stretches[i] = steps[i*len(steps)/len(stretches) : (i+1)*len(steps)/len(stretches)]
	}
	return stretches
}

// walkEstimate is what some stretches of a walk show.
type walkEstimate struct {
	*interval.Distribution
	// ranged is the number of nodes that the walk ranges over, and population that or the one given.
	ranged, population float64
	// returns counts the moves to nodes of a far earlier stretch.
	returns int
}

// estimate weights visits by the inverse of their chance (Hansen and Hurwitz 1943). A population of 0 is not known.
func (w walk) estimate(stretches [][]graph.Pair, degrees []int, population float64) (e walkEstimate) {
	top := slices.Max(degrees)
	weighted, distinct := make([]float64, top+1), make([]float64, top+1)
	// inStretches has a bit for each stretch that a node is in.
	inStretches, steps := make([]uint8, len(degrees)), 0.0
	for i, stretch := range stretches {
		for _, step := range stretch {
			weighted[degrees[step.V]] += 1 / w.favour(degrees[step.V])
			inStretches[step.U] |= 1 << i
			inStretches[step.V] |= 1 << i
		}
		steps += float64(len(stretch))
	}
	for v, in := range inStretches {
		if in != 0 {
			distinct[degrees[v]]++
		}
	}
	var favour float64
	favour, e.returns = w.totalFavour(stretches, degrees, inStretches)
	e.ranged = max(favour*floats.Sum(weighted)/steps, floats.Sum(distinct), float64(top+1))
	e.population = cmp.Or(population, e.ranged)
	floats.Scale(e.population/floats.Sum(weighted), weighted)
	if population > 0 {
		weighted = w.steadied(weighted, distinct, population)
	}
	e.Distribution = interval.NewDistribution(weighted)
	return e
}

// totalFavour estimates the sum of the favour of all nodes, by capture and recapture (after Katzir, Liberty and
// Somekh 2011): a stretch spends as much of its time on the nodes of the far stretches as is their share of that sum.
func (w walk) totalFavour(stretches [][]graph.Pair, degrees []int, inStretches []uint8) (total float64, returns int) {
	var byStretches [1 << stretchCount]float64
	for v, in := range inStretches {
		byStretches[in] += w.favour(degrees[v])
	}
	marked, recaptured := 0.0, 0
	for i, stretch := range stretches {
		// Neighbouring stretches meet more often than by chance.
		far := ^uint8(uint(0b111) << i >> 1)
		for in, favour := range byStretches {
			if uint8(in)&far != 0 {
				marked += favour * float64(len(stretch))
			}
		}
		for _, step := range stretch {
			if inStretches[step.V]&far != 0 {
				if recaptured++; step.U != step.V {
					returns++
				}
			}
		}
	}
	// Each return is seen from both of its ends. One more takes most of the bias out of the ratio, and keeps it finite.
	return marked / float64(recaptured+2), returns / 2
}

// steadied mixes weighted visits, which are consistent whatever the network, with a count of distinct nodes,
// which a walk that lingers cannot disturb. No degree is left with fewer nodes than were seen.
func (w walk) steadied(weighted, distinct []float64, population float64) []float64 {
	missed := population - floats.Sum(distinct)
	unseen := make([]float64, len(weighted))
	for k := range unseen {
		unseen[k] = max(0, weighted[k]-distinct[k]) + 1e-9*distinct[k]
	}
	floats.Scale(missed/floats.Sum(unseen), unseen)
	if !w.metropolis {
		share := fitted.WalkVisitShare.Value * missed / population
		successive := sizebias.Successive(distinct, population).Population(distinct)
		floats.Scale(share, unseen)
		floats.AddScaled(unseen, 1-share, floats.SubTo(successive, successive, distinct))
	}
	return floats.AddTo(unseen, unseen, distinct)
}

// walkFit holds the estimate from a whole walk, and those with each stretch left out.
type walkFit struct {
	walkEstimate
	replicates []walkEstimate
	degrees    []int
	// exact says that the walk visited the whole population.
	exact bool
	// unreachable is the share of the population that may have no path to the walk, without that showing.
	unreachable float64
}

// fit costs O(steps + nodes), once. The sample has passed its Check.
func (w walk) fit(s *sample.Sample) *walkFit {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *walkFit {
		degrees, _ := WalkDegrees(s)
		stretches, population := stretchesOf(s.Steps()), 0.0
		if s.PopulationKnown() {
			population = float64(s.Population())
		}
		f := &walkFit{walkEstimate: w.estimate(stretches, degrees, population), degrees: degrees}
		if f.unreachable = fitted.Unreachable.Value; population == 0 {
			f.unreachable = fitted.UnreachableUnknown.Value
		}
		f.exact = float64(len(degrees)) == population && slices.Min(degrees) > 0
		for i := 0; i < len(stretches) && len(stretches) > 2; i++ {
			f.replicates = append(f.replicates, w.estimate(slices.Delete(slices.Clone(stretches), i, i+1), degrees, population))
		}
		return f
	})
}

// measure returns a quantity with its jackknife variance.
func (f *walkFit) measure(of func(walkEstimate) float64) interval.Measured {
	value, replicates := of(f.walkEstimate), make([]float64, len(f.replicates))
	for i, r := range f.replicates {
		replicates[i] = of(r)
	}
	return interval.Measured{Value: value, Spread: jackknifed(value, replicates)}
}

// outside returns the share of the population that lies outside the walk's range, shrunk to 0 as far as it is noise.
func (f *walkFit) outside() float64 {
	share := f.measure(func(e walkEstimate) float64 { return 1 - e.ranged/e.population })
	if share.Value <= 1e-9 {
		return 0
	}
	return math.Pow(share.Value, 3) / (share.Value*share.Value + share.Variance())
}

// outsideError returns the relative error of a mean over all nodes that comes of those out of the walk's range.
func (f *walkFit) outsideError() float64 {
	if f.exact {
		return 0
	}
	return fitted.CrawlOutsideError.Value * math.Hypot(f.outside(), f.unreachable)
}

// measureAll is measure for a quantity to which the nodes out of the walk's range contribute.
func (f *walkFit) measureAll(of func(walkEstimate) float64) interval.Measured {
	if f.exact {
		return interval.Certain(of(f.walkEstimate))
	}
	m := f.measure(of)
	m.AddVariance(math.Pow(f.outsideError()*m.Value, 2))
	return m
}

// Population implements PopulationEstimator.
func (w walk) Population(s *sample.Sample) interval.Measured {
	f := w.fit(s)
	size := f.measure(func(e walkEstimate) float64 { return e.ranged })
	size.AddVariance(size.Value * size.Value * (f.fewReturns() + math.Pow(fitted.Unreachable.Value, 2)))
	return size
}

// fewReturns is the relative variance of the size that the jackknife cannot see, where the walk has hardly returned.
// With under two returns, any larger population is possible.
func (f *walkFit) fewReturns() float64 {
	if f.returns < 2 {
		return math.Pow(graph.MaxNodes/f.ranged, 2)
	}
	return 4 / float64(f.returns*f.returns)
}

// Ties implements TieCounter.
func (w walk) Ties(s *sample.Sample) interval.Measured {
	f := w.fit(s)
	ties := f.measureAll(func(e walkEstimate) float64 { return e.Mean.Value * e.population / 2 })
	if !s.PopulationKnown() {
		ties.AddVariance(ties.Value * ties.Value * f.fewReturns())
		ties.Value = f.Mean.Value * Population(s).Value / 2
	}
	for _, degree := range f.degrees {
		if !f.exact {
			ties.Floor += float64(degree) / 2
		}
	}
	return ties
}

// Warnings implements Warner.
func (w walk) Warnings(s *sample.Sample) []string {
	switch f := w.fit(s); {
	case !s.PopulationKnown() && f.returns < 5:
		return []string{fmt.Sprintf("the walk came back to an earlier part of itself only %d times, so the population "+
			"may be far larger than its estimate; give `population` for totals, or walk on; shares and means need no size",
			f.returns)}
	case !s.PopulationKnown():
		return []string{estimatedPopulation(s, "how often the walk returns to a node")}
	case f.outside() > 0.1:
		return []string{fmt.Sprintf("the walk seems to range over only %.0f%% of the population; the estimate extends "+
			"that part to the whole, and the intervals allow for the rest", 100*f.ranged/f.population)}
	}
	return nil
}

// Degrees implements DegreeEstimator.
func (w walk) Degrees(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (*interval.Distribution, error) {
	if _, err := WalkDegrees(s); err != nil {
		return nil, err
	}
	f := w.fit(s)
	counts := floats.ScaleTo(make([]float64, len(f.Counts)), Population(s).Value/f.population, f.Counts)
	if f.exact {
		return interval.ExactDistribution(counts), nil
	}
	d := interval.NewDistribution(counts)
	if level == 0 {
		return d, nil
	}
	d.Mean = f.measureAll(func(e walkEstimate) float64 { return e.Mean.Value }).At(level)
	d.SecondMoment = f.measureAll(func(e walkEstimate) float64 { return e.SecondMoment.Value }).At(level)
	outside := interval.Critical(level, math.Inf(1)) * f.outsideError()
	d.Low, d.High = make([]float64, len(d.CDF)), make([]float64, len(d.CDF))
	margin := 0.0
	for k, cdf := range d.CDF {
		if counts[k] > 0 {
			margin = f.measure(func(e walkEstimate) float64 { return e.CDF[k] }).HalfWidth(level)
		}
		d.Low[k], d.High[k] = max(0, cdf-math.Hypot(margin, outside*cdf)), min(1, cdf+math.Hypot(margin, outside*(1-cdf)))
	}
	d.OrderBounds()
	return d, ctx.Err()
}
