package netio

import (
	"regexp"
	"slices"
	"strings"
)

// boxNames match the ways in which tools name a tick box by its question and its choice, the surest first.
var boxNames = []*regexp.Regexp{
	regexp.MustCompile(`^(.+?)___(.+)$`),            // REDCap
	regexp.MustCompile(`^(.+?)\s*\(choice=(.+)\)$`), // REDCap, with labels
	regexp.MustCompile(`^(.+)/(.+)$`),               // Kobo, ODK
	regexp.MustCompile(`^(.*?)\s*\[(.+)\]$`),        // Google Forms, LimeSurvey
	regexp.MustCompile(`^(.+) - (.+)$`),             // the captions of Qualtrics
	regexp.MustCompile(`^(.+)[_.](.+)$`),            // SurveyCTO
	regexp.MustCompile(`^(.+?)[_.](.+)$`),           // the same, where ids hold that mark
	regexp.MustCompile(`^(\D+?)(\d+)$`),             // friend101
	regexp.MustCompile(`^()(.+)$`),                  // the id alone
}

// isTick reports whether a cell is yes, no, or a code for no answer.
func (t *table) isTick(col int) func(string) bool {
	return func(cell string) bool { return isYesOrNo(string(t.answer(col, []byte(cell)))) || cell[0] == '-' }
}

// holdsTicks reports whether some columns hold yes and no, apart from a slip here and there.
func (t *table) holdsTicks(columns []int) bool {
	cells, others, ticks := 0, 0, 0
	for _, col := range columns {
		for _, cell := range t.cells(col) {
			cells, others = cells+1, others+indicator(!t.isTick(col)(cell))
			ticks += indicator(saysYes(string(t.answer(col, []byte(cell)))))
		}
	}
	return ticks > 1 && len(t.head) > 2 && 10*others < ticks && 50*others < cells
}

// tickQuestions returns the questions with a tick box for each person. Unless the user has stated that the columns
// are such, the choices must be people: boxes for symptoms 1 to 5 are not for the people who have those ids.
func (l *loader) tickQuestions(t *table, columns []int, stated bool) (best []question) {
	boxes := columns
	if !stated {
		boxes = where(columns, func(col int) bool { return !(share(t.cells(col), t.isTick(col)) < 0.8) }) // or all blank
	}
	if len(boxes) < 3 && !stated {
		return nil
	}
	candidates := where(without(t.dataColumns(1), boxes...), func(col int) bool {
		return t.identifiesRows(col, t.find(l.column))
	})
	mostPeople := 0
	for _, names := range [][]string{t.captions, t.header} {
		for _, pattern := range boxNames {
			var questions []question
			people, taken := 0, 0
			for _, q := range l.boxesBy(t, boxes, names, pattern) {
				if known := l.countPeople(t, q, candidates); stated || known > 0 && t.holdsTicks(q.columns()) {
					questions, people, taken = append(questions, q), people+known, taken+len(q.targets)
				}
			}
			if (!stated || taken == len(boxes)) && (people > mostPeople || stated && best == nil) {
				best, mostPeople = questions, people
			}
		}
	}
	return best
}

// boxesBy sorts columns into questions by one pattern of their names.
func (l *loader) boxesBy(t *table, columns []int, names []string, pattern *regexp.Regexp) (questions []question) {
	for _, col := range columns {
		name := t.nameOf(col)
		if t.header != nil && col >= len(names) {
			continue
		} else if t.header != nil && names[col] != "" {
			name = names[col]
		}
		parts := pattern.FindStringSubmatch(name)
		if parts == nil {
			continue
		}
		at := slices.IndexFunc(questions, func(q question) bool { return q.name == parts[1] })
		if at < 0 {
			at, questions = len(questions), append(questions, question{name: parts[1]})
		}
		id := strings.TrimSpace(parts[2])
		if upper := strings.ToUpper(id); !l.isListed(id) && l.isListed(upper) { // REDCap writes codes in lower case
			id = upper
		} else if negative := "-" + strings.TrimPrefix(id, "_"); id != "" && id[0] == '_' && isNumber(negative) {
			id = negative // and a minus sign as _
		}
		questions[at].targets = append(questions[at].targets, target{col: col, box: []byte(id)})
	}
	return questions
}

// countPeople returns how many of a question's boxes are known to be for people, or 0 if they are for something else.
func (l *loader) countPeople(t *table, q question, candidates []int) int {
	var choices []string
	for _, box := range q.targets {
		choices = append(choices, string(box.box))
	}
	known, isChoice := 0, within(setOf(choices))
	for _, col := range candidates {
		if ids := values(t.cells(col)); share(ids, isChoice) >= 0.5 && (!t.countsRows(col) || share(ids, isChoice) >= 0.9) {
			known = max(known, len(where(ids, isChoice)))
		}
	}
	listed := len(where(choices, l.isListed))
	if l.roster != nil && 5*listed >= 4*len(choices) &&
		(known > 0 || share(choices, isNumber) < 0.5 || 2*listed >= len(l.roster.codes)) {
		known = max(known, listed)
	}
	return known * indicator(len(choices) > 2)
}
