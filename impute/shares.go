package impute

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// Share is an estimated share.
type Share struct{ Value, Variance float64 }

// At returns Wilson's interval, at the sample size that the variance stands for.
func (s Share) At(level, freedom float64) interval.Estimate {
	k := math.Pow(interval.Critical(level, freedom), 2) * s.Variance / max(s.Value*(1-s.Value), 1e-12)
	e := interval.Around((s.Value+k/2)/(1+k), math.Sqrt(k*s.Value*(1-s.Value)+k*k/4)/(1+k))
	e.Value = s.Value
	return e.Clamped(0, 1)
}

// quantile is that of the beta distribution with the share's moments, or as near them as there is one.
func (s Share) quantile(p float64) float64 {
	if s.Value <= 0 || s.Value >= 1 || !(s.Variance > 0) {
		return s.Value
	}
	size := max(s.Value*(1-s.Value)/s.Variance-1, 1)
	return distuv.Beta{Alpha: s.Value * size, Beta: (1 - s.Value) * size}.Quantile(p)
}

// Reciprocity estimates the share of nominations that are returned, from the pairs of respondents.
// A small group leans on all the groups of its survey. Cost: O(nominations).
func Reciprocity(s *sample.Sample) Share {
	arcs, pooled := s.Nominations(), s.PooledReturns()
	own, count := shareOverLinks(s, func(arc graph.Pair) (hits, trials float64) {
		return float64(flag(arcs.Has(arc.V, arc.U))), 1
	})
	const mostBorrowed = 20
	all := pooled.Returned + pooled.OneWay
	return own.shrunk(count, (pooled.Returned+0.5)/(all+1), (1-s.Rate())*(1+min(max(all-count, 0), mostBorrowed)))
}

// Transitivity estimates the share of the paths of two arcs that an arc short-cuts, from the paths that start with
// two respondents. It is NaN if there are none. Cost: O(nominations among respondents × degree).
func Transitivity(s *sample.Sample) Share {
	var common []graph.Node
	own, count := shareOverLinks(s, func(arc graph.Pair) (hits, trials float64) {
		onward := s.Arcs.Out(arc.V)
		common = graph.Common(common[:0], s.Arcs.Out(arc.U), onward)
		return float64(len(common)), float64(len(onward) - int(flag(s.Arcs.Has(arc.V, arc.U))))
	})
	if count == 0 {
		return Share{Value: math.NaN()}
	}
	return own.shrunk(count, 0.5, (1-s.Rate())/2)
}

// shrunk adds a prior that is worth so many trials, so that a share of 0 or 1 is not taken as certain.
func (s Share) shrunk(trials, prior, worth float64) Share {
	trust := trials / max(trials+worth, 1e-300)
	return Share{prior + trust*(s.Value-prior), trust*trust*s.Variance + (1-trust)*2*prior*(1-prior)/(trials+worth+1)}
}

// shareOverLinks is the ratio of two weighted sums over the nominations of one respondent by another,
// with its variance by linearisation. It also returns the count of the trials.
func shareOverLinks(s *sample.Sample, of func(arc graph.Pair) (hits, trials float64)) (share Share, count float64) {
	type term struct {
		graph.Pair
		hits, trials float64
	}
	var terms []term
	arcs, weights, total := s.Nominations(), weightsByNode(s), 0.0
	for arc := range arcs.All() {
		if weight := weights[arc.U] * weights[arc.V]; weight > 0 {
			hits, trials := of(arc)
			terms = append(terms, term{arc, weight * hits, weight * trials})
			count, total, share.Value = count+trials, total+weight*trials, share.Value+weight*hits
		}
	}
	if total == 0 {
		return Share{}, 0
	}
	share.Value /= total
	influences, ofPairs := make([]float64, len(weights)), 0.0
	for _, t := range terms {
		influence := (t.hits - share.Value*t.trials) / total
		influences[t.U] += influence
		influences[t.V] += influence
		ofPairs += float64(1+flag(arcs.Has(t.V, t.U))) * influence * influence // a mutual pair counts as one
	}
	ofEgos := 0.0
	for _, ego := range s.Sampled() {
		ofEgos += influences[ego] * influences[ego] * max(0, 1-1/weights[ego])
	}
	// Both egos of a pair have counted its own noise.
	rate := s.Rate()
	share.Variance = max(ofEgos-(1-rate)*(1-rate)*ofPairs, (1-rate*rate)*ofPairs)
	return share, count
}
