package impute

import (
	"context"
	"math"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// observation holds the design-based estimates of one sample, before repeating the survey has corrected them.
type observation struct {
	clustering, wedges float64
	// assisted is the clustering from the triangles with one ego or more, which take a model. It may be NaN.
	assisted float64
	// step is the clustering that one more triangle seen would add.
	step float64
	// controls are gaps between estimates of one total. They show how the sample is unusual, without the truth.
	controls []float64
	// priorVariance is that of the logarithm of the clustering, from assumptions that the sample could not test.
	priorVariance float64
	egos          int
}

// egoCounts are sums over a sample whose lists are whole, weighted by the respondents that showed each term.
type egoCounts struct {
	*sample.Sample
	weights []float64
	// named sums, for each node, over the egos tied to it.
	named []namings
	// rate is the share of the ends of ties that lie at egos.
	rate float64
}

type namings struct{ count, weight, squares float32 }

// pairs returns the weighted number of pairs among the egos.
func (n namings) pairs() float64 {
	return (float64(n.weight)*float64(n.weight) - float64(n.squares)) / 2
}

// observeWhole estimates from whole lists. atEgos returns the sum over egos of their weights times their
// triangles, given that sum for the triangles seen. Cost: O(nodes + ties + ties among egos × degree).
func observeWhole(s *sample.Sample, atEgos func(weights []float64, seen float64) float64) observation {
	c := egoCounts{Sample: s, weights: weightsByNode(s), named: make([]namings, s.Graph.Nodes())}
	var ends, weightedEnds float64
	for _, ego := range s.Sampled() {
		weight, degree := float32(c.weights[ego]), float64(s.Graph.Degree(ego))
		for _, v := range s.Graph.Neighbors(ego) {
			n := &c.named[v]
			*n = namings{n.count + 1, n.weight + weight, n.squares + weight*weight}
		}
		ends, weightedEnds = ends+degree, weightedEnds+c.weights[ego]*degree
	}
	c.rate = min(1, (ends+1e-9)/(weightedEnds+1e-9))

	o := observation{egos: len(s.Sampled())}
	ties, byDegree, amongEgos := c.ties()
	wedges, atCentres, withTwo := c.wedges()
	gap := func(a, b float64) float64 { return (a - b) / (a + b + 1) }
	o.controls = []float64{gap(byDegree, ties), gap(amongEgos, ties), gap(atCentres, wedges), gap(withTwo, wedges)}

	pairs, seen, shared := c.triangles()
	r := c.rate
	o.wedges, o.step = wedges, 3/(r*r*(3-2*r))/wedges
	o.clustering = 3 * pairs / (3 - 2*r) / wedges
	o.assisted = 3 * (atEgos(c.weights, seen) - seen + shared) / (3 - 3*r + r*r) / wedges
	return o
}

// ties estimates them with each credited mostly to its less named end, by the egos' degrees,
// and from those between egos.
func (c *egoCounts) ties() (credited, byDegree, amongEgos float64) {
	for _, ego := range c.Sampled() {
		w, own := c.weights[ego], c.named[ego]
		byDegree, amongEgos = byDegree+w*float64(c.Graph.Degree(ego))/2, amongEgos+w*float64(own.weight)/2
		for _, v := range c.Graph.Neighbors(ego) {
			credited += w * design.Credit(float64(own.count)-float64(flag(c.IsSampled(v))), float64(c.named[v].count-1))
		}
	}
	return credited, byDegree, amongEgos
}

// wedges estimates them from every node's degree, known or not; from those centred on egos;
// and from those with two egos or more, weighted as the triangles are.
func (c *egoCounts) wedges() (all, atCentres, withTwo float64) {
	for v, named := range c.named {
		if !c.IsSampled(graph.Node(v)) {
			all, withTwo = all+named.pairs(), withTwo+named.pairs()
			continue
		}
		w, d, x := c.weights[v], float64(c.Graph.Degree(graph.Node(v))), float64(named.count)
		all, atCentres = all+d*(d-1)/2, atCentres+w*d*(d-1)/2
		withTwo += w*float64(named.weight)*(d-x+(x-1)/3) + named.pairs()/3
	}
	return all, atCentres, withTwo / (3 - 2*c.rate)
}

// triangles sums over those seen: the mean product of the weights of two of their egos; the weights of
// all their egos; and the mean of those.
func (c *egoCounts) triangles() (pairs, sums, means float64) {
	eachLink(c.Sample, c.Graph, c.Graph.Neighbors, func(a, b graph.Node, others, egos float64) {
		product, sum := c.weights[a]*c.weights[b], c.weights[a]+c.weights[b]
		// A triangle of three egos is met on each of its ties.
		pairs, sums, means = pairs+product*(others+egos/3), sums+sum*(others+egos/2), means+sum*(others/2+egos/6)
	})
	return pairs, sums, means
}

// eachLink visits each tie of g between two egos, with the numbers of non-egos and of egos that are on both their lists.
// Cost: O(the shorter list) for each.
func eachLink(s *sample.Sample, g *graph.Graph, list func(graph.Node) []graph.Node,
	visit func(a, b graph.Node, others, egos float64),
) {
	// An entry adds 1 to the low half of a sum for a non-ego, and to the high half for an ego.
	marks := make([]uint8, s.Graph.Nodes())
	adds := [4]uint64{0, 1, 1 << 32}
	for _, a := range s.Sampled() {
		own := list(a)
		for _, v := range own {
			marks[v] = uint8(1 + flag(s.IsSampled(v)))
		}
		for _, b := range g.Neighbors(a) {
			if !s.IsSampled(b) {
				continue
			}
			if other := list(b); len(other) < len(own) || len(other) == len(own) && b < a {
				var sum uint64
				for _, v := range other {
					sum += adds[marks[v]&3]
				}
				visit(a, b, float64(uint32(sum)), float64(sum>>32))
			}
		}
		for _, v := range own {
			marks[v] = 0
		}
	}
}

// observeSample estimates from the sample itself, with the model's help.
func (im *Imputer) observeSample(ctx context.Context, env run.Env) (o observation, err error) {
	if !im.wholeLists {
		return observeLists(im.sample), nil
	}
	o = observeWhole(im.sample, func(weights []float64, seen float64) (expected float64) {
		if im.model == nil {
			return math.NaN()
		}
		expected, err = im.expectedAtEgos(ctx, weights, env)
		return seen + expected
	})
	return o, err
}

// observeRepeat estimates from a repeat of the survey, in which the model's place is taken by the truth.
func (im *Imputer) observeRepeat(s *sample.Sample, whole truth) observation {
	if !im.wholeLists {
		return observeLists(s)
	}
	return observeWhole(s, func(weights []float64, _ float64) (sum float64) {
		for _, ego := range s.Sampled() {
			sum += weights[ego] * float64(whole.atNodes[ego])
		}
		return sum
	})
}

// expectedAtEgos returns the weighted sum over egos of the ties that the model expects among their non-ego alters.
// Where there are many such pairs it scores a random share of them.
func (im *Imputer) expectedAtEgos(ctx context.Context, weights []float64, env run.Env) (expected float64, _ error) {
	const mostPairs = 40_000
	s, rng, all := im.sample, env.Rand("alters", 0), 0.0
	alters := s.Graph.Filter(func(u, v graph.Node) bool { return s.IsSampled(u) && !s.IsSampled(v) })
	for _, ego := range s.Sampled() {
		all += pairsOf(alters.Degree(ego))
	}
	share, due := min(1, mostPairs/all), rng.Float64()
	var pairs []graph.Pair
	var factors []float64
	for _, ego := range s.Sampled() {
		list := alters.Neighbors(ego)
		for i := 0; i < len(list) && share == 1; i++ {
			for _, v := range list[:i] {
				pairs, factors = append(pairs, graph.Pair{U: v, V: list[i]}), append(factors, weights[ego])
			}
		}
		for due += share * pairsOf(len(list)); due >= 1 && share < 1; due-- {
			i := rng.IntN(len(list))
			j := (i + 1 + rng.IntN(len(list)-1)) % len(list)
			pairs, factors = append(pairs, graph.Pair{U: list[i], V: list[j]}), append(factors, weights[ego]/share)
		}
	}
	scores, err := link.ScorePairs(ctx, im.model.Scorer, s.Graph, pairs, env.Cores())
	for i, score := range scores {
		expected += factors[i] * clip(score)
	}
	return expected, err
}

func pairsOf(n int) float64 { return float64(n) * float64(n-1) / 2 }
