package auto

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// mergedScorer scores the ties that either end, or both, must name, from the chance of each nomination.
type mergedScorer struct {
	nominations *scorer
	sample      *sample.Sample
	open        link.Open
}

// Nominations implements link.Nominator.
func (m *mergedScorer) Nominations() (*sample.Sample, link.Scorer) {
	return m.nominations.sample, m.nominations
}

// tie returns the chance of an open pair, given those of u naming v and of the reverse.
func (m *mergedScorer) tie(u, v graph.Node, forth, back float64) float64 {
	switch {
	case m.sample.IsSampled(v):
		return forth
	case m.sample.IsSampled(u):
		return back
	case m.sample.Protocol().Ties == sample.Both:
		return m.nominations.Mutual(forth, back)
	}
	return forth + back - m.nominations.Mutual(forth, back)
}

func reversed(pairs []graph.Pair) []graph.Pair {
	turned := make([]graph.Pair, len(pairs))
	for i, p := range pairs {
		turned[i] = graph.Pair{U: p.V, V: p.U}
	}
	return turned
}

func (m *mergedScorer) eachWay(pairs []graph.Pair) (forth, back []float64) {
	chances := make([]float64, 2*len(pairs))
	m.nominations.Pairs(chances, slices.Concat(pairs, reversed(pairs)))
	return chances[:len(pairs)], chances[len(pairs):]
}

func (m *mergedScorer) Pairs(dst []float64, pairs []graph.Pair) {
	forth, back := m.eachWay(pairs)
	for i, p := range pairs {
		dst[i] = m.tie(p.U, p.V, forth[i], back[i])
	}
}

func (m *mergedScorer) Block(dst []float64, rows, cols []graph.Node) {
	back := make([]float64, len(rows)*len(cols))
	m.nominations.Block(dst, rows, cols)
	if slices.ContainsFunc(cols, func(v graph.Node) bool { return !m.sample.IsSampled(v) }) {
		m.nominations.Block(back, cols, rows)
	}
	for i, u := range rows {
		for j, v := range cols {
			dst[i*len(cols)+j] = m.tie(u, v, dst[i*len(cols)+j], back[j*len(rows)+i])
		}
	}
}

// Explain gives the reasons for the likelier nomination of each pair.
func (m *mergedScorer) Explain(pairs []graph.Pair, anonymous bool) []string {
	forth, back := m.eachWay(pairs)
	likelier := reversed(pairs)
	for i, p := range pairs {
		if m.sample.IsSampled(p.V) || !m.sample.IsSampled(p.U) && forth[i] >= back[i] {
			likelier[i] = p
		}
	}
	return m.nominations.Explain(likelier, anonymous)
}

func (m *mergedScorer) Variant(rng *rand.Rand) link.Scorer {
	return &mergedScorer{m.nominations.variant(rng), m.sample, m.open}
}

func (m *mergedScorer) Complete() bool     { return false }
func (m *mergedScorer) Core() []graph.Node { return m.nominations.Core() }

func (m *mergedScorer) Shortlist(ctx context.Context, k int, perNode bool, env run.Env) (link.Shortlist, error) {
	return m.nominations.shortlist(ctx, m.open, k, perNode, env)
}

func (m *mergedScorer) Forecast(links []link.Link, level float64) interval.Estimate {
	return m.nominations.Forecast(links, level)
}
