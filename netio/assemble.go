package netio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/sample"
)

// assemble turns what was read into samples.
func (l *loader) assemble(ctx context.Context) (*sample.Survey, error) {
	all := l.number()
	if all.IDs.Len() == 0 {
		return nil, &Error{File: l.tiesName, Err: fmt.Errorf("the file has no ties; it should hold %s", tieTable.content)}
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
	if l.Design.Traits().Steps && l.Population == 0 && !slices.Contains(survey.Samples[0].Graph.Degrees(), 0) {
		return nil, usagef("%s lists only the nodes on the walk, so the size of the population is not known; give `population`", l.Nodes)
	}
	l.noteRows(builder.Found(), survey.Samples)
	l.describe(survey.Samples)
	return survey, nil
}

func (l *loader) builder() *sample.Builder {
	b := &sample.Builder{Design: l.Design, Rate: l.Rate, KnownTies: l.KnownTies, PopulationUnknown: !l.findings.PopulationKnown}
	b.Anonymous, b.MaxNominations, b.ReportingRate = l.anonymous, l.MaxNominations, l.ReportingRate
	if l.Mutual {
		b.Ties = sample.Both
	}
	if l.fromFolder {
		b.Response = sample.RandomResponse
	}
	if l.undirected || l.fromFolder {
		b.Direction = sample.NoDirection
	} else if l.findings.Wide {
		b.Direction = sample.Nominations
	}
	return b
}

func (l *loader) rows(p *part) sample.Rows {
	rows := sample.Rows{Group: p.label, IDs: p.IDs, Attributes: p.Attributes, Origin: p.Origin, Population: p.population, Sampled: p.sampled}
	rows.Ties = p.ties.batches
	given := func(x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return x
	}
	for i := 0; i < len(p.sampled) && len(p.answers) > 0; i++ {
		a := p.answers[p.sampled[i]]
		rows.Answers = append(rows.Answers, sample.Answer{
			Listed: a.listed, Total: given(a.total), HasTotal: !math.IsNaN(a.total), Weight: given(a.weight),
			AskedPairs: given(a.asked), TiedPairs: a.closed,
		})
	}
	return rows
}

// settlePopulation gives each part its population, and leaves out the groups in which nobody was sampled.
func (l *loader) settlePopulation(parts []*part, all *part) ([]*part, error) {
	population := all.IDs.Len()
	if l.findings.PopulationKnown = l.knowsPopulation(); l.findings.PopulationKnown {
		var err error
		if population, err = l.population(all.IDs.Len(), len(all.sampled)); err != nil {
			return nil, err
		}
	} else if err := l.errNoPopulation(population); l.inspecting {
		l.warnf("%v", err)
	} else {
		return nil, err
	}
	if sharePopulation(parts, population); len(parts) > 1 && population > all.IDs.Len() {
		l.warnf("the groups' sizes are not known, so they were taken to have been sampled at one rate; a roster (--nodes) would give them")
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
