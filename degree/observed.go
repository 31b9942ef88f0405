package degree

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// MaxDegree is the highest degree that a distribution can list.
const MaxDegree = 20_000_000

// Observed is what a design saw of the degrees.
type Observed struct {
	Design sample.Design
	// Rate is as in sample.Sample.Rate.
	Rate       float64
	Population int
	// Counts[k] is N*ₖ, the number of nodes seen with degree k: the egos, the
	// seeds and their neighbours, the induced sample's nodes, or the ends of the
	// ties drawn. For a walk it counts visits, by true degree.
	Counts []float64

	// sample is nil when only the counts are known.
	sample *sample.Sample
}

// Histogram returns how many nodes of a graph have each degree.
func Histogram(g *graph.Graph) (counts []float64) {
	for v := range graph.Node(g.Nodes()) {
		counts = interval.Tally(counts, g.Degree(v), 1)
	}
	return counts
}

// Observe counts the degrees in a sample, and keeps its ties for the estimators that can use them.
func Observe(s *sample.Sample) (*Observed, error) {
	o := &Observed{Design: s.Design(), Rate: s.Rate(), Population: s.Population(), Counts: []float64{0}, sample: s}
	switch s.Design() {
	case design.Whole:
		o.Counts = interval.Tally(Histogram(s.Graph), 0, float64(s.Population()-s.Graph.Nodes()))
	case design.Incident:
		o.Counts = Histogram(s.Graph)
		o.Counts[0] = 0
	case design.Snowball:
		for v, seeds := range design.SeedsNear(s) {
			if seeds > 0 {
				o.Counts = interval.Tally(o.Counts, s.Graph.Degree(graph.Node(v)), 1)
			}
		}
	case design.Walk:
		degrees, err := design.WalkDegrees(s)
		if err != nil {
			return nil, err
		}
		if top := slices.Max(degrees); top > MaxDegree {
			return nil, errTooHigh(top)
		}
		for _, step := range s.Steps() {
			o.Counts = interval.Tally(o.Counts, degrees[step.V], 1)
		}
	default:
		for i, v := range s.Sampled() {
			count := s.Graph.Degree(v)
			if design.ReportsOf(s) != nil {
				count = int(design.ReportsOf(s).Counts[i])
			}
			if count > MaxDegree {
				return nil, errTooHigh(count)
			}
			o.Counts = interval.Tally(o.Counts, count, 1)
		}
	}
	return o, nil
}

func errTooHigh(degree int) error {
	return fmt.Errorf("degrees would run to %d, and the limit is %d; check the degrees and the rate", degree, MaxDegree)
}

// FromCounts describes a sample of which only the counts by degree are known.
// Where the counts show how many nodes were sampled (ego and induced), one of
// rate and population may be 0. A walk needs no rate.
func FromCounts(counts []float64, how sample.Design, rate float64, population int) (*Observed, error) {
	if slices.ContainsFunc(counts, func(count float64) bool { return !(count >= 0) || math.IsInf(count, 0) }) {
		return nil, errors.New("a count of nodes is negative or not a number")
	}
	o := &Observed{Design: how, Rate: rate, Population: population, Counts: slices.Clone(counts)}
	if len(counts) > 0 && how == design.Incident {
		o.Counts[0] = 0 // implied by the population
	}
	for len(o.Counts) > 0 && o.Counts[len(o.Counts)-1] == 0 {
		o.Counts = o.Counts[:len(o.Counts)-1]
	}
	if len(o.Counts) == 0 {
		return nil, errors.New("the histogram counts no nodes")
	}
	return o, o.settle()
}

func (o *Observed) settle() (err error) {
	seen := o.seen()
	if o.Rate != 0 {
		if err := sample.CheckRate(o.Rate); err != nil {
			return err
		}
	}
	switch o.Design {
	case design.Whole:
		o.Rate, o.Population = 1, max(o.Population, int(seen))
		o.Counts[0] += float64(o.Population) - seen
	case design.Ego, design.Induced:
		if o.Population, err = sample.SettlePopulation(o.Population, int(seen), o.Rate); err != nil {
			return err
		}
		o.Rate = seen / float64(o.Population)
	case design.Walk:
		if o.Counts[0] > 0 {
			return errors.New("a walk cannot visit a node of degree 0; count the visits to nodes of each true degree")
		}
		seen = 0 // visits may repeat
	default:
		if o.Rate == 0 {
			return fmt.Errorf("a histogram of the %s design does not show the rate; give --rate", o.Design.Name())
		}
	}
	top := len(o.Counts) - 1
	switch {
	case o.Population == 0:
		return fmt.Errorf("a histogram of the %s design does not show the size of the population; give --population", o.Design.Name())
	case seen > float64(o.Population):
		return fmt.Errorf("the histogram counts %v nodes, but the population is %d; correct one of them", seen, o.Population)
	case top >= o.Population || o.Design == design.Induced && float64(top) >= seen:
		return fmt.Errorf("a degree of %d needs more nodes than there are; check the order of the columns, the design and the population", top)
	}
	return nil
}

// reports returns how the sample falls short of an ideal one, or nil.
func (o *Observed) reports() *design.Reports {
	if o.sample == nil {
		return nil
	}
	return design.ReportsOf(o.sample)
}

// seen returns the number of nodes, or a walk's visits, in Counts.
func (o *Observed) seen() float64 { return floats.Sum(o.Counts) }

// thinned reports whether the design sees only a share of a node's ties.
func (o *Observed) thinned() bool { return o.Design == design.Induced || o.Design == design.Incident }

// tieChance returns the chance that a thinning design sees each tie of a node that it sees.
func (o *Observed) tieChance() float64 {
	if o.Design == design.Induced && o.Rate < 1 {
		return (o.seen() - 1) / float64(o.Population-1)
	}
	return o.Rate
}

// withUnseen returns the counts with the nodes that the incident design missed, at degree 0.
func (o *Observed) withUnseen() []float64 {
	counts := slices.Clone(o.Counts)
	if o.Design == design.Incident {
		counts[0] = float64(o.Population) - o.seen()
	}
	return counts
}
