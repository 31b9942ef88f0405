package netio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
)

// tieSchema says where a table of ties keeps what; -1 stands for none.
type tieSchema struct {
	*Schema
	answerColumns
	rowFilter
	source  int
	targets []target
	// questions name the questions that the targets answer.
	questions []string
	rank      int
	// wide says that a row is a respondent.
	wide bool
	// idStyles has one for each column.
	idStyles []idStyle
	// nodes is set where the ends are the numbers of a graph file's nodes.
	nodes []graph.Code
	// anonymous says that the columns themselves show that alters are not identified.
	anonymous bool
	// traits are the columns that are all blank in a row that stands for a respondent without alters.
	traits []int
	// needsFields says that more is kept of a row than its pair.
	needsFields bool
}

// target is a column that names alters.
type target struct {
	// col is -1 where each row is an anonymous alter.
	col, question int
	// box is the id that a tick box stands for.
	box []byte
	// lists holds the characters that part several names in one cell.
	lists string
	// other marks a question that was not chosen.
	other bool
}

func (s *tieSchema) targetColumns(other bool) (columns []int) {
	for _, t := range s.targets {
		if t.other == other && t.col >= 0 {
			columns = append(columns, t.col)
		}
	}
	return columns
}

func (s *tieSchema) ends() []int {
	return slices.Concat([]int{s.source}, s.targetColumns(false), s.targetColumns(true))
}

// recogniseTies gives every column of a table of ties its role.
func (l *loader) recogniseTies(t *table) (*tieSchema, error) {
	s := &tieSchema{answerColumns: l.answerColumns(t), rank: -1}
	if err := l.findEnds(t, s); err != nil {
		return nil, err
	}
	if len(s.targets) == 0 {
		return nil, t.errorf(0, "no column names anyone; name the source and the targets with `columns`")
	}
	if s.wide {
		if err := l.chooseQuestions(t, s); err != nil {
			return nil, err
		}
	}
	l.styleIDs(t, s)
	return s, l.completeSchema(t, s)
}

// completeSchema gives roles to the columns other than the ends.
func (l *loader) completeSchema(t *table, s *tieSchema) (err error) {
	s.Schema = l.newSchema(t, "ties", s.answerColumns)
	s.give(SourceRole, s.source)
	s.give(OtherRole, s.targetColumns(true)...)
	layout, role := EdgeLayout, TargetRole
	if s.wide {
		layout = WideLayout
	}
	if s.targets[0].box != nil {
		layout, role = TicksLayout, TickRole
	}
	if s.give(role, s.targetColumns(false)...); s.nodes == nil {
		s.state("layout", layout)
		s.state("columns", t.refer(append([]int{s.source}, s.targetColumns(false)...)...))
	}
	if col := t.findAny(rankWords); !s.wide && slices.Contains(s.with(Unused), col) && all(t.cells(col), isRank) {
		s.rank = col
		s.give(RankRole, col)
	}
	s.rowFilter, err = l.recogniseFilter(t, s)
	return err
}

func isRank(cell string) bool {
	x, ok := parseNumber(cell, false)
	return ok && x >= 1
}

// findEnds finds the column of sources and those of targets.
func (l *loader) findEnds(t *table, s *tieSchema) error {
	if len(l.Columns) > 0 {
		ends, err := t.chosenColumns(l.Columns, 2-indicator(l.Anonymous))
		if err == nil {
			l.setEnds(t, s, ends)
		}
		return err
	}
	columns := where(t.dataColumns(2), func(col int) bool {
		return !s.holds(col) && !slices.ContainsFunc(l.Ignore, sameText(t.nameOf(col)))
	})
	ends, err := l.knownEnds(t, columns)
	if ends == nil && err == nil && l.Layout != EdgeLayout {
		if found, err := l.findQuestions(t, s, columns); found || err != nil {
			return err
		}
	}
	if ends == nil && err == nil {
		ends, err = l.edgeColumns(t, columns)
	}
	if err == nil {
		l.setEnds(t, s, ends)
	}
	return err
}

// knownEnds returns the ends that an option or a survey tool's own columns settle, or nil.
func (l *loader) knownEnds(t *table, columns []int) ([]int, error) {
	if l.AlterID != "" {
		targets, err := t.matching(l.AlterID)
		if columns = without(columns, targets...); err != nil || len(columns) == 0 {
			return nil, t.errorf(0, "`alter-id` should name a column beside the respondents'; the header has %s",
				t.listHeader())
		}
		return append([]int{t.respondentColumn(columns)}, targets...), nil
	}
	if ends := t.numberedAlters(); ends != nil {
		return ends, nil
	}
	if ends := t.alterTieColumns(); ends != nil && l.Layout == "" && !distinct(t.cells(ends[0])) {
		return nil, t.errorf(0, "the columns %s hold ties among each respondent's alters; "+
			"give the file of alters, and this one with `alter-ties`", t.names(ends))
	}
	if t.nodes != nil && t.header != nil && len(columns) > 1 { // a graph's own table of ties
		if named := []int{t.find("source"), t.find("target")}; slices.Min(named) >= 0 {
			return named, nil
		}
		return columns[:2], nil
	}
	return nil, nil
}

// setEnds takes a source and its targets, and works out from their values how those name alters.
func (l *loader) setEnds(t *table, s *tieSchema, ends []int) {
	s.source, s.wide = ends[0], len(ends) > 2 || l.Layout == WideLayout || l.Layout == TicksLayout
	if len(ends) == 1 {
		s.targets, s.questions, s.wide = []target{{col: -1}}, []string{""}, false
		s.traits = without(t.dataColumns(1), s.source, s.group)
		return
	}
	columns := ends[1:]
	if s.anonymous = slices.Equal(ends, t.numberedAlters()) && l.AlterID == ""; s.anonymous &&
		t.find(egoWebInterview) >= 0 {
		s.traits = where(t.dataColumns(2), func(col int) bool { return col > ends[1] })
	}
	if l.Layout == TicksLayout || l.Layout == "" && len(columns) > 2 && t.holdsTicks(columns) {
		for _, q := range l.tickQuestions(t, columns, true) {
			s.add(q)
		}
		return
	}
	for _, q := range t.questionsOf(columns) {
		for i := range q.targets {
			q.targets[i].lists = l.listMarks(t, s.source, q.targets[i].col, len(columns) == 1)
		}
		s.add(q)
	}
	last := columns[len(columns)-1]
	t.ragged = last == t.width-1 && (t.header == nil && s.wide || t.header != nil && isListName(t.header[last]))
	runsOn := t.ragged && slices.ContainsFunc(t.head, func(row []string) bool { return len(row) > t.width })
	listed := s.targets[0].lists != "" && (t.typeOf(last).List || t.identifiesRows(s.source, s.group))
	s.wide = s.wide || l.Layout != EdgeLayout && (listed || runsOn)
	t.ragged = t.ragged && s.wide || t.endsInDictionary()
}

func (s *tieSchema) add(q question) {
	const mostQuestions = 256
	if len(s.questions) < mostQuestions {
		s.questions = append(s.questions, q.name)
	}
	for _, t := range q.targets {
		t.question = len(s.questions) - 1
		s.targets = append(s.targets, t)
	}
}

// listMarks recognises cells such as "2; 3; 4", and returns the characters that part their ids.
// Without a roster, only a column that is the one target is looked at.
func (l *loader) listMarks(t *table, source, col int, alone bool) string {
	sources, cells := t.cells(source), t.cells(col)
	switch {
	case t.typeOf(col).List:
		return listMark
	case l.fromFolder || len(cells) == 0:
		return ""
	case share(cells, numberList.MatchString) >= 0.2 && share(sources, isNumber) == 1:
		return ",;| []"
	case share(cells, func(cell string) bool { return cell[0] == '[' && strings.HasSuffix(cell, "]") }) == 1:
		return `,[]'"`
	}
	isSource := within(setOf(sources))
	for _, marks := range []string{";|", ",;|", " "} {
		has := func(cell string) bool { return strings.ContainsAny(cell, marks) }
		var items []string
		for _, cell := range cells {
			for item := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(marks, r) }) {
				items = append(items, strings.TrimSpace(item))
			}
		}
		if share(sources, has) > 0 || share(cells, has) == 0 {
			continue
		}
		if l.roster != nil && share(items, l.isListed) >= 0.8 && share(where(cells, has), l.isListed) == 0 ||
			alone && share(cells, has) >= 0.3 && distinct(sources) && len(cells) > 2 &&
				(marks == ";|" || share(items, isSource) > 0.1) {
			return marks
		}
	}
	return ""
}

// styleIDs settles how the ends write their ids.
func (l *loader) styleIDs(t *table, s *tieSchema) {
	s.idStyles = make([]idStyle, t.width)
	coded := where(s.ends(), func(col int) bool { return len(t.cells(col)) > 0 && all(t.cells(col), isNumber) })
	if s.targets[0].box != nil {
		coded = where(coded, func(col int) bool { return col == s.source })
	}
	byLabel := l.prefersLabels(t, coded, l.isListed)
	floats := func(columns ...int) bool {
		return !l.fromFolder && share(t.cells(columns...), wholeFloat.MatchString) == 1
	}
	// Ids written as 3.0 are 3 unless every file writes them so.
	whole := !floats(s.source) || cmp.Or(l.roster, l.sampled) != nil && !l.listsFloats
	for _, col := range s.ends() {
		if byLabel {
			s.idStyles[col].labels = t.typeOf(col).Labels
		} else if whole && floats(col) {
			s.idStyles[col].suffix = ".0"
		}
	}
	if t.header == nil && share(t.cells(s.source), func(cell string) bool { return strings.HasSuffix(cell, ":") }) == 1 {
		s.idStyles[s.source].suffix = ":"
	}
}
