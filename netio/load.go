package netio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// loader holds the files of one Source while they are read.
type loader struct {
	Source
	env  run.Env
	ids  graph.Interner
	held int64

	roster, sampled *nodeList
	tiesName        string
	ties            pairStore
	lines           lineLog
	inTies          graph.CodeSet
	selfTies        int
	// doubtfulRow is a first row that is held back because it could be a header.
	doubtfulRow *tieRow
}

// Load reads a sample. Cost: linear in the files, apart from sorting ids that are not numbers.
func Load(ctx context.Context, src Source, env run.Env) (*sample.Sample, error) {
	if err := src.fillFromFolder(); err != nil {
		return nil, err
	}
	src.Design = cmp.Or(src.Design, sample.Ego)
	if err := src.check(); err != nil {
		return nil, err
	}
	l := &loader{Source: src, env: env}
	if err := l.readLists(ctx); err != nil {
		return nil, err
	}
	if err := l.readTies(ctx); err != nil {
		return nil, err
	}
	if err := l.settleLists(); err != nil {
		return nil, err
	}
	return l.assemble(ctx)
}

// hold counts memory as input arrives, so that a file too large for the budget is refused early.
func (l *loader) hold(file string, bytes int64) error {
	l.held += bytes
	if need := l.held + 2*l.ids.Bytes(); l.env.MaxMemory > 0 && need > l.env.MaxMemory {
		return l.env.Afford("reading even the first part of "+file, need, "")
	}
	return nil
}

func (l *loader) openTable(path string, kind tableKind) (*table, error) {
	in, err := l.open(path, l.env)
	if err != nil {
		return nil, err
	}
	text, err := in.text(l.Encoding)
	var t *table
	if err == nil {
		t, err = newTable(in, text, kind)
	}
	if err != nil {
		in.close()
		return nil, err
	}
	for _, title := range t.titles {
		l.env.Warnf("%s: skipped %q above the table", t.name, clip(title))
	}
	return t, nil
}

func (l *loader) readLists(ctx context.Context) (err error) {
	if l.Nodes != "" {
		if l.roster, err = l.readNodes(ctx, l.Nodes, true); err != nil {
			return err
		}
	}
	if l.SampledFromSource {
		l.sampled = &nodeList{}
	} else if l.Sampled != "" {
		l.sampled, err = l.readNodes(ctx, l.Sampled, false)
	}
	return err
}

func (l *loader) readTies(ctx context.Context) error {
	t, err := l.openTable(l.Ties, tieTable)
	if err != nil {
		return err
	}
	defer t.close()
	l.tiesName = t.name
	columns, err := t.tieColumns(l.Columns)
	if err != nil {
		return err
	}
	if err := l.readTieRows(ctx, t, columns, func(row tieRow) error {
		if t.doubtful && int(row.line) == t.bodyLine && l.doubtfulRow == nil {
			first := row
			l.doubtfulRow = &first
			return nil
		}
		return l.addTie(row)
	}); err != nil {
		return err
	}
	if l.selfTies > 0 {
		l.env.Warnf("%s: left out %d ties of a node to itself", t.name, l.selfTies)
	}
	return l.settleFirstRow()
}

func (l *loader) addTie(row tieRow) error {
	for _, code := range [2]graph.Code{row.U, row.V} {
		if code != nobody && !l.inTies.Has(code) {
			if l.roster != nil && !l.roster.members.Has(code) {
				return l.notInRoster(l.tiesName, row.line, code)
			}
			l.inTies.Add(code)
		}
	}
	if l.SampledFromSource && !l.sampled.members.Has(row.U) {
		l.sampled.members.Add(row.U)
		l.sampled.codes, l.sampled.lines = append(l.sampled.codes, row.U), append(l.sampled.lines, row.line)
	}
	switch {
	case row.V == nobody || row.absent:
	case row.U == row.V:
		l.selfTies++
	default:
		l.ties.add(row.Pair)
		l.lines.add(int(row.line))
	}
	return nil
}

func (l *loader) notInRoster(file string, line int32, code graph.Code) error {
	return &Error{file, int(line), fmt.Errorf("the id %q is not in the roster %s; add it there, or correct it (ids are text, so 007 is not 7)", clip(l.ids.Name(code)), l.roster.name)}
}

func (list *nodeList) has(code graph.Code) bool {
	return list != nil && code != nobody && list.members.Has(code)
}

// settleFirstRow decides whether a first row of unfamiliar words is a tie or a
// header: ids come up again, and the names of columns do not.
func (l *loader) settleFirstRow() error {
	row := l.doubtfulRow
	if row == nil {
		return nil
	}
	isID := func(code graph.Code) bool {
		listed := func(list *nodeList) bool {
			return list.has(code) && (!list.doubtful || list.codes[0] != code || l.roster == nil || l.roster.has(row.V))
		}
		return code != nobody && l.inTies.Has(code) || listed(l.roster) || listed(l.sampled)
	}
	switch {
	case isID(row.U) || isID(row.V):
		later, laterLines := l.ties, l.lines // a walk's first step must stay first
		l.ties, l.lines = pairStore{}, lineLog{}
		err := l.addTie(*row)
		l.ties.batches, l.ties.count = append(l.ties.batches, later.batches...), l.ties.count+later.count
		l.lines.join(laterLines)
		return err
	case l.roster != nil || l.Sampled != "":
		return nil
	}
	return &Error{l.tiesName, int(row.line), fmt.Errorf("cannot tell whether the row with %q is a header or a tie; make the first row source,target", clip(l.ids.Name(row.U)))}
}

// settleLists does the same for the lists, and checks them against each other.
func (l *loader) settleLists() error {
	for _, list := range []*nodeList{l.sampled, l.roster} {
		if list == nil {
			continue
		}
		// Files that were joined repeat their header; the folders that we write never do.
		if again := l.ids.Code([]byte(list.heading)); list.has(again) && !l.inTies.Has(again) && !l.fromFolder {
			list.remove(again)
		}
		if !list.doubtful {
			continue
		}
		first, other := list.codes[0], l.roster
		if list == l.roster {
			other = l.sampled
		}
		switch {
		case l.inTies.Has(first) || other.has(first) && (!other.doubtful || other.codes[0] != first):
			list.doubtful = false
		case len(list.columns) > 0 || list == l.sampled && l.roster != nil && (!l.roster.has(first) || len(l.roster.columns) > 0):
			list.takeFirstAsHeader()
		default:
			return &Error{list.name, int(list.lines[0]), fmt.Errorf("cannot tell whether %q is a header or a node without ties; make the first row id", clip(l.ids.Name(first)))}
		}
	}
	if l.roster != nil && l.sampled != nil {
		for i, code := range l.sampled.codes {
			if !l.roster.has(code) {
				return l.notInRoster(l.sampled.name, l.sampled.lines[i], code)
			}
		}
	}
	return nil
}

func (l *loader) assemble(ctx context.Context) (*sample.Sample, error) {
	everyone := &l.inTies
	if l.roster != nil {
		everyone = &l.roster.members
	} else if l.sampled != nil {
		for _, code := range l.sampled.codes {
			everyone.Add(code)
		}
	}
	numbering := l.ids.Number(everyone)
	network := graph.Network{IDs: numbering.IDs, Origin: l.origin}
	if network.IDs.Len() == 0 {
		return nil, &Error{File: l.tiesName, Err: fmt.Errorf("the file has no ties; it should hold %s", tieTable.content)}
	}
	spec := sample.Spec{Design: l.Design, Rate: l.Rate}
	if l.sampled != nil {
		spec.Sampled = l.sampled.nodes(numbering)
	}
	if l.roster != nil {
		network.Attributes = l.roster.attributes(numbering)
	}
	var err error
	if spec.Population, err = l.population(network.IDs.Len(), len(spec.Sampled)); err != nil {
		return nil, err
	}
	l.ties.number(l.env.Cores(), numbering)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	network.Graph = graph.Build(l.env.Cores(), network.IDs.Len(), l.ties.batches...)
	if l.Design == sample.Walk {
		spec.Steps = slices.Concat(l.ties.batches...)
	}
	s, err := sample.New(network, spec)
	if err != nil {
		return nil, l.locate(err)
	}
	if l.Design == sample.Walk && l.Population == 0 && !slices.Contains(s.Graph.Degrees(), 0) {
		return nil, usagef("%s lists only the nodes on the walk, so the size of the population is not known; give --population N", l.Nodes)
	}
	return s, nil
}

// locate adds the file and the first line at fault to a contradiction of the design.
func (l *loader) locate(err error) error {
	var contradiction *sample.Contradiction
	if !errors.As(err, &contradiction) {
		return err
	}
	index := 0
	for _, batch := range l.ties.batches {
		for _, tie := range batch {
			if contradiction.Step == index || contradiction.Step < 0 && tie.Sorted() == contradiction.Tie {
				return &Error{l.tiesName, l.lines.at(index), err}
			}
			index++
		}
	}
	return err
}
