package design

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Walk sees the steps of a random walk, and the degrees of the nodes on it. Its rate is the steps over the ties.
var Walk sample.Design = walk{}

type walk struct{}

func (walk) Name() string { return "walk" }

func (walk) Traits() sample.Traits {
	return sample.Traits{
		Holds:        "the steps of a random walk, in order; needs a degree column in `nodes`",
		Summary:      "a walk over %[1]s among %[3]s",
		DegreeMethod: "weighting the walk's visits by the inverse of their degree",
		Steps:        true,
	}
}

func (walk) Observed(s *sample.Sample, p graph.Pair) bool { return s.Has(p.U, p.V) }

func (walk) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	return drawWalk(whole, int(math.Round(rate*float64(whole.Graph.Ties()))), rng)
}

const degreeAttribute = "degree"

func isDegree(a graph.Attribute) bool { return strings.EqualFold(a.Name, degreeAttribute) }

// WalkDegrees returns the true degree of each node on a walk, and 0 for the others.
func WalkDegrees(s *sample.Sample) ([]int, error) {
	at := slices.IndexFunc(s.Attributes, isDegree)
	if at < 0 {
		return nil, errors.New("a walk favours nodes of high degree, and its steps alone cannot undo that; add a column named degree to --nodes, with the true degree of each node visited")
	}
	column, degrees := &s.Attributes[at], make([]int, s.Graph.Nodes())
	for v := range graph.Node(len(degrees)) {
		seen, level := s.Graph.Degree(v), column.Level(v)
		if seen == 0 {
			continue
		}
		if level == graph.Missing {
			return nil, fmt.Errorf("the walk visits %q, whose degree is missing; record it, or end the walk before that node", s.IDs.Name(v))
		}
		degree, err := strconv.ParseFloat(column.Levels[level], 64)
		if column.Numbers != nil {
			degree, err = column.Numbers[level], nil
		}
		if err != nil || degree != math.Trunc(degree) || degree < float64(seen) || degree >= float64(s.Population()) {
			return nil, fmt.Errorf("the degree of %q is given as %s, but the walk shows %d of its ties and the population is %d; correct the degree column or --population",
				s.IDs.Name(v), column.Levels[level], seen, s.Population())
		}
		degrees[v] = int(degree)
	}
	return degrees, nil
}

// Check allows a crawl to restart now and then, but not a list of ties in no order.
func (walk) Check(s *sample.Sample) error {
	if len(s.Steps()) == 0 {
		return errors.New("the walk has no steps")
	}
	var restarts []int
	for i := 1; i < len(s.Steps()); i++ {
		if s.Steps()[i].U != s.Steps()[i-1].V {
			restarts = append(restarts, i)
		}
	}
	if len(restarts) > len(s.Steps())/20 {
		step := s.Steps()[restarts[0]]
		return &sample.Contradiction{Tie: step.Sorted(), Step: restarts[0], Message: fmt.Sprintf("this step starts at %q, but the one before ended at %q, and %d of the %d steps break off like that; list the steps in order, or give --design incident for ties drawn at random",
			s.IDs.Name(step.U), s.IDs.Name(s.Steps()[restarts[0]-1].V), len(restarts), len(s.Steps()))}
	}
	_, err := WalkDegrees(s)
	return err
}

// drawWalk starts at a random end of a tie, so that the walk is stationary from
// its first step, within the component that has the most ties.
func drawWalk(whole graph.Network, steps int, rng *rand.Rand) (*sample.Sample, error) {
	if steps == 0 {
		return nil, errors.New("the walk would have no steps; raise the rate")
	}
	g := whole.Graph
	component, ends := largestComponent(g)
	end, at := rng.IntN(ends), 0
	for ; end >= g.Degree(component[at]); at++ {
		end -= g.Degree(component[at])
	}
	spec := sample.Spec{Design: Walk, Population: g.Nodes(), Steps: make([]graph.Pair, steps)}
	for i, v := 0, component[at]; i < steps; i++ {
		spec.Steps[i] = graph.Pair{U: v, V: g.Neighbors(v)[rng.IntN(g.Degree(v))]}
		v = spec.Steps[i].V
	}
	whole.Graph = graph.New(g.Nodes(), spec.Steps)

	var degrees []int
	for v := range graph.Node(g.Nodes()) {
		if whole.Graph.Degree(v) > 0 {
			degrees = append(degrees, g.Degree(v))
		}
	}
	slices.Sort(degrees)
	degrees = slices.Compact(degrees)
	seen := graph.Attribute{Name: degreeAttribute, Codes: slices.Repeat([]int32{graph.Missing}, g.Nodes())}
	for _, degree := range degrees {
		seen.Levels, seen.Numbers = append(seen.Levels, strconv.Itoa(degree)), append(seen.Numbers, float64(degree))
	}
	for v := range graph.Node(g.Nodes()) {
		if level, _ := slices.BinarySearch(degrees, g.Degree(v)); whole.Graph.Degree(v) > 0 {
			seen.Codes[v] = int32(level)
		}
	}
	whole.Attributes = append(slices.DeleteFunc(slices.Clone(whole.Attributes), isDegree), seen)
	return sample.Assemble(whole, spec), nil
}

// largestComponent returns the component with the most ties, and the sum of its degrees.
func largestComponent(g *graph.Graph) (largest []graph.Node, mostEnds int) {
	seen, order := make([]bool, g.Nodes()), make([]graph.Node, 0, g.Nodes())
	for root := range graph.Node(g.Nodes()) {
		if seen[root] {
			continue
		}
		start, ends := len(order), 0
		seen[root], order = true, append(order, root)
		for next := start; next < len(order); next++ {
			for _, v := range g.Neighbors(order[next]) {
				if ends++; !seen[v] {
					seen[v], order = true, append(order, v)
				}
			}
		}
		if ends > mostEnds {
			largest, mostEnds = order[start:], ends
		}
	}
	return largest, mostEnds
}
