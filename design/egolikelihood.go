package design

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

func (ego) CountDegrees(s *sample.Sample) ([]float64, error) { return countReported(s) }

func (ego) Operator(c *DegreeCounts) Operator { return Operator{Counted: atRate(c.Rate), TieChance: 1} }

func (ego) Settle(c *DegreeCounts) error { return settleByCount(c) }

// Likelihood takes how often each non-ego was named to be binomial in its degree. That holds as far as lists are
// complete and egos were drawn one by one; Degrees serves for the rest.
func (e ego) Likelihood(c *DegreeCounts) Likelihood {
	if c.Sample != nil {
		l := e.Side(c.Sample, everyone)
		l.Weight = namingWeight(c.Sample)
		return l
	}
	n := c.Seen()
	l := Likelihood{Population: c.Population, Known: c.Counts, Typical: c.Counts, Chance: c.Rate, Weight: 1}
	l.Unseen = float64(c.Population) - n
	l.Mean.Value, l.Second.Value = interval.Moment(c.Counts, 1)/n, interval.Moment(c.Counts, 2)/n
	for k, count := range c.Counts {
		l.Mean.Add((float64(k)-l.Mean.Value)/n, count*(1-c.Rate))
		l.Second.Add((float64(k)*float64(k)-l.Second.Value)/n, count*(1-c.Rate))
	}
	return l
}

// namingWeight says how far the times that nodes were named show their degrees. It fades as the lists lack more ties,
// so that no one row changes the estimator.
func namingWeight(s *sample.Sample) float64 {
	if s.Anonymous() || s.Clustered() {
		return 0
	} else if s.Arcs != nil {
		return 1
	}
	const halfAt, negligible = 0.04, 0.1
	u, guesses := guessesOf(s)
	var listed, expected float64
	for i, g := range guesses {
		listed += u.shares[i] * float64(s.Graph.Degree(u.egos[i]))
		expected += u.shares[i] * g.degree()
	}
	lacking := (expected - listed) / max(expected, 1e-300)
	return max(0, 1/(1+math.Pow(lacking/halfAt, 2))-negligible) / (1 - negligible)
}

// sideView is one side of an ego sample. Known are the places of the egos whose degree on it was seen in full.
type sideView struct {
	*Response
	Side
	known      []int
	population float64
	// shown counts the other nodes by how many ties they showed, each with the chance.
	shown  []float64
	chance float64
}

func newSideView(s *sample.Sample, side Side) *sideView {
	r := ResponseOf(s)
	v := &sideView{Response: r, Side: side, shown: []float64{float64(r.Population() - len(r.place))}}
	var knownEnds float64
	for node, i := range r.place {
		switch degree := side.degree(r.Network, graph.Node(node)); {
		case !side.holds(r.Network, graph.Node(node)):
		case i >= 0 && !side.in:
			v.known, knownEnds = append(v.known, int(i)), knownEnds+float64(degree)
		default:
			v.shown = interval.Tally(v.shown, degree, 1)
		}
	}
	v.population = float64(len(v.known)) + floats.Sum(v.shown)
	// Half a tie more keeps the chance of a tiny sample near its rate.
	shownEnds := interval.Moment(v.shown, 1)
	v.chance = min((shownEnds+r.Rate()/2)/(max(v.ends().Value-knownEnds, shownEnds)+0.5), (1+r.Rate())/2)
	if shownEnds == 0 && side != everyone {
		v.chance = 0
	}
	return v
}

// ends estimates the sum of the side's degrees.
func (v *sideView) ends() interval.Measured {
	if v.Side == everyone {
		return Ties(v.Sample).Scaled(2)
	}
	return Ties(v.Sample)
}

// Side costs O(nodes + ties).
func (ego) Side(s *sample.Sample, side Side) Likelihood {
	v := newSideView(s, side)
	l := Likelihood{Population: int(v.population), Chance: v.chance, Thinned: v.shown, Weight: 1}
	l.Mean, l.Second = v.ends().Scaled(1/v.population), v.secondMoment()
	if side.mode != graph.Missing {
		l.MostDegree = s.Population() - l.Population
	}
	if v.chance == 0 {
		l.Thinned, l.Unseen = nil, floats.Sum(v.shown)
	}
	if len(v.known) == 0 {
		l.ChanceError = math.Hypot(math.Sqrt(l.Mean.Variance())/l.Mean.Value, math.Sqrt((1-v.chance)/(interval.Moment(v.shown, 1)+1)))
		return l
	}
	moved := v.oddsAt(v.Slope + v.SlopeError)
	var sum, squares float64
	for _, i := range v.known {
		sum, squares = sum+v.odds[i], squares+v.odds[i]*v.odds[i]
	}
	for _, i := range v.known {
		ego := v.egos[i]
		check := DegreeCheck{Degree: v.degree(v.Network, ego), Odds: v.odds[i], OddsError: moved[i] - v.odds[i]}
		if v.chance > 0 {
			check.Shown = min(int(v.named[ego]), check.Degree)
		}
		l.Known, l.Checks = interval.Tally(l.Known, check.Degree, 1), append(l.Checks, check)
		l.Typical = interval.Tally(l.Typical, check.Degree, v.odds[i]*sum/max(squares, 1e-300)) // Kish's effective size
	}
	return l
}
