package degree

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
)

// reweighted returns counts by degree that sum to total, weighting each visit by
// the inverse of its degree (Hansen and Hurwitz 1943).
func reweighted(visits []float64, total float64) []float64 {
	counts := make([]float64, len(visits))
	for k := 1; k < len(visits); k++ {
		counts[k] = visits[k] / float64(k)
	}
	floats.Scale(total/floats.Sum(counts), counts)
	return counts
}

// completed adds to the distinct nodes visited those that were missed, if a node
// of degree k is missed with chance e^(−a·k) and a accounts for the population.
func completed(distinct []float64, population float64) []float64 {
	counts := make([]float64, len(distinct))
	for lo, hi := 1e-18, 50.0; hi > lo*(1+1e-9); {
		a := math.Sqrt(lo * hi)
		for k, count := range distinct {
			if count > 0 {
				counts[k] = count / -math.Expm1(-a*float64(k))
			}
		}
		if floats.Sum(counts) > population {
			lo = a
		} else {
			hi = a
		}
	}
	floats.Scale(population/floats.Sum(counts), counts)
	return counts
}

// walkEstimate is what some stretches of a walk show.
type walkEstimate struct {
	*Distribution
	// unreached is the share of the population outside the part that the walk ranges over.
	unreached float64
}

// estimateWalk mixes two estimates. Counting distinct nodes is the steadier, as
// a walk that lingers cannot disturb it; weighting visits is consistent whatever
// the network. The size of the walk's range comes from how often different
// stretches meet (Katzir, Liberty and Somekh 2011).
func estimateWalk(stretches [][]graph.Pair, degrees []int, population float64) walkEstimate {
	top := slices.Max(degrees)
	visits, distinct := make([]float64, top+1), make([]float64, top+1)
	earlier, seen := make([]int32, len(degrees)), make([]bool, len(degrees))
	var steps, comparisons, meetings, inverses float64
	for _, stretch := range stretches {
		for _, step := range stretch {
			visits[degrees[step.V]]++
			inverses += 1 / float64(degrees[step.V])
			meetings += float64(earlier[step.V]) / float64(degrees[step.V])
			for _, v := range [2]graph.Node{step.U, step.V} {
				if !seen[v] {
					seen[v] = true
					distinct[degrees[v]]++
				}
			}
		}
		for _, step := range stretch {
			earlier[step.V]++
		}
		comparisons, steps = comparisons+steps*float64(len(stretch)), steps+float64(len(stretch))
	}
	counts := completed(distinct, population)
	if missed := 1 - floats.Sum(distinct)/population; missed > 0 {
		floats.Scale(1-missed/3, counts)
		floats.Add(counts, reweighted(visits, population*missed/3))
	}
	size := comparisons / meetings * inverses / steps
	if meetings == 0 {
		size = population
	}
	return walkEstimate{interval.NewDistribution(counts), 1 - min(size/population, 2)}
}

// fitWalk takes its variance from leaving out each tenth of the walk in turn.
func fitWalk(o *Observed, level float64, env run.Env) (*Distribution, error) {
	population := float64(o.Population)
	if o.sample == nil {
		return interval.NewDistribution(reweighted(o.Counts, population)), nil
	}
	degrees, err := design.WalkDegrees(o.sample)
	if err != nil {
		return nil, err
	}
	steps := o.sample.Steps()
	stretches := make([][]graph.Pair, min(10, len(steps)))
	for i := range stretches {
		stretches[i] = steps[i*len(steps)/len(stretches) : (i+1)*len(steps)/len(stretches)]
	}
	whole := estimateWalk(stretches, degrees, population)
	d := whole.Distribution
	if len(degrees) == o.Population && slices.Min(degrees) > 0 {
		return interval.ExactDistribution(d.Counts), nil
	}
	if level == 0 || len(stretches) < 3 {
		return d, nil
	}
	var replicates []walkEstimate
	for i := range stretches {
		replicates = append(replicates, estimateWalk(slices.Delete(slices.Clone(stretches), i, i+1), degrees, population))
	}
	values, critical := make([]float64, len(replicates)), interval.Critical(level, float64(len(replicates)-1)/1.5) // neighbouring stretches are not quite independent
	reach := func(of func(walkEstimate) float64) float64 {
		for i, r := range replicates {
			values[i] = of(r)
		}
		return critical * math.Sqrt(interval.Jackknife(values))
	}

	// Nodes out of the walk's range may have any degree, so the intervals allow for them.
	outside, doubt := 0.0, reach(func(r walkEstimate) float64 { return r.unreached })
	if whole.unreached > doubt/4 {
		outside = min(1, whole.unreached+doubt*2/3)
	}
	if whole.unreached > max(doubt, 0.02) {
		env.Warnf("the walk seems to range over only %.0f%% of the population; the estimate extends that part to the whole, and the intervals allow for the rest", 100*(1-whole.unreached))
	}
	d.Low, d.High = make([]float64, len(d.CDF)), make([]float64, len(d.CDF))
	for k, cdf := range d.CDF {
		margin := reach(func(r walkEstimate) float64 { return r.CDF[k] })
		d.Low[k], d.High[k] = max(0, cdf-math.Hypot(margin, outside*cdf)), min(1, cdf+math.Hypot(margin, outside*(1-cdf)))
	}
	d.OrderBounds()
	d.Mean = interval.Above(0, d.Mean.Value, math.Hypot(outside*d.Mean.Value, reach(func(r walkEstimate) float64 { return r.Mean.Value })))
	d.SecondMoment = interval.Above(0, d.SecondMoment.Value, math.Hypot(outside*d.SecondMoment.Value, reach(func(r walkEstimate) float64 { return r.SecondMoment.Value })))
	return d, nil
}
