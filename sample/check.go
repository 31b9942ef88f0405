package sample

import (
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
)

// Contradiction is a tie or a step that the design could not have seen.
type Contradiction struct {
	// Tie has its lower node first.
	Tie graph.Pair
	// Step is the place of a walk's step, or -1.
	Step    int
	message string
}

func (c *Contradiction) Error() string { return c.message }

// SeedsNear counts, for each node of a snowball sample, the seeds among itself and
// its neighbours. A node with any is reached: all its ties are known.
func (s *Sample) SeedsNear() []int32 {
	near := make([]int32, s.Graph.Nodes())
	for _, seed := range s.Sampled {
		near[seed]++
		for _, v := range s.Graph.Neighbors(seed) {
			near[v]++
		}
	}
	return near
}

// sees returns the test of whether a design that draws nodes observes a pair.
func (s *Sample) sees() func(u, v graph.Node) bool {
	switch s.Design {
	case Induced:
		return func(u, v graph.Node) bool { return s.isSampled[u] && s.isSampled[v] }
	case Snowball:
		near := s.SeedsNear()
		return func(u, v graph.Node) bool { return near[u] > 0 || near[v] > 0 }
	}
	return s.Observed
}

// onlyEgosAreTied is the quick test that every tie has an ego at one end.
func (s *Sample) onlyEgosAreTied() bool {
	offsets, neighbors := s.Graph.Rows()
	for v := range s.Graph.Nodes() {
		if !s.isSampled[v] && slices.ContainsFunc(neighbors[offsets[v]:offsets[v+1]], func(w graph.Node) bool { return !s.isSampled[w] }) {
			return false
		}
	}
	return true
}

var whyUnseen = map[Design]string{
	Ego:      "neither is an ego",
	Snowball: "neither is a seed or a seed's neighbour",
	Induced:  "they are not both sampled",
}

func (s *Sample) check() error {
	if _, err := ParseDesign(string(s.Design)); err != nil {
		return err
	}
	switch {
	case s.Design == Incident:
		return CheckRate(s.tieRate)
	case s.Design == Walk:
		return s.checkWalk()
	case s.Design == Whole:
		return nil
	case len(s.Sampled) == 0:
		return fmt.Errorf("the %s sample has no sampled nodes; list them", s.Design)
	}
	if s.Design == Ego && s.onlyEgosAreTied() {
		return nil
	}
	sees := s.sees()
	for tie := range s.Graph.All() {
		if !sees(tie.U, tie.V) {
			remedy := "or give the right --design"
			if s.Design == Ego {
				remedy = "give the right --design, or take such ties as known with --known-ties"
			}
			return &Contradiction{tie, -1, fmt.Sprintf("%q and %q are tied but %s, which the %s design rules out; complete the list of sampled nodes, %s",
				s.IDs.Name(tie.U), s.IDs.Name(tie.V), whyUnseen[s.Design], s.Design, remedy)}
		}
	}
	return nil
}
