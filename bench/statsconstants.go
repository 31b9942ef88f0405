package main

import (
	"math"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/statistic"
)

func init() {
	losses[fitted.AssistedShare] = func(l *lab) float64 {
		return l.tallyEstimates(statistic.Clustering).mean("error")
	}
	losses[fitted.ModelError] = func(l *lab) float64 {
		t := l.tallyEstimates(statistic.Eigencentralization, statistic.Assortativity, statistic.LocalClustering,
			statistic.PathLength, statistic.GiantComponent, statistic.Modularity, statistic.Support)
		return math.Abs(t.mean("covered") - 0.95)
	}
	losses[fitted.FurtherCrossing] = modularityLoss
	losses[fitted.UsualEscape] = modularityLoss
}

// eachSmallSample analyses ego samples of the small networks, at two rates.
func (l *lab) eachSmallSample(do func(whole graph.Network, analysis *unsample.Analysis)) {
	for _, name := range l.names("small") {
		whole := plain(l.network(name))
		l.inParallel(2*l.repeatsFor(whole, 4), func(task int) {
			do(whole, analyzeAlone(draw(whole, design.Ego, []float64{0.2, 0.5}[task%2], task)))
		})
	}
}

func (l *lab) tallyEstimates(terms ...statistic.Statistic) *tally {
	var t tally
	l.eachSmallSample(func(whole graph.Network, analysis *unsample.Analysis) {
		truth := must(statistic.Evaluate(l.ctx, whole, oneCore, terms...))
		for i, e := range must(analysis.Estimate(l.ctx, terms...)).Groups[0] {
			tallyEstimate(&t, e, truth[i])
		}
	})
	return &t
}

// modularityLoss is the mean relative error of the modularity of single draws.
func modularityLoss(l *lab) float64 {
	var t tally
	modularity := func(n graph.Network) float64 {
		return must(statistic.Evaluate(l.ctx, n, oneCore, statistic.Modularity))[0]
	}
	l.eachSmallSample(func(whole graph.Network, analysis *unsample.Analysis) {
		truth := modularity(whole)
		check(analysis.Draws(l.ctx, 0, 4, func(_ int, groups []graph.Network) error {
			t.add(math.Abs(modularity(groups[0])/truth-1), "error")
			return nil
		}))
	})
	return t.mean("error")
}
