package netio

import (
	"regexp"
	"slices"
	"strings"
)

// family is a set of columns whose names differ only in their numbers, such as friend1 to friend5.
type family struct {
	stem    string
	columns []int
}

func (t *table) families(columns []int) (families []family) {
	places := map[string]int{}
	for _, col := range columns {
		if name := t.header[col]; hasDigit(name) && !isIndexName(name) {
			stem := letters(name)
			if _, known := places[stem]; !known {
				places[stem], families = len(families), append(families, family{stem: stem})
			}
			families[places[stem]].columns = append(families[places[stem]].columns, col)
		}
	}
	return families
}

// nominationStem matches the letters of a column of nominations, and not those of their traits, as in friend1_age.
var nominationStem = regexp.MustCompile(`^(q|id|name|of|my|best|close|male|female|[mf])*(friend|nomination|nominee|nominated|nom|alter|contact|partner|net|tie|peer|choice|target|neighbou?r|name|advice|advisor)s?(id|name|number|num|no|code)?$`)

// namesSurveyColumns recognises the header of a table with a row for each respondent, which need have no column of ids.
func namesSurveyColumns(row []string) bool {
	numbered := 0
	for _, cell := range row {
		if hasDigit(cell) && (nominationStem.MatchString(letters(cell)) || strings.HasPrefix(letters(cell), "alter")) {
			numbered++
		}
	}
	return len(row) > 2 && (numbered > 1 && !hasDigit(row[0]) || (&table{layout: layout{header: row}}).findAny(totalWords) >= 0)
}

// wideColumns returns the column of respondents and those of their nominations, or nil if the table is not of that kind.
func (l *loader) wideColumns(t *table, columns []int) []int {
	if t.header == nil {
		if t.ragged = l.Layout == WideLayout; t.ragged && len(columns) > 1 {
			return columns
		}
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(columns), func(col int) bool { return hasDigit(t.header[col]) || isStrengthName(t.header[col]) })
	if len(others) == 0 || len(t.withRole(others, sourceRole)) > 0 && len(t.withRole(others, targetRole)) > 0 {
		return nil
	}
	if ungrouped := slices.DeleteFunc(slices.Clone(others), func(col int) bool { return col == t.findAny(groupWords) }); len(ungrouped) > 0 {
		others = ungrouped
	} else if l.Layout != WideLayout {
		return nil
	}
	id := t.respondentColumn(others)
	saysID := len(t.withRole([]int{id}, sourceRole, nodeRole)) > 0
	var sure, unsure []int
	families := t.families(columns)
	for _, f := range families {
		if nominationStem.MatchString(f.stem) && (saysID || len(f.columns) > 2) {
			sure = append(sure, f.columns...)
		} else if len(f.columns) > 1 && !strings.HasPrefix(f.stem, "alter") {
			unsure = append(unsure, f.columns...)
		}
	}
	switch {
	case sure != nil && unsure != nil:
		l.warnf("%s: read %s as nominations, and not %s; --columns chooses others", t.name, t.names(sure), t.names(unsure))
	case sure == nil && len(families) == 1 && (len(unsure) > 2 || saysID && len(unsure) == 2 && t.namesRespondents(id, unsure)):
		sure = unsure
	case sure == nil && l.Layout == WideLayout:
		sure = slices.DeleteFunc(slices.Clone(columns), func(col int) bool { return col == id })
	}
	if sure == nil {
		return nil
	}
	return append([]int{id}, sure...)
}

// namesRespondents tells id,f1,f2 from a numbered list of ties, whose own numbers never come up as its ends.
func (t *table) namesRespondents(id int, columns []int) bool {
	return parseColumnName(t.header[columns[0]]).role != nodeRole && distinct(t.cells(id))
}
