package netio

import (
	"bytes"
	"iter"
	"math"
	"strconv"
	"strings"
)

// names yields the ids that a cell of a target names.
func (of *target) names(cell []byte, t *table) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		switch {
		case of.box != nil:
			if answer := t.answer(of.col, cell); !isMissing(answer) && !saysNo(answer) && answer[0] != '-' {
				yield(of.box)
			}
		case of.lists == "":
			yield(cell)
		default:
			for item := range bytes.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(of.lists, r) }) {
				if !yield(bytes.TrimSpace(item)) {
					return
				}
			}
		}
	}
}

// addRecord adds a row for each nomination of a record, or one that names nobody.
func (b *tieBatch) addRecord(line int, fields [][]byte) error {
	s, before := b.schema, len(b.rows)
	group, source := b.table.groupAt(fields, s.group), s.idStyles[s.source].id(fields[s.source])
	if respondent, linked := b.respondents[string(source)]; linked {
		if source = respondent.id; group == nil {
			group = respondent.group
		}
	}
	row := tieRow{line: int32(line), verdict: s.judgeConditions(fields)}
	if row.verdict == isOutside && (isMissing(source) || s.layerOf(fields) == "") {
		return nil
	}
	if err := b.addNominations(row, fields, group, source); err != nil {
		return err
	}
	named := len(b.rows) > before
	if row.verdict == isTie && b.tallyFillers(line, fields, named) {
		row.verdict = isRefusal
	}
	if !named {
		if err := b.add(row, group, source, nil); err != nil {
			return err
		}
	} else if s.values != nil {
		b.judgeValues(fields, b.rows[before:])
	}
	if len(b.rows) > before {
		b.endRecord(fields)
	}
	return nil
}

func (b *tieBatch) judgeValues(fields [][]byte, rows []tieRow) {
	tally := &b.values
	if rows[0].verdict != isTie {
		tally = &valueTally{} // such a row stops nothing
	}
	verdict := b.schema.judgeValues(b.table, b.naming, fields, tally)
	for i := 0; i < len(rows) && verdict != isTie; i++ {
		if rows[i].verdict == isTie {
			rows[i].verdict = verdict
		} else {
			rows[i].V = nobody // and so no tie of its own relation or wave
		}
	}
}

func (b *tieBatch) addNominations(row tieRow, fields [][]byte, group, source []byte) (err error) {
	s, verdict := b.schema, row.verdict
	if len(s.traits) > 0 && all(s.traits, func(col int) bool { return isMissing(fields[col]) }) &&
		(s.targets[0].col < 0 || string(fields[s.targets[0].col]) == "1") {
		return nil
	}
	name := func(of *target, id []byte) {
		if err != nil || b.isNobody(id) {
			return
		}
		if int(row.question) != of.question {
			row.question, row.rank = uint8(of.question), 0
		}
		if row.verdict = verdict; of.other && verdict == isTie {
			row.verdict = isOtherRelation
		}
		if s.wide && of.box == nil && row.rank < math.MaxUint16 {
			row.rank++
		}
		if !of.other || verdict == isTie {
			err = b.add(row, group, source, s.idStyles[max(of.col, 0)].idOf(of, id))
		}
	}
	for i := range s.targets {
		switch of := &s.targets[i]; {
		case of.col < 0:
			name(of, strconv.AppendInt(nil, int64(row.line), 10))
		case of.box != nil && string(fields[of.col]) == "0":
		case of.box == nil && of.lists == "":
			name(of, fields[of.col])
		case of.box != nil && !b.isNobody(fields[of.col]) && !isMatrixCell(string(fields[of.col])) &&
			!bytes.Equal(fields[of.col], of.box):
			return b.table.errorf(int(row.line), "the tick box %s holds %q; correct it, or give %s if it is no tie",
				b.table.nameOf(of.col), clip(fields[of.col]), mention("missing", clip(fields[of.col])))
		case len(fields[of.col]) > 0 && (of.box == nil || !b.isNobody(fields[of.col])):
			for id := range of.names(fields[of.col], b.table) {
				name(of, id)
			}
		}
	}
	for i := b.table.width; i < len(fields) && s.wide; i++ {
		name(&s.targets[len(s.targets)-1], fields[i])
	}
	return err
}

// idOf returns the id for a name that a target gave.
func (s *idStyle) idOf(of *target, name []byte) []byte {
	if of.box != nil || of.col < 0 {
		return name
	}
	return s.id(name)
}
