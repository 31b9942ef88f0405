package netio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
)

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

func newAttributeColumn(name string, place int) *attributeColumn {
	return &attributeColumn{name: name, place: place, index: map[string]int32{}}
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
