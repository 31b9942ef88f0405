package netio

import (
	"regexp"
	"slices"
	"strings"
)

// tieColumns says where a table of ties keeps what; -1 stands for none.
type tieColumns struct {
	answerColumns
	source  int
	targets []int
	// strength is a column in which 0 means no tie, and so does a blank if blankIsNoTie is set.
	strength     int
	blankIsNoTie bool
	// onlyMarks says that it was taken for such because its first rows hold only 0 and 1.
	onlyMarks bool
	// likelyGroup is a column such as village that --group does not name.
	likelyGroup int
	walk        int
	// wide says that a row is a respondent.
	wide bool
	// lists holds the characters that part several names in one cell.
	lists string
	// floats says that the targets alone are written as 3.0, as pandas does in a column with blanks.
	floats bool
}

func (c *tieColumns) rulesOut(fields [][]byte) bool {
	return c.strength >= 0 && (saysNoTie(fields[c.strength]) || c.blankIsNoTie && isMissing(fields[c.strength]))
}

func (l *loader) tieColumns(t *table) (c tieColumns, err error) {
	c = tieColumns{answerColumns: l.answerColumns(t), strength: -1, likelyGroup: -1, walk: -1}
	if l.WalkID != "" {
		if c.walk, err = t.column(l.WalkID); err != nil {
			return c, err
		}
	}
	ends, err := l.endColumns(t, &c)
	if err != nil {
		return c, err
	}
	c.source, c.targets = ends[0], ends[1:]
	c.wide = l.Layout != EdgeLayout && (c.wide || l.Layout == WideLayout) || len(c.targets) > 1
	if l.Relation != "" && l.export == nil {
		c.strength, err = t.column(l.Relation)
		c.blankIsNoTie = true
	} else if marks := t.cells(2); t.header == nil && t.width == 3 && l.Columns == nil && !c.wide && allYesOrNo(marks) && slices.Contains(marks, "0") && slices.Contains(marks, "1") {
		c.strength, c.onlyMarks = 2, true
		l.warnf("%s: the third column holds 0 and 1, so a row with 0 was read as no tie; --columns 1,2 takes every row", t.name)
	} else if !c.wide {
		c.strength = t.strengthColumn(ends, c.answerColumns)
	}
	if col := t.findAny(groupWords); l.Group == "" && !c.wide && !slices.Contains(ends, col) {
		c.likelyGroup = col
	}
	var named []string
	for _, col := range c.targets {
		named = append(named, t.cells(col)...)
	}
	sources := t.cells(c.source)
	c.floats = !l.fromFolder && share(named, wholeFloat.MatchString) == 1 && share(sources, wholeFloat.MatchString) == 0
	if len(c.targets) == 1 && !l.fromFolder {
		if c.lists = listSeparators(sources, named); c.lists != "" && l.Layout != EdgeLayout && distinct(sources) {
			c.wide = true
		}
	}
	return c, err
}

var (
	wholeFloat = regexp.MustCompile(`^-?\d+\.0$`)
	numberList = regexp.MustCompile(`^\[?\d+([,;| ]+\d+)+[,;\]]?$`)
)

// share returns the share of some cells that pass a test, or NaN if there are none.
func share(cells []string, test func(string) bool) float64 {
	passed := 0.0
	for _, cell := range cells {
		if test(cell) {
			passed++
		}
	}
	return passed / float64(len(cells))
}

func distinct(cells []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
}

// listSeparators recognises cells such as "2; 3; 4", by marks that no source has.
func listSeparators(sources, targets []string) string {
	for _, marks := range []string{";|", ",;|"} {
		has := func(cell string) bool { return strings.ContainsAny(cell, marks) }
		parts := strings.FieldsFunc(strings.Join(targets, ";"), func(r rune) bool { return strings.ContainsRune(marks, r) })
		recur := share(parts, func(part string) bool { return slices.Contains(sources, strings.TrimSpace(part)) })
		if share(targets, numberList.MatchString) >= 0.2 && share(sources, isNumber) == 1 {
			return ",;| []"
		} else if share(targets, has) >= 0.3 && share(sources, has) == 0 && distinct(sources) && len(targets) > 2 && (marks == ";|" || recur > 0.1) {
			return marks
		}
	}
	return ""
}

func (t *table) strengthColumn(ends []int, answers answerColumns) int {
	for col, name := range t.header {
		if isStrengthName(name) && !slices.Contains(ends, col) && !answers.holds(col) {
			return col
		}
	}
	return -1
}

// endColumns returns the column of sources, and then those of targets.
func (l *loader) endColumns(t *table, c *tieColumns) ([]int, error) {
	if len(l.Columns) > 0 {
		return t.chosenColumns(l.Columns)
	}
	columns := slices.DeleteFunc(t.dataColumns(2), func(col int) bool { return c.holds(col) || col == c.walk })
	if l.AlterID != "" {
		targets, err := t.matching(l.AlterID)
		if columns = slices.DeleteFunc(columns, func(col int) bool { return slices.Contains(targets, col) }); err != nil || len(columns) == 0 {
			return nil, t.errorf(0, "--alter-id should name a column beside the respondents'; the header has %s", t.listHeader())
		}
		return append([]int{t.respondentColumn(columns)}, targets...), nil
	}
	if ends := t.canvasAlters(); ends != nil {
		return ends, nil
	}
	if ends := t.alterTieColumns(); ends != nil && l.Layout == "" && !distinct(t.cells(ends[0])) {
		return nil, t.errorf(0, "the columns %s hold ties among each respondent's alters; give the file of alters, and this one with --alter-ties", t.names(ends))
	}
	if l.Layout != EdgeLayout {
		if ends := l.wideColumns(t, columns); ends != nil {
			c.wide = true
			return ends, nil
		}
	}
	return t.edgeColumns(columns)
}

// respondentColumn returns the column of respondents' ids among some.
func (t *table) respondentColumn(columns []int) int {
	if sources := t.withRole(columns, sourceRole); len(sources) > 0 && t.findAny("id") < 0 {
		return sources[0]
	}
	return t.idColumn(columns)
}

func (t *table) edgeColumns(columns []int) ([]int, error) {
	sources, targets, nodes := t.withRole(columns, sourceRole), t.withRole(columns, targetRole), t.withRole(columns, nodeRole)
	plain := slices.DeleteFunc(slices.Clone(columns), func(col int) bool {
		return t.header != nil && (isStrengthName(t.header[col]) || col == t.findAny(groupWords))
	})
	switch {
	case len(columns) < 2:
		return nil, t.errorf(t.bodyLine, "the rows have one field; a file of ties holds %s, split by commas, semicolons, tabs or spaces", tieTable.content)
	case len(sources) == 1 && len(targets) == 1:
		return []int{sources[0], targets[0]}, nil
	case len(columns) == 2:
		return columns, nil
	case len(sources) == 0 && len(targets) == 1 && len(nodes) == 1:
		return []int{nodes[0], targets[0]}, nil
	case len(sources)+len(targets) == 0 && len(nodes) == 2:
		return nodes, nil
	case len(plain) == 2:
		return plain, nil
	case t.header == nil && len(columns) <= 4 && (len(t.head) < 3 || !t.countsRows(columns[0])) && !t.looksRagged():
		return columns[:2], nil // by custom, a weight and a time follow
	case t.header == nil:
		return nil, t.errorf(t.bodyLine, "there are %d columns and no header; say which hold the two ends, as in --columns 1,2, or give --layout wide or --layout matrix", len(columns))
	}
	return nil, t.errorf(0, "cannot tell which of the columns %s hold the two ends; name them with --columns SOURCE,TARGET, or --columns ID,NAME1,NAME2 for a row a respondent", t.listHeader())
}

// looksRagged recognises rows of an id and any number of its neighbours.
func (t *table) looksRagged() bool {
	return len(t.head) > 2 && distinct(t.cells(0)) && len(t.cells(t.width-1)) < len(t.head)
}
