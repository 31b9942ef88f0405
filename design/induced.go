package design

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Induced sees the ties among nodes drawn at random.
var Induced sample.Design = induced{}

type induced struct{}

func (induced) Name() string { return "induced" }

func (induced) Traits() sample.Traits {
	return sample.Traits{
		Holds:        "the ties among the nodes that `sampled` lists",
		Summary:      "%s among %s of %s",
		Unobserved:   "they are not both sampled",
		DegreeMethod: "a log-spline likelihood in which observed degrees are binomial in the true ones",
		ListsNodes:   true,
	}
}

func (induced) Observed(s *sample.Sample, p graph.Pair) bool {
	return s.IsSampled(p.U) && s.IsSampled(p.V)
}

func (d induced) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	return drawNodes(d, whole, rate, rng)
}

func (induced) Check(s *sample.Sample) error { return refuseDirection(s) }

func (induced) CountDegrees(s *sample.Sample) ([]float64, error) { return countReported(s) }

func (induced) Operator(c *DegreeCounts) Operator {
	return Operator{Counted: atRate(c.Rate), TieChance: c.Rate}
}

func (induced) Settle(c *DegreeCounts) error {
	if top := len(c.Counts) - 1; float64(top) >= c.Seen() {
		return fmt.Errorf("a degree of %d needs more nodes than were sampled; check the order of the columns and the design", top)
	}
	return settleByCount(c)
}

// Likelihood has Horvitz-Thompson moments. Their variance comes from each node's influence, which includes what it
// adds to its neighbours. Without the ties, every neighbour is taken to be the typical one.
func (induced) Likelihood(c *DegreeCounts) Likelihood {
	n, ends := c.Seen(), interval.Moment(c.Counts, 1)
	p := (n - 1) / float64(c.Population-1)
	l := Likelihood{Population: c.Population, Thinned: c.Counts, Chance: p, Unseen: float64(c.Population) - n, Weight: 1}
	type node struct{ shown, around, count float64 } // around sums the neighbours' further ties
	var nodes []node
	for x, count := range c.Counts {
		l.Second.Value += count * unbiasedSquare(float64(x), p) / n
		if c.Sample == nil {
			nodes = append(nodes, node{float64(x), float64(x) * furtherOfTypical(c.Counts), count})
		}
	}
	for i := 0; c.Sample != nil && i < len(c.Sample.Sampled()); i++ {
		g, v := c.Sample.Graph, c.Sample.Sampled()[i]
		nodes = append(nodes, node{float64(g.Degree(v)), furtherTies(g, v), 1})
	}
	onSecond := func(v node) float64 { return unbiasedSquare(v.shown, p) + 2*v.around/(p*p) + v.shown/p }
	var typical, scatter float64
	for _, v := range nodes {
		typical += v.count * onSecond(v) / n
		scatter += v.count * (v.shown - ends/n) * (v.shown - ends/n)
	}
	for _, v := range nodes {
		l.Mean.Add(2*(v.shown-ends/n)/p/n, v.count*(1-c.Rate))
		l.Second.Add((onSecond(v)-typical)/n, v.count*(1-c.Rate))
	}
	// Both ends of a tie counted its chance, and the variance is at least that of a binomial with one more of each kind.
	density := (ends + 2) / (n*(n-1) + 4)
	ofTies := 2 * (ends + 2) * (1 - density) * math.Pow((1-p)/(p*n), 2)
	l.Mean.AddVariance(max(-ofTies, ofTies-l.Mean.Variance()))
	l.Mean.Value = ends / p / n
	l.ChanceError = math.Sqrt(max(0, l.Mean.Variance()-scatter*(1-c.Rate)/(p*n*p*n))) / l.Mean.Value
	return l
}

func (d induced) Ties(s *sample.Sample) interval.Measured { return tiesOfLikelihood(d, s) }

func (induced) Eigenvalue(ctx context.Context, s *sample.Sample, env run.Env) (interval.Measured, error) {
	p := float64(len(s.Sampled())-1) / float64(s.Population()-1)
	e, err := eigenvalueOfThinned(ctx, s.Graph, p, env.Cores())
	if err != nil {
		return e.Measured, err
	}
	influences := make([]float64, len(s.Sampled()))
	for i, v := range s.Sampled() {
		influences[i] = e.vector[v] * e.vector[v] * e.Value
	}
	addCentred(&e.Spread, influences, s.Rate())
	e.allowForBias(fitted.InducedEigenvalueBias.Value, p)
	return e.Measured, nil
}

func (d induced) Clustering(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (interval.Estimate, error) {
	n, population := float64(len(s.Sampled())), float64(s.Population())
	if n < 3 {
		return interval.Undefined("it needs three sampled nodes"), nil
	}
	t := triangleCount{weight: population * (population - 1) * (population - 2) / (n * (n - 1) * (n - 2))}
	atNodes, err := s.Graph.Triangles(ctx, 1)
	if err != nil {
		return interval.Estimate{}, err
	}
	for _, v := range s.Sampled() {
		t.Floor += float64(atNodes[v]) / 3
	}
	t.Value = t.Floor * t.weight
	for _, v := range s.Sampled() {
		t.Add(t.weight*float64(atNodes[v])-3*t.Value/n, 1-s.Rate())
	}
	t.takeOffRepeats(s.Rate())
	return t.clusteringOfLikelihood(d, s, level)
}

func (induced) PairChance(_ *sample.Sample, first, second float64) float64 { return first * second }
