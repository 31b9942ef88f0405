package netio

import (
	"slices"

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
	// mayBeHeader says that the first entry could be a header.
	mayBeHeader bool
	// heading is the header of a list of one column.
	heading string
	// idName names the column of ids. fromRows says that the list is that of a wide table's rows.
	idName   string
	fromRows bool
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

// column returns the list's column with the name of a new one, unless that is taken; otherwise it adds the new one.
func (list *nodeList) column(fresh *attributeColumn, taken []*attributeColumn) *attributeColumn {
	for _, c := range list.columns {
		if c.name == fresh.name && !slices.Contains(taken, c) {
			return c
		}
	}
	list.columns = append(list.columns, fresh)
	return fresh
}

// takeFirstAsHeader drops the first entry, whose cells name the columns.
func (list *nodeList) takeFirstAsHeader() {
	for _, column := range list.columns {
		if level := column.at(0); level != graph.Missing {
			column.name = column.levels[level]
		}
	}
	first := list.codes[0]
	list.drop(func(code graph.Code) bool { return code == first })
}

// drop takes some entries off a list, which may be nil, and returns how many. Cost: linear.
func (list *nodeList) drop(unwanted func(graph.Code) bool) (dropped int) {
	if list == nil {
		return 0
	}
	kept := 0
	for row, code := range list.codes {
		if unwanted(code) {
			list.members.Remove(code)
			continue
		}
		for _, c := range list.columns {
			if kept < len(c.values) {
				c.values[kept] = c.at(row)
			}
		}
		list.codes[kept], list.lines[kept], kept = code, list.lines[row], kept+1
	}
	for _, c := range list.columns {
		c.values = c.values[:min(kept, len(c.values))]
	}
	dropped = len(list.codes) - kept
	list.codes, list.lines, list.rows, list.order = list.codes[:kept], list.lines[:kept], nil,
		slices.DeleteFunc(list.order, unwanted)
	return dropped
}

// attributes returns the list's columns for some numbered nodes.
func (list *nodeList) attributes(
	numbering *graph.Numbering, everyone *graph.CodeSet, warnf func(string, ...any),
) (attributes []graph.Attribute) {
	nodes := slices.Repeat([]graph.Node{-1}, len(list.codes))
	for i, code := range list.codes {
		if everyone.Has(code) {
			nodes[i] = numbering.Node(code)
		}
	}
	for _, column := range list.columns {
		attributes = append(attributes, column.attribute(nodes, numbering.IDs.Len(), warnf))
	}
	return attributes
}
