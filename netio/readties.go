package netio

import (
	"cmp"
	"context"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio/internal/graphfile"
)

// anyLayout asks for the layout of a table of ties to be recognised.
const anyLayout = "any"

// tieFile is an open file of ties: a table, or a graph that declares its nodes.
type tieFile struct {
	*input
	table *table
	graph *graphfile.Graph
}

func (l *loader) openTies(ctx context.Context, f file) (ties tieFile, err error) {
	if ties.input, err = l.open(ctx, f, tieTable); err != nil {
		return ties, err
	}
	kind := tieTable
	if kind.layout, kind.twoMode = cmp.Or(l.Layout, anyLayout), l.Mode != ""; l.fromFolder || len(l.Columns) > 0 ||
		ties.nodes != nil {
		kind.layout = l.Layout
	}
	if ties.graph, err = l.parseGraph(ties.input); ties.graph == nil && err == nil {
		l.headRDSAT(ties.input)
		ties.table, err = l.newTable(ties.input, kind)
	}
	if err != nil {
		ties.close()
	}
	return ties, err
}

// readTies reads an open file of ties by its layout.
func (l *loader) readTies(ctx context.Context, ties tieFile) (err error) {
	l.tiesName = ties.name
	if ties.graph != nil {
		return l.readGraph(ctx, ties.input, ties.graph)
	}
	t := ties.table
	referrals, err := l.recogniseReferrals(t)
	switch {
	case err != nil:
	case referrals != nil:
		err = l.readReferrals(ctx, t, referrals)
	case t.matrix != nil:
		err = l.readMatrix(ctx, t)
	case l.Layout == MatrixLayout:
		err = t.errorf(0, "this is not a matrix: that holds only numbers and missing marks, "+
			"with the same names for rows as for columns")
	default:
		err = l.readTable(ctx, t)
	}
	if t.format != "" {
		l.findings.Layout += " (" + t.format + ")"
	}
	return err
}

// readTable reads a table with a row for each tie or for each respondent.
func (l *loader) readTable(ctx context.Context, t *table) error {
	if counts := l.recogniseCounts(t); counts != nil {
		return l.readCounts(ctx, t, counts)
	}
	if err := l.readOwnNodes(ctx, t); err != nil {
		return err
	}
	s, err := l.recogniseTies(t)
	if err != nil {
		return err
	}
	if err := cmp.Or(l.checkCounts(t, s), l.checkBoxes(t, s)); err != nil {
		return err
	}
	l.typed, l.anonymous = !l.fromFolder && t.nodes == nil, l.anonymous || s.anonymous
	l.describeColumns(t, s)
	header, err := l.applyComments(t, s)
	if err != nil {
		return err
	}
	rows, err := l.readBySchema(ctx, t, s)
	if err != nil {
		return err
	}
	return cmp.Or(l.checkComments(t, header, rows), l.settleFirstRow())
}

func (l *loader) describeColumns(t *table, s *tieSchema) {
	f, targets := &l.findings, s.targetColumns(false)
	if f.Layout = "a list of ties"; s.wide {
		f.Layout, f.Wide, l.nominations = "a table with a row for each respondent", true, t.header != nil
	}
	f.Columns = []string{t.nameOf(s.source)}
	if s.targets[0].box != nil { // their names hold ids
		f.Layout += " and a tick box for each person"
		return
	}
	for _, col := range targets {
		f.Columns = append(f.Columns, t.nameOf(col))
	}
	const mostSlots = 30
	if len(targets) > 1 && len(targets) <= mostSlots && len(s.questions) == 1 && !t.ragged {
		l.slots = len(targets)
	}
	l.saysAlter = len(targets) > 0 && strings.HasPrefix(letters(t.nameOf(targets[0])), "alt")
}

// meet notes a node of the file of ties.
func (l *loader) meet(code graph.Code, line int) {
	if l.roster != nil && !l.roster.members.Has(code) && !l.inTies.Has(code) {
		l.strays = append(l.strays, stray{code, l.tiesName, line})
	}
	l.inTies.Add(code)
}

// addTie takes a row, and reports whether it stored a tie.
func (l *loader) addTie(row tieRow) bool {
	if row.verdict == isOtherRelation {
		row.V = nobody
	}
	if l.leftOut.Has(row.U) {
		return false
	}
	for _, code := range [2]graph.Code{row.U, row.V} {
		if code != nobody && !l.inTies.Has(code) {
			l.meet(code, int(row.line))
		}
	}
	if l.SampledFromSource && !l.sampled.members.Has(row.U) {
		l.sampled.add(row.U, int(row.line))
	}
	switch {
	case row.V == nobody:
		return false
	case row.verdict != isTie:
		l.findings.NonTieRows++
		return false
	case row.U == row.V:
		l.findings.SelfTies++
	}
	l.ties.add(row.Pair)
	l.lines.add(int(row.line))
	return true
}

// errNothingKept says that no row passed the conditions.
func (l *loader) errNothingKept() error {
	if len(l.filtered) == 0 || l.passed > 0 {
		return nil
	}
	return fileErrorf(l.tiesName, "no row has %v; check the spelling of `where` and `relation`",
		l.filtered[0])
}
