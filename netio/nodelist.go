package netio

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"
)

// nodeList is a roster or a list of sampled nodes, before nodes are numbered.
type nodeList struct {
	name    string
	codes   []graph.Code
	lines   []int32
	members graph.CodeSet
	columns []*attributeColumn
	// doubtful says that the first entry could be a header.
	doubtful bool
	// heading is the header of a list of one column.
	heading string
}

// attributeColumn gathers one attribute, an entry for each row of its list.
type attributeColumn struct {
	name         string
	place        int
	decimalComma bool
	levels       []string
	index        map[string]int32
	values       []int32
}

func (c *attributeColumn) level(cell []byte) int32 {
	if isMissing(cell) {
		return graph.Missing
	}
	level, known := c.index[string(cell)]
	if !known {
		level = int32(len(c.levels))
		c.levels = append(c.levels, string(cell))
		c.index[c.levels[level]] = level
	}
	return level
}

// readNodes reads a list of ids, and its other columns if withAttributes is set.
func (l *loader) readNodes(ctx context.Context, path string, withAttributes bool) (*nodeList, error) {
	t, err := l.openTable(path, nodeTable)
	if err != nil {
		return nil, err
	}
	defer t.close()
	columns := t.dataColumns(1)
	idColumn := t.idColumn(columns)
	list := &nodeList{name: t.name, doubtful: t.doubtful}
	if len(t.header) == 1 {
		list.heading = t.header[0]
	}
	for _, col := range columns {
		if col != idColumn && withAttributes {
			column := &attributeColumn{name: fmt.Sprint("column", col+1), place: col, decimalComma: t.separator != ',', index: map[string]int32{}}
			if t.header != nil && t.header[col] != "" {
				column.name = t.header[col]
			}
			list.columns = append(list.columns, column)
		}
	}
	err = t.each(ctx, func(line int, fields [][]byte) error {
		id := fields[idColumn]
		if isMissing(id) {
			return nil
		}
		if err := t.checkID(line, id); err != nil {
			return err
		}
		code := l.ids.Code(id)
		if list.members.Has(code) {
			return list.checkRepeat(code, t, line, id, fields)
		}
		list.members.Add(code)
		list.codes, list.lines = append(list.codes, code), append(list.lines, int32(line))
		for _, column := range list.columns {
			column.values = append(column.values, column.level(fields[column.place]))
		}
		return l.hold(t.name, int64(16+8*len(list.columns)))
	})
	if err == nil && len(list.codes) == 0 {
		err = t.errorf(0, "the file lists nobody; it should hold %s", nodeTable.content)
	}
	return list, err
}

// checkRepeat accepts an id that is listed again, unless its attributes differ.
func (list *nodeList) checkRepeat(code graph.Code, t *table, line int, id []byte, fields [][]byte) error {
	if len(list.columns) == 0 {
		return nil
	}
	row := slices.Index(list.codes, code)
	for _, column := range list.columns {
		if column.level(fields[column.place]) != column.values[row] {
			return t.errorf(line, "the id %q is also on line %d, with another %s; give each node one row and an id of its own", clip(id), list.lines[row], column.name)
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

// attribute sorts the levels, so that the order of the rows cannot matter. Levels
// that differ only in letter case, or in how a number is written, become one.
func (c *attributeColumn) attribute(nodes []graph.Node, count int) graph.Attribute {
	type level struct {
		text, folded string
		number       float64
		old          int32
	}
	var levels []level
	seen, numeric := make([]bool, len(c.levels)), true
	for _, old := range c.values {
		if old == graph.Missing || seen[old] {
			continue
		}
		seen[old] = true
		text := c.levels[old]
		number, ok := parseNumber(text, c.decimalComma)
		levels, numeric = append(levels, level{text, strings.ToLower(text), number, old}), numeric && ok
	}
	compare := func(a, b level) int { return strings.Compare(a.folded, b.folded) }
	if numeric {
		compare = func(a, b level) int { return cmp.Compare(a.number, b.number) }
	}
	slices.SortFunc(levels, func(a, b level) int { return cmp.Or(compare(a, b), strings.Compare(a.text, b.text)) })

	attribute := graph.Attribute{Name: c.name, Codes: slices.Repeat([]int32{graph.Missing}, count)}
	renumbered := make([]int32, len(c.levels))
	for i, l := range levels {
		if i == 0 || compare(levels[i-1], l) != 0 {
			attribute.Levels = append(attribute.Levels, l.text)
			if numeric {
				attribute.Numbers = append(attribute.Numbers, l.number)
			}
		}
		renumbered[l.old] = int32(len(attribute.Levels) - 1)
	}
	for row, old := range c.values {
		if old != graph.Missing {
			attribute.Codes[nodes[row]] = renumbered[old]
		}
	}
	return attribute
}

func parseNumber(text string, decimalComma bool) (float64, bool) {
	if decimalComma {
		text = strings.Replace(text, ",", ".", 1)
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}
