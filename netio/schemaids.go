package netio

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/unsample/unsample/netio/internal/tabular"
)

const listMark = tabular.ListMark

var numberList = regexp.MustCompile(`^\[?\d+([,;| ]+\d+)+[,;\]]?$`)

// idStyle says how a column writes ids. The zero value takes them as they are.
type idStyle struct {
	// labels are set where they, and not the codes, are the ids.
	labels map[string]string
	// suffix follows each id: the .0 that pandas writes in a column with blanks, or the colon of an adjacency list.
	suffix string
	// prefix sets the second mode of a network apart, where both are numbered from 1.
	prefix string
}

func (s *idStyle) id(cell []byte) []byte {
	switch {
	case s.suffix != "":
		return bytes.TrimSuffix(cell, []byte(s.suffix))
	case s.prefix != "":
		return append([]byte(s.prefix), cell...)
	case s.labels[string(cell)] != "" && cell[0] != '-': // a negative code is for nobody, whatever its label
		return []byte(s.labels[string(cell)])
	}
	return cell
}

// prefersLabels reports whether some coded columns name people by their labels, as after Stata's encode:
// every code has one, no two share one, and the other files do not know the people by their codes.
func (l *loader) prefersLabels(t *table, columns []int, isKnown func(id string) bool) bool {
	lead := 0
	for _, col := range columns {
		c, codes := t.typeOf(col), where(t.cells(col), func(code string) bool { return !l.isNobody([]byte(code)) })
		if len(codes) > 0 && (!c.Labelled || !distinct(slices.Collect(maps.Values(c.Labels)))) {
			return false
		}
		for _, code := range codes {
			lead += indicator(isKnown(c.Labels[code])) - indicator(isKnown(code))
		}
	}
	return len(columns) > 0 && lead >= 0
}

// idColumn returns the column of ids that names suggest: the first that is called an id, or else the first.
func (t *table) idColumn(columns []int) int {
	if col := t.findAny("networkcanvasegouuid egoid"); slices.Contains(columns, col) {
		return col
	}
	named := t.withRole(columns, nodeRole, sourceRole)
	for _, col := range named {
		if letters(t.header[col]) == "id" {
			return col
		}
	}
	for _, col := range named {
		if col == columns[0] || parseColumnName(t.header[col]).saysID &&
			!strings.HasSuffix(letters(t.header[columns[0]]), "id") {
			return col
		}
	}
	return columns[0]
}

// respondentColumn returns the column of respondents' ids that names suggest.
func (t *table) respondentColumn(columns []int) int {
	if sources := t.withRole(columns, sourceRole); len(sources) > 0 && t.findAny("id") < 0 {
		return sources[0]
	}
	return t.idColumn(columns)
}

// endsInID reports whether a column is called an id, a code or a number of something.
func (t *table) endsInID(col int) bool { return idEnding.MatchString(letters(t.nameOf(col))) }

var idEnding = regexp.MustCompile(`(id|code|number|no|nr)$`)

// idChoice is the choice of a table's column of ids.
type idChoice struct {
	candidates []int
	group      int
	// byName picks one by the names alone.
	byName func(columns []int) int
	// support measures how well other columns or files bear a column out, in ids that they share.
	support func(col int) int
	// state returns the option that would choose a column.
	state func(col int) string
}

// chooseID returns the column of ids that names suggest, unless the values speak against it or for another.
// Ids are not dates or flags, and a column that only numbers the rows yields to one that others bear out as well.
func (t *table) chooseID(c idChoice) (int, error) {
	usable := where(c.candidates, func(col int) bool {
		return !t.holdsDates(col) && (!t.holdsFlags(col) || t.identifiesRows(col, c.group))
	})
	if len(c.candidates) == 1 && len(usable) == 1 || t.header == nil {
		return c.candidates[0], nil
	} else if len(usable) == 0 {
		return -1, t.errorf(0, "no column holds ids: %s hold dates or flags; add one, or give %s if that is one after all",
			t.names(c.candidates), c.state(c.candidates[0]))
	}
	named, rival, rivalSupport := c.byName(usable), -1, 0
	for _, col := range without(usable, named) {
		if !t.identifiesRows(col, c.group) || slices.Equal(t.cells(col), t.cells(named)) {
			continue
		}
		if support := c.support(col); support > rivalSupport {
			rival, rivalSupport = col, support
		}
	}
	support, hasName := c.support(named), len(t.withRole([]int{named}, nodeRole, sourceRole)) > 0 || t.endsInID(named)
	switch {
	case rivalSupport > 2*support+2 || rivalSupport > 1 && support == 0:
		return rival, nil
	case rival >= 0 && len(t.head) > 3 && t.countsRows(named) && letters(t.nameOf(named)) != "id" &&
		5*rivalSupport >= 4*support && (!hasName || t.endsInID(rival)):
		return -1, t.errorf(0, "either %s, which numbers the rows, or %s could hold the ids; give %s or %s",
			t.nameOf(named), t.nameOf(rival), c.state(named), c.state(rival))
	case !hasName && named != c.candidates[0] && (support == 0 || !t.identifiesRows(named, c.group)):
		return -1, t.errorf(0, "cannot tell which of the columns %s holds the ids; name it, as in %s",
			t.names(usable), c.state(usable[len(usable)-1]))
	}
	return named, nil
}

// isListed reports whether the roster, or else the list of sampled nodes, has an id in any group.
func (l *loader) isListed(id string) bool {
	if id = cmp.Or(l.aliases[id], id); l.column != "" {
		_, listed := l.groupOf[id]
		return listed
	}
	list := cmp.Or(l.roster, l.sampled)
	if list == nil || id == "" {
		return false
	}
	return list.has(l.ids.Code([]byte(id))) || wholeFloat.MatchString(id) && l.isListed(strings.TrimSuffix(id, ".0"))
}
