package netio

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// question is a set of columns that hold the answers to one question.
type question struct {
	name    string
	targets []target
}

func (q question) columns() (columns []int) {
	for _, t := range q.targets {
		columns = append(columns, t.col)
	}
	return columns
}

// family is a set of columns whose names differ only in their numbers, such as friend1 to friend5.
type family struct {
	stem    string
	columns []int
}

// families also counts in the unnamed columns to the right of a name, as under a merged cell.
func (t *table) families(columns []int) (families []family) {
	places, stem := map[string]int{}, ""
	for i, col := range columns {
		name := t.header[col]
		runsOn := name == "" && stem != "" && columns[i-1] == col-1
		repeats := i+1 < len(columns) && name != "" && slices.Contains([]string{"", name}, t.header[columns[i+1]]) ||
			i > 0 && name == t.header[columns[i-1]]
		if !runsOn {
			stem = ""
		}
		if !runsOn && (hasDigit(name) && !isIndexName(name) || repeats && nominationStem.MatchString(letters(name))) {
			stem = cmp.Or(letters(name), "#")
		}
		if stem == "" {
			continue
		}
		if _, known := places[stem]; !known {
			places[stem], families = len(families), append(families, family{stem: stem})
		}
		families[places[stem]].columns = append(families[places[stem]].columns, col)
	}
	return families
}

// nominationStem matches the letters of a column of nominations, and not those of their traits, as in friend1_age.
// Its group is the relation.
var nominationStem = regexp.MustCompile(`^(?:q|id|name|of|my|best|close|male|female|[mf])*` +
	`(friend|nomination|nominee|nominated|nom|alter|contact|partner|net|tie|peer|choice|target|neighbou?r|name|` +
	`advice|advisor)s?(?:id|name|number|num|no|code)?$`)

// namesSurveyColumns recognises the header of a table with a row for each respondent, which need have no column of ids.
func namesSurveyColumns(row []string) bool {
	numbered := 0
	for _, cell := range row {
		numbered += indicator(hasDigit(cell) && (nominationStem.MatchString(letters(cell)) ||
			strings.HasPrefix(letters(cell), "alter")))
	}
	return len(row) > 2 && (numbered > 1 && !hasDigit(row[0]) ||
		(&table{layout: layout{header: row}}).findAny(totalWords) >= 0)
}

var (
	digits = regexp.MustCompile(`\d+`)
	// slotNumber matches a number in a name, with what parts it from the rest.
	slotNumber = regexp.MustCompile(`[\W_]*\d+`)
	// packedSlot matches a question's digit and a slot's, as in net21.
	packedSlot = regexp.MustCompile(`^\D*[1-9][1-9]$`)
)

// questionsOf sorts columns into questions by their names without the slot: friend2, net1_2 or net12.
func (t *table) questionsOf(columns []int) (questions []question) {
	packed := t.header != nil && len(columns) > 2 && strings.HasSuffix(t.nameOf(columns[0]), "11") &&
		all(columns, func(col int) bool { return packedSlot.MatchString(t.nameOf(col)) })
	slot := t.slotPlace(columns)
	for _, col := range columns {
		name := t.nameOf(col)
		if numbers := slotNumber.FindAllStringIndex(name, -1); numbers != nil {
			at := numbers[max(0, len(numbers)-1-slot)]
			name = name[:at[0]] + name[at[1]:]
		}
		if packed {
			name = t.header[col][:len(t.header[col])-1]
		}
		at := slices.IndexFunc(questions, func(q question) bool { return strings.EqualFold(q.name, name) })
		if name == "" && len(questions) > 0 {
			at = len(questions) - 1
		} else if at < 0 {
			at, questions = len(questions), append(questions, question{name: name})
		}
		questions[at].targets = append(questions[at].targets, target{col: col})
	}
	return questions
}

// slotPlace returns which number in some columns' names is the slot, counted from the end. It is the last,
// unless that follows a word of its own and takes fewer values than the one before, as the wave in friend3_t2 does.
func (t *table) slotPlace(columns []int) int {
	var last, before []string
	for _, col := range columns {
		if parts := numberedTwice.FindStringSubmatch(t.nameOf(col)); parts != nil {
			before, last = append(before, parts[1]), append(last, parts[2])
		}
	}
	return indicator(len(last) == len(columns) && len(values(last)) < len(values(before)))
}

var numberedTwice = regexp.MustCompile(`(\d+)[\W_]*\pL+[\W_]*(\d+)$`)

// findQuestions fills in the schema of a table with a row for each respondent, or reports that it is of another kind.
func (l *loader) findQuestions(t *table, s *tieSchema, columns []int) (found bool, err error) {
	if t.header == nil {
		if found = len(columns) > 1 && (l.Layout != "" || t.listsNeighbours()); found {
			l.setEnds(t, s, columns)
			s.wide, t.ragged = true, true
		}
		return found, nil
	}
	if l.Layout == "" && t.namesBothEnds(columns) {
		return false, nil
	}
	questions := l.tickQuestions(t, columns, false)
	if questions == nil {
		if questions, err = l.namingQuestions(t, columns); err != nil {
			return false, err
		}
	}
	if questions == nil && l.Layout != "" && len(columns) > 1 {
		id := t.respondentColumn(columns)
		l.setEnds(t, s, append([]int{id}, without(columns, id)...))
		return true, nil
	}
	for _, q := range questions {
		columns = without(columns, q.columns()...)
	}
	if ungrouped := without(columns, t.findAny(groupWords)); len(ungrouped) > 0 || l.Layout == "" {
		columns = ungrouped
	}
	if len(questions) == 0 || len(columns) == 0 {
		return false, nil
	}
	for _, q := range questions {
		s.add(q)
	}
	s.source, err = l.chooseRespondents(t, s, columns)
	s.wide = len(s.targets) > 1 || l.Layout != "" || t.typeOf(s.targets[0].col).List || t.identifiesRows(s.source, s.group)
	return true, err
}

func (t *table) unnumbered(columns []int) []int {
	return where(columns, func(col int) bool { return !hasDigit(t.header[col]) })
}

// namesBothEnds reports whether a header has a source and a single target.
func (t *table) namesBothEnds(columns []int) bool {
	columns = t.unnumbered(columns)
	isSingle := func(col int) bool { return !isListName(t.header[col]) && !t.holdsFlags(col) }
	return len(t.withRole(columns, sourceRole)) > 0 && slices.ContainsFunc(t.withRole(columns, targetRole), isSingle)
}

// namingQuestions returns the questions whose cells name people. If there are none, the error says why
// columns that looked like such are not.
func (l *loader) namingQuestions(t *table, columns []int) (questions []question, err error) {
	var unfamiliar []question
	families := t.families(columns)
	hasID := len(t.withRole(t.unnumbered(columns), sourceRole, nodeRole)) > 0
	survives := func(q question) bool { return l.objection(t, q.columns()) == "" }
	for _, f := range families {
		asked, familiar := t.questionsOf(f.columns), nominationStem.MatchString(f.stem) && (hasID || len(f.columns) > 2)
		switch surviving := where(asked, survives); {
		case len(surviving) > 0 && familiar:
			questions = append(questions, asked...)
		case len(surviving) > 0 && !strings.HasPrefix(f.stem, "alter"):
			unfamiliar = append(unfamiliar, where(surviving, func(q question) bool { return len(q.targets) > 1 })...)
		case len(surviving) == 0 && (familiar || len(families) == 1 && len(f.columns) > 2):
			err = l.errNotPeople(t, t.respondentColumn(columns), asked[0].columns())
		}
	}
	isOnly := len(families) == 1 && len(unfamiliar) == 1
	for _, q := range unfamiliar {
		isPair := len(q.targets) == 2
		if isPair && (!hasID || parseColumnName(t.header[q.targets[0].col]).role == nodeRole) {
			continue // the two ends of a tie, such as node1 and node2
		}
		isTrait := slices.ContainsFunc(questions, func(named question) bool { return l.describes(t, q, named) })
		if isOnly && (!isPair || distinct(t.cells(t.respondentColumn(columns)))) ||
			!isTrait && l.namesPeople(t, columns, q.columns()) {
			questions = append(questions, q)
		}
	}
	if questions = append(questions, l.listQuestions(t, columns, questions)...); questions != nil {
		return questions, nil
	} else if err != nil || !hasID {
		return nil, err
	}
	return l.wordedQuestions(t, columns), nil
}

func (l *loader) errNotPeople(t *table, id int, columns []int) error {
	stated := mention("columns", t.refer(append([]int{id}, without(columns, id)...)...))
	return t.errorf(0, "the columns %s hold %s, and so do not name people; choose others with `columns`, or give %s with "+
		"`layout=wide` if they are ids after all, or with `layout=ticks` if each column is for one person",
		t.names(columns), l.objection(t, columns), stated)
}

// wordedQuestions returns the questions whose slots are told apart by a word or a letter, as in best_friend or friend_b.
func (l *loader) wordedQuestions(t *table, columns []int) (questions []question) {
	for _, col := range columns {
		stem := slotWord.ReplaceAllString(strings.ToLower(t.header[col]), "")
		if !nominationStem.MatchString(letters(stem)) || letters(stem) == "name" ||
			share(t.cells(col), l.isListed) < 0.6 && l.roster != nil {
			continue
		}
		at := slices.IndexFunc(questions, func(q question) bool { return q.name == letters(stem) })
		if at < 0 {
			at, questions = len(questions), append(questions, question{name: letters(stem)})
		}
		questions[at].targets = append(questions[at].targets, target{col: col})
	}
	return where(questions, func(q question) bool { return len(q.targets) > 1 && l.objection(t, q.columns()) == "" })
}

var slotWord = regexp.MustCompile(`best|first|second|third|fourth|fifth|[\W_](one|two|three|four|five|[a-z])$`)

// listQuestions returns the columns, other than those taken, whose cells list people.
func (l *loader) listQuestions(t *table, columns []int, taken []question) (questions []question) {
	for _, q := range taken {
		columns = without(columns, q.columns()...)
	}
	usable := where(columns, func(col int) bool { return !t.holdsDates(col) && !t.holdsFlags(col) })
	lists := where(columns, func(col int) bool { return t.typeOf(col).List })
	isOnlyList := func(col int) bool { return taken == nil && slices.Equal(lists, []int{col}) }
	for i := 0; i < len(usable) && len(columns) > 2; i++ {
		col := usable[i]
		marks := l.listMarks(t, t.respondentColumn(usable), col, false)
		if marks == "" && t.identifiesRows(t.respondentColumn(usable), -1) &&
			share(t.cells(col), numberList.MatchString) >= 0.5 {
			marks = ",;| []"
		}
		named := l.named(t, target{col: col, lists: marks}, t.head...)
		if marks != "" && (isListName(t.header[col]) || isOnlyList(col) || l.arePeople(t, without(usable, col), named)) {
			questions = append(questions, question{t.header[col], []target{{col: col, lists: marks}}})
		}
	}
	return questions
}

// chooseQuestions applies the option `relation` to a table's questions, and stops at several relations if there is none.
// Questions whose names differ only in a number, or in whom they ask for (best friend, male friend), are one relation.
func (l *loader) chooseQuestions(t *table, s *tieSchema) error {
	relationOf := func(name string) string {
		if stem := nominationStem.FindStringSubmatch(letters(name)); stem != nil && s.targets[0].box == nil {
			return stem[1]
		}
		return name
	}
	var relations []string
	for _, name := range s.questions {
		relations = append(relations, relationOf(name))
	}
	chosen := func(q int) bool { return l.picks(s.questions[q]) || l.picks(relations[q]) }
	if slices.ContainsFunc(s.targets, func(of target) bool { return chosen(of.question) }) {
		l.found[l.Relation] = true
		for i := range s.targets {
			s.targets[i].other = !chosen(s.targets[i].question)
		}
		return nil
	}
	if names := values(relations); len(names) > 1 && l.Columns == nil && l.Layout == "" && l.AlterID == "" {
		return errRelations(t.input, "questions", names)
	}
	return nil
}
