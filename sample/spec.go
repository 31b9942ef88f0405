package sample

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// Spec says how a network whose nodes are numbered was sampled. Its fields are as in the methods of a Sample.
type Spec struct {
	Design Design
	Protocol
	Group             string
	Population        int
	PopulationUnknown bool
	Rate              float64

	// Sampled may come in any order, with repeats.
	Sampled []graph.Node
	// Answers is nil, or has an entry for each of Sampled. Of a repeat, the first counts.
	Answers []Answer
	Alters  *Alters

	Steps      []graph.Pair
	WalkStarts []int

	Relation Relation
	// HasDirection says that the Relation's arcs are nominations.
	HasDirection bool
	// LostDirection says that the ties came without direction, so that nominations may have been merged.
	LostDirection bool
	Others        []Relation
	Known         *graph.Graph
	// Withheld names the attributes that models may not use.
	Withheld []string
}

// New returns the sample that saw the given ties, after checking them against the design.
func New(observed graph.Network, spec Spec) (*Sample, error) {
	if err := spec.check(observed.Graph.Nodes()); err != nil {
		return nil, err
	}
	s := Assemble(observed, spec)
	if err := cmp.Or(s.checkTies(), s.checkAnswers()); err != nil {
		return nil, err
	}
	if checker, ok := spec.Design.(Checker); ok {
		if err := checker.Check(s); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Assemble is New without the checks, for a Design's own draws.
func Assemble(observed graph.Network, spec Spec) *Sample {
	s := &Sample{Network: observed, spec: spec, isSampled: mask(observed.Graph.Nodes(), spec.Sampled)}
	s.Attributes, s.derived = slices.Clone(observed.Attributes), &derived{original: s}
	s.spec.Sampled = slices.Compact(slices.Sorted(slices.Values(spec.Sampled)))
	s.spec.Steps, s.spec.WalkStarts = slices.Clone(spec.Steps), slices.Clone(spec.WalkStarts)
	s.spec.Others, s.spec.Withheld = slices.Clone(spec.Others), slices.Clone(spec.Withheld)
	s.order = slices.Clone(spec.Sampled)
	if s.spec.Answers = nil; len(spec.Answers) > 0 {
		s.spec.Answers = make([]Answer, len(s.spec.Sampled))
		for i, a := range slices.Backward(spec.Answers) {
			place, _ := slices.BinarySearch(s.spec.Sampled, spec.Sampled[i])
			a.ListLengths = slices.Clone(a.ListLengths)
			s.spec.Answers[place] = a
		}
	}
	if observed.Arcs != nil {
		s.spec.Ties, s.spec.HasDirection, s.spec.Relation.Arcs = Directed, true, observed.Arcs
	}
	return s
}

// Spec returns a copy of what the sample was made from, for making one like it.
func (s *Sample) Spec() Spec {
	spec := s.spec
	spec.Steps, spec.WalkStarts = slices.Clone(spec.Steps), slices.Clone(spec.WalkStarts)
	spec.Others, spec.Withheld = slices.Clone(spec.Others), slices.Clone(spec.Withheld)
	spec.Sampled, spec.Answers = slices.Clone(s.order), nil
	for i := 0; i < len(spec.Sampled) && s.spec.Answers != nil; i++ {
		place, _ := slices.BinarySearch(s.spec.Sampled, spec.Sampled[i])
		spec.Answers = append(spec.Answers, s.spec.Answers[place])
	}
	return spec
}

func mask(n int, nodes []graph.Node) []bool {
	marked := make([]bool, n)
	for _, v := range nodes {
		marked[v] = true
	}
	return marked
}

func (spec *Spec) check(nodes int) error {
	rate := spec.ReportingRate
	switch {
	case spec.Design == nil:
		return run.OptionErrorf("design", "the sample has no design; give `design`")
	case spec.Population < nodes:
		return fmt.Errorf("the population is %d, but the sample has %d different nodes; give its true size",
			spec.Population, nodes)
	case spec.Answers != nil && len(spec.Answers) != len(spec.Sampled):
		return fmt.Errorf("there are %d answers for %d sampled nodes", len(spec.Answers), len(spec.Sampled))
	case spec.Design.Traits().ListsNodes && len(spec.Sampled) == 0:
		return fmt.Errorf("the %s sample has no sampled nodes; list them", spec.Design.Name())
	case !(rate >= 0 && rate <= 1) && rate != EstimateRate:
		return run.OptionErrorf("reporting-rate",
			"the reporting rate %v is outside (0, 1]; give the chance that a tie is named, such as 0.8", rate)
	case spec.MaxNominations < 0:
		return run.OptionErrorf("max-nominations", "the cap of %d nominations is negative", spec.MaxNominations)
	case spec.Symmetrised && spec.Ties != Either:
		return run.OptionErrorf("symmetrised", "`ties=%s` needs the direction that `symmetrised` says is lost", spec.Ties)
	}
	for _, v := range spec.Sampled {
		if v < 0 || int(v) >= nodes {
			return fmt.Errorf("sampled node %d is not among the network's %d nodes", v, nodes)
		}
	}
	if spec.Design.Traits().NeedsRate {
		return CheckRate(spec.Rate)
	}
	return nil
}

// checkTies finds the first tie that the design or the modes rule out. Cost: O(nodes + ties).
func (s *Sample) checkTies() error {
	traits, dyads := s.Traits(), s.Dyads()
	if dyads.Mode == nil && (traits.Unobserved == "" || traits.Egocentric && s.onlyEgosAreTied()) {
		return nil
	}
	for tie := range s.All() {
		var why string
		switch {
		case !dyads.Allows(tie.U, tie.V):
			why = fmt.Sprintf("they have the same %s, and no tie lies within a mode; correct it, or leave `mode` out", s.Mode.Name)
		case traits.Unobserved == "" || s.Observed(tie.U, tie.V):
			continue
		case dyads.Directed && traits.Egocentric:
			why = "the first was not asked; complete the list of sampled nodes, or put those who answered in the first column"
		case traits.Egocentric:
			why = fmt.Sprintf("%s, which the %s design rules out; complete the list of sampled nodes, "+
				"give the right `design`, or take such ties as known with `known-ties`", traits.Unobserved, s.Design().Name())
		default:
			why = fmt.Sprintf("%s, which the %s design rules out; complete the list of sampled nodes, or give the right `design`",
				traits.Unobserved, s.Design().Name())
		}
		return &Contradiction{tie.Sorted(), -1, fmt.Sprintf("%q and %q are tied but %s", s.IDs.Name(tie.U), s.IDs.Name(tie.V), why)}
	}
	return nil
}

// onlyEgosAreTied is the quick test that every tie has an ego at one end, and every arc at its tail.
func (s *Sample) onlyEgosAreTied() bool {
	notAsked := func(v graph.Node) bool { return !s.isSampled[v] }
	for v := range graph.Node(s.Graph.Nodes()) {
		if notAsked(v) && (slices.ContainsFunc(s.Graph.Neighbors(v), notAsked) || s.Arcs != nil && len(s.Arcs.Out(v)) > 0) {
			return false
		}
	}
	return true
}

func (s *Sample) checkAnswers() error {
	anyHas := func(has func(Answer) bool) bool { return slices.ContainsFunc(s.spec.Answers, has) }
	weighted := anyHas(func(a Answer) bool { return a.Weight != 0 })
	stratified := anyHas(func(a Answer) bool { return a.Stratum != "" })
	clustered := anyHas(func(a Answer) bool { return a.Cluster != "" })
	for i, a := range s.spec.Answers {
		var fault string
		switch count := s.Reported(i); {
		case weighted && (!(a.Weight > 0) || math.IsInf(a.Weight, 0)):
			fault = "has no weight above 0; give every respondent one"
		case stratified && a.Stratum == "":
			fault = "has no stratum; give every respondent one"
		case clustered && a.Cluster == "":
			fault = "has no cluster; give every respondent one"
		case !(min(a.Total, a.Listed, a.TiedPairs) >= 0 && a.TiedPairs <= a.AskedPairs):
			fault = "has a count that is negative, or more pairs tied than asked about"
		case count >= float64(s.Population()) && s.PopulationKnown():
			fault = fmt.Sprintf("reports %v ties in a population of %d; correct one of them, "+
				"or give `missing=%v` if it stands for no answer", count, s.Population(), count)
		default:
			continue
		}
		return fmt.Errorf("the respondent %q %s", s.IDs.Name(s.spec.Sampled[i]), fault)
	}
	return nil
}
