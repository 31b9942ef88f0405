package netio

import (
	"slices"
	"strings"
)

// recogniseList gives every column of a list of nodes its role.
func (l *loader) recogniseList(t *table, kind tableKind) (s *listSchema, err error) {
	s = &listSchema{answerColumns: l.answerColumns(t), key: -1}
	s.Schema = l.newSchema(t, kind.holds, s.answerColumns)
	if s.asked, err = l.askedCondition(t); err != nil {
		return nil, err
	}
	if kind == sampledTable {
		if col := t.findAny(askedWords); s.asked == nil && col >= 0 && t.width > 1 && !slices.Contains(l.ignored(t), col) &&
			all(t.cells(col), func(cell string) bool { return isYesOrNo(string(t.answer(col, []byte(cell)))) }) {
			s.asked = &condition{t.header[col], "=", []string{"yes"}, col, t.typeOf(col).Labels, ofRespondent}
			s.state("sampled-column", t.header[col])
		}
		if s.conditions = l.conditionsFor(t); s.asked != nil {
			s.conditions, s.asked = append(s.conditions, *s.asked), nil
		}
	}
	for _, c := range s.conditions {
		s.give(FilterRole, c.col)
	}
	if s.asked != nil {
		s.give(FilterRole, s.asked.col)
	}
	others := where(t.dataColumns(1), func(col int) bool { return !s.holds(col) && s.Columns[col].Role != FilterRole })
	if err := l.findListIDs(t, s, kind, others); err != nil {
		return nil, err
	}
	s.give(AttributeRole, others...)
	s.give(KeyRole, s.key)
	if s.give(IDRole, s.id); len(others) > 1 && t.header != nil {
		s.state("id-column", t.header[s.id])
	}
	return s, nil
}

func (l *loader) findListIDs(t *table, s *listSchema, kind tableKind, columns []int) (err error) {
	if len(columns) == 0 {
		columns = []int{0}
	}
	if kind == sampledTable && l.parentKey != "" {
		if s.key = t.find(l.parentKey); len(columns) > 1 {
			columns = without(columns, s.key, t.find(repeatKey), t.find(koboIndex), t.find(koboUUID), t.find(koboID))
		}
	}
	isKnown := func(id string) bool {
		return l.inFirstTies[strings.TrimSuffix(id, ".0")] || l.roster != nil && kind != rosterTable && l.isListed(id)
	}
	if s.id = l.statedIDColumn(t, kind); s.id >= 0 && l.AlterID != "" && kind == sampledTable {
		s.key = t.idColumn(columns)
	} else if s.id < 0 && len(columns) > 0 {
		s.id, err = t.chooseID(idChoice{
			candidates: columns, group: s.group, byName: t.idColumn,
			support: func(col int) int { return len(where(values(t.cells(col)), isKnown)) },
			state:   func(col int) string { return mention("id-column", t.nameOf(col)) },
		})
	} else if s.id < 0 {
		s.id = max(s.key, 0)
	}
	if err == nil && l.prefersLabels(t, []int{s.id}, isKnown) {
		s.style.labels = t.typeOf(s.id).Labels
	}
	if err == nil && !l.fromFolder && share(t.cells(s.id), wholeFloat.MatchString) == 1 {
		// Ids written as 3.0 are 3 unless every file writes them so.
		l.listsFloats = l.listsFloats || l.firstTiesFloat && (kind == rosterTable || l.roster == nil)
		if !l.listsFloats {
			s.style.suffix = ".0"
		}
	}
	return err
}

// statedIDColumn returns the column that `id-column` names, or -1. Of two names, the roster tries the first one first.
func (l *loader) statedIDColumn(t *table, kind tableKind) int {
	names := alternatives(l.IDColumn)
	if kind == sampledTable {
		slices.Reverse(names)
	}
	if l.AlterID != "" {
		names = append(names, canvasCase)
	}
	for _, name := range names {
		if col, err := t.column(name); err == nil {
			l.found[l.IDColumn] = true
			return col
		}
	}
	return -1
}
