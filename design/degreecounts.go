package design

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// DegreeCounts is what a design saw of the degrees.
type DegreeCounts struct {
	Design sample.Design
	// Rate is as in sample.Sample.Rate.
	Rate       float64
	Population int
	// Counts[k] is N*ₖ, the number of nodes seen with degree k: the egos, the seeds and their neighbours,
	// the induced sample's nodes, or the ends of the ties drawn. For a walk it counts visits, by true degree.
	Counts []float64
	// Sample is nil when only the counts are known.
	Sample *sample.Sample
}

// Seen returns the number of nodes, or of a walk's visits, in Counts.
func (c *DegreeCounts) Seen() float64 { return floats.Sum(c.Counts) }

// Operator is the matrix P of Zhang, Kolaczyk and Spencer (2015), for which E[N*] = P·N: column k holds the chances
// that a node of degree k is counted at each observed degree. It is exact when each node or tie is drawn by the toss
// of a coin, and close when their number is fixed.
type Operator struct {
	// Counted returns how often a node of degree k is counted, on average.
	Counted func(k int) float64
	// TieChance is the chance that each of its ties then shows.
	TieChance float64
	// MissesZero says that a node which shows no tie is not counted after all.
	MissesZero bool
}

func atRate(rate float64) func(int) float64 { return func(int) float64 { return rate } }

// Likelihood sorts a population by what was seen of each node's degree. Its slices of counts are indexed by degree.
type Likelihood struct {
	Population int
	// MostDegree is the highest possible; 0 means one less than the Population.
	MostDegree int
	// Known counts the nodes seen in full. Typical counts them again, weighted to be like the other nodes.
	Known, Typical []float64
	// Thinned counts nodes by how many ties they showed, each with the Chance.
	Thinned []float64
	// ChanceError is relative. The likelihood takes nodes to be independent, but they share ties,
	// which acts mostly as such an error.
	Chance, ChanceError float64
	// Unreached nodes are no seed and next to none, where each node is a seed with the Chance.
	Unreached float64
	// Unseen nodes showed nothing.
	Unseen float64

	// Mean and Second are design-based estimates of the mean degree and the mean squared degree.
	Mean, Second interval.Measured
	// Checks are Known nodes that were thinned too, on which the fit can be tested and corrected.
	Checks []DegreeCheck
	// Weight is how far the likelihood holds, from 0 to 1.
	Weight float64
}

// DegreeCheck is a node of known degree that shows what it would have shown as a thinned one.
type DegreeCheck struct {
	Shown, Degree int
	// Odds is the number of thinned nodes that it stands for, and OddsError what one standard error in the response adds.
	Odds, OddsError float64
}

// Side is one of the degree distributions of a directed or two-mode network.
type Side struct {
	// Kind is "direction" or "mode", and Name "in", "out" or the mode's value.
	Kind, Name string
	mode       int32
	in, out    bool
}

// everyone is the one side of a network with one mode and no direction.
var everyone = Side{mode: graph.Missing}

// Sides lists a network's sides, or none if it has just one.
func Sides(n graph.Network) (sides []Side) {
	if n.Arcs != nil {
		return []Side{{"direction", "in", graph.Missing, true, false}, {"direction", "out", graph.Missing, false, true}}
	}
	for level := 0; n.Mode != nil && level < len(n.Mode.Levels); level++ {
		sides = append(sides, Side{Kind: "mode", Name: n.Mode.Levels[level], mode: int32(level)})
	}
	return sides
}

func (side Side) holds(n graph.Network, v graph.Node) bool {
	return side.mode == graph.Missing || n.Mode.Level(v) == side.mode
}

func (side Side) degree(n graph.Network, v graph.Node) int {
	switch {
	case side.in:
		return len(n.Arcs.In(v))
	case side.out:
		return len(n.Arcs.Out(v))
	}
	return n.Graph.Degree(v)
}

// Histogram counts the side's nodes by their degree in a network, to which isolated nodes add up to the population.
func (side Side) Histogram(n graph.Network, population int) []float64 {
	counts := []float64{float64(population - n.Graph.Nodes())}
	for v := range graph.Node(n.Graph.Nodes()) {
		if side.holds(n, v) {
			counts = interval.Tally(counts, side.degree(n, v), 1)
		}
	}
	return counts
}

// Histogram counts a sample's nodes by their degree in the ties seen.
func Histogram(s *sample.Sample) []float64 { return everyone.Histogram(s.Network, s.Population()) }

// MaxDegree is the highest degree that a distribution can list.
const MaxDegree = 20_000_000

// CheckDegree refuses a degree above MaxDegree.
func CheckDegree(degree float64) error {
	if degree <= MaxDegree {
		return nil
	}
	return fmt.Errorf("degrees would run to %.0f, and the limit is %d; check the degrees and the rate", degree, MaxDegree)
}

// CountDegrees returns what a sample shows of the degrees: its design's counts, or else those of what was reported.
func CountDegrees(s *sample.Sample) (c *DegreeCounts, err error) {
	c = &DegreeCounts{Design: s.Design(), Rate: s.Rate(), Population: s.Population(), Sample: s}
	if counter, ok := Offered[DegreeCounter](s.Design()); ok {
		c.Counts, err = counter.CountDegrees(s)
	} else {
		c.Counts, err = countReported(s)
	}
	return c, err
}

func countReported(s *sample.Sample) ([]float64, error) {
	counts := []float64{0}
	for i := range s.Sampled() {
		if err := CheckDegree(s.Reported(i)); err != nil {
			return nil, err
		}
		counts = interval.Tally(counts, int(s.Reported(i)), 1)
	}
	return counts, nil
}

// settleByCount is Settle where the counts show how many nodes were sampled.
func settleByCount(c *DegreeCounts) (err error) {
	c.Population, err = sample.SettlePopulation(c.Population, int(c.Seen()), c.Rate)
	c.Rate = c.Seen() / float64(c.Population)
	return cmp.Or(err, checkSeen(c))
}

// settleByRate is Settle where they do not.
func settleByRate(c *DegreeCounts) error {
	if c.Rate == 0 {
		return run.OptionErrorf("rate", "a histogram of the %s design does not show the rate; give `rate`", c.Design.Name())
	}
	return checkSeen(c)
}

func checkSeen(c *DegreeCounts) error {
	if c.Population > 0 && c.Seen() > float64(c.Population) {
		return fmt.Errorf("the histogram counts %v nodes, but the population is %d; correct one of them", c.Seen(), c.Population)
	}
	return nil
}

// unbiasedSquare estimates d² from x ties seen with chance p each.
func unbiasedSquare(x, p float64) float64 { return x*(x-1)/(p*p) + x/p }

// tiesOfLikelihood is Ties for a design whose likelihood has the mean degree.
func tiesOfLikelihood(d DegreeLikelihood, s *sample.Sample) interval.Measured {
	c, err := CountDegrees(s)
	if err != nil || s.Ties() == 0 {
		return interval.Measured{Value: math.NaN()}
	}
	return d.Likelihood(c).Mean.Scaled(float64(s.Population()) / 2)
}

// refuseDirection is Check for a design that has no estimators for directed or two-mode networks.
func refuseDirection(s *sample.Sample) error {
	if s.Arcs == nil && s.Mode == nil {
		return nil
	}
	return run.OptionErrorf("design", "the %s design has no estimators for directed or two-mode networks; "+
		"leave `ties=directed` and `mode` out, or use the design ego, crawl or whole", s.Design().Name())
}
