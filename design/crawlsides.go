package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design/internal/sizebias"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// SideEstimator is a design with an estimator of its own for in- and out-degrees, and for those of each of two modes.
type SideEstimator interface {
	SideDegrees(ctx context.Context, s *sample.Sample, side Side, level float64, env run.Env) (*interval.Distribution, error)
}

// SideDegrees implements SideEstimator.
func (c *crawl) SideDegrees(
	ctx context.Context, s *sample.Sample, side Side, level float64, env run.Env,
) (*interval.Distribution, error) {
	if !side.in && !side.out {
		return modeDegrees(s, side, level), ctx.Err()
	}
	out, err := c.Degrees(ctx, s, level, env)
	if err != nil || side.out {
		return out, err
	}
	return inDegrees(s, side, out.Mean), nil
}

// inDegrees shares the arcs that were not seen among the nodes, in proportion to how often each was named plus a
// constant: the shape of the gamma distribution that fits those counts. A crawl names its own neighbourhood too often
// for that to be sure, so the bounds share the arcs equally, and only among those named.
func inDegrees(s *sample.Sample, side Side, mean interval.Estimate) *interval.Distribution {
	population := float64(s.Population())
	named := interval.NewDistribution(side.Histogram(s.Network, s.Population()))
	seen := named.Mean.Value
	shared := func(mean, constant float64) *interval.Distribution {
		var counts []float64
		for k, count := range named.Counts {
			if count > 0 {
				shape := float64(k) + constant
				counts = addSpread(counts, count, k, max(0, mean-seen)*shape/(seen+constant), shape)
			}
		}
		floats.Scale(population/floats.Sum(counts), counts)
		return interval.NewDistribution(counts)
	}
	const equally, onlyNamed = 1e3, 1e-2
	d := shared(mean.Value, min(equally, seen*seen/max(named.SecondMoment.Value-seen*seen-seen, 1e-9)))
	if d.Mean = mean; math.IsNaN(mean.Low) {
		return d
	}
	d.Low, d.High = append(d.Low, d.CDF...), append(d.High, d.CDF...)
	d.SecondMoment = interval.Exact(d.SecondMoment.Value)
	for _, other := range []*interval.Distribution{
		shared(mean.Low, equally), shared(mean.Low, onlyNamed), shared(mean.High, equally), shared(mean.High, onlyNamed),
	} {
		for k := range d.CDF {
			d.Low[k], d.High[k] = min(d.Low[k], other.Share(k).Value), max(d.High[k], other.Share(k).Value)
		}
		d.SecondMoment.Low = min(d.SecondMoment.Low, other.SecondMoment.Value)
		d.SecondMoment.High = max(d.SecondMoment.High, other.SecondMoment.Value)
	}
	return d
}

// addSpread adds nodes whose degree is least plus a negative binomial count, as far as its chances are not negligible.
func addSpread(counts []float64, nodes float64, least int, mean, shape float64) []float64 {
	odds := mean / (mean + shape)
	logChance := shape * math.Log1p(-odds)
	for extra := 0.0; least+int(extra) < MaxDegree && (extra <= mean || nodes*math.Exp(logChance) > 1e-6); extra++ {
		counts = interval.Tally(counts, least+int(extra), nodes*math.Exp(logChance))
		logChance += math.Log(odds * (extra + shape) / (extra + 1))
	}
	return counts
}

// modeDegrees tilts the weighted degrees of one mode's queried nodes, so that each tie has one end in that mode.
func modeDegrees(s *sample.Sample, side Side, level float64) *interval.Distribution {
	m := modelOf(s)
	weights, seen := m.Weights(crawlEnds(s)), make([]float64, len(m.Seen()))
	size := 0.0
	for v := range graph.Node(s.Graph.Nodes()) {
		if !side.holds(s.Network, v) {
			continue
		}
		if size++; s.IsSampled(v) {
			seen[int(m.Degrees[v])]++
		}
	}
	// Degrees seen only in the other mode stay possible.
	represented := floats.ScaleTo(make([]float64, len(seen)), 1e-9, m.Seen())
	for k, count := range seen {
		represented[k] += count * (weights[k] - 1)
	}
	unqueried := size - floats.Sum(seen)
	distribution := func(mean float64) *interval.Distribution {
		counts := sizebias.Tilted(represented, unqueried, (mean*size-interval.Moment(seen, 1))/max(unqueried, 1))
		return interval.NewDistribution(floats.AddTo(counts, counts, seen))
	}
	mean := Ties(s).Scaled(1 / size).At(level)
	d := distribution(mean.Value)
	if d.Mean = mean; level > 0 {
		low, high := distribution(mean.Low), distribution(mean.High)
		d.SecondMoment.Low, d.SecondMoment.High, d.SecondMoment.Note = low.SecondMoment.Value, high.SecondMoment.Value, ""
		boundCrawl(d, seen, weights, m.OutsideError(float64(s.Population())), high.CDF, low.CDF, level)
	}
	return d
}
