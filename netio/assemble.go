package netio

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// assemble turns what was read into samples.
func (l *loader) assemble(ctx context.Context) ([]*sample.Sample, error) {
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
	surveyed := make([]*nominations, len(parts))
	for i, p := range parts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		surveyed[i] = l.buildGraph(p)
	}
	if err := l.settleReports(surveyed); err != nil {
		return nil, err
	}
	samples := make([]*sample.Sample, len(parts))
	for i, n := range surveyed {
		spec := sample.Spec{Design: l.Design, Population: n.population, Sampled: n.sampled, Rate: l.Rate, Group: n.label, Reports: n.reports, Known: n.known}
		if l.Design == sample.Walk {
			spec.Steps = slices.Concat(n.ties.batches...)
		}
		if samples[i], err = sample.New(n.Network, spec); err != nil {
			return nil, l.locate(n.part, err)
		}
	}
	if l.Design == sample.Walk && l.Population == 0 && !slices.Contains(samples[0].Graph.Degrees(), 0) {
		return nil, usagef("%s lists only the nodes on the walk, so the size of the population is not known; give --population N", l.Nodes)
	}
	l.describe(samples)
	return samples, nil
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
	if len(parts) == 1 || !l.Design.DrawsNodes() {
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
	if p.label != "" {
		err = fmt.Errorf("in %s %s, %w", l.column, p.label, err)
	}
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

// takeKnown moves a part's ties between two non-egos to a graph of their own, or returns nil if there are none.
func (p *part) takeKnown(isSampled []bool) *graph.Graph {
	var known []graph.Pair
	for _, batch := range p.ties.batches {
		for i, tie := range batch {
			if !isSampled[tie.U] && !isSampled[tie.V] && tie.U != tie.V {
				known, batch[i].V = append(known, tie), tie.U
			}
		}
	}
	if known == nil {
		return nil
	}
	return graph.New(p.IDs.Len(), known)
}
