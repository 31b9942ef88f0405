package netio

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// assemble turns what was read into samples.
func (l *loader) assemble(ctx context.Context) (*sample.Survey, error) {
	all := l.number()
	if all.IDs.Len() == 0 {
		return nil, fileErrorf(l.tiesName, "the file has no ties; it should hold %s", tieTable.content)
	}
	parts := []*part{all}
	if l.column != "" {
		var err error
		if parts, err = l.splitGroups(all); err != nil {
			return nil, err
		}
	}
	if err := l.checkCodes(parts); err != nil {
		return nil, err
	}
	parts, err := l.settlePopulation(parts, all)
	if err != nil {
		return nil, err
	}
	if l.Directed && l.undirected && !l.fromFolder {
		return nil, usagef("the ties in %s have no direction; leave `ties=directed` out", l.tiesName)
	}
	builder := l.builder()
	for _, p := range parts {
		builder.Add(l.rows(p))
	}
	survey, err := builder.Build(ctx, l.env)
	if inGroup := new(sample.GroupError); errors.As(err, &inGroup) {
		return nil, l.locate(parts[inGroup.Place], err)
	} else if err != nil {
		return nil, err
	}
	l.noteRows(builder.Found(), survey.Samples)
	l.describe(survey.Samples)
	return survey, nil
}

func (l *loader) builder() *sample.Builder {
	b := &sample.Builder{
		Design: l.Design, Rate: l.Rate, KnownTies: l.KnownTies, PopulationUnknown: !l.findings.PopulationKnown,
		Mode: l.Mode, Attributes: l.Attributes,
		Protocol: sample.Protocol{
			Ties: l.tieRule(), Response: l.Response, Symmetrised: l.Symmetrised, Anonymous: l.anonymous,
			MaxNominations: l.MaxNominations, ReportingRate: l.ReportingRate,
		},
	}
	switch {
	case l.nominations:
		b.Direction = sample.Nominations
	case l.undirected || l.fromFolder:
		b.Direction = sample.NoDirection
	}
	return b
}

func (l *loader) rows(p *part) sample.Rows {
	rows := sample.Rows{
		Group: p.label, IDs: p.IDs, Attributes: p.Attributes, Origin: p.Origin, Population: p.population, Sampled: p.sampled,
	}
	if l.walkOf != nil && l.isWalk() {
		rows.WalkStarts = p.gatherWalks(l.walkOf)
	}
	for i := 1; i < len(l.walkOf) && len(l.walkOf) == len(p.sampled); i++ {
		if l.walkOf[i] != l.walkOf[i-1] {
			rows.WalkStarts = append(rows.WalkStarts, i)
		}
	}
	rows.RelationRows, rows.Alters = p.rows(), p.alters
	for _, other := range p.others {
		rows.Others = append(rows.Others, other.rows())
	}
	for i := 0; i < len(p.sampled) && len(p.answers) > 0; i++ {
		rows.Answers = append(rows.Answers, *p.answers[p.sampled[i]])
	}
	return rows
}

// gatherWalks puts the steps of each walk together, and returns where each later walk starts.
func (p *part) gatherWalks(walkOf []int32) (starts []int) {
	steps, lines, order := slices.Concat(p.ties.batches...), p.lines, make([]int, len(walkOf))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(walkOf[a], walkOf[b]) })
	p.ties, p.lines = pairStore{}, lineLog{}
	for i, step := range order {
		if i > 0 && walkOf[step] != walkOf[order[i-1]] {
			starts = append(starts, i)
		}
		p.ties.add(steps[step])
		p.lines.add(lines.at(step))
	}
	return starts
}

// listsOnlyTheSeen reports whether the roster of a crawl has just the nodes that it came across, and so is no population.
func (l *loader) listsOnlyTheSeen() bool {
	if l.roster == nil || l.Population != 0 || l.Rate != 0 || !l.Design.Traits().EstimatesPopulation {
		return false
	}
	return !slices.ContainsFunc(l.roster.codes, func(code graph.Code) bool {
		return !l.inTies.Has(code) && !l.sampled.has(code)
	})
}

// settlePopulation gives each part its population, and leaves out the groups in which nobody was sampled.
func (l *loader) settlePopulation(parts []*part, all *part) ([]*part, error) {
	population := all.IDs.Len()
	if l.findings.PopulationKnown = l.knowsPopulation() && !l.listsOnlyTheSeen(); l.findings.PopulationKnown {
		var err error
		if population, err = l.population(all.IDs.Len(),
			len(slices.Compact(slices.Sorted(slices.Values(all.sampled))))); err != nil {
			return nil, err
		}
	} else if !l.Design.Traits().EstimatesPopulation {
		if !l.inspecting {
			return nil, l.errNoPopulation(population)
		}
		l.warnf("%v", l.errNoPopulation(population))
	}
	if sharePopulation(parts, population); len(parts) > 1 && population > all.IDs.Len() {
		l.warnf("the groups' sizes are not known, so they were taken to have been sampled at one rate; " +
			"a roster (`nodes`) would give them")
	}
	if len(parts) == 1 || !l.Design.Traits().ListsNodes {
		return parts, nil
	}
	var empty []string
	parts = slices.DeleteFunc(parts, func(p *part) bool {
		if len(p.sampled) == 0 && p.ties.count == 0 {
			empty = append(empty, p.label)
			return true
		}
		return false
	})
	if empty != nil {
		l.warnf("left out the groups in which nobody was sampled: %s", listSome(empty))
	}
	if len(parts) == 0 {
		return nil, errors.New("nobody was sampled in any group; check the list of sampled nodes")
	}
	return parts, nil
}

// locate adds the file and the first line at fault to a contradiction of the design.
func (l *loader) locate(p *part, err error) error {
	var contradiction *sample.Contradiction
	if !errors.As(err, &contradiction) {
		return err
	}
	for index, tie := range p.ties.all {
		if contradiction.Step == index || contradiction.Step < 0 && tie.Sorted() == contradiction.Tie {
			return &Error{l.tiesName, p.lines.at(index), err}
		}
	}
	return err
}
