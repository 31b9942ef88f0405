package design

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// A walk sees its own steps, and the degrees of the nodes on it. Its rate is the steps over the ties.
var (
	// Walk moves to a random neighbour, and so visits nodes in proportion to their degree.
	Walk sample.Design = walk{}
	// MetropolisWalk rejects some moves to nodes of higher degree, and so visits all nodes alike.
	// A rejected move is a step from a node to itself.
	MetropolisWalk sample.Design = walk{metropolis: true}
)

type walk struct{ metropolis bool }

// WalkKinds lists the names that WalkOfKind takes.
func WalkKinds() []string { return []string{"simple", "mh"} }

// WalkOfKind returns the design that a walk becomes under the named rule for its steps.
// A crawl stays as it is, since its order shows the rule.
func WalkOfKind(d sample.Design, kind string) (sample.Design, error) {
	at := slices.Index(WalkKinds(), strings.ToLower(strings.TrimSpace(kind)))
	if at < 0 {
		return nil, run.OptionErrorf("walk", "`walk` is %q; give one of %s", kind, strings.Join(WalkKinds(), ", "))
	}
	switch d.(type) {
	case walk:
		return walk{metropolis: at == 1}, nil
	case *crawl:
		return d, nil
	}
	return nil, run.OptionErrorf("walk", "`walk` says how a walk moved; give `design=walk` too")
}

func (w walk) Name() string {
	if w.metropolis {
		return "mh-walk"
	}
	return "walk"
}

func (w walk) Traits() sample.Traits {
	traits := sample.Traits{
		Holds:        "the steps of a random walk, in order; needs a degree column in `nodes`",
		Summary:      "a walk over %[1]s among %[3]s",
		DegreeMethod: "weighting the nodes on the walk by the inverse of their chance of a visit",
		Steps:        true, EstimatesPopulation: true,
	}
	if w.metropolis {
		traits.Holds = "the steps of a Metropolis-Hastings walk, a rejected move as a step from a node to itself"
	}
	return traits
}

func (walk) Observed(s *sample.Sample, p graph.Pair) bool { return s.Has(p.U, p.V) }

// A stepRule returns where a walk goes from a node that lists some others.
type stepRule func(n graph.Network, from graph.Node, rng *rand.Rand) graph.Node

func simpleStep(n graph.Network, from graph.Node, rng *rand.Rand) graph.Node {
	list := listOf(n, from)
	return list[rng.IntN(len(list))]
}

func metropolisStep(n graph.Network, from graph.Node, rng *rand.Rand) graph.Node {
	to := simpleStep(n, from, rng)
	if rng.Float64()*float64(len(listOf(n, to))) < float64(len(listOf(n, from))) {
		return to
	}
	return from
}

func (w walk) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	return w.draw(whole, int(math.Round(rate*float64(whole.Graph.Ties()))), nil, rng)
}

// Repeat takes as many steps, in as many walks.
func (w walk) Repeat(s *sample.Sample, whole graph.Network, rng *rand.Rand) (*sample.Sample, error) {
	return w.draw(whole, len(s.Steps()), s.WalkStarts(), rng)
}

// draw starts each walk as if it had long been under way, within the component that has the most ties.
func (w walk) draw(whole graph.Network, steps int, starts []int, rng *rand.Rand) (*sample.Sample, error) {
	g := whole.Graph
	if steps == 0 || g.Ties() == 0 {
		return nil, run.OptionErrorf("rate", "the walk would have no steps; raise the rate")
	}
	whole.Arcs = nil
	component, ends := largestComponent(g)
	step, start := simpleStep, func() graph.Node {
		end, at := rng.IntN(ends), 0
		for ; end >= g.Degree(component[at]); at++ {
			end -= g.Degree(component[at])
		}
		return component[at]
	}
	if w.metropolis {
		step, start = metropolisStep, func() graph.Node { return component[rng.IntN(len(component))] }
	}
	spec := sample.Spec{Design: w, Population: g.Nodes(), Steps: make([]graph.Pair, steps), WalkStarts: starts}
	visited := make([]bool, g.Nodes())
	for i, v := 0, start(); i < steps; i++ {
		if _, again := slices.BinarySearch(starts, i); again {
			v = start()
		}
		spec.Steps[i] = graph.Pair{U: v, V: step(whole, v, rng)}
		visited[v], v = true, spec.Steps[i].V
		visited[v] = true
	}
	whole.Graph = graph.New(g.Nodes(), spec.Steps)
	whole.Attributes = append(slices.DeleteFunc(slices.Clone(whole.Attributes), isDegree), degreesOf(visited, g))
	return sample.Assemble(whole, spec), nil
}

const degreeAttribute = "degree"

func isDegree(a graph.Attribute) bool { return strings.EqualFold(a.Name, degreeAttribute) }

// degreesOf returns the attribute that holds the degrees of the marked nodes.
func degreesOf(marked []bool, g *graph.Graph) graph.Attribute {
	var degrees []int
	for v := range graph.Node(g.Nodes()) {
		if marked[v] {
			degrees = append(degrees, g.Degree(v))
		}
	}
	slices.Sort(degrees)
	degrees = slices.Compact(degrees)
	column := graph.Attribute{Name: degreeAttribute, Codes: slices.Repeat([]int32{graph.Missing}, g.Nodes())}
	for _, degree := range degrees {
		column.Levels, column.Numbers = append(column.Levels, strconv.Itoa(degree)), append(column.Numbers, float64(degree))
	}
	for v := range graph.Node(g.Nodes()) {
		if level, _ := slices.BinarySearch(degrees, g.Degree(v)); marked[v] {
			column.Codes[v] = int32(level)
		}
	}
	return column
}

// WalkDegrees returns the true degree of each node on a walk, and 0 for the others.
func WalkDegrees(s *sample.Sample) ([]int, error) {
	column := s.Attribute(degreeAttribute)
	if column == nil {
		return nil, errors.New("a walk's steps do not show the degrees of its nodes; add a column named degree to " +
			"`nodes`, with the true degree of each node visited, or give `design=crawl` if the file holds all their ties")
	}
	degrees := make([]int, s.Graph.Nodes())
	for _, step := range s.Steps() {
		for _, v := range [2]graph.Node{step.U, step.V} {
			if degrees[v] > 0 {
				continue
			}
			var err error
			if degrees[v], err = recordedDegree(s, column, v); err != nil {
				return nil, err
			}
		}
	}
	return degrees, nil
}

func recordedDegree(s *sample.Sample, column *graph.Attribute, v graph.Node) (int, error) {
	level, seen := column.Level(v), max(1, s.Graph.Degree(v))
	if level == graph.Missing {
		return 0, fmt.Errorf("the walk visits %q, whose degree is missing; record it, or end the walk before that node",
			s.IDs.Name(v))
	}
	degree, err := strconv.ParseFloat(column.Levels[level], 64)
	if column.Numbers != nil {
		degree, err = column.Numbers[level], nil
	}
	given := func() string {
		return fmt.Sprintf("the degree of %q is given as %s", s.IDs.Name(v), column.Levels[level])
	}
	switch {
	case err != nil || degree != math.Trunc(degree) || degree < float64(seen) || degree > graph.MaxNodes:
		return 0, fmt.Errorf("%s, but the walk shows %d of its ties; correct the degree column", given(), seen)
	case s.PopulationKnown() && degree >= float64(s.Population()):
		return 0, fmt.Errorf("%s, but the population is %d; correct the degree column or `population`",
			given(), s.Population())
	}
	return int(degree), nil
}

// Check allows a walk to start again now and then, but not a list of ties in no order, or the wrong kind of walk.
func (w walk) Check(s *sample.Sample) error {
	steps := s.Steps()
	if len(steps) == 0 {
		return errors.New("the walk has no steps")
	}
	var breaks []int
	for i := 1; i < len(steps); i++ {
		if _, starts := slices.BinarySearch(s.WalkStarts(), i); !starts && steps[i].U != steps[i-1].V {
			breaks = append(breaks, i)
		}
	}
	if len(breaks) > len(steps)/20 {
		at := breaks[0]
		return &sample.Contradiction{Tie: steps[at].Sorted(), Step: at, Message: fmt.Sprintf(
			"this step starts at %q, but the one before ended at %q, and %d of the %d steps break off like that; list "+
				"the steps in order, tell several walks apart with `walk-id`, "+
				"or give `design=incident` for ties drawn at random",
			s.IDs.Name(steps[at].U), s.IDs.Name(steps[at-1].V), len(breaks), len(steps))}
	}
	degrees, err := WalkDegrees(s)
	if err != nil {
		return err
	}
	return cmp.Or(CheckDegree(float64(slices.Max(degrees))), w.checkRejections(steps, degrees))
}

// checkRejections compares the steps that stay in place with those that the kind of walk would have.
func (w walk) checkRejections(steps []graph.Pair, degrees []int) error {
	// Each move down to a lower degree has a reverse that is accepted only so often, and else rejected.
	stays, expected := 0, 0.0
	for _, step := range steps {
		if step.U == step.V {
			stays++
		} else if from, to := float64(degrees[step.U]), float64(degrees[step.V]); from > to {
			expected += 1 - to/from
		}
	}
	switch {
	case !w.metropolis && stays > max(2, len(steps)/20):
		return fmt.Errorf("%d of the %d steps stay in place, as when a Metropolis-Hastings walk rejects a move; "+
			"give `walk=mh`, or leave those rows out if the walk only paused", stays, len(steps))
	case w.metropolis && stays == 0 && expected > 10:
		return fmt.Errorf("none of the %d steps stays in place, though a Metropolis-Hastings walk among these degrees "+
			"would have rejected moves; list each as a step from a node to itself, or leave `walk` out", len(steps))
	}
	return nil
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
