package netio

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// matrixLayout describes an adjacency matrix.
type matrixLayout struct {
	size int
	// names head the columns; nil means that there is no header.
	names []string
	// labelled says that each row starts with its name.
	labelled bool
	// twoMode says that the rows are other nodes than the columns.
	twoMode bool
}

func (m *matrixLayout) width() int {
	if m.labelled {
		return m.size + 1
	}
	return m.size
}

func isMatrixCell(cell string) bool {
	return isDecimal(cell) || isMissing([]byte(cell)) || cell == "-" || isYesOrNo(cell)
}

// looseName undoes what R does to a column's name: X1 or V1 for 1, and Ann.Lee for Ann Lee. It ignores letter case.
func looseName(name string) string {
	if len(name) > 1 && (name[0] == 'X' || name[0] == 'V') && name[1] >= '0' && name[1] <= '9' {
		name = name[1:]
	}
	return rPunctuation.Replace(strings.ToLower(norm.NFKC.String(name)))
}

var rPunctuation = strings.NewReplacer(" ", ".", "-", ".", "'", ".")

// findMatrix returns the row at which a matrix starts, and its layout or nil. whole says that rows are all there are.
func findMatrix(rows [][]string, kind tableKind, whole bool) (int, *matrixLayout) {
	layout := kind.layout
	if layout != anyLayout && layout != MatrixLayout {
		return 0, nil
	}
	rows = withoutEmptyEnd(rows)
	first, width := 0, len(rows[len(rows)-1])
	for first < min(mostTitles, len(rows)-1) && (filled(rows[first]) < 2 && width > 2 &&
		letters(rows[first][0]) != "" && !isMatrixCell(rows[first][0]) || len(rows[first]) < width-1) {
		first++
	}
	top, body := rows[first], rows[first+1:]
	if width < 3 && layout == anyLayout || len(body) == 0 {
		return 0, nil
	}
	numeric := func(rows [][]string, from int) bool {
		return !slices.ContainsFunc(rows, func(row []string) bool {
			return len(row) <= from || slices.ContainsFunc(row[from:], func(cell string) bool {
				return !isMatrixCell(cell)
			})
		})
	}
	if width = max(width, len(top)); len(top) >= width-1 && numeric(body, 1) {
		if names := top[len(top)-(width-1):]; (len(top) < width || !isNumber(top[0])) && namesRows(names, body) &&
			(len(names) > 2 || layout == MatrixLayout) {
			return first, &matrixLayout{size: width - 1, names: names, labelled: true}
		} else if kind.twoMode && !isNumber(top[0]) && !all(body, func(row []string) bool { return isYesOrNo(row[0]) }) &&
			(layout == MatrixLayout || width > 3 && countNames(top, body, tieTable) < 2) {
			return first, &matrixLayout{size: width - 1, names: names, labelled: true, twoMode: true}
		}
	}
	m := &matrixLayout{size: width}
	if !numeric(rows[first:first+1], 0) || whole && len(body) == width && distinct(top) {
		m.names = top
	} else {
		body = rows[first:]
	}
	if len(top) == width && numeric(body, 0) && (layout == MatrixLayout || looksSquare(body, m, whole)) {
		m.twoMode = kind.twoMode && (len(body) != width || !whole)
		return first, m
	}
	return 0, nil
}

// withoutEmptyEnd drops the last columns if they are empty throughout, as after a trailing separator.
func withoutEmptyEnd(rows [][]string) (cut [][]string) {
	width := 1
	for _, row := range rows {
		for col := width; col < len(row); col++ {
			if row[col] != "" {
				width = col + 1
			}
		}
	}
	for _, row := range rows {
		cut = append(cut, row[:min(width, len(row))])
	}
	return cut
}

// namesRows reports whether the rows start with different ones of the names.
// A few may be misspelt, which reading then reports.
func namesRows(names []string, rows [][]string) bool {
	unused := map[string]bool{}
	for _, name := range names {
		unused[looseName(name)] = true
	}
	if len(unused) < len(names) || unused[""] {
		return false
	}
	for _, row := range rows {
		delete(unused, looseName(row[0]))
	}
	matched := len(names) - len(unused)
	return matched == len(rows) || matched >= 3 && 4*matched >= 3*len(rows) && len(rows) <= len(names)
}

// looksSquare tells a matrix without row names from a table that happens to have as many rows as columns.
func looksSquare(rows [][]string, m *matrixLayout, whole bool) bool {
	if len(rows) > m.size || whole && len(rows) < m.size && m.size < 12 ||
		m.names != nil && (!distinct(m.names) || !hasDigit(m.names[0]) && countNames(m.names, rows, tieTable) > 0) {
		return false
	}
	var firsts []string
	for i, row := range rows {
		if i >= len(row) || !isMissing([]byte(row[i])) && !saysNo([]byte(row[i])) && row[i] != "1" && row[i] != "-" &&
			(len(values(row)) > 1 || m.size <= 4) { // a code for no answer may fill the diagonal with its row
			return false
		}
		if m.size <= 4 && m.names == nil && !all(row, isYesOrNo) {
			return false
		}
		firsts = append(firsts, row[0])
	}
	return !distinct(firsts)
}
