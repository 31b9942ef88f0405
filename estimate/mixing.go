package estimate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// MostLevels is the most values that the attribute of a mixing matrix may have.
const MostLevels = 1000

// Mixing is the number of ties between the nodes with each two values of an attribute.
type Mixing struct {
	Attribute string `json:"attribute"`
	// Levels ends with "(missing)" if some nodes have no value.
	Levels []string `json:"levels"`
	// Ties is symmetric, and a tie within one level counts once, unless Directed: a row then holds the arcs from its level.
	Ties     [][]interval.Estimate `json:"ties"`
	Directed bool                  `json:"directed,omitempty"`
	// Contacts[i][j] is the mean number of contacts in level j of a person in level i, and Sizes counts those people.
	// Only diaries of anonymous alters give them.
	Contacts [][]interval.Estimate `json:"contacts,omitempty"`
	Sizes    []interval.Number     `json:"sizes,omitempty"`
}

func findAttribute(s *sample.Sample, name string) (*graph.Attribute, error) {
	a := s.Attribute(name)
	if a == nil {
		var names []string
		for _, other := range s.Attributes {
			names = append(names, other.Name)
		}
		return nil, fmt.Errorf("there is no attribute %q; the roster (`nodes`) has %s", name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	if len(a.Levels) > MostLevels {
		return nil, fmt.Errorf("the attribute %s has %d values, and a mixing matrix takes up to %d; group them first",
			a.Name, len(a.Levels), MostLevels)
	}
	return a, nil
}

// pairChance returns the share of the pairs between two sets of nodes that a sample sees, given the shares sampled.
func pairChance(s *sample.Sample) (func(first, second float64) float64, error) {
	sampler, samplesPairs := s.Design().(design.PairSampler)
	switch {
	case s.IsExact():
		return func(_, _ float64) float64 { return 1 }, nil
	case s.Anonymous():
		return nil, errors.New("a mixing matrix of anonymous alters needs their attributes")
	case s.Traits().Egocentric && s.Arcs != nil:
		return func(first, _ float64) float64 { return first }, nil
	case s.Traits().Egocentric:
		return func(first, second float64) float64 { return 1 - (1-first)*(1-second) }, nil
	case samplesPairs:
		return func(first, second float64) float64 { return sampler.PairChance(s, first, second) }, nil
	}
	return nil, fmt.Errorf("the %s design does not show a mixing matrix; an ego sample would", s.Design().Name())
}

// classTies counts what a sample saw between the classes of an attribute. The last class is that without a value.
type classTies struct {
	classes int
	// rates are the chances that a tie's end in each class is at a sampled node.
	sizes, sampled, rates []float64
	// ends[i·classes + j] sums the ties from class i to class j. sums and squares are over the sampled nodes of i.
	ends, sums, squares []float64
}

// countClassTies costs O(ties + levels²).
func countClassTies(s *sample.Sample, a *graph.Attribute) *classTies {
	k := len(a.Levels) + 1
	class := func(v graph.Node) int { return (int(a.Level(v)) + k) % k }
	c := &classTies{classes: k, sizes: make([]float64, k), sampled: make([]float64, k)}
	c.ends, c.sums, c.squares = make([]float64, k*k), make([]float64, k*k), make([]float64, k*k)
	c.sizes[k-1] = float64(s.Population() - s.Graph.Nodes())
	rows, own := s.Graph, make([]float64, k)
	if s.Arcs != nil {
		rows, _ = s.Arcs.Rows()
	}
	for v := range graph.Node(rows.Nodes()) {
		i := class(v)
		c.sizes[i]++
		for _, w := range rows.Neighbors(v) {
			if j := class(w); s.IsSampled(v) {
				c.squares[i*k+j] += 2*own[j] + 1
				c.sums[i*k+j]++
				own[j]++
			}
			c.ends[i*k+class(w)]++
		}
		for _, w := range rows.Neighbors(v) {
			own[class(w)] = 0
		}
	}
	// Within a class, the weights say how much more often its well connected were sampled.
	weights, ends, weightedEnds := make([]float64, k), make([]float64, k), make([]float64, k)
	for at, weight := range design.Weights(s) {
		v := s.Sampled()[at]
		i, degree := class(v), float64(rows.Degree(v)+1)
		c.sampled[i], weights[i] = c.sampled[i]+1, weights[i]+weight
		ends[i], weightedEnds[i] = ends[i]+degree, weightedEnds[i]+weight*degree
	}
	for i, size := range c.sizes {
		c.rates = append(c.rates, min(1, ends[i]*weights[i]/max(weightedEnds[i]*size, 1e-300)))
	}
	return c
}

// scatter is the variance of the ties to class j that class i's sample holds.
func (c *classTies) scatter(i, j int) float64 {
	n, sum := c.sampled[i], c.sums[i*c.classes+j]
	if n < 2 {
		return sum
	}
	return (c.squares[i*c.classes+j] - sum*sum/n) * n / (n - 1) * (1 - n/c.sizes[i])
}

// cell divides the ties seen between two classes by the share of their pairs that was seen.
func (c *classTies) cell(i, j int, directed bool, chance func(first, second float64) float64) interval.Measured {
	pairs, ends, second := c.sizes[i]*c.sizes[j], 1.0, c.rates[j]
	if i == j && pairs > 1 {
		pairs, second = pairs-c.sizes[i], max(0, (second*c.sizes[j]-1)/(c.sizes[j]-1))
		if chance(1, 0) > 0 { // the other end matters only if the first was not sampled
			second = min(1, c.rates[j]*c.sizes[j]/(c.sizes[j]-1))
		}
	}
	if i == j && !directed {
		ends = 2
	}
	seen, share := c.ends[i*c.classes+j]/ends, chance(c.rates[i], second)
	m := interval.Measured{Value: seen / share, Floor: seen, Ceiling: pairs / ends}
	if pairs == 0 || i == j && c.sizes[i] == 1 {
		return interval.Certain(0)
	}
	// Of the ties seen at a sampled node, this share would have been missed without it.
	missed := func(with, without float64) float64 { return 1 - without/max(with, 1e-300) }
	variance := math.Pow(missed(chance(1, c.rates[j]), chance(0, c.rates[j])), 2) * c.scatter(i, j)
	variance += math.Pow(missed(chance(c.rates[i], 1), chance(c.rates[i], 0)), 2) * c.scatter(j, i)
	// It is never less than if the ties were independent; the 2 keeps an empty cell's interval open.
	m.AddVariance(max(variance/ends, (seen+2)*(1-share)) / (share * share))
	return m
}

// MixingMatrix estimates the ties between the values of an attribute. They sum to the one estimate of all ties,
// which takes every kind of tie to go unreported alike. Cost: O(ties + levels²).
func MixingMatrix(s *sample.Sample, attribute string, level float64) (*Mixing, error) {
	a, err := findAttribute(s, attribute)
	if err != nil {
		return nil, err
	}
	chance, err := pairChance(s)
	if err != nil {
		return nil, err
	}
	c, m := countClassTies(s, a), &Mixing{Attribute: a.Name, Levels: slices.Clone(a.Levels), Directed: s.Arcs != nil}
	if c.sizes[c.classes-1] > 0 {
		m.Levels = append(m.Levels, "(missing)")
	}
	cells := map[[2]int]interval.Measured{}
	var seen, estimated float64
	for i := range m.Levels {
		for j := range m.Levels {
			if cell := c.cell(i, j, m.Directed, chance); m.Directed || i <= j {
				if s.Mode != nil && s.Mode.Name == a.Name && i == j {
					cell = interval.Certain(0)
				}
				cells[[2]int{i, j}], seen, estimated = cell, seen+cell.Floor, estimated+cell.Value
			}
		}
	}
	for range m.Levels {
		m.Ties = append(m.Ties, make([]interval.Estimate, len(m.Levels)))
	}
	match := matchTotal(s, seen, estimated)
	for at, cell := range cells {
		e := match(cell).At(cmp.Or(level, interval.DefaultLevel))
		if !e.Defined() {
			e = interval.Undefined("no such pair was observed")
		}
		if m.Ties[at[0]][at[1]] = e; !m.Directed {
			m.Ties[at[1]][at[0]] = e
		}
	}
	return m, nil
}

// matchTotal returns what scales a cell so that all sum to the estimate of the ties.
func matchTotal(s *sample.Sample, seen, estimated float64) func(interval.Measured) interval.Measured {
	all := design.Ties(s)
	return func(m interval.Measured) interval.Measured {
		switch {
		case math.IsNaN(estimated+all.Value) || estimated == 0 || s.IsExact():
		case s.OneWay() || s.AddsUnreported() || s.Protocol().Symmetrised || s.Clustered() || s.Traits().Adaptive:
			// The total then has errors that the cells' own scatter does not show.
			floor, ceiling := m.Floor, m.Ceiling
			m = m.Scaled(all.Value / estimated)
			m.AddEstimate(m.Value*m.Value*all.Variance()/(all.Value*all.Value), all.Freedom())
			m.Floor, m.Ceiling = min(floor, m.Value), ceiling
		case estimated > seen:
			m.Value = m.Floor + (m.Value-m.Floor)*(all.Value-seen)/(estimated-seen)
		}
		return m
	}
}
