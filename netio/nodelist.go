package netio

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
)

// nodeList is a roster or a list of sampled nodes, before nodes are numbered.
type nodeList struct {
	name  string
	codes []graph.Code
	lines []int32
	// order is set once an entry is repeated, and lists them all as they came.
	order   []graph.Code
	members graph.CodeSet
	rows    map[graph.Code]int // made when first needed
	columns []*attributeColumn
	// doubtful says that the first entry could be a header.
	doubtful bool
	// heading is the header of a list of one column.
	heading string
}

// add lists a node that is new.
func (list *nodeList) add(code graph.Code, line int) {
	if list.members.Add(code); list.order != nil {
		list.order = append(list.order, code)
	}
	list.codes, list.lines = append(list.codes, code), append(list.lines, int32(line))
}

// repeat lists a node again.
func (list *nodeList) repeat(code graph.Code) {
	if list.order == nil {
		list.order = slices.Clone(list.codes)
	}
	list.order = append(list.order, code)
}

// drawn returns the entries in their order.
func (list *nodeList) drawn(withRepeats bool) []graph.Code {
	if withRepeats && list.order != nil {
		return list.order
	}
	return list.codes
}

func (list *nodeList) has(code graph.Code) bool {
	return list != nil && code != nobody && list.members.Has(code)
}

// row returns the place of a listed node.
func (list *nodeList) row(code graph.Code) int {
	if list.rows == nil {
		list.rows = map[graph.Code]int{}
	}
	for row := len(list.rows); row < len(list.codes); row++ {
		list.rows[list.codes[row]] = row
	}
	return list.rows[code]
}

// listColumns says where a list of nodes keeps what; -1 stands for none.
type listColumns struct {
	answerColumns
	id int
	// key is the id by which other files know a respondent, where that is another.
	key int
	// asked marks the respondents in a list of everyone.
	asked int
}

func (l *loader) listColumns(t *table, kind tableKind) (c listColumns, others []int) {
	c = listColumns{answerColumns: l.answerColumns(t), key: -1, asked: -1}
	others = slices.DeleteFunc(t.dataColumns(1), c.holds)
	if len(others) == 0 {
		others = []int{0}
	}
	if kind == sampledTable && len(others) > 1 {
		if c.asked = t.findAny("sampled issampled responded respondent surveyed interviewed ego isego"); c.asked >= 0 && !allYesOrNo(t.cells(c.asked)) {
			c.asked = -1
		}
		others = slices.DeleteFunc(others, func(col int) bool { return col == c.asked })
	}
	c.id = t.idColumn(others)
	chosen := t.find(l.IDColumn)
	if chosen < 0 && l.AlterID != "" {
		chosen = t.find(canvasCase)
	}
	if chosen >= 0 {
		if l.found[l.IDColumn] = true; l.AlterID != "" && kind == sampledTable {
			c.key = c.id
		}
		c.id = chosen
	}
	return c, slices.DeleteFunc(others, func(col int) bool { return col == c.id })
}

func allYesOrNo(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return !saysNoTie([]byte(cell)) && !slices.Contains([]string{"1", "1.0", "true", "yes", "t", "y"}, strings.ToLower(cell))
	})
}

// readNodes adds the rows of a file to a list. Only the first file's other columns are kept.
func (l *loader) readNodes(ctx context.Context, list *nodeList, path string, kind tableKind) error {
	t, err := l.openTable(ctx, path, kind)
	if err != nil {
		return err
	}
	defer t.close()
	return l.addNodes(ctx, list, t, kind)
}

func (l *loader) addNodes(ctx context.Context, list *nodeList, t *table, kind tableKind) error {
	c, others := l.listColumns(t, kind)
	if list.name, list.doubtful = t.name, t.doubtful; len(t.header) == 1 {
		list.heading = t.header[0]
	}
	for _, col := range others {
		column := newAttributeColumn(fmt.Sprint("column", col+1), col)
		if column.decimalComma = t.separator != ','; t.header != nil && t.header[col] != "" {
			column.name = t.header[col]
		}
		if len(list.codes) == 0 && (l.export == nil || len(l.export.egos) == 1) || kind == rosterTable {
			list.columns = append(list.columns, column)
		}
	}
	repeats := 0
	err := t.each(ctx, func(line int, fields [][]byte) error {
		if isMissing(fields[c.id]) && c.key >= 0 {
			return t.errorf(line, "the respondent has no %s; fill it in", t.header[c.id])
		}
		if isMissing(fields[c.id]) || c.asked >= 0 && (isMissing(fields[c.asked]) || saysNoTie(fields[c.asked])) {
			return nil
		}
		code, err := l.listedCode(t.input, line, groupAt(fields, c.group), fields[c.id])
		if err != nil {
			return err
		}
		if c.key >= 0 {
			l.aliases[string(fields[c.key])] = string(fields[c.id])
		}
		if list.has(code) {
			if list.repeat(code); kind == sampledTable && l.Design.Traits().Adaptive {
				return l.hold(t.name, 8) // a walk comes back, and its step or time then differs
			}
			repeats++
			return l.checkRepeat(list, code, t, line, fields)
		}
		list.add(code, line)
		for _, column := range list.columns {
			column.values = append(column.values, column.level(fields[column.place]))
		}
		return cmp.Or(l.noteAnswers(t, line, code, c.answerColumns, fields), l.hold(t.name, int64(16+8*len(list.columns))))
	})
	if err == nil && len(list.codes) == 0 {
		err = t.errorf(0, "the file lists nobody; it should hold %s", kind.content)
	}
	if repeats > 0 {
		l.warnf("%s: %d rows repeat an id, and count once; if ids restart in each village or school, give its column with `group`", t.name, repeats)
	}
	return err
}

// checkRepeat accepts an id that is listed again, unless its other columns differ.
func (l *loader) checkRepeat(list *nodeList, code graph.Code, t *table, line int, fields [][]byte) error {
	for _, column := range list.columns {
		if row := list.row(code); column.level(fields[column.place]) != column.values[row] {
			return t.errorf(line, "the id %s is also on line %d, with another %s; %s", l.show(code), list.lines[row], column.name, l.repeatRemedy(t))
		}
	}
	return nil
}

// takeFirstAsHeader drops the first entry, whose cells name the columns.
func (list *nodeList) takeFirstAsHeader() {
	list.remove(list.codes[0])
	for _, column := range list.columns {
		if level := column.values[0]; level != graph.Missing {
			column.name = column.levels[level]
		}
		column.values = column.values[1:]
	}
}

// remove drops an entry, but not its attributes.
func (list *nodeList) remove(code graph.Code) {
	at := slices.Index(list.codes, code)
	list.members.Remove(code)
	list.rows, list.order = nil, slices.DeleteFunc(list.order, func(other graph.Code) bool { return other == code })
	list.codes, list.lines = slices.Delete(list.codes, at, at+1), slices.Delete(list.lines, at, at+1)
}

func (list *nodeList) nodes(numbering *graph.Numbering) []graph.Node {
	nodes := make([]graph.Node, len(list.codes))
	for i, code := range list.codes {
		nodes[i] = numbering.Node(code)
	}
	return nodes
}

func (list *nodeList) attributes(numbering *graph.Numbering) (attributes []graph.Attribute) {
	nodes := list.nodes(numbering)
	for _, column := range list.columns {
		attributes = append(attributes, column.attribute(nodes, numbering.IDs.Len()))
	}
	return attributes
}
