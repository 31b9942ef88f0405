package design

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// Wedges follows from the second moment. It is for networks without direction.
func (ego) Wedges(s *sample.Sample) interval.Measured {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) interval.Measured {
		ties, population := Ties(s).Value, float64(s.Population())
		m := newSideView(s, everyone).secondMoment().Scaled(population / 2)
		m.Value, m.Floor = max(m.Value, 2*ties*ties/population)-ties, 0
		if s.Protocol().Ties != sample.Both {
			m.Floor = s.Graph.Wedges()
		}
		m.Value = max(m.Value, m.Floor)
		return m
	})
}

// secondMoment blends two estimates of the mean squared degree by their variances. One counts the pairs of egos that
// named the same node, and sees every hub but needs egos who share alters. The other takes the egos' own degrees.
func (v *sideView) secondMoment() interval.Measured {
	square := func(i int) float64 { return math.Pow(float64(v.degree(v.Network, v.egos[i])), 2) }
	expected, logError, complete := square, 0.0, 1.0
	if v.Arcs == nil {
		u, guesses := guessesOf(v.Sample)
		expected, logError, complete = func(i int) float64 { return guesses[i].square() }, u.logError(), namingWeight(v.Sample)
	}
	trust, asControl := v.trustInSharedAlters()
	trust, asControl = trust*complete, asControl*(1-complete)
	// own is what an ego's weight multiplies: its expected square, less the trusted part that shared alters give too.
	own, largest := make([]float64, len(v.egos)), 0.0
	for _, i := range v.known {
		own[i], largest = expected(i)-trust*square(i), max(largest, expected(i)*(1+v.odds[i]))
	}
	total, f := v.total(v.odds, func(i int) float64 { return own[i] })
	ofResponse := math.Sqrt(v.slopeVariance(func(odds []float64) float64 { return floats.Dot(odds, own) }))
	if trust > 0 {
		sum, variance, influence := v.sharedSquares()
		total, f, ofResponse = total+trust*sum, f.plus(trust, influence), ofResponse+trust*math.Sqrt(variance)
	}
	if asControl > 0 {
		gap, influence := v.namedSquaresGap()
		total, f = total+asControl*gap, f.plus(asControl, influence)
	}
	m := interval.Measured{Value: total, Spread: v.spread(v.odds, f)}
	m.AddVariance(ofResponse*ofResponse + math.Pow(2*logError*total, 2))
	// The egos' degrees say nothing of nodes above them all.
	m.Add((1-trust-asControl)*fitted.UnseenTail.Value*largest, 1-v.Rate())
	if m.Floor = interval.Moment(v.Histogram(v.Network, v.Population()), 2); v.Protocol().Ties == sample.Both {
		m.Floor = 0
	}
	m.Value = max(m.Value, m.Floor)
	return m.Scaled(1 / v.population)
}

// trustInSharedAlters compares the two variances in a network whose ties are independent given the degrees.
// asControl is the weight of shared alters where lists are incomplete, so that they are only a control variate.
func (v *sideView) trustInSharedAlters() (trust, asControl float64) {
	switch {
	case len(v.known) == 0:
		return 1, 0
	case v.chance == 0 || v.Anonymous() || v.Clustered():
		return 0, 0
	}
	// The sums of the powers of the degrees come from the egos or, for hubs, from how often they were named.
	var ofEgos, ofNamed [5]float64
	for _, i := range v.known {
		degree := float64(v.degree(v.Network, v.egos[i]))
		for power, term := 1, 1+v.odds[i]; power < len(ofEgos); power++ {
			term *= degree
			ofEgos[power] += term
		}
	}
	for shown, count := range v.shown {
		for power, term := 1, count; power < len(ofNamed) && count > 0; power++ {
			term *= float64(shown+1-power) / v.chance
			ofNamed[power] += term
		}
	}
	// Three egos who name one node show a hub, though it takes four to estimate its fourth power.
	fourth := max(ofEgos[4], ofNamed[4], ofNamed[3]*ofNamed[3]/max(ofNamed[2], ofEgos[2], 1))
	ofOwn, ofShared := fourth, 2*max(ofEgos[2], ofNamed[2])/v.chance+4*max(ofEgos[3], ofNamed[3])
	return ofOwn / (ofOwn + ofShared + 1e-300), ofOwn / (ofOwn + ofShared/v.chance + 1e-300)
}

// sharedAlters estimates, for each node whose degree was not seen, that degree from the weights of the egos who named it.
type sharedAlters struct {
	// degrees are by node. ends is their sum, squares that of their unbiased squares, and scale what makes ends agree
	// with the estimate of the ties.
	degrees              []float32
	ends, squares, scale float64
}

func (v *sideView) isThinned(node graph.Node) bool {
	return v.holds(v.Network, node) && (v.in || v.place[node] < 0)
}

// share costs O(nodes + ties).
func (v *sideView) share(odds []float64) (a sharedAlters) {
	a.degrees = make([]float32, len(v.place))
	for i, ego := range v.egos {
		weight := 1 + odds[i]
		for _, alter := range v.list(ego) {
			before := float64(a.degrees[alter])
			if a.degrees[alter] += float32(weight); v.isThinned(alter) {
				a.ends, a.squares = a.ends+weight, a.squares+2*weight*before
			}
		}
	}
	a.scale = interval.Moment(v.shown, 1) / v.chance / max(a.ends, 1e-300)
	a.squares = a.scale*a.scale*a.squares + a.scale*a.ends
	return a
}

// sharedSquares estimates the sum of the squared degrees from those seen in full and from who named the rest.
// variance is what the error of the response adds.
func (v *sideView) sharedSquares() (sum, variance float64, f influence) {
	a := v.share(v.odds)
	// The degrees are scaled to the estimate of the ties, so an ego acts through that, and less through its own namings.
	perEnd := 2 * a.squares / max(a.scale*a.ends, 1)
	ties := controlledOf(v.Sample)
	perTie := perEnd * v.ends().Value / Ties(v.Sample).Value
	f.ego = floats.ScaleTo(make([]float64, len(v.egos)), perTie, ties.ego)
	for i, ego := range v.egos {
		weight := a.scale * (1 + v.odds[i])
		for _, alter := range v.list(ego) {
			if v.isThinned(alter) {
				f.ego[i] += weight * (2*(a.scale*float64(a.degrees[alter])-weight) + 1 - perEnd)
			}
		}
	}
	for _, i := range v.known {
		degree, implied := float64(v.degree(v.Network, v.egos[i])), a.scale*float64(a.degrees[v.egos[i]])
		impliedSquare := implied * (implied - implied/max(1, float64(v.named[v.egos[i]])) + 1)
		f.ego[i] += degree*degree - impliedSquare - perEnd*(degree-implied)
		sum += degree * degree
	}
	if v.SlopeError > 0 {
		variance = math.Pow(v.share(v.oddsAt(v.Slope+v.SlopeError)).squares-a.squares, 2)
	}
	return sum + a.squares, variance + perTie*perTie*ties.variance, f
}

// namedSquaresGap compares the squares of how often non-egos would be named by everyone with the egos' estimate of their
// sum. It is 0 on average, and shows the hubs that the egos lack or have too many of.
func (v *sideView) namedSquaresGap() (gap float64, f influence) {
	a := v.share(v.odds)
	f.ego = make([]float64, len(v.egos))
	// sign is a node's factor in the gap.
	sign := func(node graph.Node) float64 {
		switch i := v.place[node]; {
		case !v.holds(v.Network, node):
			return 0
		case i >= 0:
			return -v.odds[i]
		}
		return 1
	}
	for i, ego := range v.egos {
		weight := 1 + v.odds[i]
		for _, alter := range v.list(ego) {
			// The alter's unbiased square is the sum of these over the egos who named it.
			part := weight * (float64(a.degrees[alter]) - weight + 1)
			gap, f.ego[i] = gap+sign(alter)*part, f.ego[i]+sign(alter)*(2*part-weight)
			if j := v.place[alter]; j >= 0 && v.holds(v.Network, alter) {
				f.ego[j] -= (1 + v.odds[j]) * part
			}
		}
	}
	return gap, f
}
