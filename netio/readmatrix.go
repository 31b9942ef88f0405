package netio

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio/internal/graphfile"
)

// matrixRow is what a row holds besides its ties: how many cells off the diagonal are blank, and marked as missing.
type matrixRow struct {
	present        bool
	line           int
	blanks, marked int
	ties           []int32
	values         []float32
}

type matrix struct {
	rows  []matrixRow
	names []string
	// unknownIn counts each column's blank and marked cells.
	blanksIn, markedIn []int
	hasZeros           bool
	// filter holds the conditions on the cells, which are called value or weight.
	filter rowFilter
}

func (l *loader) scanMatrix(ctx context.Context, t *table) (*matrix, error) {
	size := t.matrix.size
	m := &matrix{rows: make([]matrixRow, size), names: slices.Clone(t.matrix.names), blanksIn: make([]int, size),
		markedIn: make([]int, size)}
	places := map[string]int{}
	for i := range size {
		if t.matrix.names == nil {
			m.names = append(m.names, strconv.Itoa(i+1))
		}
		places[looseName(m.names[i])] = i
	}
	count := 0
	m.filter = l.cellFilter(t)
	t.header = nil // a row can equal it
	err := t.each(ctx, func(line int, fields [][]byte) error {
		i, known := count, count < size
		if count++; t.matrix.labelled {
			if i, known = places[looseName(string(fields[0]))]; known && !m.rows[i].present {
				m.names[i], fields = string(fields[0]), fields[1:]
			}
		}
		if !known || m.rows[i].present {
			return t.errorf(line, "the row that starts %q has no column of its own in this matrix of %d nodes; "+
				"if it is not a matrix, give `layout=edges` or `layout=wide`, and if it has two modes, "+
				"`layout=matrix` and `mode=mode`", clip(fields[0]), size)
		}
		row := &m.rows[i]
		row.present, row.line = true, line
		for j, cell := range fields[:size] {
			switch {
			case saysNo(cell):
				m.hasZeros = m.hasZeros || i != j
			case i == j && (l.isNobody(cell) || !isNumber(string(cell))):
			case len(cell) == 0:
				row.blanks, m.blanksIn[j] = row.blanks+1, m.blanksIn[j]+1
			case l.isNobody(cell) || string(cell) == "-":
				row.marked, m.markedIn[j] = row.marked+1, m.markedIn[j]+1
			case !isMatrixCell(string(cell)):
				return t.errorf(line, "the matrix holds %q where a number belongs; if it stands for no answer, "+
					"give %s", clip(cell), mention("missing", clip(cell)))
			case m.filter.judgeConditions(fields[j:]) == isTie:
				row.ties, row.values = append(row.ties, int32(j)), append(row.values, float32(numberAt(fields, j)))
			}
		}
		return l.hold(t.name, 32*int64(len(row.ties)))
	})
	if err == nil && count < size && (!t.matrix.labelled || l.Design.Traits().Census) {
		err = t.errorf(0, "the matrix has %d columns but %d rows, so it may be cut short; give every node a row, "+
			"of NA if it did not answer", size, count)
	}
	return m, err
}

// cellFilter returns the conditions of `where` on a matrix's cells.
func (l *loader) cellFilter(t *table) (f rowFilter) {
	for _, c := range l.conditions {
		if isStrengthName(c.name) {
			l.found[c.name], f.conditions, f.settled = true, append(f.conditions, c), true
		}
	}
	s := l.newSchema(t, "ties", answerColumns{-1, -1, -1, -1, -1, -1})
	s.give(TickRole, s.with(Unused)...)
	if s.state("layout", MatrixLayout); t.matrix.labelled {
		s.give(SourceRole, 0)
	}
	return f
}

// checkCells stops at values that seem to be codes: one that fills a row or a column, a negative one,
// or SIENA's 10 and 11 for pairs that cannot be tied and that must be.
func (m *matrix) checkCells(t *table) error {
	if m.filter.settled {
		return nil
	}
	stop := func(line int, value float32, why string) error {
		code := strconv.FormatFloat(float64(value), 'f', -1, 32)
		return t.errorf(line, "the value %s %s; give %s if it stands for no answer, %s if it is no tie, "+
			"or `where='value!=0'` if it is a tie",
			code, why, mention("missing", code), mention("where", "value!="+code))
	}
	kinds := map[float32]int{}
	for _, row := range m.rows {
		for _, value := range row.values {
			if value < 0 {
				return stop(row.line, value, "is negative")
			} else if len(kinds) <= fewLevels && !math.IsNaN(float64(value)) {
				kinds[value] = cmp.Or(kinds[value], row.line)
			}
		}
	}
	for _, row := range m.rows {
		if len(row.values) >= max(3, len(m.rows)-1) && row.values[0] > 1 && len(kinds) > 1 &&
			slices.Min(row.values) == slices.Max(row.values) {
			return stop(row.line, row.values[0], "fills a whole row, and so looks like a code")
		}
	}
	if line := kinds[10]; line > 0 && kinds[1] > 0 && len(kinds) == 2+indicator(kinds[11] > 0) {
		return stop(line, 10, "stands among 0 and 1, where SIENA has it for a pair that cannot be tied")
	}
	return nil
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
	if slices.Contains(answered, false) || len(gaps) < 2 || slices.Min(gaps) != len(gaps)-1 ||
		slices.Max(gaps) != len(gaps)-1 {
		return answered, false
	}
	for i, row := range m.rows {
		answered[i] = m.unknown(row.blanks, row.marked) == 0
	}
	return answered, true
}

func (l *loader) readMatrix(ctx context.Context, t *table) error {
	if t.matrix.twoMode {
		return l.readTwoModeMatrix(ctx, t)
	}
	m, err := l.scanMatrix(ctx, t)
	if err != nil {
		return err
	} else if err := m.checkCells(t); err != nil {
		return err
	}
	answered, mirrored := m.answered()
	codes := make([]graph.Code, len(m.rows))
	shown := &nodeList{name: t.name}
	for i, name := range m.names {
		if codes[i], err = l.listedCode(t.input, m.rows[i].line, t.group, []byte(name)); err != nil {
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
		for k, j := range row.ties {
			pair := graph.Pair{U: codes[i], V: codes[j]}
			if (answered[i] || !mirrored || !l.Design.Traits().Egocentric) &&
				l.addTie(tieRow{Pair: pair, line: int32(row.line)}) &&
				l.Design.Traits().Egocentric {
				l.note(l.ties.count-1, math.NaN(), float64(row.values[k]))
			}
		}
	}
	if others > 0 && unasked == others && l.Design == design.Ego {
		if l.designGiven {
			return t.errorf(0, "the columns of non-respondents are missing as well as their rows, "+
				"so only ties among respondents were seen; "+
				"give `design=induced`")
		}
		l.Design = design.Induced
	}
	if gaps -= unasked * len(shown.codes); gaps > 0 {
		l.warnf("%s: took %d missing cells in respondents' rows as no tie", t.name, gaps)
	}
	return l.finishMatrix(shown, len(codes))
}

// finishMatrix takes the respondents and the population from a matrix, where nothing else gives them.
func (l *loader) finishMatrix(shown *nodeList, nodes int) error {
	if l.sampled == nil && (l.Design.Traits().Egocentric || l.Design == design.Induced) {
		l.sampled = &nodeList{name: shown.name, fromRows: true}
	}
	for i := 0; i < len(shown.codes) && l.sampled != nil && l.sampled.fromRows; i++ {
		if !l.sampled.has(shown.codes[i]) {
			l.sampled.add(shown.codes[i], int(shown.lines[i]))
		}
	}
	if l.matrixNodes > 0 || !l.knowsPopulation() {
		l.matrixNodes += nodes
		l.Population = l.matrixNodes
	}
	l.findings.Layout = "an adjacency matrix"
	return l.needSampled()
}

// readTwoModeMatrix reads a matrix whose rows are of one mode and whose columns are of the other.
func (l *loader) readTwoModeMatrix(ctx context.Context, t *table) error {
	declare := func(line int, name string, mode int) (graph.Code, error) {
		code, err := l.listedCode(t.input, line, t.group, []byte(name))
		if l.meet(code, line); err == nil && !l.noteMode(code, mode) {
			err = t.errorf(line, "%q names both a row and a column; give each node an id of its own", clip(name))
		}
		return code, err
	}
	m, filter := t.matrix, l.cellFilter(t)
	columns := make([]graph.Code, m.size)
	for j := range columns {
		name := graphfile.SecondModePrefix + strconv.Itoa(j+1)
		if m.names != nil {
			name = m.names[j]
		}
		var err error
		if columns[j], err = declare(0, name, 1); err != nil {
			return err
		}
	}
	shown, rows := &nodeList{name: t.name}, 0
	if err := t.each(ctx, func(line int, fields [][]byte) error {
		rows++
		name := strconv.Itoa(rows)
		if m.labelled {
			name, fields = string(fields[0]), fields[1:]
		}
		code, err := declare(line, name, 0)
		if !all(fields, func(cell []byte) bool { return len(cell) > 0 && l.isNobody(cell) }) {
			shown.add(code, line)
		}
		for j, cell := range fields[:m.size] {
			if !saysNo(cell) && !l.isNobody(cell) && filter.judgeConditions(fields[j:]) == isTie {
				l.addTie(tieRow{Pair: graph.Pair{U: code, V: columns[j]}, line: int32(line)})
			}
		}
		return cmp.Or(err, l.hold(t.name, 100+int64(m.size)))
	}); err != nil {
		return err
	}
	return l.finishMatrix(shown, rows+m.size)
}
