// Package estimate gives whole-network statistics and node measures from a
// sample, with intervals, and draws completed networks.
package estimate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Stats are estimates for the whole network. graph.Stats defines them.
type Stats struct {
	Ties                interval.Estimate `json:"ties"`
	Density             interval.Estimate `json:"density"`
	Triangles           interval.Estimate `json:"triangles"`
	Clustering          interval.Estimate `json:"clustering"`
	Eigencentralization interval.Estimate `json:"eigencentralization"`
	Assortativity       interval.Estimate `json:"assortativity"`
}

// Named is one statistic with its name in JSON.
type Named struct {
	Name string
	*interval.Estimate
}

// List returns the statistics in order.
func (s *Stats) List() []Named {
	return []Named{{"ties", &s.Ties}, {"density", &s.Density}, {"triangles", &s.Triangles},
		{"clustering", &s.Clustering}, {"eigencentralization", &s.Eigencentralization}, {"assortativity", &s.Assortativity}}
}

// Values returns exact statistics in the order of List.
func Values(s graph.Stats) []float64 {
	return []float64{s.Ties, s.Density, s.Triangles, s.Clustering, s.Eigencentralization, s.Assortativity}
}

var whyUndefined = map[string]string{
	"density":             "there is only one node",
	"clustering":          "there are no wedges",
	"eigencentralization": "it needs a tie and three nodes",
	"assortativity":       "the degrees at the ends of ties do not vary",
}

func statsOf(exact graph.Stats, estimate func(float64) interval.Estimate) *Stats {
	s := &Stats{}
	for i, value := range Values(exact) {
		*s.List()[i].Estimate = estimate(value)
	}
	return s.explained()
}

func pointStats(exact graph.Stats, note string) *Stats {
	return statsOf(exact, func(value float64) interval.Estimate { return interval.Point(value, note) })
}

func undefinedStats(why string) *Stats {
	return statsOf(graph.Stats{}, func(float64) interval.Estimate { return interval.Undefined(why) })
}

// explained gives every statistic that came out as no number its reason.
func (s *Stats) explained() *Stats {
	for _, named := range s.List() {
		if math.IsNaN(named.Value) && (named.Note == "" || strings.HasSuffix(named.Note, "no interval")) {
			*named.Estimate = interval.Undefined(whyUndefined[named.Name])
		}
	}
	return s
}

func (s *Stats) setTies(ties interval.Estimate, population int) {
	s.Ties = ties.Clamped(0, pairsOf(population))
	s.Density = s.Ties.Scaled(1 / pairsOf(population))
}

// NeedsModel reports whether the default estimates of a sample's statistics use a link model.
func NeedsModel(s *sample.Sample) bool {
	return s.Design() == design.Ego && len(s.Sampled()) > 1 && s.Graph.Ties() > 0 && !IsComplete(s) && !s.Weighted()
}

// IsComplete reports whether a sample observes every pair.
func IsComplete(s *sample.Sample) bool {
	return !s.Anonymous() && (s.Rate() == 1 || s.Design() == design.Ego && s.Population()-len(s.Sampled()) < 2)
}

// Statistics estimates the statistics of a sample of any design, with intervals at
// the level (0 means 95%). The method, which must be calibrated, assists an ego sample.
func Statistics(ctx context.Context, s *sample.Sample, method link.Method, level float64, env run.Env) (*Stats, error) {
	stats, err := GroupStatistics(ctx, []*sample.Sample{s}, method, level, env)
	if err != nil {
		return nil, err
	}
	return stats[0], nil
}

// GroupStatistics is Statistics for each of a survey's groups, with one model for them all.
func GroupStatistics(ctx context.Context, samples []*sample.Sample, method link.Method, level float64, env run.Env) ([]*Stats, error) {
	var models []*link.Model
	if slices.ContainsFunc(samples, NeedsModel) {
		var err error
		if models, err = link.FitGroups(ctx, method, samples, env); err != nil {
			return nil, err
		}
	}
	return FromModels(ctx, samples, models, level, env)
}

// FromModels is GroupStatistics with the models fitted already. They may be nil if no sample NeedsModel.
func FromModels(ctx context.Context, samples []*sample.Sample, models []*link.Model, level float64, env run.Env) ([]*Stats, error) {
	level = cmp.Or(level, interval.DefaultLevel)
	if err := interval.CheckLevel(level); err != nil {
		return nil, err
	}
	return sample.MapGroups(ctx, samples, "estimating", env, func(i int, env run.Env) (*Stats, error) {
		if !NeedsModel(samples[i]) {
			return fromDesign(ctx, samples[i], level, env)
		}
		im, err := NewImputer(ctx, models[i], env)
		if err != nil {
			return nil, err
		}
		return im.Stats(ctx, level)
	})
}

// Stats gives the default estimates for an ego sample, from an Imputer of a calibrated model.
func (im *Imputer) Stats(ctx context.Context, level float64) (*Stats, error) {
	c, s := im.calibration, im.model.Sample
	if !NeedsModel(s) {
		return fromDesign(ctx, s, level, im.env)
	}
	if c.residuals == nil {
		return nil, errors.New("estimates with intervals need a calibrated method and two egos or more")
	}
	// The trials ran on networks completed from these egos, so they know the error only as well as the egos do.
	critical := interval.Critical(level, 1/(1/float64(len(c.residuals)-5)+2/float64(len(s.Sampled()))))
	// Trials and draws leave out the model's own faults. The factors below allow for
	// those, and were set so that intervals cover on real networks of many kinds.
	around := func(value, guard, reach float64) interval.Estimate {
		factor := math.Exp(critical * reach)
		return interval.Estimate{Value: value, Low: max(0, (value+guard)/factor-guard), High: (value+guard)*factor - guard}
	}
	ties, wedges, triangles := im.totals(values{})
	stats, guard := &Stats{}, triangleGuard(im.chances())
	stats.setTies(around(ties, 1, 1.05*c.spread(func(r values) float64 { return r[logTies] })).Clamped(float64(s.Graph.Ties()), math.Inf(1)), s.Population())
	stats.Triangles = around(triangles, guard, 1.1*c.spread(func(r values) float64 { return r[logTriangles] })).Clamped(im.seenTriangles, math.Inf(1))
	stats.Clustering = around(triangles, guard, 1.05*c.spread(func(r values) float64 { return r[logTriangles] - r[logWedges] })).Scaled(3/wedges).Clamped(0, 1)
	if s.Graph.Wedges() == 0 {
		stats.Clustering = interval.Undefined("no wedge was seen")
	}

	var centralizations, assortativities []float64
	draws := int(min(max(1.5e6/im.size(), 4), 24))
	err := each(ctx, im, 0, draws, false, func(g *graph.Graph, workers int) ([2]float64, error) {
		_, vector, err := g.LeadingWithin(ctx, workers, 1e-4)
		return [2]float64{graph.Centralization(vector, g.Nodes()), g.Assortativity()}, err
	}, func(_ int, result [2]float64) error {
		centralizations, assortativities = append(centralizations, result[0]), append(assortativities, result[1])
		return nil
	})
	if err != nil {
		return nil, err
	}
	predict := interval.Critical(level, float64(draws-1)) * math.Sqrt(1+1/float64(draws))
	centre, spread := relativeMedian(centralizations), stat.StdDev(centralizations, nil)
	stats.Eigencentralization = interval.Above(0, centre, math.Hypot(predict*spread, critical*0.16*centre*(1-s.Rate())*(1-s.Rate()))).Clamped(0, 1)

	// The draws are steadier than the design-based correlation, but only as good as the model.
	designed, designError := c.values[assortativity], c.spread(func(r values) float64 { return r[assortativity] })
	drawn, drawError := stat.MeanStdDev(assortativities, nil)
	trust := 0.5 / (1 + math.Pow((designed-drawn)/(2*designError+1e-9), 2))
	stats.Assortativity = interval.Around(designed+trust*(drawn-designed), critical*1.3*math.Hypot((1-trust)*designError, math.Sqrt(trust*(2-trust))*drawError)).Clamped(-1, 1)
	if design.ReportsOf(s) != nil {
		return fromReports(ctx, s, stats, level, im.env)
	}
	return stats.explained(), nil
}

// relativeMedian returns the value of least mean relative error: the median with each draw
// weighted by its inverse. Nearby quantiles are averaged in, since the draws are few.
func relativeMedian(draws []float64) (centre float64) {
	sorted, weights := slices.Sorted(slices.Values(draws)), make([]float64, len(draws))
	for i, x := range sorted {
		weights[i] = 1 / (x + 1e-12)
	}
	shares := []float64{0.32, 0.38, 0.44, 0.5, 0.56, 0.62, 0.68}
	for _, share := range shares {
		centre += stat.Quantile(share, stat.Empirical, sorted, weights) / float64(len(shares))
	}
	return centre
}
