package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// Reproduction says whether draws made without some respondents' answers foresaw one statistic of the ties seen.
type Reproduction struct {
	Statistic string `json:"statistic"`
	// Seen is its value on the ties of all respondents, and Drawn that on their ties in the draws.
	Seen  float64           `json:"seen"`
	Drawn interval.Estimate `json:"drawn"`
	// Holds is false if Seen lies outside the 99% range of the draws, and over a twentieth from their mean.
	Holds bool `json:"holds"`
}

// Hidden returns the respondents whose answers a check of the draws leaves out:
// a third of them, at random, or the latest of a crawl.
func Hidden(s *sample.Sample, env run.Env) (hidden []graph.Node) {
	if !s.Traits().Adaptive {
		return s.Folds(3, env.Rand("hidden", 0))[0]
	}
	met := map[graph.Node]bool{}
	for _, v := range s.Order() {
		if !met[v] && 3*len(met) >= 2*len(s.Sampled()) {
			hidden = append(hidden, v)
		}
		met[v] = true
	}
	return hidden
}

// CheckDraws checks draws without the truth. The imputer is that of the sample without its Hidden respondents.
// Statistics that have no value on the sample are left out.
func CheckDraws(ctx context.Context, s *sample.Sample, im *impute.Imputer, env run.Env) (checks []Reproduction, _ error) {
	statistics := []statistic.Statistic{
		statistic.Ties, statistic.Clustering, statistic.LocalClustering, statistic.Assortativity, statistic.Modularity,
		statistic.GiantComponent, statistic.PathLength, statistic.Isolates, statistic.Reciprocity, statistic.Transitivity,
	}
	// Ties that a respondent's list might lack are comparable only between two respondents.
	s = s.Padded()
	answered := func(v graph.Node) bool { return int(v) < s.Graph.Nodes() && s.IsSampled(v) }
	halfSeen := s.OneWay() || s.Protocol().Symmetrised
	evaluate := func(n graph.Network, env run.Env) ([]float64, error) {
		return rough(n.Keep(func(u, v graph.Node) bool {
			return answered(u) && (answered(v) || !halfSeen) || answered(v) && !halfSeen && s.Arcs == nil
		}), env).Evaluate(ctx, statistics...)
	}
	seen, err := evaluate(s.Network, env)
	if err != nil {
		return nil, err
	}
	drawn := make(columns, len(seen))
	if err := impute.Measure(ctx, im, im.DrawsFor(6e5, 6, 20), env, evaluate, func(values []float64) error {
		drawn.add(values)
		return nil
	}); err != nil {
		return nil, err
	}
	for i, traits := range statistic.Describe(s.Network, statistics...) {
		if count := float64(len(drawn[i])); count > 2 && !math.IsNaN(seen[i]) {
			const level, leastMiss = 0.99, 0.05
			mean, spread := stat.MeanStdDev(drawn[i], nil)
			foreseen := interval.Around(mean, interval.Critical(level, count-1)*spread*math.Sqrt(1+1/count))
			near := math.Abs(seen[i]-mean) <= max(leastMiss*math.Abs(mean), 0.01)
			foreseen = foreseen.Clamped(traits.Least, traits.Most)
			holds := near || foreseen.Covers(seen[i])
			checks = append(checks, Reproduction{statistics[i].Names()[0], seen[i], foreseen, holds})
		}
	}
	return checks, nil
}
