package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// Builder makes a survey from values in memory. Set its fields, give it networks with Group or Add, and Build it once.
type Builder struct {
	Design Design
	Protocol
	// Rate is for a design that NeedsRate.
	Rate float64
	// Direction says whether rows of ties are nominations.
	Direction Direction
	// KnownTies takes ties between two non-respondents as known, where they would be an error.
	KnownTies bool
	// PopulationUnknown says that the populations count only the nodes seen.
	PopulationUnknown bool
	// Mode names the attribute that parts a two-mode network.
	Mode string
	// Attributes names those that models may use; nil means all.
	Attributes []string

	groups []*Group
	rows   []Rows
	found  Found
}

// Rows is one network whose nodes are numbered already.
type Rows struct {
	Group      string
	IDs        *graph.IDs
	Attributes []graph.Attribute
	Origin     string
	Population int

	// Sampled, Answers, Alters and WalkStarts are as in a Spec.
	Sampled    []graph.Node
	Answers    []Answer
	Alters     *Alters
	WalkStarts []int

	RelationRows
	// Others are the other questions and earlier waves, for models to learn from.
	Others []RelationRows
}

// RelationRows are the answers to one question, from the one who answered to the one named.
type RelationRows struct {
	Name string
	// Ties come in batches, which Build may overwrite.
	Ties [][]graph.Pair
	// Ranks and Strengths are nil, or have an entry for each tie. Of a repeat, the best counts.
	Ranks, Strengths []float32
}

// Found is what Build made of the rows of ties, over all groups.
type Found struct {
	// Returns counts the rows between two respondents, whether or not they were taken as nominations.
	Returns
	// Nominations says that they were.
	Nominations bool
	// Repeats counts the rows that came again.
	Repeats int
}

// GroupError is the fault of one network, by its place among those that Add was given.
type GroupError struct {
	Place int
	Err   error
}

func (e *GroupError) Error() string { return e.Err.Error() }
func (e *GroupError) Unwrap() error { return e.Err }

// Add adds a network.
func (b *Builder) Add(rows Rows) { b.rows = append(b.rows, rows) }

// Found returns what Build made of the rows.
func (b *Builder) Found() Found { return b.found }

// Build checks the networks against the design and returns their survey. Cost: O(nodes + ties log degree).
func (b *Builder) Build(ctx context.Context, env run.Env) (*Survey, error) {
	b.numberGroups()
	if b.Design == nil || len(b.rows) == 0 {
		return nil, errors.New("a survey needs a design and at least one network")
	}
	drafts := make([]*draft, len(b.rows))
	var tally rowTally
	for i, rows := range b.rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		drafts[i] = b.newDraft(rows, env.Cores())
		tally.add(drafts[i].tally)
	}
	b.found = Found{tally.Returns, b.areNominations(tally), tally.repeats}
	if b.Ties == Both && tally.Returned == 0 && !b.Symmetrised {
		return nil, errors.New("`ties=both` needs nominations that are returned, and no pair is listed both ways; leave it out")
	}
	samples := make([]*Sample, len(drafts))
	for i, d := range drafts {
		var err error
		if samples[i], err = b.finish(d, env.Cores()); err != nil {
			return nil, &GroupError{i, inGroup(d.Group, err)}
		}
	}
	if b.rows = nil; b.Attributes != nil {
		return NewSurvey(samples...).Using(b.Attributes...)
	}
	return NewSurvey(samples...), nil
}

func (b *Builder) numberGroups() {
	var attributes []string
	for _, g := range b.groups {
		attributes = slices.AppendSeq(attributes, maps.Keys(g.attributes))
	}
	slices.Sort(attributes)
	attributes = slices.Compact(attributes)
	for _, g := range b.groups {
		b.Add(g.numbered(attributes))
	}
	b.groups = nil
}

func (b *Builder) finish(d *draft, workers int) (_ *Sample, err error) {
	spec := Spec{
		Design: b.Design, Protocol: b.Protocol, Rate: b.Rate, PopulationUnknown: b.PopulationUnknown,
		Group: d.Group, Population: d.Population, Sampled: d.Sampled, Answers: d.Answers, Alters: d.Alters,
		WalkStarts: d.WalkStarts, Known: d.known, LostDirection: !b.found.Nominations,
	}
	network := graph.Network{Graph: d.graph, IDs: d.IDs, Attributes: d.Attributes, Origin: d.Origin}
	if network.Mode, err = b.findMode(network, d.Population); err != nil {
		return nil, err
	}
	traits := b.Design.Traits()
	if traits.Steps {
		spec.Steps = slices.Concat(d.Ties...)
	}
	directionMatters := b.Ties != Either || b.MaxNominations > 0 || b.found.OneWay > 0
	spec.HasDirection = b.found.Nominations && directionMatters && (traits.Egocentric || b.Ties != Either)
	if spec.HasDirection || traits.Egocentric && (d.Ranks != nil || d.Strengths != nil) {
		spec.Relation = d.relation(d.RelationRows, b.orientation(), workers)
	}
	if spec.HasDirection && b.Ties != Either {
		network = b.Ties.Seen(network, spec.Relation.Arcs, d.answered)
	}
	for i := 0; i < len(d.Others) && traits.Egocentric; i++ {
		how := asListed // an earlier wave may have had other respondents
		if !b.found.Nominations {
			how = bothWays
		}
		spec.Others = append(spec.Others, d.relation(d.Others[i], how, workers))
	}
	// A rate means that ties went unreported, and then a pair of respondents had two chances to be listed.
	if rate := b.ReportingRate; rate > 0 && rate < 1 && !b.found.Nominations && !b.Anonymous {
		spec.Symmetrised = true
	}
	return New(network, spec)
}

// findMode returns the attribute that parts the modes, or nil if there is one mode.
func (b *Builder) findMode(n graph.Network, population int) (*graph.Attribute, error) {
	if b.Mode == "" {
		return nil, nil
	}
	mode := n.Attribute(b.Mode)
	switch {
	case mode == nil:
		return nil, run.OptionErrorf("mode", "the roster (`nodes`) has no column %q to part the modes", b.Mode)
	case len(mode.Levels) != 2:
		return nil, fmt.Errorf("`mode` needs a column with two values, and %s has %d", mode.Name, len(mode.Levels))
	case population > len(mode.Codes):
		return nil, fmt.Errorf("`mode` needs the %s of all %d nodes; list everyone in the roster (`nodes`)", mode.Name, population)
	}
	if v := slices.Index(mode.Codes, graph.Missing); v >= 0 {
		return nil, fmt.Errorf("%q has no %s, and every node needs a mode", n.IDs.Name(graph.Node(v)), mode.Name)
	}
	return new(*mode), nil
}

// orientation returns how rows become arcs.
func (b *Builder) orientation() orientation {
	switch {
	case b.Ties == Directed && b.Direction != NoDirection:
		return asListed
	case b.found.Nominations && b.Direction != NoDirection:
		return fromRespondent
	}
	return fromEachRespondent
}

// areNominations decides whether rows run from the one who answered to the one named.
func (b *Builder) areNominations(t rowTally) bool {
	switch direction := cmp.Or(b.Direction, t.likelyDirection(b.MaxNominations > 0)); {
	case b.Symmetrised:
		return false
	case b.Ties != Either:
		return true
	default:
		return direction == Nominations
	}
}
