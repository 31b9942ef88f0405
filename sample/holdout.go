package sample

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
)

// Holdout is an ego sample with the truth about some of its unobserved pairs.
// These hidden pairs join a probe to any other node that is not an ego of Train.
type Holdout struct {
	// Train is all that a method may see. It is padded.
	Train *Sample
	// Probes are non-egos of Train whose ties are all known, in rising order.
	Probes []graph.Node

	truth   *graph.Graph
	isProbe []bool
}

// Against returns the holdout of every unobserved pair of a sample drawn from whole.
func (s *Sample) Against(whole *graph.Graph) *Holdout {
	probes := s.Unsampled(s.Graph.Nodes())
	return &Holdout{Train: s, Probes: probes, truth: whole, isProbe: mask(whole.Nodes(), probes)}
}

// Hide returns the holdout in which the given egos were never asked. Cost: O(nodes + ties).
func (s *Sample) Hide(egos []graph.Node) *Holdout {
	s = s.Padded()
	h := &Holdout{Probes: slices.Sorted(slices.Values(egos)), truth: s.Graph, isProbe: mask(s.Population(), egos)}
	h.Train = s.Without(egos)
	return h
}

// Folds deals the egos at random into k groups of nearly equal size, or one
// group an ego if there are fewer.
func (s *Sample) Folds(k int, rng *rand.Rand) [][]graph.Node {
	folds := make([][]graph.Node, min(k, len(s.Sampled())))
	for i, at := range rng.Perm(len(s.Sampled())) {
		folds[i%len(folds)] = append(folds[i%len(folds)], s.Sampled()[at])
	}
	return folds
}

// IsProbe reports whether v is among the Probes.
func (h *Holdout) IsProbe(v graph.Node) bool { return h.isProbe[v] }

// Counts reports whether the probe u and the non-ego v are the one way round
// in which their pair is counted; two probes could be listed either way.
func (h *Holdout) Counts(u, v graph.Node) bool { return u < v || !h.isProbe[v] }

// Tied reports whether a hidden pair is a tie.
func (h *Holdout) Tied(u, v graph.Node) bool { return h.truth.Has(u, v) }

// TiesOf returns all neighbours of a probe, egos included, in rising order.
func (h *Holdout) TiesOf(probe graph.Node) []graph.Node { return h.truth.Neighbors(probe) }

// Pairs returns the number of hidden pairs.
func (h *Holdout) Pairs() int64 {
	probes, unsampled := int64(len(h.Probes)), int64(h.Train.Population()-len(h.Train.Sampled()))
	return probes*(unsampled-probes) + probes*(probes-1)/2
}

// Ties yields each hidden tie once, a probe first.
func (h *Holdout) Ties() iter.Seq[graph.Pair] {
	return func(yield func(graph.Pair) bool) {
		for _, u := range h.Probes {
			for _, v := range h.truth.Neighbors(u) {
				if !h.Train.IsSampled(v) && h.Counts(u, v) && !yield(graph.Pair{U: u, V: v}) {
					return
				}
			}
		}
	}
}
