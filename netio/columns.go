package netio

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// role is what a column's name suggests that it holds.
type role int

const (
	unknownRole role = iota
	sourceRole
	targetRole
	nodeRole // an id that could be either end
)

var roles = func() map[string]role {
	roles := map[string]role{}
	for r, words := range map[role]string{
		sourceRole: "source src from ego sender respondent nominator origin tail fromnode sourcenode nodefrom startnode follower",
		targetRole: "target dst tgt dest destination to alter receiver recipient nominee nomination friend contact partner head tonode targetnode nodeto endnode followee neighbor neighbour",
		nodeRole:   "id name node vertex actor person people user label student pupil participant member household hh sampled seed case subject individual uuid v",
	} {
		for word := range strings.FieldsSeq(words) {
			roles[word] = r
		}
	}
	return roles
}()

// columnName is a header cell without its case, punctuation, number and "id".
type columnName struct {
	stem             string
	role             role
	numbered, saysID bool
}

func letters(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, cell)
}

func parseColumnName(cell string) columnName {
	word := letters(cell)
	name := columnName{stem: word, numbered: hasDigit(cell)}
	for _, stem := range []string{word, strings.TrimSuffix(word, "id"), strings.TrimPrefix(word, "id"),
		strings.TrimSuffix(word, "name"), strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "number")} {
		// A bare v is too likely to be an id; R's V1 and V2 are not.
		if r := roles[stem]; r != unknownRole && (stem != "v" || name.numbered) {
			name.role, name.saysID = r, word == "id" || stem != word && strings.Contains(word, "id")
			break
		}
	}
	return name
}

func isIndexName(cell string) bool {
	return slices.Contains([]string{"", "unnamed", "index", "x", "row"}, letters(cell)) && (!hasDigit(cell) || letters(cell) == "unnamed")
}

func isStrengthName(cell string) bool {
	return slices.Contains([]string{"weight", "value", "tie", "tied", "edge", "link", "strength", "count", "present"}, letters(cell))
}

// column returns the place of a column given by its name, in any case, or by its number from 1.
func (t *table) column(name string) (int, error) {
	if at := slices.IndexFunc(t.header, func(cell string) bool { return strings.EqualFold(cell, strings.TrimSpace(name)) }); at >= 0 {
		return at, nil
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= t.width {
		return number - 1, nil
	}
	if t.header == nil {
		return 0, t.errorf(0, "there is no column %q, and no header; give a number from 1 to %d", name, t.width)
	}
	return 0, t.errorf(0, "there is no column %q; the header has %s", name, t.listHeader())
}

func (t *table) listHeader() string {
	const most = 12
	if len(t.header) > most {
		return strings.Join(t.header[:most], ", ") + ", …"
	}
	return strings.Join(t.header, ", ")
}

// dataColumns leaves out the row numbers that R and pandas write first, and unnamed empty columns.
func (t *table) dataColumns(least int) []int {
	var columns []int
	for col := range t.width {
		empty := !slices.ContainsFunc(t.head, func(row []string) bool { return col < len(row) && row[col] != "" })
		if !empty || t.header != nil && t.header[col] != "" {
			columns = append(columns, col)
		}
	}
	if len(columns) > least && t.header != nil && isIndexName(t.header[columns[0]]) {
		return columns[1:]
	}
	return columns
}

// countsRows reports whether a column runs 1, 2, 3 or 0, 1, 2.
func (t *table) countsRows(col int) bool {
	start := 0
	for i, row := range t.head {
		if i == 0 && col < len(row) && row[col] == "1" {
			start = 1
		}
		if col >= len(row) || row[col] != strconv.Itoa(start+i) {
			return false
		}
	}
	return true
}

func (t *table) withRole(columns []int, roles ...role) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(col int) bool {
		return t.header == nil || !slices.Contains(roles, parseColumnName(t.header[col]).role)
	})
}

// tieColumns says where a table of ties keeps what.
type tieColumns struct {
	source  int
	targets []int
	// strength is a column in which 0 means no tie, or -1.
	strength int
}

func (t *table) tieColumns(chosen []string) (tieColumns, error) {
	ends, err := t.endColumns(chosen)
	if err != nil {
		return tieColumns{}, err
	}
	columns := tieColumns{ends[0], ends[1:], -1}
	for col, name := range t.header {
		if isStrengthName(name) && !slices.Contains(ends, col) && len(ends) == 2 {
			columns.strength = col
			break
		}
	}
	return columns, nil
}

func (t *table) endColumns(chosen []string) (ends []int, err error) {
	for _, name := range chosen {
		col, err := t.column(name)
		if err != nil {
			return nil, err
		}
		ends = append(ends, col)
	}
	if len(ends) == 1 {
		return nil, t.errorf(0, "--columns names only %q; name the source and the target", chosen[0])
	} else if len(ends) > 1 {
		return ends, nil
	}

	columns := t.dataColumns(2)
	sources, targets, nodes := t.withRole(columns, sourceRole), t.withRole(columns, targetRole), t.withRole(columns, nodeRole)
	plain := slices.DeleteFunc(slices.Clone(columns), func(col int) bool { return t.header != nil && isStrengthName(t.header[col]) })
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
	case t.header == nil && len(columns) <= 4 && (len(t.head) < 3 || !t.countsRows(columns[0])):
		return columns[:2], nil // by custom, a weight and a time follow
	case t.header == nil:
		return nil, t.errorf(t.bodyLine, "there are %d columns and no header; say which hold the two ends, as in --columns 1,2", len(columns))
	}
	return nil, t.errorf(0, "cannot tell which of the columns %s hold the two ends; name them with --columns SOURCE,TARGET", t.listHeader())
}

// idColumn returns the column of ids in a list of nodes: the first that is
// called an id, or else the first.
func (t *table) idColumn(columns []int) int {
	named := t.withRole(columns, nodeRole, sourceRole)
	for _, col := range named {
		if letters(t.header[col]) == "id" {
			return col
		}
	}
	for _, col := range named {
		if col == columns[0] || parseColumnName(t.header[col]).saysID && !strings.HasSuffix(letters(t.header[columns[0]]), "id") {
			return col
		}
	}
	return columns[0]
}
