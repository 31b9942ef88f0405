package frontier

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
)

// usualSlopes returns those of the tuning networks, to which a short crawl's slopes shrink. A node with many queried
// siblings lies where a walk has lingered; in another crawl it may only have come late in its namer's list.
func usualSlopes(gait Gait) []float64 {
	slopes := features{logNamed: 0.83, namedOnce: 0.32, logProgress: -0.22, namerDegree: -0.09}
	if gait == Jumping {
		slopes[siblingDegree], slopes[siblingNamed] = 0.3, -0.2
	} else {
		slopes[siblingDegree], slopes[siblingNamed], slopes[siblingQueried] = 0.73, -0.46, -1.56
	}
	return slopes[:]
}

const (
	slopePrecision = 20
	mostExamples   = 20_000
)

// learnt is what a crawl shows without the size of the population.
type learnt struct {
	Crawl
	Gait    Gait
	order   []graph.Node
	queried []bool
	// named counts each node's namers, and namedBefore those that each of order had when it was queried.
	named, namedBefore []int32
	// seen counts the queried nodes by degree, and ends sums their degrees.
	seen []float64
	ends float64
	// returned is the share of the arcs between queried nodes that are returned, or 1 without direction.
	returned float64

	// hidden is the number of ties that each node of the frontier is predicted to hide.
	hidden []float32
	// frontier counts its nodes, and once and twice those named so often.
	frontier, once, twice float64
	// shownEnds and hiddenEnds make up the sum of its degrees, and hiddenByOnce is the part of those named once.
	shownEnds, hiddenEnds, hiddenByOnce float64
	// harmonicOnce is the harmonic mean of the degrees of those named once. Were ties named independently,
	// that would be the mean degree of the nodes never named.
	harmonicOnce float64
	// variation is the squared coefficient of variation of hidden ties about their prediction,
	// for a node named once; it falls with further namings.
	variation float64
}

func learn(c Crawl, order []graph.Node) *learnt {
	l := &learnt{Crawl: c, Gait: c.gait(), order: order, hidden: make([]float32, c.Lists.Nodes()), harmonicOnce: 1}
	r := newReplay(c, order)
	var examples []example
	stride := len(order)/mostExamples + 1
	for i, v := range order {
		if r.named[v] > 0 && i%stride == 0 {
			// The later a query came, the more it is like those that would have come next.
			x, weight := r.describe(v), 2*float64(i)/float64(len(order))
			examples = append(examples, example{x[:], max(0, c.Degrees[v]-c.shown(float64(r.named[v]))), weight})
		}
		l.namedBefore, l.seen = append(l.namedBefore, r.named[v]), interval.Tally(l.seen, int(c.Degrees[v]), 1)
		r.query(v)
	}
	l.queried, l.named, l.ends = r.queried, r.named, r.ends
	l.returned = l.reciprocity()
	l.predictFrontier(r, examples)
	return l
}

func (l *learnt) reciprocity() float64 {
	arcs, returned := 1.0, 1.0
	for i := 0; i < len(l.order) && l.Directed; i++ {
		for _, w := range l.Lists.Neighbors(l.order[i]) {
			if !l.queried[w] {
				continue
			}
			if arcs++; l.Lists.Has(w, l.order[i]) {
				returned++
			}
		}
	}
	return returned / arcs
}

func (l *learnt) predictFrontier(r *replay, examples []example) {
	beta := regress(examples, usualSlopes(l.Gait), slopePrecision)
	inverse := l.learnSpread(examples, beta)
	inverses := 0.0
	for v := range graph.Node(len(l.named)) {
		if l.queried[v] || l.named[v] == 0 {
			continue
		}
		x := r.describe(v)
		hidden := predict(beta, x[:])
		l.hidden[v] = float32(hidden)
		l.frontier, l.hiddenEnds = l.frontier+1, l.hiddenEnds+hidden
		l.shownEnds += l.shown(float64(l.named[v]))
		switch l.named[v] {
		case 1:
			l.once, l.hiddenByOnce = l.once+1, l.hiddenByOnce+hidden
			inverses += min(1, predict(inverse, []float64{1, math.Log1p(hidden)}))
		case 2:
			l.twice++
		}
	}
	if l.once > 0 {
		l.harmonicOnce = l.once / inverses
	}
}

// learnSpread measures how hidden ties vary about their prediction. It returns the regression of
// 1/(1 + hidden) on log(1 + predicted), for which nodes that were named once count most.
func (l *learnt) learnSpread(examples []example, beta []float64) []float64 {
	inverses := make([]example, len(examples))
	// The prior is a geometric distribution, with the weight of five examples.
	excess, expected := 5.0, 5.0
	for i, e := range examples {
		mean := predict(beta, e.x)
		inverses[i] = example{[]float64{1, math.Log1p(mean)}, 1 / (1 + e.y), e.weight * (0.3 + 2.7*e.x[namedOnce])}
		weight := e.weight / ((1 + mean) * (1 + mean))
		excess += weight * ((e.y-mean)*(e.y-mean) - mean)
		expected += weight * mean * mean / math.Exp(e.x[logNamed]/2)
	}
	l.variation = max(0, excess/expected)
	return regress(inverses, []float64{0, -0.8}, 1)
}

// missed returns two estimates of how many nodes within the crawl's range were never named. Robbins's (1956)
// carries the hidden ties of those named once over to them; Chao's (1987) is a lower bound from counts alone.
func (l *learnt) missed() (robbins, chao float64) {
	odds := l.once / (2 * (l.twice + 1))
	if chao = l.once * odds; l.Directed {
		return chao, chao
	}
	return l.hiddenByOnce * odds / l.harmonicOnce, chao
}

// reached counts the nodes that were queried or named.
func (l *learnt) reached() float64 { return float64(len(l.order)) + l.frontier }

// Frontier counts the nodes that were named but not queried.
func (m *Model) Frontier() int { return int(m.frontier) }
