package netio

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// tableKind says what a table should hold.
type tableKind struct {
	content   string
	idColumns int
	// sheets are the usual names of such a sheet in a workbook.
	sheets string
	// layout is that which the user gave, or "any" if a matrix is to be recognised.
	layout string
}

var (
	tieTable     = tableKind{content: "one tie a row, as two ids", idColumns: 2, sheets: "ties edges edgelist links nominations matrix network"}
	rosterTable  = tableKind{content: "one id a row", idColumns: 1, sheets: "nodes roster vertices attributes census people population"}
	sampledTable = tableKind{content: "one id a row", idColumns: 1, sheets: "sampled respondents egos sample seeds"}
)

// layout is what the first rows of a table show about it.
type layout struct {
	separator byte
	width     int      // 0 when there are no rows
	header    []string // nil when there is none
	// doubtful says that the first row is being read as data but could be a header.
	doubtful bool
	titles   []string // lines above the table
	// head holds the first rows of data.
	head                [][]string
	bodyStart, bodyLine int
	matrix              *matrixLayout // nil unless the table is one
	fault               error         // why no row could be read
}

type headRow struct {
	cells       []string
	start, line int
}

// splitHead returns the first rows, and then a row without cells that marks their end.
func splitHead(data []byte, separator byte) (rows []headRow, fault error) {
	const mostRows, mostCells = 200, 1 << 18
	s := scanner{data: data, separator: separator, nextLine: 1}
	for cells := 0; len(rows) < mostRows && cells < mostCells && s.next(); cells += len(s.fields) {
		row := headRow{start: s.start, line: s.line}
		for _, field := range s.fields {
			row.cells = append(row.cells, string(field))
		}
		rows = append(rows, row)
	}
	if s.err != nil {
		s.at, s.nextLine = s.start, s.line
	}
	return append(rows, headRow{start: s.at, line: s.nextLine}), s.err
}

// usualWidth returns the commonest number of cells above one, and the share of rows that are split at all.
func usualWidth(rows []headRow) (width int, share float64) {
	counts, split := map[int]int{}, 0
	for _, row := range rows {
		if n := len(row.cells); n > 1 {
			split++
			if counts[n]++; counts[n] >= counts[width] {
				width = n
			}
		}
	}
	return width, float64(split) / float64(max(1, len(rows)))
}

// chooseSeparator takes the separator that splits the most rows, and among
// equals the one least likely to be part of a value.
func chooseSeparator(data []byte, kind tableKind) (separator byte, width int) {
	separator, width = oneColumn, 1
	best := 0.0
	for _, candidate := range []byte{'\t', ';', '|', ',', blanks} {
		rows, _ := splitHead(data, candidate)
		rows = rows[:len(rows)-1]
		usual, share := usualWidth(rows)
		// Titles would skew a short list, so its later rows must show the separator.
		if _, later := usualWidth(rows[len(rows)/2:]); kind.idColumns == 1 && later < 0.5 {
			continue
		}
		if share > best && (candidate != blanks || blanksSeparate(rows, kind, best)) {
			separator, width, best = candidate, usual, share
		}
	}
	return separator, width
}

// blanksSeparate tells spaces between fields from spaces inside names, given
// the share of rows that the best other separator splits.
func blanksSeparate(rows []headRow, kind tableKind, rival float64) bool {
	last := rows[len(rows)-1].cells
	if kind.idColumns == 1 {
		return rival == 0 && isNumber(last[0])
	}
	return rival < 0.3 || len(last) > 1 && isNumber(last[0]) && isNumber(last[1])
}

const mostTitles = 12

// sniff works out a table's separator, title lines and header from its first chunk.
func sniff(data []byte, kind tableKind, in *input) layout {
	l := layout{separator: ','}
	if in.binary == "" {
		l.separator, l.width = chooseSeparator(data, kind)
	}
	marked, fault := splitHead(data, l.separator)
	if in.binary != "" {
		for _, row := range marked { // a sheet leaves out the empty cells at the end of a row
			l.width = max(l.width, len(row.cells))
		}
	}
	var rows [][]string
	for _, row := range marked[:len(marked)-1] {
		rows = append(rows, row.cells)
	}
	if len(rows) == 0 {
		return layout{fault: fault, bodyLine: marked[0].line}
	}

	if in.binary != "" {
		for i, row := range rows {
			rows[i] = append(row, make([]string, l.width-len(row))...)
		}
	}

	first, found := findHeader(rows, l.width, kind)
	if in.headed {
		first, found = 0, true
	}
	if at, matrix := findMatrix(rows, kind.layout, marked[len(rows)].start == len(data)); matrix != nil {
		first, found, l.matrix, l.width = at, matrix.names != nil, matrix, matrix.width()
	} else if !found {
		for first < min(mostTitles, len(rows)-1) && isTitle(rows[first], rows[first+1:], l.width) {
			first++
		}
	}
	for i := range first {
		title := data[marked[i].start:marked[i+1].start]
		l.titles = append(l.titles, string(bytes.Trim(title, " \t\r\n,;|\"")))
	}
	if found {
		l.header = rows[first]
		first++
		if len(l.header) == l.width-1 && hasRowNames(rows[first:], l.width) {
			l.header = append([]string{""}, l.header...)
		}
		if l.matrix == nil {
			l.width = len(l.header)
		}
	} else {
		l.doubtful = !slices.ContainsFunc(rows[first][:min(kind.idColumns, len(rows[first]))], func(cell string) bool {
			return isNumber(cell) || hasDigit(cell) && len(rows) > first+1 && hasDigit(rows[first+1][0]) || cell == ""
		})
	}
	l.head, l.bodyStart, l.bodyLine = rows[first:], marked[first].start, marked[first].line
	return l
}

// hasRowNames recognises R's write.table, whose header leaves the first column out.
func hasRowNames(rows [][]string, width int) bool {
	return !slices.ContainsFunc(rows, func(row []string) bool { return len(row) != width }) &&
		slices.ContainsFunc(rows, func(row []string) bool { return row[width-1] != "" })
}

// findHeader returns the row that names the columns: the first with familiar
// names or, failing that, the last row of words above a column of numbers.
// Every row above it must look like a title.
func findHeader(rows [][]string, width int, kind tableKind) (at int, found bool) {
	candidates := 1
	for ; candidates < min(len(rows), mostTitles); candidates++ {
		above := rows[candidates-1]
		if isNumber(above[0]) || width > 1 && len(above) == width && filled(above) == width && !strings.Contains(strings.Join(above, ""), " ") {
			break
		}
	}
	if kind.idColumns == 2 {
		if at := slices.IndexFunc(rows[:candidates], namesSurveyColumns); at >= 0 {
			return at, true
		}
	}
	fills := func(row []string) bool { return filled(row) >= min(width, 2) || len(row) == 2 && row[0] == "" }
	for i, row := range rows[:candidates] {
		if names := countNames(row, rows[i+1:], kind); fills(row) && (names >= kind.idColumns || names > 0 && i == 0) {
			if width == 1 && i+1 < len(rows) && strings.EqualFold(rows[i+1][0], "id") && letters(row[0]) != "id" {
				continue // a title such as Respondents
			}
			return i, true
		}
	}
	for i, row := range rows[:min(candidates, len(rows)-1)] {
		if fills(row) && headsNumbers(row, rows[i+1:], kind) && (i == 0 || width > 1 || len(rows) > 2*i) {
			return i, true
		}
	}
	return 0, false
}

// countNames counts the cells that are familiar names for a column of ids.
func countNames(row []string, below [][]string, kind tableKind) (count int) {
	for col, cell := range row {
		if isNumber(cell) {
			if col < kind.idColumns {
				return 0
			}
			continue
		}
		name := parseColumnName(cell)
		if name.role == unknownRole || kind.idColumns == 1 && col > 0 && !name.saysID {
			continue
		}
		// Ids such as node1 and node2 look like names, but have their like below.
		if !slices.ContainsFunc(below, func(other []string) bool {
			return col < len(other) && !slices.Equal(other, row) && name.numbered && parseColumnName(other[col]).stem == name.stem
		}) {
			count++
		}
	}
	return count
}

// headsNumbers reports whether row is words above ids that all hold digits.
func headsNumbers(row []string, below [][]string, kind tableKind) bool {
	if row[0] == "" && len(row) > 1 && isNumber(below[0][0]) {
		return true // an index column, even under pandas' names 0 and 1
	}
	for col, cell := range row[:min(kind.idColumns, len(row))] {
		for _, other := range below {
			if col >= len(other) || isMissing([]byte(other[col])) || slices.Equal(other, row) {
				continue
			}
			if isNumber(cell) || !hasDigit(other[col]) || hasDigit(cell) && !isNumber(other[col]) {
				return false
			}
		}
	}
	return true
}

// isTitle recognises a line above a table that has no header.
func isTitle(row []string, below [][]string, width int) bool {
	if letters(strings.Join(row, "")) == "" || width == 1 || filled(row) > 1 && len(row) == width {
		return false
	}
	return len(row) > width || strings.HasPrefix(row[0], "#") || strings.HasPrefix(row[0], "%") || strings.HasPrefix(row[0], "sep=") ||
		strings.Contains(row[0], " ") && len(row) < width || isNumber(below[len(below)-1][0])
}

func filled(row []string) (count int) {
	for _, cell := range row {
		if cell != "" {
			count++
		}
	}
	return count
}

func hasDigit(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil && hasDigit(cell)
}
