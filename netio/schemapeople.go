package netio

import (
	"slices"
	"strings"
)

// named returns the ids that a target names in some rows, without those that look like codes for nobody.
func (l *loader) named(t *table, of target, rows ...[]string) (ids []string) {
	for _, row := range rows {
		if t.at(row, of.col) == "" {
			continue
		}
		for id := range of.names([]byte(row[of.col]), t) {
			if id := strings.TrimSuffix(string(id), ".0"); !l.isNobody([]byte(id)) &&
				(!looksLikeCode(id) || l.isListed(id)) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// objection says what some columns hold if that cannot be the answers to one question that asks for names.
func (l *loader) objection(t *table, columns []int) string {
	switch {
	case t.holdsDates(columns...):
		return "dates"
	case len(columns) > 1 && t.holdsTicks(columns):
		return "only yes and no"
	case l.Anonymous:
		return ""
	}
	answered, repeating := 0, 0
	for _, row := range t.head {
		var ids []string
		for _, col := range columns {
			ids = append(ids, where(l.named(t, target{col: col}, row), func(id string) bool { return id != "0" })...)
		}
		answered, repeating = answered+indicator(len(ids) > 1), repeating+indicator(!distinct(ids))
	}
	// Real answers repeat too where each column is a question of its own, but they take many more values.
	if kinds := len(values(t.cells(columns...))); repeating > 2 && 3*repeating > answered && kinds <= 3*fewLevels {
		return "counts or categories, which repeat within a row"
	}
	return ""
}

// describes reports whether a question is answered just where another is, as the ages of the friends named are.
func (l *loader) describes(t *table, q, named question) bool {
	alike := 0
	for i := range min(len(q.targets), len(named.targets)) {
		for _, row := range t.head {
			alike += indicator((l.named(t, q.targets[i], row) == nil) == (l.named(t, named.targets[i], row) == nil))
		}
	}
	return strings.HasPrefix(letters(q.name), letters(named.name)) && letters(q.name) != letters(named.name) ||
		10*alike >= 9*len(q.targets)*len(t.head) && len(t.cells(q.columns()...)) < len(q.targets)*len(t.head)
}

func (l *loader) namesPeople(t *table, columns, targets []int) bool {
	var named []string
	for _, col := range targets {
		named = append(named, l.named(t, target{col: col}, t.head...)...)
	}
	return l.arePeople(t, t.unnumbered(columns), named)
}

// arePeople reports whether some values are ids: of the roster, or without one, of the respondents in one of some columns.
// A scale's few points are not, even where people are numbered from 1.
func (l *loader) arePeople(t *table, columns []int, named []string) bool {
	const mostPoints = 10
	named = values(named)
	if len(named) <= mostPoints && all(named, func(id string) bool { return isNumber(id) && len(id) <= 2 }) &&
		len(t.head) > mostPoints {
		return false
	} else if l.roster != nil {
		return share(named, l.isListed) >= 0.6
	}
	return slices.ContainsFunc(columns, func(col int) bool {
		return t.identifiesRows(col, t.find(l.column)) && share(t.cells(col), within(setOf(named))) >= 0.3
	})
}

// chooseRespondents returns the column of respondents' ids: that whose values are named, and name back.
func (l *loader) chooseRespondents(t *table, s *tieSchema, columns []int) (int, error) {
	if col := t.find(l.IDColumn); slices.Contains(columns, col) && l.AlterID == "" {
		l.found[l.IDColumn] = true
		return col, nil
	}
	lists, anyoneNames := make([][]string, len(t.head)), map[string]bool{}
	for i, row := range t.head {
		for _, of := range s.targets {
			lists[i] = append(lists[i], l.named(t, of, row)...)
		}
		for _, id := range lists[i] {
			anyoneNames[id] = true
		}
	}
	support := func(col int) (support int) {
		if l.roster != nil && share(t.cells(col), l.isListed) < 0.5 {
			return 0
		}
		rowOf := map[string]int{}
		for i, row := range t.head {
			rowOf[strings.TrimSuffix(t.at(row, col), ".0")] = i
		}
		for id, i := range rowOf {
			support += indicator(anyoneNames[id] || l.roster != nil && l.isListed(id))
			for _, alter := range lists[i] {
				if j, answered := rowOf[alter]; answered && j != i && slices.Contains(lists[j], id) {
					support += 3
				}
			}
		}
		return support
	}
	state := func(col int) string {
		return mention("columns", t.refer(append([]int{col}, s.targetColumns(false)...)...))
	}
	return t.chooseID(idChoice{columns, s.group, t.respondentColumn, support, state})
}
