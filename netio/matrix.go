package netio

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
)

// matrixLayout describes an adjacency matrix.
type matrixLayout struct {
	size int
	// names head the columns; nil means that there is no header.
	names []string
	// labelled says that each row starts with its name.
	labelled bool
}

func (m *matrixLayout) width() int {
	if m.labelled {
		return m.size + 1
	}
	return m.size
}

func isMatrixCell(cell string) bool {
	_, isNumber := parseNumber(cell, true)
	return isNumber || isMissing([]byte(cell)) || cell == "-" || strings.EqualFold(cell, "x") || allYesOrNo([]string{cell})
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
func findMatrix(rows [][]string, layout string, whole bool) (int, *matrixLayout) {
	if layout != anyLayout && layout != MatrixLayout {
		return 0, nil
	}
	rows = withoutEmptyEnd(rows)
	first, width := 0, len(rows[len(rows)-1])
	for first < min(mostTitles, len(rows)-1) && (filled(rows[first]) < 2 && width > 2 && letters(rows[first][0]) != "" && !isMatrixCell(rows[first][0]) || len(rows[first]) < width-1) {
		first++
	}
	top, body := rows[first], rows[first+1:]
	if width < 3 && layout == anyLayout || len(body) == 0 {
		return 0, nil
	}
	numeric := func(rows [][]string, from int) bool {
		return !slices.ContainsFunc(rows, func(row []string) bool {
			return len(row) <= from || slices.ContainsFunc(row[from:], func(cell string) bool { return !isMatrixCell(cell) })
		})
	}
	if width = max(width, len(top)); len(top) >= width-1 && numeric(body, 1) {
		if names := top[len(top)-(width-1):]; (len(top) < width || !isNumber(top[0])) && namesRows(names, body) && (len(names) > 2 || layout == MatrixLayout) {
			return first, &matrixLayout{width - 1, names, true}
		}
	}
	m := &matrixLayout{size: width}
	if !numeric(rows[first:first+1], 0) || whole && len(body) == width && distinct(top) {
		m.names = top
	} else {
		body = rows[first:]
	}
	if len(top) == width && numeric(body, 0) && (layout == MatrixLayout || looksSquare(body, m, whole)) {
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

// namesRows reports whether the rows start with different ones of the names. A few may be misspelt, which reading then reports.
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
	if len(rows) > m.size || whole && len(rows) < m.size && m.size < 12 || m.names != nil && (!distinct(m.names) || !hasDigit(m.names[0]) && countNames(m.names, rows, tieTable) > 0) {
		return false
	}
	var firsts []string
	for i, row := range rows {
		if i >= len(row) || !isMissing([]byte(row[i])) && !saysNoTie([]byte(row[i])) && row[i] != "1" && row[i] != "-" {
			return false
		}
		if m.size <= 4 && m.names == nil && !allYesOrNo(row) {
			return false
		}
		firsts = append(firsts, row[0])
	}
	return !distinct(firsts)
}

// matrixRow is what a row holds besides its ties: how many cells off the diagonal are blank, and marked as missing.
type matrixRow struct {
	present        bool
	line           int
	blanks, marked int
	ties           []int32
}

type matrix struct {
	rows  []matrixRow
	names []string
	// unknownIn counts each column's blank and marked cells.
	blanksIn, markedIn []int
	hasZeros           bool
}

func (l *loader) scanMatrix(ctx context.Context, t *table) (*matrix, error) {
	size := t.matrix.size
	m := &matrix{rows: make([]matrixRow, size), names: slices.Clone(t.matrix.names), blanksIn: make([]int, size), markedIn: make([]int, size)}
	places := map[string]int{}
	for i := range size {
		if t.matrix.names == nil {
			m.names = append(m.names, strconv.Itoa(i+1))
		}
		places[looseName(m.names[i])] = i
	}
	count := 0
	t.header = nil // a row can equal it
	err := t.each(ctx, func(line int, fields [][]byte) error {
		i, known := count, count < size
		if count++; t.matrix.labelled {
			if i, known = places[looseName(string(fields[0]))]; known && !m.rows[i].present {
				m.names[i], fields = string(fields[0]), fields[1:]
			}
		}
		if !known || m.rows[i].present {
			return t.errorf(line, "the row that starts %q has no column of its own in this matrix of %d nodes; if it is not a matrix, give --layout edges or --layout wide", clip(fields[0]), size)
		}
		row := &m.rows[i]
		row.present, row.line = true, line
		for j, cell := range fields[:size] {
			switch {
			case len(cell) == 1 && cell[0] == '0' || saysNoTie(cell):
				m.hasZeros = m.hasZeros || i != j
			case i == j && (l.isNobody(cell) || !isNumber(string(cell))):
			case len(cell) == 0:
				row.blanks, m.blanksIn[j] = row.blanks+1, m.blanksIn[j]+1
			case l.isNobody(cell) || string(cell) == "-":
				row.marked, m.markedIn[j] = row.marked+1, m.markedIn[j]+1
			case !isMatrixCell(string(cell)):
				return t.errorf(line, "the matrix holds %q where a number belongs; if it stands for no answer, give it with --missing", clip(cell))
			default:
				row.ties = append(row.ties, int32(j))
			}
		}
		return l.hold(t.name, 32*int64(len(row.ties)))
	})
	if err == nil && count < size && (!t.matrix.labelled || l.Design == design.Whole) {
		err = t.errorf(0, "the matrix has %d columns but %d rows, so it may be cut short; give every node a row, of NA if it did not answer", size, count)
	}
	return m, err
}

// unknown counts the missing cells among some. Where nobody typed zeros, a blank is one.
func (m *matrix) unknown(blanks, marked int) int {
	if m.hasZeros {
		return blanks + marked
	}
	return marked
}

// answered says which rows are of respondents. Those of the others are absent or
// missing throughout or, in a matrix made symmetric, missing just where they meet each other.
func (m *matrix) answered() (answered []bool, mirrored bool) {
	var gaps []int
	for _, row := range m.rows {
		unknown := m.unknown(row.blanks, row.marked)
		if answered = append(answered, row.present && unknown < len(m.rows)-1); unknown > 0 {
			gaps = append(gaps, unknown)
		}
	}
	if slices.Contains(answered, false) || len(gaps) < 2 || slices.Min(gaps) != len(gaps)-1 || slices.Max(gaps) != len(gaps)-1 {
		return answered, false
	}
	for i, row := range m.rows {
		answered[i] = m.unknown(row.blanks, row.marked) == 0
	}
	return answered, true
}

func (l *loader) readMatrix(ctx context.Context, t *table) error {
	m, err := l.scanMatrix(ctx, t)
	if err != nil {
		return err
	}
	answered, mirrored := m.answered()
	codes := make([]graph.Code, len(m.rows))
	shown := &nodeList{name: t.name}
	for i, name := range m.names {
		if codes[i], err = l.listedCode(t.input, m.rows[i].line, nil, []byte(name)); err != nil {
			return err
		}
		if l.meet(codes[i], m.rows[i].line); answered[i] {
			shown.add(codes[i], m.rows[i].line)
		}
	}
	others, gaps, unasked := len(codes)-len(shown.codes), 0, 0
	for i, row := range m.rows {
		if answered[i] {
			gaps += m.unknown(row.blanks, row.marked)
		} else if m.unknown(m.blanksIn[i], m.markedIn[i]) == len(codes)-1 {
			unasked++
		}
		for _, j := range row.ties {
			if answered[i] || !mirrored || l.Design != design.Ego {
				l.addTie(tieRow{Pair: graph.Pair{U: codes[i], V: codes[j]}, line: int32(row.line)})
			}
		}
	}
	if others > 0 && unasked == others && l.Design == design.Ego {
		if l.designGiven {
			return t.errorf(0, "the columns of non-respondents are missing as well as their rows, so only ties among respondents were seen; give --design induced")
		}
		l.Design = design.Induced
	}
	if gaps -= unasked * len(shown.codes); gaps > 0 {
		l.warnf("%s: took %d missing cells in respondents' rows as no tie", t.name, gaps)
	}
	if l.sampled == nil && (l.Design == design.Ego || l.Design == design.Induced) {
		l.sampled = shown
	}
	if !l.knowsPopulation() {
		l.Population = len(codes)
	}
	l.findings.Layout = "an adjacency matrix"
	return l.needSampled()
}
