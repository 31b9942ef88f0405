package netio

import (
	"slices"
	"strings"
)

// tableKind says what a table should hold.
type tableKind struct {
	holds, content string
	idColumns      int
	// sheets are the usual names of such a sheet in a workbook.
	sheets string
	// layout is that which the user gave, or "any" if a matrix is to be recognised.
	layout string
	// twoMode says that a matrix may have other columns than rows.
	twoMode bool
}

var (
	tieTable = tableKind{holds: "ties", content: "one tie a row, as two ids", idColumns: 2,
		sheets: "ties edges edgelist links nominations matrix network"}
	rosterTable = tableKind{holds: "nodes", content: "one id a row", idColumns: 1,
		sheets: "nodes roster vertices attributes census people population"}
	sampledTable = tableKind{holds: "sampled", content: "one id a row", idColumns: 1,
		sheets: "sampled respondents egos sample seeds"}
)

// layout is what the first rows of a table show about it.
type layout struct {
	separator byte
	width     int      // 0 when there are no rows
	header    []string // nil when there is none
	// mayBeHeader says that the first row is being read as data but could be a header.
	mayBeHeader bool
	titles      []string // lines above the table
	// head holds the first rows of data.
	head                [][]string
	bodyStart, bodyLine int
	matrix              *matrixLayout // nil unless the table is one
	// captions are the texts of the questions, where a second header gives them.
	captions []string
}

type headRow struct {
	cells       []string
	start, line int
}

// Recognition sees mostHeadRows of a table, of which the first mostTitles may be titles.
const mostHeadRows, mostTitles = 2000, 12

// arrange finds the titles, the header and any matrix in the first rows, of which the last only marks their end.
// whole says that they are all there are, and headed that the first is the header.
func (l *layout) arrange(marked []headRow, kind tableKind, whole, headed bool) {
	var rows [][]string
	for _, row := range marked[:len(marked)-1] {
		rows = append(rows, row.cells)
	}
	first, found := 0, true
	if !headed {
		first, found = findHeader(rows, l.width, kind)
		isComment := l.separator == blanks && strings.HasPrefix(rows[first][0], "#") &&
			countNames(rows[first], nil, kind) == 0
		if found && isComment {
			first, found = first+1, false
		}
	}
	if at, matrix := findMatrix(rows, kind, whole); matrix != nil && (!headed || at == 0) {
		first, found, l.matrix, l.width = at, matrix.names != nil, matrix, matrix.width()
	} else if !found {
		for first < min(mostTitles, len(rows)-1) && isTitle(rows[first], rows[first+1:], l.width) {
			first++
		}
	}
	for _, title := range rows[:first] {
		text := strings.Join(where(title, func(cell string) bool { return cell != "" }), " ")
		if !strings.HasPrefix(text, "#") || !found && len(title) > 1 {
			l.titles = append(l.titles, text)
		}
	}
	if found {
		first += 1 + l.takeHeader(rows[first], rows[first+1:])
	} else {
		l.mayBeHeader = !slices.ContainsFunc(rows[first][:min(kind.idColumns, len(rows[first]))], func(cell string) bool {
			return isNumber(cell) || hasDigit(cell) && len(rows) > first+1 && hasDigit(rows[first+1][0]) || cell == ""
		})
	}
	l.head, l.bodyStart, l.bodyLine = rows[first:], marked[first].start, marked[first].line
	if last := len(l.head) - 1; found && last > 0 && saysTotal(l.head[last][0]) {
		l.head = l.head[:last]
	}
}

// takeHeader sets the header, and returns how many of the rows below belong to it.
func (l *layout) takeHeader(names []string, below [][]string) (rows int) {
	if l.header = names; len(names) == l.width-1 && hasRowNames(below, l.width) && !isListName(names[len(names)-1]) {
		l.header = append([]string{""}, names...)
	}
	if l.matrix != nil {
		return 0
	}
	if l.width = len(l.header); len(below) > 0 && areCaptions(names, below) {
		l.captions, rows = below[0], 1
	}
	if len(below) > rows && isImportRow(below[rows]) {
		rows++
	}
	return rows
}

// areCaptions recognises a second header that spells the first out, as Qualtrics's "Start Date" does StartDate.
func areCaptions(names []string, below [][]string) bool {
	alike, spaced := 0, 0
	for col, caption := range below[0][:min(len(names), len(below[0]))] {
		if word := letters(caption); len(word) > 4 && word == letters(names[col]) && !hasDigit(caption) {
			alike, spaced = alike+1, spaced+indicator(strings.Contains(caption, " ") && !strings.Contains(names[col], " "))
		}
	}
	return len(below) > 1 && isImportRow(below[1]) || alike > 1 && spaced > 0
}

// isImportRow recognises the third header of Qualtrics.
func isImportRow(row []string) bool { return strings.HasPrefix(row[0], `{"ImportId"`) }

// hasRowNames recognises R's write.table, whose header leaves the first column out.
func hasRowNames(rows [][]string, width int) bool {
	return !slices.ContainsFunc(rows, func(row []string) bool { return len(row) != width }) &&
		slices.ContainsFunc(rows, func(row []string) bool { return row[width-1] != "" })
}

// findHeader returns the row that names the columns: the first with familiar
// names or, failing that, the last row of words above a column of numbers.
// Every row above it must look like a title.
func findHeader(rows [][]string, width int, kind tableKind) (at int, found bool) {
	for i := range min(mostTitles, len(rows)-1) {
		if filled(rows[i]) > 2 && areCaptions(rows[i], rows[i+1:]) && !isImportRow(rows[i+1]) {
			return i, true
		}
	}
	candidates := 1
	for ; candidates < min(len(rows), mostTitles); candidates++ {
		above := rows[candidates-1]
		if isNumber(above[0]) || width > 1 && len(above) == width && filled(above) == width &&
			!strings.Contains(strings.Join(above, ""), " ") {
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
	for i, row := range rows[:min(candidates, len(rows)-1)] {
		if width > kind.idColumns && len(row) >= width && namesTypes(row, rows[i+1:]) {
			return i, true
		}
	}
	return 0, false
}

// namesTypes reports whether a row is different words, some of which stand above nothing but numbers or dates.
func namesTypes(row []string, below [][]string) bool {
	t := table{layout: layout{head: below}}
	typed := 0
	for col, name := range row {
		if isNumber(name) || isDate(name) {
			return false
		}
		cells := t.cells(col)
		typed += indicator(name != "" && len(cells) > 1 &&
			all(cells, func(cell string) bool { return isNumber(cell) || isDate(cell) }))
	}
	return typed > 0 && 2*filled(row) > len(row)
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
			return col < len(other) && !slices.Equal(other, row) && name.numbered &&
				parseColumnName(other[col]).stem == name.stem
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
	return len(row) > width && !recurs(row, below) || strings.HasPrefix(row[0], "#") ||
		strings.HasPrefix(row[0], "%") || strings.HasPrefix(row[0], "sep=") ||
		strings.Contains(row[0], " ") && len(row) < width || isNumber(below[len(below)-1][0])
}

// recurs reports whether a row's last cell comes up below, as ids do and the words of a title do not.
func recurs(row []string, below [][]string) bool {
	return slices.ContainsFunc(below, func(other []string) bool { return other[0] == row[len(row)-1] })
}

func filled(row []string) (count int) {
	for _, cell := range row {
		if cell != "" {
			count++
		}
	}
	return count
}
