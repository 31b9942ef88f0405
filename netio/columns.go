package netio

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// find returns the place of the column with a name, in any case, or -1.
func (t *table) find(name string) int {
	if name = strings.TrimSpace(name); name == "" {
		return -1
	}
	return slices.IndexFunc(t.header, sameText(name))
}

// findAny returns the first column whose letters are among some words, or -1.
func (t *table) findAny(words string) int {
	return slices.IndexFunc(t.header, func(cell string) bool { return !hasDigit(cell) && isWord(letters(cell), words) })
}

// column returns the place of a column given by its name or by its number from 1.
func (t *table) column(name string) (int, error) {
	if at := t.find(name); at >= 0 {
		return at, nil
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= t.width {
		return number - 1, nil
	}
	if t.header == nil {
		return -1, t.errorf(0, "there is no column %q, and no header; give a number from 1 to %d", name, t.width)
	}
	return -1, t.errorf(0, "there is no column %q; the header has %s", name, t.listHeader())
}

// matching returns the column with a name or number, or those whose names start as one that ends in *.
func (t *table) matching(name string) (columns []int, err error) {
	if start, ok := strings.CutSuffix(strings.ToLower(name), "*"); ok {
		for col := range t.width {
			if strings.HasPrefix(strings.ToLower(t.nameOf(col)), start) {
				columns = append(columns, col)
			}
		}
	}
	if columns != nil {
		return columns, nil
	}
	col, err := t.column(name)
	if err != nil {
		return nil, err
	}
	return []int{col}, nil
}

// chosenColumns returns the columns that the option `columns` names, each once.
func (t *table) chosenColumns(chosen []string, least int) (ends []int, err error) {
	for _, name := range chosen {
		columns, err := t.matching(name)
		if err != nil {
			return nil, err
		}
		ends = append(ends, without(columns, ends...)...)
	}
	if len(ends) < least {
		return nil, t.errorf(0, "`columns` names only %q; name the source and the target", chosen[0])
	}
	return ends, nil
}

// nameOf returns the name of a column, or its number if it has none.
func (t *table) nameOf(col int) string {
	if col < len(t.header) && t.header[col] != "" {
		return t.header[col]
	}
	return strconv.Itoa(col + 1)
}

func (t *table) names(columns []int) string {
	var names []string
	for _, col := range columns {
		names = append(names, t.nameOf(col))
	}
	return listSome(names)
}

// refer returns the shortest way for an option to name some columns.
func (t *table) refer(columns ...int) string {
	var names []string
	for len(columns) > 0 {
		name, taken := t.nameOf(columns[0]), 1
		if t.find(name) != columns[0] || strings.ContainsAny(name, `,"*`+"`") {
			name = fmt.Sprint(columns[0] + 1)
		}
		for _, end := range nameWord.FindAllStringIndex(name, -1) {
			run, _ := t.matching(name[:end[1]] + "*") // the column itself matches
			if len(run) > 2 && t.header != nil && len(run) <= len(columns) && slices.Equal(run, columns[:len(run)]) {
				name, taken = name[:end[1]]+"*", len(run)
				break
			}
		}
		names, columns = append(names, name), columns[taken:]
	}
	return strings.Join(names, ",")
}

func (t *table) listHeader() string { return listSome(t.header) }

// at returns a cell of the first rows, or "" if it is missing.
func (t *table) at(row []string, col int) string {
	if col < 0 || col >= len(row) || isMissing([]byte(row[col])) || len(t.header) > 1 && slices.Equal(row, t.header) {
		return ""
	}
	return row[col]
}

// cells returns the values of some columns in the first rows, without the missing ones.
func (t *table) cells(columns ...int) (cells []string) {
	for _, col := range columns {
		for _, row := range t.head {
			if cell := t.at(row, col); cell != "" {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// dataColumns leaves out the row numbers that R and pandas write first, and unnamed empty columns.
func (t *table) dataColumns(least int) []int {
	var columns []int
	for col := range t.width {
		used := slices.ContainsFunc(t.head, func(row []string) bool { return col < len(row) && row[col] != "" })
		if used || t.header != nil && t.header[col] != "" {
			columns = append(columns, col)
		}
	}
	if len(columns) > least && t.header != nil && isIndexName(t.header[columns[0]]) {
		return columns[1:]
	}
	return columns
}

// countsRows reports whether a column runs 1, 2, 3 or the like.
func (t *table) countsRows(col int) bool {
	cells := t.cells(col)
	for i, cell := range cells {
		first, err := strconv.Atoi(cells[0])
		if err != nil || cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return len(cells) == len(t.head)
}

// holdsDates reports whether some columns hold dates or times.
func (t *table) holdsDates(columns ...int) bool { return share(t.cells(columns...), isDate) > 0.8 }

// holdsFlags reports whether a column holds only yes and no, in more rows than two ids called 0 and 1 would fill.
func (t *table) holdsFlags(col int) bool {
	cells := t.cells(col)
	return len(t.head) > 3 && len(cells) > 0 && all(cells, func(cell string) bool {
		return isYesOrNo(string(t.answer(col, []byte(cell))))
	})
}

// identifiesRows reports whether few rows share a column's value within a group.
func (t *table) identifiesRows(col, group int) bool {
	var keys []string
	for _, row := range t.head {
		if t.at(row, col) != "" {
			keys = append(keys, t.at(row, group)+groupMark+row[col])
		}
	}
	return 10*len(values(keys)) >= 9*len(keys) && 2*len(keys) > len(t.head)
}

func (t *table) withRole(columns []int, roles ...role) []int {
	return where(columns, func(col int) bool {
		return t.header != nil && slices.Contains(roles, parseColumnName(t.header[col]).role)
	})
}
