package design

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Incident sees ties drawn at random, each with the chance of its rate.
var Incident sample.Design = incident{}

type incident struct{}

func (incident) Name() string { return "incident" }

func (incident) Traits() sample.Traits {
	return sample.Traits{
		Holds:        "ties drawn at random; needs `rate`",
		Summary:      "%[1]s drawn at random among %[3]s",
		DegreeMethod: Induced.Traits().DegreeMethod,
		NeedsRate:    true,
	}
}

func (incident) Observed(s *sample.Sample, p graph.Pair) bool {
	return s.Rate() == 1 || s.Has(p.U, p.V)
}

func (d incident) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	var ties []graph.Pair
	for tie := range whole.All() {
		if rng.Float64() < rate {
			ties = append(ties, tie)
		}
	}
	return sample.Assemble(whole.WithTies(1, ties), sample.Spec{Design: d, Population: whole.Graph.Nodes(), Rate: rate}), nil
}

func (incident) Check(s *sample.Sample) error { return refuseDirection(s) }

func (incident) CountDegrees(s *sample.Sample) ([]float64, error) {
	counts := Histogram(s)
	counts[0] = 0
	return counts, nil
}

func (incident) Operator(c *DegreeCounts) Operator {
	return Operator{Counted: atRate(1), TieChance: c.Rate, MissesZero: true}
}

func (incident) Settle(c *DegreeCounts) error {
	c.Counts[0] = 0 // the population implies it
	return settleByRate(c)
}

// Likelihood has Horvitz-Thompson moments, whose variance comes from each tie's influence.
func (incident) Likelihood(c *DegreeCounts) Likelihood {
	p, population, ends := c.Rate, float64(c.Population), interval.Moment(c.Counts, 1)
	l := Likelihood{Population: c.Population, Thinned: slices.Clone(c.Counts), Chance: p, Weight: 1}
	l.Thinned[0], l.ChanceError = population-c.Seen(), math.Sqrt((1-p)/max(1, ends))
	l.Mean.Value = ends / p / population
	l.Mean.Add(2/p/population, ends/2*(1-p))
	atFarEnd := 2*furtherOfTypical(c.Counts)/(p*p) + 1/p
	for shown, count := range c.Counts {
		x := float64(shown)
		l.Second.Value += count * unbiasedSquare(x, p) / population
		// A tie's influence is the sum of those at its two ends, and its square is shared between them.
		atOwnEnd := 2*(x-1)/(p*p) + 1/p
		countedTwice := 2 * (x - 1) * (1 - p) / math.Pow(p, 4) // a pair of ties is counted from both
		l.Second.Add(math.Sqrt(max(0, atOwnEnd*(atOwnEnd+atFarEnd)-countedTwice))/population, count*x*(1-p))
	}
	return l
}

func (d incident) Ties(s *sample.Sample) interval.Measured { return tiesOfLikelihood(d, s) }

func (incident) Eigenvalue(ctx context.Context, s *sample.Sample, env run.Env) (interval.Measured, error) {
	p := s.Rate()
	e, err := eigenvalueOfThinned(ctx, s.Graph, p, env.Cores())
	if err != nil {
		return e.Measured, err
	}
	if e.star > e.core {
		e.AddVariance(e.star * e.star * (1 - p) / e.hub / 4)
	} else {
		for tie := range s.Graph.All() {
			e.Add(2*e.vector[tie.U]*e.vector[tie.V]/p, 1-p)
		}
	}
	e.allowForBias(fitted.IncidentEigenvalueBias.Value, p)
	return e.Measured, nil
}

func (d incident) Clustering(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (interval.Estimate, error) {
	t, atTies := triangleCount{weight: math.Pow(s.Rate(), -3)}, map[graph.Pair]float64{}
	if err := s.Graph.EachTriangle(ctx, 1, func(_ int, a, b, c graph.Node) {
		t.Floor++
		for _, tie := range [3]graph.Pair{{U: a, V: b}, {U: b, V: c}, {U: a, V: c}} {
			atTies[tie.Sorted()] += t.weight
		}
	}); err != nil {
		return interval.Estimate{}, err
	}
	t.Value = t.Floor * t.weight
	for tie := range s.Graph.All() {
		t.Add(atTies[tie], 1-s.Rate())
	}
	t.takeOffRepeats(s.Rate())
	return t.clusteringOfLikelihood(d, s, level)
}

func (incident) PairChance(s *sample.Sample, _, _ float64) float64 { return s.Rate() }
