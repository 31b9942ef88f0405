package auto

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// pairSample holds unobserved pairs, weighted to stand for all, with their logits each way.
type pairSample struct {
	pairs       []graph.Pair
	weights     []float64
	forth, back []float64
}

func (s *scorer) samplePairs(ctx context.Context, draws int, env run.Env) (x pairSample, err error) {
	var d drawn
	s.sample.Unobserved().Visit(env.Rand("level", 0), draws, d.addNonTie)
	for _, pair := range d.merged(s.view) {
		x.pairs, x.weights = append(x.pairs, pair.Pair), append(x.weights, float64(pair.weight))
	}
	all := x.pairs
	if s.view.Ordered {
		all = slices.Concat(all, reversed(all))
	}
	logits := make([]float64, len(all))
	x.forth, x.back = logits[:len(x.pairs)], logits[len(all)-len(x.pairs):]
	return x, par.Spans(ctx, env.Cores(), len(all), 4096, func(_, lo, hi int) { s.logits(logits[lo:hi], all[lo:hi]) })
}

// level moves the logits of one of several groups until its probabilities sum to the ties that the design
// leaves unseen, so that all commands agree on their number. merged is nil unless those are the ties wanted.
func (s *scorer) level(ctx context.Context, merged *mergedScorer, groups int, env run.Env) error {
	const draws, leastDraws, mostOffset = 40_000, 5000, 3
	x, err := s.samplePairs(ctx, max(draws/groups, leastDraws), env)
	if err != nil || len(x.pairs) == 0 {
		return err
	}
	asked, open, chance := s.sample, link.OpenPairs(s.sample), func(i int) float64 { return s.chance(x.forth[i]) }
	if merged != nil {
		asked, open, chance = merged.sample, merged.open, merged.shareOf(x)
	}
	if s.completion = completion(asked); s.view.Ordered {
		s.correlate(x)
	}
	want := unseenTies(asked, open)
	if math.IsNaN(want) {
		return nil
	}
	s.offset = float32(solve(-mostOffset, mostOffset, func(offset float64) float64 {
		s.offset = float32(offset)
		return math.Log(x.sum(chance) / max(want, 1e-3))
	}))
	return nil
}

func (x pairSample) sum(of func(i int) float64) (sum float64) {
	for i, weight := range x.weights {
		sum += weight * of(i)
	}
	return sum
}

// shareOf returns what each ordered pair adds to the number of ties.
func (m *mergedScorer) shareOf(x pairSample) func(i int) float64 {
	shares := make([]float64, len(x.pairs))
	for i, p := range x.pairs {
		shares[i] = indicator(m.open.Has(p.U, p.V)) / (2 - indicator(m.sample.IsSampled(p.V)))
	}
	return func(i int) float64 {
		return shares[i] * m.tie(x.pairs[i].U, x.pairs[i].V, m.nominations.chance(x.forth[i]),
			m.nominations.chance(x.back[i]))
	}
}

// correlate sets the correlation at which non-respondents return as many nominations as respondents do.
func (s *scorer) correlate(x pairSample) {
	forth, back := slices.Clone(x.forth), slices.Clone(x.back)
	s.toChances(forth)
	s.toChances(back)
	for i, p := range x.pairs {
		forth[i] *= indicator(!s.sample.IsSampled(p.V))
	}
	want := s.view.Reciprocity * floats.Dot(x.weights, forth)
	s.correlation = solve(0, 1, func(correlation float64) float64 {
		s.correlation = correlation
		return (x.sum(func(i int) float64 { return s.Mutual(forth[i], back[i]) }) - want) / (want + 1e-9)
	})
}

// solve returns where a smooth, rising function is within 0.1% of 0, or the bound that is nearest to that.
// It uses the rule of false position in the Illinois form (Dowell and Jarratt 1971).
func solve(lo, hi float64, f func(float64) float64) (x float64) {
	const tolerance, mostSteps = 1e-3, 20
	atLo, atHi := f(lo), f(hi)
	if atLo >= 0 {
		return lo
	} else if atHi <= 0 {
		return hi
	}
	last := 0.0
	for range mostSteps {
		x = (lo*atHi - hi*atLo) / (atHi - atLo)
		at := f(x)
		switch stalled := 1 + indicator(at*last > 0); {
		case math.Abs(at) < tolerance:
			return x
		case at < 0:
			lo, atLo, atHi = x, at, atHi/stalled
		default:
			hi, atHi, atLo = x, at, atLo/stalled
		}
		last = at
	}
	return x
}

// missesTies reports whether the ties to be estimated include some of respondents that their answers lack.
func missesTies(s *sample.Sample) bool { return s.AddsUnreported() || s.Protocol().Symmetrised }

// respondentsEnds returns the ties that the respondents have, summed over them, or their arcs out.
func respondentsEnds(s *sample.Sample) (sum float64) {
	if s.Arcs == nil {
		degrees, _ := design.ExpectedDegrees(s)
		return floats.Sum(degrees)
	}
	for i := range s.Sampled() {
		sum += s.Reported(i)
	}
	return sum
}

// completion returns the number of ties for each one that the model learns of, which are those that are named.
func completion(s *sample.Sample) float64 {
	if !missesTies(s) || s.OneWay() {
		return 1
	}
	named := 0
	for _, ego := range s.Sampled() {
		named += s.Named(ego)
	}
	return (respondentsEnds(s) + 1) / float64(named+1)
}

// unseenTies returns the number of ties among the open pairs, or NaN if the design cannot tell.
func unseenTies(s *sample.Sample, open link.Open) float64 {
	all := design.Ties(s).Value
	if !missesTies(s) {
		return all - float64(open.Settled())
	}
	if s.Arcs != nil {
		return all - respondentsEnds(s)
	}
	// The rest are shared out as if each end of a tie were a respondent independently of the other.
	answered := min(1, respondentsEnds(s)/(2*all+1e-9))
	if !open.ReachesEgos() {
		return all * (1 - answered) * (1 - answered)
	}
	among := 0
	for tie := range s.Graph.All() {
		among += int(indicator(s.IsSampled(tie.U) && s.IsSampled(tie.V)))
	}
	return all*(1-answered*answered) - float64(open.Settled()-int64(among))
}
