package sample

import (
	"slices"

	"github.com/unsample/unsample/graph"
)

// Padded returns the sample with an isolated, nameless node for each member of
// the population that was never listed. The population must fit a graph.
func (s *Sample) Padded() *Sample {
	nodes := s.Population()
	if nodes == s.Graph.Nodes() {
		return s
	}
	padded := *s
	padded.Network, padded.isSampled = s.Grow(nodes), mask(nodes, s.spec.Sampled)
	padded.spec.Relation, padded.spec.Others = s.spec.Relation.grown(nodes), nil
	for _, r := range s.spec.Others {
		padded.spec.Others = append(padded.spec.Others, r.grown(nodes))
	}
	return &padded
}

// WithPopulation returns the sample of a population whose size is estimated to be so many nodes, or those seen.
func (s *Sample) WithPopulation(nodes int) *Sample {
	s = s.derived.original
	spec := s.Spec()
	spec.Population, spec.PopulationUnknown = max(nodes, s.Graph.Nodes()), true
	return Assemble(s.Network, spec)
}

// AsDirected returns the sample in which each nomination is a tie of its own. It must have Nominations.
func (s *Sample) AsDirected() *Sample {
	spec := s.Spec()
	spec.ReportingRate, spec.Known = 0, nil
	return Assemble(s.WithArcs(s.Nominations()), spec)
}

// Without returns an egocentric sample as it would be had some of its respondents never been asked.
// Cost: O(nodes + ties).
func (s *Sample) Without(respondents []graph.Node) *Sample {
	answered := slices.Clone(s.isSampled)
	for _, v := range respondents {
		answered[v] = false
	}
	all := s.Spec()
	spec := all
	spec.Sampled, spec.Answers, spec.WalkStarts, spec.Alters = nil, nil, nil, nil
	for i, v := range all.Sampled {
		if _, starts := slices.BinarySearch(all.WalkStarts, i); starts {
			spec.WalkStarts = append(spec.WalkStarts, len(spec.Sampled))
		}
		if answered[v] {
			spec.Sampled = append(spec.Sampled, v)
		}
		if answered[v] && all.Answers != nil {
			spec.Answers = append(spec.Answers, all.Answers[i])
		}
	}
	spec.Relation = all.Relation.from(answered)
	kept := slices.Repeat([]bool{true}, len(answered))
	for _, v := range respondents {
		kept[v] = false
	}
	for i, r := range all.Others {
		spec.Others[i] = r.from(kept)
	}
	if s.Nominations() == nil {
		return Assemble(s.Keep(func(u, v graph.Node) bool { return answered[u] || answered[v] }), spec)
	}
	return Assemble(spec.Ties.Seen(s.Network, spec.Relation.Arcs, answered), spec)
}

// Seen is Apply for the nominations of those who answered. Where both ends must name a tie,
// a nomination of a non-respondent is kept, since it may be returned.
func (r TieRule) Seen(nodes graph.Network, nominations *graph.Digraph, answered []bool) graph.Network {
	if r != Both {
		return r.Apply(nodes, nominations)
	}
	return Either.Apply(nodes, nominations).Keep(func(u, v graph.Node) bool {
		return !answered[u] || !answered[v] || nominations.Has(u, v) && nominations.Has(v, u)
	})
}
