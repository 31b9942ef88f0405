package netio

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// tieReader takes the rows of one table.
type tieReader struct {
	*loader
	table  *table
	schema *tieSchema
	// respondents are those whom the rows of a wide table show, and answered a hash of what each named.
	respondents *nodeList
	answered    []uint64
	egocentric  bool
	watched     []*watchedColumn
	places      []int
	rows, kept  int
	repeats     int
}

// readBySchema reads a table as its schema says, and returns its number of rows.
func (l *loader) readBySchema(ctx context.Context, t *table, s *tieSchema) (int, error) {
	r := &tieReader{loader: l, table: t, schema: s, respondents: &nodeList{name: t.name},
		egocentric: l.Design.Traits().Egocentric}
	if s.wide && r.egocentric && (l.sampled == nil || l.SampledFromSource || l.sampled.fromRows) {
		if l.sampled == nil || !l.sampled.fromRows {
			l.sampled = &nodeList{name: t.name, fromRows: true}
		}
		l.SampledFromSource = false
	}
	if err := cmp.Or(l.sampleDeclared(), l.needSampled()); err != nil {
		return 0, err
	}
	r.watch()
	s.needsFields = r.watched != nil || s.any() || s.walk >= 0 || r.egocentric && (s.rank >= 0 || s.values != nil)
	values, fillers, err := l.readTieRows(ctx, t, s, r.take)
	if err != nil {
		return 0, err
	}
	if r.repeats > 0 {
		l.warnf("%s: %d rows repeat a respondent with the same answers, as a duplicate submission does, and count once",
			t.name, r.repeats)
	}
	l.filtered, l.passed = append(l.filtered, s.conditions...), l.passed+r.kept
	return r.rows, cmp.Or(l.checkValues(t, s, values), l.checkFillers(t, s, fillers))
}

// take takes one record, or many if there are no fields.
func (r *tieReader) take(rows []tieRow, fields [][]byte) error {
	r.rows += len(rows)
	if first := rows[0]; r.table.mayBeHeader && !r.schema.wide && int(first.line) == r.table.bodyLine && r.heldRow == nil {
		r.heldRow, rows = &first, rows[1:]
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
	return t.errorf(line, "the respondent %s is also on line %d; %s", l.show(code), list.lines[list.row(code)],
		l.repeatRemedy(t))
}

// noteRow notes a respondent's row of a wide table: how many names each question got, and the columns that are watched.
func (r *tieReader) noteRow(rows []tieRow, fields [][]byte) {
	if s := r.schema; len(s.questions) > 1 && r.egocentric {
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
	if r.table.mayBeHeader { // the first row comes last, and so the ties' places are not final
		return
	}
	if !s.wide {
		r.noteWatched(index, fields)
	}
	if r.egocentric {
		r.note(index, r.rankOf(row, fields), r.strengthOf(fields))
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
	if col >= 0 && len(fields[col]) == 1 && fields[col][0]-'0' <= 9 {
		return float64(fields[col][0] - '0')
	} else if col >= 0 {
		if x, ok := parseNumber(string(fields[col]), true); ok {
			return x
		}
	}
	return math.NaN()
}

// addToLayer keeps a tie of another relation or an earlier wave, for models to learn from.
func (r *tieReader) addToLayer(row tieRow, fields [][]byte) {
	if row.V == nobody || row.V == row.U || !r.egocentric {
		return
	}
	name := r.schema.layerOf(fields)
	if r.schema.judgeConditions(fields) == isTie {
		name = r.schema.questions[row.question]
	}
	if name == "" || name == r.schema.questions[row.question] && mayBeLater(name, alternatives(r.Relation)) {
		return
	}
	if r.layers[name] == nil {
		r.layers[name] = &relation{name: name}
	}
	layer := r.layers[name]
	layer.note(layer.ties.count, r.rankOf(row, fields), r.strengthOf(fields))
	layer.ties.add(row.Pair)
}
