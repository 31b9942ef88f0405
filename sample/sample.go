// Package sample describes what a sampling design saw of a network, draws
// samples from whole networks, and hides parts of samples for validation.
//
// A pair of nodes is a tie, a non-tie or unobserved. A Sample's graph holds
// the observed ties only: the absence of a tie from it means nothing until the
// design says that the pair was observed.
package sample

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/unsample/unsample/graph"
)

// Sample is what one design saw of a network. It must not be changed once made.
type Sample struct {
	// Network holds the observed ties.
	graph.Network
	Design Design
	// Population counts all nodes. It exceeds the graph's nodes when some were never listed.
	Population int
	// Sampled are the egos, the seeds or the induced sample's nodes, in rising order.
	Sampled []graph.Node
	// Steps are the moves of a walk, in order.
	Steps []graph.Pair
	// Group names this network, in a survey of several.
	Group string
	// Reports is nil for an ideal sample.
	Reports *Reports
	// Known holds ties between non-egos that are known in some other way, or is nil.
	// They are not in the Graph, since no design says what their absence means.
	Known *graph.Graph

	isSampled []bool
	tieRate   float64
}

// Spec says how a network was sampled.
type Spec struct {
	Design     Design
	Population int
	Sampled    []graph.Node
	// Rate is the chance that the incident design gave each tie.
	Rate float64
	// Steps are the moves of a walk. The network's attribute "degree" holds the degrees that it saw.
	Steps []graph.Pair
	// Group, Reports and Known are as in a Sample.
	Group   string
	Reports *Reports
	Known   *graph.Graph
}

// New returns the sample that saw the given ties, after checking them against the design.
func New(observed graph.Network, spec Spec) (*Sample, error) {
	nodes := observed.Graph.Nodes()
	if spec.Population < nodes {
		return nil, fmt.Errorf("the population is %d, but the sample has %d different nodes; give the true size of the population", spec.Population, nodes)
	}
	for _, v := range spec.Sampled {
		if v < 0 || int(v) >= nodes {
			return nil, fmt.Errorf("sampled node %d is not among the network's %d nodes", v, nodes)
		}
	}
	s := assemble(observed, spec)
	if r := s.Reports; r != nil && (s.Design != Ego || len(r.Counts) != len(s.Sampled) || len(r.Cut) != len(s.Sampled) || r.Weights != nil && len(r.Weights) != len(s.Sampled)) {
		return nil, errors.New("reports need the ego design, and an entry for each ego")
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	return s, nil
}

func assemble(observed graph.Network, spec Spec) *Sample {
	return &Sample{
		Network: observed, Design: spec.Design, Population: spec.Population, Steps: spec.Steps, tieRate: spec.Rate,
		Group: spec.Group, Reports: spec.Reports, Known: spec.Known,
		Sampled:   slices.Compact(slices.Sorted(slices.Values(spec.Sampled))),
		isSampled: mask(observed.Graph.Nodes(), spec.Sampled),
	}
}

func mask(n int, nodes []graph.Node) []bool {
	marked := make([]bool, n)
	for _, v := range nodes {
		marked[v] = true
	}
	return marked
}

// IsSampled reports whether v is among the Sampled.
func (s *Sample) IsSampled(v graph.Node) bool { return s.isSampled[v] }

// Rate returns the sampled share of the nodes or, for the incident design, of
// the ties. It is 0 for a walk, which does not show how many ties there are.
func (s *Sample) Rate() float64 {
	switch s.Design {
	case Whole:
		return 1
	case Incident:
		return s.tieRate
	}
	return float64(len(s.Sampled)) / float64(s.Population)
}

// Observed reports whether an ego sample shows if u and v are tied.
func (s *Sample) Observed(u, v graph.Node) bool { return s.isSampled[u] || s.isSampled[v] }

// IsKnown reports whether u and v are among the Known ties.
func (s *Sample) IsKnown(u, v graph.Node) bool {
	return s.Known != nil && int(max(u, v)) < s.Known.Nodes() && s.Known.Has(u, v)
}

// Certain yields the ties that were observed, and then those that are Known.
func (s *Sample) Certain() iter.Seq[graph.Pair] {
	return func(yield func(graph.Pair) bool) {
		for _, g := range []*graph.Graph{s.Graph, cmp.Or(s.Known, graph.New(0))} {
			for tie := range g.All() {
				if !yield(tie) {
					return
				}
			}
		}
	}
}

// Unsampled returns the nodes below limit that were not sampled, in rising order.
func (s *Sample) Unsampled(limit int) []graph.Node {
	nodes := make([]graph.Node, 0, max(0, limit-len(s.Sampled)))
	for v, sampled := range s.isSampled[:limit] {
		if !sampled {
			nodes = append(nodes, graph.Node(v))
		}
	}
	return nodes
}

// Padded returns the sample with an isolated, nameless node for each member of
// the population that was never listed. The population must fit a graph.
func (s *Sample) Padded() *Sample {
	if s.Population == s.Graph.Nodes() {
		return s
	}
	padded := *s
	padded.Graph = s.Graph.Grow(s.Population)
	padded.isSampled = mask(s.Population, s.Sampled)
	return &padded
}

// Bytes returns about how much memory the sample holds once padded.
func (s *Sample) Bytes() int64 {
	return s.Network.Bytes() + 9*int64(s.Population-s.Graph.Nodes()) + int64(s.Graph.Nodes()+4*len(s.Sampled))
}

// Credit returns the share of a tie that counts for its first end, given how often
// each end was named by egos other than the two. It favours the end named less, so
// that it matters little whether a hub was drawn. The two shares sum to 1, which
// keeps the egos' total unbiased.
func Credit(named, otherNamed float64) float64 { return (otherNamed + 0.5) / (named + otherNamed + 1) }
