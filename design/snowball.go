package design

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Snowball sees every tie of seeds drawn at random, and of their neighbours.
var Snowball sample.Design = snowball{}

type snowball struct{}

func (snowball) Name() string { return "snowball" }

func (snowball) Traits() sample.Traits {
	return sample.Traits{
		Holds:        "every tie of a seed or of a seed's neighbour; `sampled` lists the seeds",
		Summary:      "%s around %s seeds among %s",
		Unobserved:   "neither is a seed or a seed's neighbour",
		DegreeMethod: "keeping the degrees seen in full and imputing the rest from the nodes that a single seed reached",
		ListsNodes:   true,
	}
}

func (snowball) Observed(s *sample.Sample, p graph.Pair) bool {
	near := seedsNear(s)
	reached := func(v graph.Node) bool { return int(v) < len(near) && near[v] > 0 }
	return reached(p.U) || reached(p.V)
}

func (d snowball) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	return drawNodes(d, whole, rate, rng)
}

// seedsNear counts, for each node, the seeds among itself and its neighbours.
// A node with any is reached: all its ties are known.
func seedsNear(s *sample.Sample) []int32 {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) []int32 {
		near := make([]int32, s.Graph.Nodes())
		for _, seed := range s.Sampled() {
			near[seed]++
			for _, v := range s.Graph.Neighbors(seed) {
				near[v]++
			}
		}
		return near
	})
}

func (snowball) Check(s *sample.Sample) error { return refuseDirection(s) }

func (snowball) CountDegrees(s *sample.Sample) ([]float64, error) {
	counts := []float64{0}
	for v, seeds := range seedsNear(s) {
		if seeds > 0 {
			counts = interval.Tally(counts, s.Graph.Degree(graph.Node(v)), 1)
		}
	}
	return counts, nil
}

func (snowball) Operator(c *DegreeCounts) Operator {
	return Operator{Counted: func(k int) float64 { return -math.Expm1(float64(k+1) * math.Log1p(-c.Rate)) }, TieChance: 1}
}

func (snowball) Settle(c *DegreeCounts) error { return settleByRate(c) }

// Likelihood serves a histogram, with Horvitz-Thompson moments. With the ties, Degrees does better.
func (d snowball) Likelihood(c *DegreeCounts) Likelihood {
	if c.Sample != nil {
		return Likelihood{}
	}
	reached, population := d.Operator(c).Counted, float64(c.Population)
	l := Likelihood{Population: c.Population, Known: c.Counts, Typical: c.Counts, Chance: c.Rate, Weight: 1}
	l.Unreached = population - c.Seen()
	for k, count := range c.Counts {
		l.Mean.Value += count / reached(k) * float64(k) / population
		l.Second.Value += count / reached(k) * float64(k*k) / population
	}
	l.ChanceError = math.Sqrt((1 - c.Rate) / c.Rate / population * l.Second.Value / max(1e-9, l.Mean.Value*l.Mean.Value))
	var meanShift, secondShift float64
	for k, count := range c.Counts {
		missed, degree := 1-reached(k), float64(k)
		l.Mean.Add(degree/reached(k)/population, count*missed)
		l.Second.Add(degree*degree/reached(k)/population, count*missed)
		shift := count * missed / (reached(k) * reached(k)) * degree * c.Rate * l.ChanceError / population
		meanShift, secondShift = meanShift+shift*degree, secondShift+shift*degree*degree
	}
	l.Mean.AddVariance(meanShift * meanShift)
	l.Second.AddVariance(secondShift * secondShift)
	return l
}

func (snowball) Ties(s *sample.Sample) interval.Measured {
	return unreachedOf(s).moment(1).Scaled(float64(s.Population()) / 2)
}

// Eigenvalue adds the first-order effect of the unseen ties: a tie between u and v raises λ₁ by 2·wᵤ·wᵥ.
// The ties that one seed alone revealed stand in for them.
func (snowball) Eigenvalue(ctx context.Context, s *sample.Sample, env run.Env) (m interval.Measured, err error) {
	g := s.Graph
	var vector []float64
	if m.Floor, vector, err = g.Leading(ctx, env.Cores()); err != nil {
		return m, err
	}
	const none, several = -1, -2
	onlySeed := slices.Repeat([]graph.Node{none}, g.Nodes())
	for _, seed := range s.Sampled() {
		for _, v := range append(g.Neighbors(seed), seed) {
			if onlySeed[v] == none {
				onlySeed[v] = seed
			} else {
				onlySeed[v] = several
			}
		}
	}
	gains, odds := make([]float64, g.Nodes()), (1-s.Rate())/s.Rate()
	var common []graph.Node
	for tie := range g.All() {
		a, b := onlySeed[tie.U], onlySeed[tie.V]
		if a == several || b == several || a != b && min(a, b) >= 0 {
			continue
		}
		// Any of the nodes near either end would have revealed the tie. The unreached end's degree is known only in part.
		common = graph.Common(common[:0], g.Neighbors(tie.U), g.Neighbors(tie.V))
		gains[max(a, b)] += 2 * vector[tie.U] * vector[tie.V] * odds / float64(g.Degree(tie.U)+g.Degree(tie.V)-len(common))
	}
	m.Value = m.Floor + floats.Sum(gains)
	for _, gain := range gains {
		m.Add(gain, 1/(1-s.Rate()))
	}
	const rounding = 1e-5
	m.AddVariance(math.Pow(fitted.SnowballEigenvalueBias.Value*(m.Value-m.Floor), 2) + math.Pow(rounding*m.Value, 2))
	return m, nil
}

// Clustering sees a triangle if two of its nodes are reached. Those that only their own seed reveals stand for the unseen.
func (snowball) Clustering(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (interval.Estimate, error) {
	t := triangleCount{weight: (1 - s.Rate()) / s.Rate() / 3}
	near, atSeeds := seedsNear(s), make([]float64, s.Graph.Nodes())
	if err := s.Graph.EachTriangle(ctx, 1, func(_ int, a, b, c graph.Node) {
		if t.Floor++; min(near[a], 2)+min(near[b], 2)+min(near[c], 2) > 4 {
			return
		}
		for _, v := range [3]graph.Node{a, b, c} {
			if s.IsSampled(v) {
				atSeeds[v] += t.weight
			}
		}
	}); err != nil {
		return interval.Estimate{}, err
	}
	unseen := floats.Sum(atSeeds)
	t.Value = t.Floor + unseen
	for _, v := range s.Sampled() {
		t.Add(atSeeds[v], 1/max(1-s.Rate(), 1e-9))
	}
	t.AddVariance(unseen)
	u := unreachedOf(s)
	return t.clustering(s, u.moment(1).At(level), u.moment(2).At(level), level), nil
}
