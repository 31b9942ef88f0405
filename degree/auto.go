package degree

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
)

// Auto is the default method. It keeps every degree that was seen exactly, and
// imputes the others from what the design shows of them. docs/degrees.md
// describes each design's estimator. Cost: linear in the ties, plus a fit that
// grows with the square root of the top degree.
type Auto struct{}

// Name implements Method.
func (Auto) Name() string { return "auto" }

// Fit implements Method.
func (Auto) Fit(ctx context.Context, o *Observed, level float64, env run.Env) (d *Distribution, err error) {
	if own, ok := o.Design.(design.DegreeEstimator); ok && o.sample != nil {
		return own.Degrees(ctx, o.sample, level, env)
	}
	switch {
	case o.reports() != nil && len(o.Counts) > 1:
		return fitReports(o.sample, level)
	case o.Rate == 1 || o.Design == design.Snowball && o.seen() == float64(o.Population):
		return interval.ExactDistribution(o.withUnseen()), nil
	case len(o.Counts) == 1:
		return nil, errNoTies
	case o.Design == design.Walk:
		return fitWalk(o, level, env)
	case o.Design == design.Snowball && o.sample != nil:
		return fitSnowball(o, level), nil
	case o.Design == design.Ego && o.sample != nil:
		return fitEgo(ctx, o, level, env)
	}
	m := momentsFromCounts(o)
	model := countsModel{known: o.Counts, chance: o.Rate, mean: m.mean.value, second: m.second.value, population: o.Population}
	switch o.Design {
	case design.Ego:
		model.unseen = float64(o.Population) - o.seen()
	case design.Snowball:
		model.unreached = float64(o.Population) - o.seen()
	case design.Induced:
		model.known, model.thinned, model.chance, model.unseen = nil, o.Counts, o.tieChance(), float64(o.Population)-o.seen()
	default:
		model.known, model.thinned = nil, o.withUnseen()
	}
	model.doubt = m.rateError
	fitted, err := model.fit(ctx, env)
	if err != nil {
		return nil, err
	}
	b, err := fitted.median(ctx, env.Cores())
	if err == nil && level > 0 {
		b.Low, b.High, err = model.bounds(ctx, fitted, level, env)
	}
	if err != nil {
		return nil, err
	}
	d = interval.Complete(model.known, b, o.Population)
	d.Mean, d.SecondMoment = m.mean.estimate(level), m.second.estimate(level)
	return d, nil
}

// doubtReach is how many standard errors either side of the rate are tried.
const doubtReach = 1.8

// countsModel sorts the population by what was seen of each node.
type countsModel struct {
	// known counts the nodes seen in full, by degree.
	known []float64
	// thinned counts nodes by how many ties they showed, each with the given chance.
	thinned []float64
	chance  float64
	// unreached nodes are no seed and next to none, where each node is a seed with the given chance.
	unreached float64
	// unseen nodes showed nothing.
	unseen float64

	mean, second float64 // rough moments, which centre the prior
	population   int
	// doubt is the relative error of chance. The likelihood takes nodes to be
	// independent, but they share ties, which acts mostly as such an error.
	doubt float64
}

func (c countsModel) fit(ctx context.Context, env run.Env) (*mixture, error) {
	top := float64(len(c.known) + 4)
	if x := float64(len(c.thinned) - 1); x >= 0 {
		top = max(top, (x+4*math.Sqrt(x+1)+4)/c.shifted(-doubtReach*c.doubt).chance)
	}
	if c.unreached > 0 {
		top = max(top, 12/c.chance)
	}
	if c.unseen > 0 {
		top *= 2 // the largest hub may be among them
	}
	if top = min(top, float64(c.population-1)); top > MaxDegree {
		return nil, errTooHigh(int(top))
	}
	resolution := c.chance
	if c.thinned == nil {
		resolution = 0.2
	}
	b := newBins(int(top), resolution)
	leastAtMost := slices.IndexFunc(c.known, func(count float64) bool { return count > 0 })
	if leastAtMost < 0 {
		leastAtMost = int(top)
	}
	progress := env.Start("fitting", 0)
	defer progress.Done()
	return fitMixture(ctx, env.Cores(), b, shapes(b, max(c.mean, 0.05), c.second-c.mean*c.mean, leastAtMost), c.evidence(b))
}

// bounds returns the interval of the cumulative counts, allowing for the doubt in the chance.
func (c countsModel) bounds(ctx context.Context, fitted *mixture, level float64, env run.Env) (low, high []float64, err error) {
	if c.doubt > 0 {
		if fitted, err = fitted.widen(ctx, env.Cores(), c.shifted(-doubtReach*c.doubt).evidence(fitted.bins), c.shifted(doubtReach*c.doubt).evidence(fitted.bins)); err != nil {
			return nil, nil, err
		}
	}
	curves, err := fitted.quantiles(ctx, env.Cores(), (1-level)/2, (1+level)/2)
	if err != nil {
		return nil, nil, err
	}
	return curves[0], curves[1], nil
}

func (c countsModel) evidence(b bins) (groups []evidence) {
	known := make([]float64, b.count())
	for k, count := range c.known {
		if count > 0 {
			known[b.of(k)] += count
		}
	}
	for bin, count := range known {
		if count > 0 {
			groups = append(groups, evidence{column: column{bin, []float64{1}}, count: count})
		}
	}
	for x, count := range c.thinned {
		if count > 0 {
			groups = append(groups, thinnedEvidence(b, x, c.chance, count))
		}
	}
	if c.unreached > 0 {
		groups = append(groups, thinnedEvidence(b, 0, c.chance, c.unreached))
	}
	if c.unseen > 0 {
		groups = append(groups, evidence{column: column{0, slices.Repeat([]float64{1}, b.count())}, unknown: c.unseen})
	}
	return groups
}

// shifted returns the model with its chance multiplied by e to the given power, within reason.
func (c countsModel) shifted(logFactor float64) countsModel {
	c.chance = min(c.chance*math.Exp(min(max(logFactor, -1), 1)), (1+c.chance)/2)
	return c
}
