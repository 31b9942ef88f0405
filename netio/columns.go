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
		sourceRole: "source src from ego sender respondent nominator origin tail fromnode sourcenode nodefrom startnode follower networkcanvasegouuid",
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

// find returns the place of the column with a name, in any case, or -1.
func (t *table) find(name string) int {
	if name = strings.TrimSpace(name); name == "" {
		return -1
	}
	return slices.IndexFunc(t.header, func(cell string) bool { return strings.EqualFold(cell, name) })
}

// findAny returns the first column whose letters are among some words, or -1.
func (t *table) findAny(words string) int {
	return slices.IndexFunc(t.header, func(cell string) bool {
		return !hasDigit(cell) && slices.Contains(strings.Fields(words), letters(cell))
	})
}

// column returns the place of a column given by its name or by its number from 1.
func (t *table) column(name string) (int, error) {
	if at := t.find(name); at >= 0 {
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

// matching returns the column with a name or number, or those whose names start as one that ends in *.
func (t *table) matching(name string) (columns []int, err error) {
	if start, ok := strings.CutSuffix(strings.ToLower(name), "*"); ok {
		for col, cell := range t.header {
			if strings.HasPrefix(strings.ToLower(cell), start) {
				columns = append(columns, col)
			}
		}
	}
	if columns != nil {
		return columns, nil
	}
	col, err := t.column(name)
	return []int{col}, err
}

// chosenColumns returns the two or more columns that --columns names.
func (t *table) chosenColumns(chosen []string) (ends []int, err error) {
	for _, name := range chosen {
		columns, err := t.matching(name)
		if err != nil {
			return nil, err
		}
		ends = append(ends, columns...)
	}
	if len(ends) < 2 {
		return nil, t.errorf(0, "--columns names only %q; name the source and the target", chosen[0])
	}
	return ends, nil
}

// cells returns the values of a column in the first rows, without the missing ones.
func (t *table) cells(col int) (cells []string) {
	for _, row := range t.head {
		if col < len(row) && !isMissing([]byte(row[col])) && !slices.Equal(row, t.header) {
			cells = append(cells, row[col])
		}
	}
	return cells
}

func (t *table) names(columns []int) string {
	var names []string
	for _, col := range columns {
		names = append(names, t.header[col])
	}
	return listSome(names)
}

// listSome joins the first few of some words for a message.
func listSome(words []string) string {
	const most = 12
	if len(words) > most {
		return strings.Join(words[:most], ", ") + ", …"
	}
	return strings.Join(words, ", ")
}

func (t *table) listHeader() string { return listSome(t.header) }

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

// idColumn returns the column of ids in a list of nodes: the first that is
// called an id, or else the first.
func (t *table) idColumn(columns []int) int {
	if col := t.find(canvasEgo); col >= 0 {
		return col
	}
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
