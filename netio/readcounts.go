package netio

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// countSchema describes a table with a row for each respondent, whose alters have traits but no names.
type countSchema struct {
	answerColumns
	id int
	// slots lists the columns of each alter's traits, and pairs those that say if two alters are tied.
	slots map[string][]int
	pairs []int
}

var (
	pairOfSlots = regexp.MustCompile(`(?i)\d[\W_]*to[\W_]*\d`)
)

// recogniseCounts returns nil unless the table is of that kind.
func (l *loader) recogniseCounts(t *table) *countSchema {
	if t.header == nil || len(l.Columns) > 0 || l.AlterID != "" || l.Layout != "" && l.Layout != WideLayout ||
		t.nodes != nil ||
		t.numberedAlters() != nil || t.alterTieColumns() != nil {
		return nil
	}
	c := &countSchema{answerColumns: l.answerColumns(t), id: -1, slots: map[string][]int{}}
	columns := slices.DeleteFunc(t.dataColumns(1), c.holds)
	if len(t.withRole(columns, targetRole)) > 0 || l.tickQuestions(t, columns, false) != nil {
		return nil
	}
	for _, f := range t.families(columns) {
		first := t.header[f.columns[0]]
		switch {
		case nominationStem.MatchString(f.stem):
			return nil
		case pairOfSlots.MatchString(first) || t.namesPairs(f.columns):
			c.pairs = append(c.pairs, f.columns...)
		case len(f.columns) > 1 && strings.HasPrefix(f.stem, "alter"):
			for _, col := range f.columns {
				slot := digits.FindString(t.header[col])
				c.slots[slot] = append(c.slots[slot], col)
			}
		}
	}
	if len(c.slots) == 0 && (c.total < 0 || l.Total != "" && c.pairs == nil && len(t.families(columns)) > 0) {
		return nil
	}
	if ids := t.withRole(columns, sourceRole, nodeRole); len(ids) > 0 {
		c.id = t.respondentColumn(ids)
	}
	return c
}

// namesPairs reports whether the numbers in some columns' names are those of pairs of slots: 12, 13, 23 and so on.
func (t *table) namesPairs(columns []int) bool {
	number := func(col int) string { return strings.Join(digits.FindAllString(t.header[col], -1), "") }
	return number(columns[0]) == "12" && all(columns, func(col int) bool {
		return len(number(col)) != 2 || number(col)[0] < number(col)[1]
	})
}

func (l *loader) readCounts(ctx context.Context, t *table, c *countSchema) error {
	l.anonymous, l.findings.Layout = true, "a table with a row for each respondent"
	shown, s := &nodeList{name: t.name}, l.newSchema(t, "ties", c.answerColumns)
	s.give(IDRole, c.id)
	s.give(ValueRole, c.pairs...)
	for _, traits := range c.slots {
		s.give(TargetRole, traits...)
	}
	own, filter := where(t.dataColumns(1), func(col int) bool {
		return s.Columns[col].Role == Unused && !hasDigit(t.header[col])
	}), rowFilter{conditions: l.conditionsFor(t)}
	for _, col := range own {
		shown.columns = append(shown.columns, newAttributeColumn(t, col))
		s.give(AttributeRole, col)
	}
	rows := 0
	err := t.each(ctx, func(line int, fields [][]byte) error {
		id := cellAt(fields, c.id)
		if rows++; filter.judgeConditions(fields) != isTie {
			return nil
		}
		if c.id < 0 {
			id = strconv.AppendInt(nil, int64(rows), 10)
		} else if isMissing(id) {
			return t.errorf(line, "the row has no %s; fill it in", t.header[c.id])
		}
		code, err := l.listedCode(t.input, line, t.groupAt(fields, c.group), id)
		if err != nil {
			return err
		}
		if shown.has(code) {
			return l.errRepeated(t, shown, code, line)
		}
		if err := l.noteAnswers(t, line, code, c.answerColumns, fields); err != nil {
			return err
		}
		a, known := l.answersOf(code), func(col int) bool { return !isMissing(fields[col]) }
		if !a.HasTotal && len(c.slots) == 0 {
			l.findings.Unanswered++
			return nil
		}
		for i, col := range own {
			shown.columns[i].set(len(shown.codes), t.label(col, fields[col]))
		}
		shown.add(code, line)
		for _, traits := range c.slots {
			if slices.ContainsFunc(traits, known) {
				a.Listed++
			}
		}
		for _, col := range c.pairs {
			if cell := t.answer(col, fields[col]); saysNo(cell) {
				a.AskedPairs++
			} else if !l.isNobody(cell) {
				a.AskedPairs, a.TiedPairs = a.AskedPairs+1, a.TiedPairs+1
			}
		}
		return l.hold(t.name, 150)
	})
	if l.sampled == nil || l.SampledFromSource {
		l.sampled = shown
	}
	return err
}
