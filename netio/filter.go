package netio

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// condition keeps the rows whose cell in a column compares in some way with any of some values.
type condition struct {
	name, operator string
	values         []string

	// The rest is set for one table.
	col    int
	labels map[string]string
	kind   conditionKind
}

// conditionKind says what a row is that fails a condition.
type conditionKind uint8

const (
	// ofValue: its source was asked, and this is no tie.
	ofValue conditionKind = iota
	// ofRelation: its source was asked, and this is a tie of another relation.
	ofRelation
	// ofWave: it belongs to another time, and does not show that its source was asked.
	ofWave
	// ofRespondent: its source is not of this sample.
	ofRespondent
)

var conditionForm = regexp.MustCompile(`^\s*(.+?)\s*(!=|>=|<=|==|=|>|<)\s*(.*?)\s*$`)

// parseConditions parses the option `where`. Values that one column may equal are alternatives.
func parseConditions(texts []string) (conditions []condition, err error) {
	for _, text := range texts {
		parts := conditionForm.FindStringSubmatch(text)
		if parts == nil {
			return nil, usagef("`where` is %q; give COLUMN=VALUE, or compare with one of != < <= > >=", text)
		}
		c := condition{name: parts[1], operator: strings.Replace(parts[2], "==", "=", 1), values: alternatives(parts[3])}
		at := slices.IndexFunc(conditions, func(other condition) bool {
			return strings.EqualFold(other.name, c.name) && other.operator == "=" && c.operator == "="
		})
		if at < 0 {
			conditions = append(conditions, c)
		} else {
			conditions[at].values = append(conditions[at].values, c.values...)
		}
	}
	return conditions, nil
}

// alternatives returns a value, and its parts if it is a list.
func alternatives(list string) []string {
	parts := []string{list}
	for part := range strings.SplitSeq(list, ",") {
		parts = append(parts, strings.TrimSpace(part))
	}
	return slices.Compact(parts)
}

func (c condition) String() string { return c.name + c.operator + c.values[0] }

func (c *condition) holds(cell []byte) bool {
	if c.operator == "=" || c.operator == "!=" {
		return slices.ContainsFunc(c.values, func(value string) bool {
			return c.equals(cell, value)
		}) == (c.operator == "=")
	}
	order := compareValues(string(cell), c.values[0])
	return !isMissing(cell) && strings.Contains(c.operator, []string{"<", "=", ">"}[order+1])
}

func (c *condition) equals(cell []byte, value string) bool {
	text := string(cell)
	switch {
	case strings.EqualFold(text, value) || c.labels[text] != "" && strings.EqualFold(c.labels[text], value):
		return true
	case isMissing(cell):
		return isMissing([]byte(value))
	case isYesOrNo(c.labels[text]) && !isNumber(value):
		text = c.labels[text]
	}
	return hasDigit(text) && compareValues(text, value) == 0 ||
		len(text)+len(value) > 2 && (saysYes(text) && saysYes(value) || saysNo([]byte(text)) && saysNo([]byte(value)))
}

// compareValues orders numbers by size, and other text so that w2 comes before w10.
func compareValues(a, b string) int {
	x, isX := parseNumber(a, true)
	y, isY := parseNumber(b, true)
	if isX && isY {
		return cmp.Compare(x, y)
	}
	return slices.CompareFunc(nameWord.FindAllString(a, -1), nameWord.FindAllString(b, -1), func(a, b string) int {
		x, errX := strconv.Atoi(a)
		y, errY := strconv.Atoi(b)
		if errX == nil && errY == nil {
			return cmp.Compare(x, y)
		}
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})
}

// isEarlier reports whether a cell is certainly of an earlier wave than all that a condition keeps.
func (c *condition) isEarlier(cell string) bool {
	return c.operator == "=" && hasDigit(cell) && all(c.values, func(value string) bool {
		alike := letters(cell) == letters(value) && (!isDate(cell) || isNumber(cell[:4]))
		return strings.Contains(value, ",") || alike && compareValues(cell, value) < 0
	})
}

var laterWord = regexp.MustCompile(`(?i)post|endline|midline|follow.?up|after|later`)

// mayBeLater reports whether a relation's name suggests a later wave of one that was picked, as friends2 does of friends1.
func mayBeLater(name string, picked []string) bool {
	return laterWord.MatchString(name) || slices.ContainsFunc(picked, func(other string) bool {
		return hasDigit(name) && (letters(name) == letters(other) || hasDigit(other)) &&
			compareValues(digits.FindString(name), digits.FindString(other)) > 0
	})
}

// verdict says what a row of ties is.
type verdict uint8

const (
	isTie verdict = iota
	// isNoTie lists a pair in order to say that it is not tied, and isBlankValue to give no answer on it.
	isNoTie
	isBlankValue
	isRefusal
	isOtherRelation
	// isOutside is of another wave or sample.
	isOutside
)

// rowFilter says which rows of a table are ties.
type rowFilter struct {
	conditions []condition
	// values are the columns of which one must be other than 0.
	values []int
	// chosen says that the user named them, so that a blank is no tie. unnamed says that only custom gave them their role.
	chosen, unnamed bool
	// settled says that the user has said what a negative value or a blank means.
	settled bool
	// blankIsTie holds in graph files, where a weight is 1 unless it is given.
	blankIsTie bool
	// wrapped says that a value is followed by the brace or comma of a Python dictionary.
	wrapped bool
}

// valueTally counts the kinds of value that a guessed column of weights turns out to hold.
type valueTally struct{ zeros, ones, others, negatives, blanks int }

func (t *valueTally) add(other valueTally) {
	t.zeros, t.ones, t.others = t.zeros+other.zeros, t.ones+other.ones, t.others+other.others
	t.negatives, t.blanks = t.negatives+other.negatives, t.blanks+other.blanks
}

// judgeConditions returns isTie if a row passes all conditions.
func (f *rowFilter) judgeConditions(fields [][]byte) (v verdict) {
	for i := range f.conditions {
		if c := &f.conditions[i]; !c.holds(fields[c.col]) {
			v = max(v, [...]verdict{ofValue: isNoTie, ofRelation: isOtherRelation, ofWave: isOutside,
				ofRespondent: isOutside}[c.kind])
		}
	}
	return v
}

// judgeValues returns isTie if one of a row's values makes it one.
func (f *rowFilter) judgeValues(t *table, n *naming, fields [][]byte, tally *valueTally) (v verdict) {
	for _, col := range f.values {
		cell := t.answer(col, fields[col])
		if f.wrapped {
			cell = bytes.TrimRight(cell, ",}")
		}
		switch {
		case len(cell) == 1 && cell[0] == '1':
			tally.ones++
			return isTie
		case saysNo(cell):
			tally.zeros, v = tally.zeros+1, isNoTie
		case len(cell) == 0 && f.blankIsTie:
			return isTie
		case n.isRefusal(cell) || isMissing(cell) && n.refused[blankCode]:
			v = cmp.Or(v, isRefusal)
		case isMissing(cell) && !n.missing[blankCode]:
			tally.blanks, v = tally.blanks+1, cmp.Or(v, isBlankValue)
		case (f.chosen || isMissing(cell) || cell[0] == '-') && n.isNobody(cell):
			v = cmp.Or(v, isBlankValue)
		default:
			tally.others, tally.negatives = tally.others+1, tally.negatives+indicator(cell[0] == '-')
			return isTie
		}
	}
	return v
}

// layerOf names the other relation or earlier wave of a row that fails some conditions. It is "" if the row is of neither.
// A later wave is none, because it must not predict an earlier one.
func (f *rowFilter) layerOf(fields [][]byte) string {
	var names []string
	for i := range f.conditions {
		c := &f.conditions[i]
		cell := string(fields[c.col])
		switch {
		case c.holds(fields[c.col]):
		case c.kind == ofRelation && cell != "" && !mayBeLater(cell, c.values), c.kind == ofWave && c.isEarlier(cell):
			names = append(names, c.name+"="+strings.ToLower(cmp.Or(c.labels[cell], cell)))
		default:
			return ""
		}
	}
	return strings.Join(names, " ")
}
