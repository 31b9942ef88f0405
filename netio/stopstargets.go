package netio

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"
)

// checkTargets stops where many respondents name the same few things, none of which is a respondent:
// those are places or kinds.
func (l *loader) checkTargets() error {
	const mostKinds, leastSources = 5, 12
	if !l.typed || l.anonymous || l.roster != nil || l.Columns != nil || l.Mode != "" || l.column != "" {
		return nil
	}
	var targets []graph.Code
	sources := map[graph.Code]bool{}
	for _, tie := range l.ties.all {
		if sources[tie.U] = true; !slices.Contains(targets, tie.V) {
			targets = append(targets, tie.V)
		}
		if len(targets) > mostKinds {
			return nil
		}
	}
	if len(sources) < leastSources || len(targets) < 2 ||
		slices.ContainsFunc(targets, func(code graph.Code) bool { return sources[code] }) {
		return nil
	}
	var names []string
	for _, code := range targets {
		names = append(names, l.show(code))
	}
	return fileErrorf(l.tiesName, "%d people name only %s, which look like places or categories and not like people; "+
		"choose other `columns`, or give %s if they are ids", len(sources), listSome(names), mention("columns",
		strings.Join(l.findings.Columns, ",")))
}

// checkCounts stops at a table of two columns that has a row for each person and small numbers as its targets:
// those count ties.
func (l *loader) checkCounts(t *table, s *tieSchema) error {
	const leastRows = 12
	if l.Columns != nil || l.Layout != "" || s.wide || len(t.dataColumns(2)) != 2 || t.header == nil ||
		len(t.head) < leastRows ||
		!l.Design.Traits().Egocentric || s.targets[0].col < 0 {
		return nil
	}
	col := s.targets[0].col
	counts, most := values(t.cells(col)), 0
	for _, cell := range counts {
		count, err := strconv.Atoi(cell)
		if most = max(most, count); err != nil {
			return nil
		}
	}
	if !distinct(t.cells(s.source)) || 3*len(counts) > 2*len(t.head) || most > 4*len(counts) ||
		letters(t.header[col]) == "target" {
		return nil
	}
	return t.errorf(0, "the column %s holds small numbers, one for each person, which look like counts and not like ids; "+
		"give %s if they are numbers of ties, or %s if they are ids",
		t.nameOf(col), mention("total", t.refer(col)), mention("columns", t.refer(s.source, col)))
}

// checkBoxes stops at a tick box such as 99 or "none", which stands apart from the others and is no respondent.
// With a roster that is certain.
func (l *loader) checkBoxes(t *table, s *tieSchema) error {
	known := setOf(slices.Concat(t.cells(s.source), l.RealIDs))
	for i, of := range s.targets {
		id := string(of.box)
		if l.roster != nil || !looksLikeCode(id) || known[id] || l.isNobody(of.box) ||
			!slices.ContainsFunc(t.cells(of.col), saysYes) {
			continue
		}
		number, err := strconv.Atoi(id)
		follows := func(other int) bool {
			return other >= 0 && other < len(s.targets) &&
				math.Abs(numberAt([][]byte{s.targets[other].box}, 0)-float64(number)) <= 2
		}
		if err != nil || number < 0 || !follows(i-1) && !follows(i+1) {
			return t.errorf(0, "the tick box %s looks like one for nobody; give %s if it is, or %s if it is a person",
				t.nameOf(of.col), mention("missing", id), mention("real-ids", id))
		}
	}
	return nil
}
