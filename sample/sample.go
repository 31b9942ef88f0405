// Package sample holds what a survey or a crawl asked and was answered. A Builder makes samples from values
// in memory, package netio from files, and package design from whole networks.
//
// A pair of nodes is a tie, a non-tie or unobserved. A Sample's graph holds the observed ties only:
// the absence of a tie from it means nothing until the design says that the pair was observed.
package sample

import (
	"cmp"
	"iter"
	"slices"

	"github.com/unsample/unsample/graph"
)

// Sample is what one design saw of a network. It keeps copies of the lists that it was made from, and no method
// changes it, so it is safe for concurrent use. The slices that it returns are its own, to be read only.
type Sample struct {
	// Network holds the observed ties.
	graph.Network

	// spec has its Sampled in rising order, and its Answers to match.
	spec      Spec
	order     []graph.Node
	isSampled []bool
	derived   *derived
	// peers are all the groups of the survey, or nil if there is just this one.
	peers []*Sample
}

// Design returns how the sample came about.
func (s *Sample) Design() Design { return s.spec.Design }

// Traits returns those of the design.
func (s *Sample) Traits() Traits { return s.spec.Design.Traits() }

// Protocol returns how the survey was run.
func (s *Sample) Protocol() Protocol { return s.spec.Protocol }

// Group names this network, in a survey of several.
func (s *Sample) Group() string { return s.spec.Group }

// Peers returns all the groups of the sample's survey, itself or its unpadded original among them.
func (s *Sample) Peers() []*Sample {
	if s.peers == nil {
		return []*Sample{s.derived.original}
	}
	return s.peers
}

// Population counts all nodes. It exceeds the graph's nodes when some were never listed.
func (s *Sample) Population() int { return s.spec.Population }

// PopulationKnown is false if Population is an estimate, or counts only the nodes seen.
func (s *Sample) PopulationKnown() bool { return !s.spec.PopulationUnknown }

// Sampled returns the egos, the seeds or the like, in rising order.
func (s *Sample) Sampled() []graph.Node { return s.spec.Sampled }

// Order returns the sampled nodes as they were listed, with any repeats.
// Only the estimates of an adaptive design depend on it.
func (s *Sample) Order() []graph.Node { return s.order }

// IsSampled reports whether v is among the Sampled.
func (s *Sample) IsSampled(v graph.Node) bool { return s.isSampled[v] }

// Unsampled returns the nodes below limit that were not sampled, in rising order.
func (s *Sample) Unsampled(limit int) []graph.Node {
	nodes := make([]graph.Node, 0, max(0, limit-len(s.spec.Sampled)))
	for v, sampled := range s.isSampled[:limit] {
		if !sampled {
			nodes = append(nodes, graph.Node(v))
		}
	}
	return nodes
}

// Steps returns the moves of a walk, in order. One that stays in place has equal ends.
func (s *Sample) Steps() []graph.Pair { return s.spec.Steps }

// WalkStarts returns the places in Steps, or else in Order, at which a second or later walk starts.
func (s *Sample) WalkStarts() []int { return s.spec.WalkStarts }

// Rate returns the sampled share: of the nodes if the design lists them, and else the one given, which may be 0.
func (s *Sample) Rate() float64 {
	switch traits := s.Traits(); {
	case traits.Census:
		return 1
	case traits.ListsNodes:
		return float64(len(s.spec.Sampled)) / float64(s.spec.Population)
	}
	return s.spec.Rate
}

// Observed reports whether the sample holds an answer on the pair, or on the arc from u to v if ties are directed.
// Where nominations may run OneWay, a pair with one respondent has only that one's answer.
func (s *Sample) Observed(u, v graph.Node) bool {
	return s.spec.Design.Observed(s, graph.Pair{U: u, V: v})
}

// Known returns the ties between non-egos that are known in some other way, or nil.
// They are not in the Graph, since no design says what their absence means.
func (s *Sample) Known() *graph.Graph { return s.spec.Known }

// IsKnown reports whether u and v are among the Known ties.
func (s *Sample) IsKnown(u, v graph.Node) bool {
	known := s.spec.Known
	return known != nil && int(max(u, v)) < known.Nodes() && known.Has(u, v)
}

// Certain yields the ties that were observed, and then those that are Known.
func (s *Sample) Certain() iter.Seq[graph.Pair] {
	return func(yield func(graph.Pair) bool) {
		for _, ties := range []iter.Seq[graph.Pair]{s.All(), cmp.Or(s.spec.Known, graph.New(0)).All()} {
			for tie := range ties {
				if !yield(tie) {
					return
				}
			}
		}
	}
}

// ModelAttributes returns the attributes that models may use.
func (s *Sample) ModelAttributes() []graph.Attribute {
	return slices.DeleteFunc(slices.Clone(s.Attributes), func(a graph.Attribute) bool {
		return slices.Contains(s.spec.Withheld, a.Name)
	})
}

// Bytes returns about how much memory the sample holds once padded.
func (s *Sample) Bytes() int64 {
	nodes := s.Graph.Nodes()
	bytes := s.Network.Bytes() + 9*int64(s.Population()-nodes) + int64(nodes+4*len(s.spec.Sampled))
	for _, r := range append([]Relation{s.spec.Relation}, s.spec.Others...) {
		if r.Arcs != nil && r.Arcs != s.Arcs {
			bytes += r.Arcs.Bytes() + 4*int64(len(r.Ranks)+len(r.Strengths))
		}
	}
	return bytes
}
