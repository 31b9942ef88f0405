package netio

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio/internal/graphfile"
	"github.com/unsample/unsample/run"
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
	if kind.layout, kind.twoMode = cmp.Or(l.Layout, anyLayout), l.Mode != ""; l.fromFolder || len(l.Columns) > 0 || ties.nodes != nil {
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

// tieReader takes the rows of one table.
type tieReader struct {
	*loader
	table  *table
	schema *tieSchema
	// respondents are those whom the rows of a wide table show, and answered a hash of what each named.
	respondents *nodeList
	answered    []uint64
	watched     []*watchedColumn
	places      []int
	rows, kept  int
	repeats     int
}

// readBySchema reads a table as its schema says, and returns its number of rows.
func (l *loader) readBySchema(ctx context.Context, t *table, s *tieSchema) (int, error) {
	r := &tieReader{loader: l, table: t, schema: s, respondents: &nodeList{name: t.name}}
	if s.wide && l.Design.Traits().Egocentric && (l.sampled == nil || l.SampledFromSource || l.sampled.fromRows) {
		if l.sampled == nil || !l.sampled.fromRows {
			l.sampled = &nodeList{name: t.name, fromRows: true}
		}
		l.SampledFromSource = false
	}
	if err := l.needSampled(); err != nil {
		return 0, err
	}
	r.watch()
	values, fillers, err := l.readTieRows(ctx, t, s, r.take)
	if err != nil {
		return 0, err
	}
	if r.repeats > 0 {
		l.warnf("%s: %d rows repeat a respondent with the same answers, as a duplicate submission does, and count once", t.name, r.repeats)
	}
	l.filtered, l.passed = append(l.filtered, s.conditions...), l.passed+r.kept
	return r.rows, cmp.Or(l.doubtValues(t, s, values), l.doubtFillers(t, s, fillers))
}

// take takes one record, or many if there are no fields.
func (r *tieReader) take(rows []tieRow, fields [][]byte) error {
	r.rows += len(rows)
	if first := rows[0]; r.table.doubtful && !r.schema.wide && int(first.line) == r.table.bodyLine && r.doubtfulRow == nil {
		r.doubtfulRow, rows = &first, rows[1:]
	}
	if fields == nil || len(rows) == 0 {
		for _, row := range rows {
			r.addTie(row)
		}
		return nil
	}
	first := rows[0]
	if first.verdict != isOutside {
		if repeated, err := r.takeRespondent(rows, fields); repeated || err != nil {
			return err
		}
	}
	for _, row := range rows {
		if row.verdict >= isOtherRelation {
			r.addToLayer(row, fields)
		}
		if row.verdict != isOutside && r.addTie(row) {
			r.noteTie(row, fields)
		}
	}
	r.kept += indicator(len(r.schema.conditions) == 0 || r.schema.judgeConditions(fields) == isTie)
	return nil
}

// takeRespondent notes what a record says of its source, and reports whether it only repeats an earlier one.
func (r *tieReader) takeRespondent(rows []tieRow, fields [][]byte) (repeated bool, err error) {
	s, source, line := r.schema, rows[0].U, int(rows[0].line)
	if r.leftOut.Has(source) {
		return true, nil
	}
	r.responses.note(source, rows[0].verdict)
	if s.wide && s.judgeConditions(fields) == isTie {
		var answers uint64
		for _, row := range rows {
			answers += run.Mix(uint64(row.V)<<8 | uint64(row.question))
		}
		if repeated, err = r.addRespondent(source, line, answers); repeated || err != nil {
			return repeated, err
		}
		r.noteRow(rows, fields)
	}
	return false, r.noteAnswers(r.table, line, source, s.answerColumns, fields)
}

func (r *tieReader) addRespondent(code graph.Code, line int, answers uint64) (repeated bool, err error) {
	own, adaptive := r.respondents, r.Design.Traits().Adaptive
	if r.sampled != nil && r.sampled.fromRows {
		if !r.sampled.has(code) {
			r.sampled.add(code, line)
		} else if adaptive {
			r.sampled.repeat(code)
		}
	}
	switch {
	case !own.has(code):
		own.add(code, line)
		r.answered = append(r.answered, answers)
		return false, nil
	case adaptive: // a walk comes back, and may find that the list has changed
		return r.answered[own.row(code)] == answers, nil
	case r.answered[own.row(code)] == answers && (r.column != "" || r.table.findAny(groupWords) < 0):
		r.repeats++
		return true, nil
	}
	return false, r.errRepeated(r.table, own, code, line)
}

func (l *loader) errRepeated(t *table, list *nodeList, code graph.Code, line int) error {
	return t.errorf(line, "the respondent %s is also on line %d; %s", l.show(code), list.lines[list.row(code)], l.repeatRemedy(t))
}

// noteRow notes a respondent's row of a wide table: how many names each question got, and the columns that are watched.
func (r *tieReader) noteRow(rows []tieRow, fields [][]byte) {
	if s := r.schema; len(s.questions) > 1 && r.Design.Traits().Egocentric {
		lengths := make([]int, len(s.questions))
		for _, row := range rows {
			lengths[row.question] += indicator(row.verdict == isTie && row.V != nobody)
		}
		a := r.answersOf(rows[0].U)
		for q, length := range lengths {
			if slices.ContainsFunc(s.targets, func(of target) bool { return of.question == q && !of.other }) {
				a.ListLengths = append(a.ListLengths, length)
			}
		}
	}
	r.silent = append(r.silent, rows[0].V == nobody)
	r.noteWatched(len(r.silent)-1, fields)
}

// noteTie notes what else a record says of the tie that was just stored.
func (r *tieReader) noteTie(row tieRow, fields [][]byte) {
	s, index := r.schema, r.ties.count-1
	if s.walk >= 0 && r.isWalk() {
		r.walkOf = append(r.walkOf, r.walks.level(fields[s.walk]))
	}
	if r.table.doubtful { // the first row comes last, and so the ties' places are not final
		return
	}
	if !s.wide {
		r.noteWatched(index, fields)
	}
	if r.Design.Traits().Egocentric {
		r.relation.note(index, r.rankOf(row, fields), r.strengthOf(fields))
	}
}

func (r *tieReader) rankOf(row tieRow, fields [][]byte) float64 {
	if row.rank > 0 {
		return float64(row.rank)
	}
	return numberAt(fields, r.schema.rank)
}

func (r *tieReader) strengthOf(fields [][]byte) float64 {
	if len(r.schema.values) != 1 {
		return math.NaN()
	}
	return numberAt(fields, r.schema.values[0])
}

// numberAt returns a cell's number, or NaN.
func numberAt(fields [][]byte, col int) float64 {
	if col >= 0 {
		if x, ok := parseNumber(string(fields[col]), true); ok {
			return x
		}
	}
	return math.NaN()
}

// addToLayer keeps a tie of another relation or an earlier wave, for models to learn from.
func (r *tieReader) addToLayer(row tieRow, fields [][]byte) {
	if row.V == nobody || row.V == row.U || !r.Design.Traits().Egocentric {
		return
	}
	name := r.schema.layerOf(fields)
	if r.schema.judgeConditions(fields) == isTie {
		name = r.schema.questions[row.question]
	} else if name == "" {
		return
	}
	if r.layers[name] == nil {
		r.layers[name] = &relation{name: name}
	}
	layer := r.layers[name]
	layer.note(layer.ties.count, r.rankOf(row, fields), r.strengthOf(fields))
	layer.ties.add(row.Pair)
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
	return &Error{File: l.tiesName, Err: fmt.Errorf("no row has %v; check the spelling of `where` and `relation`", l.filtered[0])}
}
