package sample

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// Holdout is an egocentric sample with the truth about some of its unobserved pairs. These hidden pairs join a
// probe to any node that it could be tied to: to anyone if ties are directed, and else to a non-ego of Train.
type Holdout struct {
	// Train is all that a method may see. It is padded.
	Train *Sample
	// Probes are non-egos of Train whose ties are all known, in rising order.
	Probes []graph.Node

	// truth has a row for each probe, of its ties or its arcs out. It is nil if no hidden pair is a tie.
	truth   *graph.Graph
	isProbe []bool
}

func newHoldout(train *Sample, probes []graph.Node, truth *graph.Graph) *Holdout {
	return &Holdout{Train: train, Probes: probes, truth: truth, isProbe: mask(train.Graph.Nodes(), probes)}
}

// rowsOf returns each node's ties, or its arcs out.
func rowsOf(n graph.Network) *graph.Graph {
	if n.Arcs == nil {
		return n.Graph
	}
	out, _ := n.Arcs.Rows()
	return out
}

// Against returns the holdout of every unobserved pair of a sample drawn from whole, which has no direction.
func (s *Sample) Against(whole *graph.Graph) *Holdout {
	return newHoldout(s, s.Unsampled(s.Graph.Nodes()), whole)
}

// AgainstNetwork is Against for a network that may be directed.
func (s *Sample) AgainstNetwork(whole graph.Network) *Holdout { return s.Against(rowsOf(whole)) }

// Unobserved returns the means to draw from all the unobserved pairs of a padded sample.
func (s *Sample) Unobserved() *NonTies { return s.Against(nil).NonTies() }

// Hide returns the holdout in which the given egos were never asked. Cost: O(nodes + ties).
func (s *Sample) Hide(egos []graph.Node) *Holdout {
	s = s.Padded()
	train := s.Without(egos)
	for i, r := range s.spec.Others {
		train.spec.Others[i] = s.asIfUnasked(r, egos)
	}
	return newHoldout(train, slices.Sorted(slices.Values(egos)), rowsOf(s.Network))
}

// asIfUnasked returns another relation as it might be had some egos not answered this one. Non-respondents may
// have answered in an earlier wave, and the egos keep their rows as often as they have theirs.
func (s *Sample) asIfUnasked(r Relation, egos []graph.Node) Relation {
	var ofEgos, ofOthers float64
	for v := range graph.Node(s.Population()) {
		if hasRow := len(r.Arcs.Out(v)) > 0; hasRow && s.isSampled[v] {
			ofEgos++
		} else if hasRow {
			ofOthers++
		}
	}
	chance := ofOthers / (1 - s.Rate()) / (ofEgos / s.Rate())
	keeps := slices.Repeat([]bool{true}, s.Population())
	for _, ego := range egos {
		keeps[ego] = float64(run.Mix(uint64(ego)))/(1<<64) < chance
	}
	return r.from(keeps)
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

// Split names some egos to hide, and those among them whose pairs are then to be predicted.
type Split struct{ Hidden, Probes []graph.Node }

// Splits returns up to k splits of a sample of at least two egos. Those are its Folds, unless the design is adaptive:
// hiding nodes at random would not do then, since those found through them give them away. Each split winds such a
// sample back a little further, over its later half, and has the next nodes as its probes.
func (s *Sample) Splits(k int, rng *rand.Rand) (splits []Split) {
	if !s.Traits().Adaptive {
		for _, egos := range s.Folds(k, rng) {
			splits = append(splits, Split{egos, egos})
		}
		return splits
	}
	seen := make([]bool, s.Graph.Nodes())
	order := slices.DeleteFunc(slices.Clone(s.order), func(v graph.Node) (repeat bool) {
		repeat, seen[v] = seen[v], true
		return repeat
	})
	later := len(order) / 2
	k = min(k, later)
	for fold := range k {
		start, end := len(order)-(fold+1)*later/k, len(order)-fold*later/k
		splits = append(splits, Split{order[start:], order[start:end]})
	}
	return splits
}

// Probing returns the holdout of the pairs of some of the probes.
func (h *Holdout) Probing(probes []graph.Node) *Holdout {
	return newHoldout(h.Train, slices.Sorted(slices.Values(probes)), h.truth)
}

// IsProbe reports whether v is among the Probes.
func (h *Holdout) IsProbe(v graph.Node) bool { return h.isProbe[v] }

// hides reports whether the pair of the probe u and any node is hidden.
func (h *Holdout) hides(u, v graph.Node) bool {
	return h.Train.Dyads().Allows(u, v) && (h.Train.Arcs != nil || !h.Train.IsSampled(v))
}

// Counts reports whether the probe u and a node v are a hidden pair, the one way round in which it is counted.
// Without direction, two probes could be listed either way.
func (h *Holdout) Counts(u, v graph.Node) bool {
	return (u < v || !h.isProbe[v] || h.Train.Arcs != nil) && h.hides(u, v)
}

// Targets returns the nodes that a probe's hidden pairs may end in, in rising order.
func (h *Holdout) Targets() []graph.Node {
	if h.Train.Arcs == nil {
		return h.Train.Unsampled(h.Train.Population())
	}
	return slices.Sorted(slices.Values(append(h.Train.Unsampled(h.Train.Population()), h.Train.Sampled()...)))
}

// Tied reports whether the hidden pair of the probe u and a node v is a tie.
func (h *Holdout) Tied(u, v graph.Node) bool {
	_, found := slices.BinarySearch(h.TiesOf(u), v)
	return found
}

// TiesOf returns all neighbours of a probe, egos included, in rising order.
func (h *Holdout) TiesOf(probe graph.Node) []graph.Node {
	if h.truth == nil {
		return nil
	}
	return h.truth.Neighbors(probe)
}

// Pairs returns the number of hidden pairs.
func (h *Holdout) Pairs() int64 {
	dyads, nodes, egos := h.Train.Dyads(), h.Train.Population(), h.Train.Sampled()
	if dyads.Directed {
		return int64(ArcsFrom(dyads, nodes, h.Probes))
	}
	return int64(dyads.Without(nodes, egos) - dyads.Without(nodes, slices.Concat(egos, h.Probes)))
}

// ArcsFrom returns the number of ordered pairs that start at some different nodes, in a network of n nodes.
func ArcsFrom(dyads graph.Dyads, n int, nodes []graph.Node) float64 {
	if dyads.Mode == nil {
		return float64(len(nodes)) * float64(n-1)
	}
	var sizes, senders [2]float64
	for _, level := range dyads.Mode.Codes {
		sizes[level]++
	}
	for _, v := range nodes {
		senders[dyads.Mode.Level(v)]++
	}
	return senders[0]*sizes[1] + senders[1]*sizes[0]
}

// Ties yields each hidden tie once, a probe first.
func (h *Holdout) Ties() iter.Seq[graph.Pair] {
	return func(yield func(graph.Pair) bool) {
		for _, u := range h.Probes {
			for _, v := range h.TiesOf(u) {
				if h.Counts(u, v) && !yield(graph.Pair{U: u, V: v}) {
					return
				}
			}
		}
	}
}
