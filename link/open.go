package link

import (
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Open says which pairs of an egocentric sample are left to predict. Those are the pairs of non-respondents or, if
// ties are directed, all that start at one. No pair within a mode is open.
type Open struct {
	sample *sample.Sample
	// added says that ties are made of one-way nominations, and that a pair with one respondent is open too if the
	// other's answer would decide it. named then counts the respondents' nominations of non-respondents.
	added bool
	named int64
}

// OpenPairs returns the pairs on which a padded sample holds no answer.
func OpenPairs(s *sample.Sample) Open { return Open{sample: s} }

// UndecidedPairs is OpenPairs with the ties that a non-respondent could still make with a respondent.
// The sample must be OneWay. Cost: O(nodes).
func UndecidedPairs(s *sample.Sample) Open {
	o := Open{sample: s, added: true}
	for _, v := range s.Unsampled(s.Population()) {
		o.named += int64(s.Graph.Degree(v))
	}
	return o
}

// Directed reports whether the pairs are ordered, from the one who would name to the one named.
func (o Open) Directed() bool { return o.sample.Arcs != nil }

// ReachesEgos reports whether an open pair may have a respondent in it.
func (o Open) ReachesEgos() bool { return o.added || o.Directed() }

// Has reports whether a pair is open.
func (o Open) Has(u, v graph.Node) bool {
	s := o.sample
	switch first, second := s.IsSampled(u), s.IsSampled(v); {
	case !s.Dyads().Allows(u, v):
		return false
	case o.Directed() || first == second:
		return !first
	}
	return o.added && s.Graph.Has(u, v) == (s.Protocol().Ties == sample.Both)
}

// IsTie reports whether a pair is sure to be a tie.
func (o Open) IsTie(u, v graph.Node) bool {
	return o.sample.Has(u, v) && !o.Has(u, v) || o.sample.IsKnown(u, v)
}

// Canonical returns the one form in which a pair is listed.
func (o Open) Canonical(p graph.Pair) graph.Pair { return o.sample.Dyads().Canonical(p) }

// Settled returns the number of the sample's ties that are not open. Where both ends must name a tie,
// a nomination of a non-respondent is not yet one.
func (o Open) Settled() int64 {
	if o.added && o.sample.Protocol().Ties == sample.Both {
		return int64(o.sample.Ties()) - o.named
	}
	return int64(o.sample.Ties())
}

// Count returns the number of open pairs among the first nodes, which must include all that have ids.
func (o Open) Count(nodes int) int64 {
	dyads, egos := o.sample.Dyads(), o.sample.Sampled()
	if dyads.Directed {
		return int64(dyads.Count(nodes) - sample.ArcsFrom(dyads, nodes, egos))
	}
	without := dyads.Without(nodes, egos)
	switch {
	case !o.added:
		return int64(without)
	case o.sample.Protocol().Ties == sample.Both:
		return int64(without) + o.named
	}
	withAnEgo := dyads.Count(nodes) - without
	withOneEgo := 2*withAnEgo - sample.ArcsFrom(dyads, nodes, egos)
	return int64(without+withOneEgo) - o.named
}

// block is the pairs of some non-respondents with some nodes. Both lists rise.
type block struct {
	rows, cols []graph.Node
	// triangular says that they are the same list, and that each pair counts once.
	triangular bool
}

// parted sorts rising nodes by their mode, into non-respondents and the respondents that an open pair may hold.
func (o Open) parted(nodes []graph.Node) (others, egos [2][]graph.Node) {
	for _, v := range nodes {
		mode := int32(0)
		if o.sample.Mode != nil {
			mode = o.sample.Mode.Level(v)
		}
		if !o.sample.IsSampled(v) {
			others[mode] = append(others[mode], v)
		} else if o.ReachesEgos() {
			egos[mode] = append(egos[mode], v)
		}
	}
	return others, egos
}

// rows returns blocks that hold the open pairs of each non-respondent among some rising nodes, in one row.
func (o Open) rows(nodes []graph.Node) []block {
	others, egos := o.parted(nodes)
	all := func(mode int) []graph.Node {
		return slices.Sorted(slices.Values(slices.Concat(others[mode], egos[mode])))
	}
	if o.sample.Mode == nil {
		return filledBlocks(block{rows: others[0], cols: all(0)})
	}
	return filledBlocks(block{rows: others[0], cols: all(1)}, block{rows: others[1], cols: all(0)})
}

// blocks returns blocks that hold each open pair among some rising nodes once. They may hold other pairs too.
func (o Open) blocks(nodes []graph.Node) []block {
	if o.Directed() {
		return o.rows(nodes)
	}
	others, egos := o.parted(nodes)
	if o.sample.Mode == nil {
		return filledBlocks(block{others[0], others[0], true}, block{rows: others[0], cols: egos[0]})
	}
	return filledBlocks(block{rows: others[0], cols: others[1]}, block{rows: others[0], cols: egos[1]},
		block{rows: others[1], cols: egos[0]})
}

func filledBlocks(blocks ...block) []block {
	return slices.DeleteFunc(blocks, func(b block) bool { return len(b.rows) == 0 || len(b.cols) == 0 })
}
