package netio

import (
	"slices"
	"strings"
)

// AllRelations as Source.Relation joins all that a file has.
const AllRelations = "all"

// picks reports whether the option `relation` names a relation.
func (src *Source) picks(relation string) bool {
	return src.Relation != "" && (strings.EqualFold(src.Relation, AllRelations) ||
		slices.ContainsFunc(alternatives(src.Relation), sameText(relation)))
}

func errRelations(in *input, what string, names []string) error {
	return in.errorf(0, "there are several relations, in the %s %s; pick one, as in %s, or join them with `relation=%s`",
		what, listSome(names), mention("relation", names[0]), AllRelations)
}

// ignored returns the columns that the option `ignore` names.
func (l *loader) ignored(t *table) (columns []int) {
	for _, name := range l.Ignore {
		matching, _ := t.matching(name) // another file may have it
		columns = append(columns, matching...)
	}
	return columns
}

// conditionsFor returns the conditions of `where` whose columns a table has.
func (l *loader) conditionsFor(t *table) (conditions []condition) {
	for _, c := range l.conditions {
		if col, err := t.column(c.name); err == nil {
			l.found[c.name], c.col, c.labels = true, col, t.typeOf(col).Labels
			conditions = append(conditions, c)
		}
	}
	return conditions
}

// askedCondition returns the condition that `sampled-column` sets on a table, or nil if it lacks that column.
func (l *loader) askedCondition(t *table) (*condition, error) {
	name, value, hasValue := strings.Cut(l.SampledColumn, "=")
	col := t.find(name)
	if col < 0 {
		return nil, nil
	}
	if l.found[l.SampledColumn] = true; !hasValue {
		if cells := values(t.cells(col)); !all(cells, func(cell string) bool {
			return isYesOrNo(string(t.answer(col, []byte(cell))))
		}) {
			return nil, t.errorf(0, "the column %s holds %s, and not just yes and no; say which marks a respondent, "+
				"as in %s",
				name, listSome(cells), mention("sampled-column", name+"="+cells[0]))
		}
		value = "yes"
	}
	return &condition{name, "=", alternatives(value), col, t.typeOf(col).Labels, ofRespondent}, nil
}

// recogniseFilter finds the columns that say which rows are ties.
func (l *loader) recogniseFilter(t *table, s *tieSchema) (f rowFilter, err error) {
	f = rowFilter{conditions: l.conditionsFor(t), blankIsTie: s.nodes != nil || t.nodes != nil}
	for i := range f.conditions {
		f.conditions[i].kind = t.kindOf(f.conditions[i].col, s)
	}
	if asked, err := l.askedCondition(t); err != nil {
		return f, err
	} else if asked != nil {
		f.conditions = append(f.conditions, *asked)
	}
	free := without(s.with(Unused), l.ignored(t)...)
	if !l.found[l.Relation] || l.relationInRows {
		if err := l.applyRelation(t, &f, free); err != nil {
			return f, err
		}
	}
	if t.endsInDictionary() {
		if f.wrapped, f.blankIsTie = true, true; t.width > 3 && all(t.cells(2), sameText("{'weight':")) {
			f.values = []int{3}
		}
	} else if f.values == nil && !s.wide && !l.Design.Traits().Steps {
		f.values, f.unnamed = l.weightColumn(t, s, free), t.header == nil
	}
	for _, c := range f.conditions {
		s.give(FilterRole, c.col)
		s.state("where", c.String())
		f.settled = f.settled || slices.Contains(f.values, c.col)
	}
	if s.give(ValueRole, f.values...); f.values != nil && s.nodes == nil && !f.wrapped {
		s.state("relation", t.refer(f.values...))
	}
	return f, nil
}

// kindOf says what a condition on a column selects.
func (t *table) kindOf(col int, s *tieSchema) conditionKind {
	switch name := letters(t.nameOf(col)); {
	case isWord(name, waveWords) || t.holdsDates(col):
		return ofWave
	case isWord(name, relationWords):
		return ofRelation
	case s.wide:
		return ofRespondent
	}
	ofSource, repeats := map[string]string{}, 0
	for _, row := range t.head {
		before, seen := ofSource[t.at(row, s.source)]
		if seen && before != t.at(row, col) {
			return ofValue
		}
		ofSource[t.at(row, s.source)], repeats = t.at(row, col), repeats+indicator(seen)
	}
	if repeats > 3 {
		return ofRespondent
	}
	return ofValue
}

// applyRelation takes the option `relation` as columns in which 0 means no tie, or as values of a column of relations.
func (l *loader) applyRelation(t *table, f *rowFilter, free []int) error {
	if strings.EqualFold(l.Relation, AllRelations) {
		l.found[l.Relation] = true
		return nil
	}
	names := alternatives(strings.TrimPrefix(l.Relation, "_")) // nwcommands has the columns _NAME
	holder := slices.IndexFunc(free, func(col int) bool { return isWord(letters(t.nameOf(col)), relationWords) })
	for _, name := range names {
		if col, err := t.column(name); err == nil && (t.find(name) >= 0 || holder < 0) {
			f.values, f.chosen = append(f.values, col), true
		}
	}
	for _, col := range f.values {
		if cells := values(t.cells(col)); len(cells) > 1 && !t.holdsValues(col) {
			return t.errorf(0, "the column %s holds %s, and `relation` names one in which 0 means no tie; "+
				"give %s or the like",
				t.nameOf(col), listSome(cells), mention("where", t.nameOf(col)+"="+cells[0]))
		}
	}
	holds := func(col int) bool {
		return slices.ContainsFunc(t.cells(col), func(cell string) bool {
			return !isNumber(cell) && l.picks(cell) || l.picks(t.typeOf(col).Labels[cell])
		})
	}
	if at := slices.IndexFunc(free, holds); at >= 0 {
		holder = at
	}
	if f.values == nil && holder >= 0 {
		col := free[holder]
		f.conditions = append(f.conditions, condition{t.nameOf(col), "=", names, col, t.typeOf(col).Labels, ofRelation})
	}
	if f.values != nil || holder >= 0 {
		l.found[l.Relation], l.relationInRows = true, true
	} else if l.alterTieFiles() == nil {
		return t.errorf(0, "there is no relation %q: no column has that name or holds it; the header has %s",
			l.Relation, t.listHeader())
	}
	return nil
}

// holdsValues reports whether a column holds numbers, or yes and no.
func (t *table) holdsValues(col int) bool {
	return all(t.cells(col), func(cell string) bool { return isDecimal(cell) || isYesOrNo(cell) })
}

// weightColumn returns the column, if there is one, whose name or place says that 0 in it means no tie.
func (l *loader) weightColumn(t *table, s *tieSchema, free []int) []int {
	const third = 2
	if t.header == nil {
		if l.Columns == nil && slices.Contains(free, third) && t.holdsValues(third) && share(t.cells(third), isZero) < 1 {
			return []int{third}
		}
		return nil
	}
	named := where(free, func(col int) bool {
		return isStrengthName(t.header[col]) && t.holdsValues(col) &&
			(s.nodes != nil || len(t.cells(col)) > 0 || len(t.head) > mostHeadRows/2)
	})
	if s.anonymous || len(named) == 0 {
		return nil
	}
	return named[:1]
}

func isZero(cell string) bool { return saysNo([]byte(cell)) }
