package netio

import (
	"slices"
	"strconv"
	"strings"
)

// edgeColumns returns the two ends of a table with a row for each tie, or just the source if its rows are anonymous alters.
func (l *loader) edgeColumns(t *table, every []int) ([]int, error) {
	if len(every) < 2-indicator(l.Anonymous) {
		return nil, t.errorf(t.bodyLine, "the rows have one field; a file of ties holds %s, "+
			"split by commas, semicolons, tabs or spaces", tieTable.content)
	}
	columns := where(every, func(col int) bool { return !t.holdsDates(col) })
	if t.header == nil {
		return t.unnamedEnds(columns)
	}
	sources, targets := t.withRole(columns, sourceRole), t.withRole(columns, targetRole)
	if len(sources) == 1 && len(targets) == 1 && (len(columns) == 2 || !t.holdsFlags(targets[0])) {
		return []int{sources[0], targets[0]}, nil
	}
	if len(columns) > 2 {
		columns = where(columns, func(col int) bool { return !t.holdsFlags(col) || slices.Contains(sources, col) })
	}
	if ends := l.endsAmong(t, columns); ends != nil {
		return ends, nil
	}
	if hint := without(every, columns...); len(hint) > 2 && t.holdsTicks(hint) {
		return nil, t.errorf(0, "the columns %s hold only 0 and 1, and their names are not the respondents' ids; "+
			"if they are "+
			"tick boxes give `layout=ticks` with %s, and if they are a second kind of node give `mode=mode`",
			t.names(hint), mention("columns", t.refer(append(every[:1:1], without(hint, every[0])...)...)))
	}
	return nil, t.errorf(0, "cannot tell which of the columns %s hold the two ends; "+
		"name them with `columns=SOURCE,TARGET`, "+
		"or `columns=ID,NAME1,NAME2` for a row a respondent", t.listHeader())
}

// endsAmong returns the ends among columns that could hold ids, or nil.
func (l *loader) endsAmong(t *table, columns []int) []int {
	source, others := l.linkedSource(t, columns), columns
	if source >= 0 {
		others = where(without(columns, source, t.find(repeatKey)), func(col int) bool {
			return !strings.HasPrefix(t.header[col], "_") // Kobo's own
		})
	}
	sources, targets, nodes := t.withRole(others, sourceRole), t.withRole(others, targetRole), t.withRole(others, nodeRole)
	if source < 0 && len(sources) == 1 && len(columns) > 2 {
		source, others = sources[0], without(others, sources[0])
	}
	plain := where(others, func(col int) bool {
		return !isStrengthName(t.header[col]) && !isWord(letters(t.header[col]), groupWords+" "+relationWords+" "+waveWords)
	})
	ids, listed := where(others, t.endsInID), where(others, func(col int) bool { return l.holdsListed(t, col) })
	if source >= 0 {
		for _, candidates := range [][]int{targets, others, plain, listed, ids} {
			if len(candidates) == 1 && (!l.Anonymous || len(others) == 1 || t.endsInID(candidates[0]) ||
				len(targets) == 1) {
				return []int{source, candidates[0]}
			}
		}
		if l.Anonymous {
			return []int{source}
		}
		return nil
	}
	switch {
	case len(columns) == 2:
		return columns
	case len(sources) == 0 && len(targets) == 1 && len(nodes) == 1:
		return []int{nodes[0], targets[0]}
	case len(sources)+len(targets) == 0 && len(nodes) == 2:
		return nodes
	case len(plain) == 2:
		return plain
	case len(ids) == 2 && t.countsRows(ids[0]): // the first numbers the alters
		return []int{ids[1], ids[0]}
	case len(listed) == 2:
		return listed
	case len(ids) == 2:
		return ids
	case l.Anonymous && len(nodes) == 1:
		return nodes
	}
	return nil
}

// linkedSource returns the column by which a table refers to the list of respondents, or -1.
func (l *loader) linkedSource(t *table, columns []int) int {
	if parent, _ := t.parentLink(); parent >= 0 {
		return parent
	}
	if l.sampled != nil && letters(l.sampled.idName) != "id" && slices.Contains(columns, t.find(l.sampled.idName)) {
		return t.find(l.sampled.idName)
	}
	return -1
}

// holdsListed reports whether a column holds people of the roster, and more of them than a scale has points.
func (l *loader) holdsListed(t *table, col int) bool {
	const mostPoints = 10
	cells := values(t.cells(col))
	return l.roster != nil && share(cells, l.isListed) >= 0.8 && (len(cells) > mostPoints || share(cells, isNumber) == 0 ||
		!slices.ContainsFunc(cells, func(cell string) bool { return len(cell) == 1 }))
}

// unnamedEnds returns the ends of a table without a header. By custom they are first, and a weight and a time follow.
func (t *table) unnamedEnds(columns []int) ([]int, error) {
	switch {
	case t.endsInDictionary():
		return []int{0, 1}, nil
	case len(columns) > 2 && t.startsWithClock(columns):
		return nil, t.errorf(t.bodyLine, "the first column rises like a clock, and the next two hold the same ids; "+
			"give %s if those are the ends, or else %s",
			mention("columns", t.refer(columns[1:3]...)), mention("columns", t.refer(columns[:2]...)))
	case len(columns) == 2, len(columns) > 2 && len(columns) <= 4 && (len(t.head) < 3 || !t.countsRows(columns[0])):
		return columns[:2], nil
	}
	return nil, t.errorf(t.bodyLine, "there are %d columns and no header; say which hold the two ends, "+
		"as in `columns=1,2`, or give `layout=wide` or `layout=matrix`", t.width)
}

// endsInDictionary recognises NetworkX's list of edges, whose rows end with their attributes in braces.
func (t *table) endsInDictionary() bool {
	return t.header == nil && t.separator == blanks && len(t.head) > 0 &&
		all(t.head, func(row []string) bool { return len(row) > 2 && strings.HasPrefix(row[2], "{") })
}

// startsWithClock recognises a log of contacts, whose rows are a time and two ids.
func (t *table) startsWithClock(columns []int) bool {
	var times []float64
	for _, cell := range t.cells(columns[0]) {
		time, err := strconv.ParseFloat(cell, 64)
		if times = append(times, time); err != nil {
			return false
		}
	}
	first, second, third := values(t.cells(columns[0])), values(t.cells(columns[1])), values(t.cells(columns[2]))
	overlap := func(a, b []string) float64 {
		return float64(len(where(a, within(setOf(b))))) / float64(len(values(slices.Concat(a, b))))
	}
	return slices.IsSorted(times) && len(third) > 3 && overlap(second, third) > max(0.25, 2*overlap(first, second))
}

// listsNeighbours recognises rows of an id and any number of its neighbours.
func (t *table) listsNeighbours() bool {
	lengths := map[int]bool{}
	for _, row := range t.head {
		lengths[filled(row)] = true
	}
	return t.header == nil && !t.endsInDictionary() && len(lengths) > 1 && len(t.head) > 2 && distinct(t.cells(0)) &&
		(len(lengths) > 2 || !lengths[1] || !lengths[2]) &&
		all(t.head, func(row []string) bool { return !slices.ContainsFunc(row, isFraction) })
}

func isFraction(cell string) bool {
	x, ok := parseNumber(cell, false)
	return ok && x != float64(int64(x))
}
