package netio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/unsample/unsample/graph"
)

// attributeColumn gathers one attribute, an entry for each row of its list. Rows past its end are missing.
type attributeColumn struct {
	name         string
	decimalComma bool
	// ignored says that the user has said that it does not mark respondents.
	ignored bool
	levels  []string
	index   map[string]int32
	values  []int32
}

func namedColumn(name string) *attributeColumn {
	return &attributeColumn{name: name, index: map[string]int32{}}
}

func newAttributeColumn(t *table, col int) *attributeColumn {
	c := namedColumn(fmt.Sprint("column", col+1))
	if c.decimalComma = t.separator != ','; t.header != nil && t.header[col] != "" {
		c.name = t.header[col]
	}
	return c
}

func (c *attributeColumn) level(cell []byte) int32 {
	if isMissing(cell) {
		return graph.Missing
	}
	level, known := c.index[string(cell)]
	if !known {
		level = int32(len(c.levels))
		c.levels = append(c.levels, strings.ReplaceAll(string(cell), listMark, ";"))
		c.index[string(cell)] = level
	}
	return level
}

// set gives a value to a row that comes after all that have one.
func (c *attributeColumn) set(row int, cell []byte) {
	for len(c.values) < row {
		c.values = append(c.values, graph.Missing)
	}
	c.values = append(c.values[:row], c.level(cell))
}

func (c *attributeColumn) at(row int) int32 {
	if row >= len(c.values) {
		return graph.Missing
	}
	return c.values[row]
}

// describe returns a level for a message.
func (c *attributeColumn) describe(level int32) string {
	if level == graph.Missing {
		return "blank"
	}
	return c.levels[level]
}

var invisible = strings.NewReplacer("\u200b", "", "\ufeff", "", "\u00ad", "", "\u200e", "", "\u200f", "")

// plainText returns a value with single, ordinary spaces, in Unicode's composed form.
func plainText(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return text
	}
	return strings.Join(strings.Fields(invisible.Replace(norm.NFC.String(text))), " ")
}

// attributeLevel is a value of a column as it was written, and as it is compared.
type attributeLevel struct {
	text, folded string
	number       float64
	isNumber     bool
	old          int32
}

// usedLevels returns the levels that some row has, without error cells. Where the others are all numbers,
// words such as "unknown" are left out too.
func (c *attributeColumn) usedLevels(warnf func(string, ...any)) (levels []attributeLevel, numeric bool) {
	seen, style := make([]bool, len(c.levels)), numberStyle{}
	if !all(c.levels, func(text string) bool { return !strings.ContainsAny(text, ",") && strings.Count(text, ".") < 2 }) {
		style = numberStyleOf(c.levels, c.decimalComma)
	}
	var skipped []string
	for _, old := range c.values {
		if old == graph.Missing || seen[old] {
			continue
		}
		seen[old] = true
		text := plainText(c.levels[old])
		number, ok := style.parse(strings.Trim(text, "$€£₹¥ "))
		if isErrorCell([]byte(text)) {
			skipped = append(skipped, text)
		} else if text != "" {
			levels = append(levels, attributeLevel{text, strings.ToLower(text), number, ok, old})
		}
	}
	words := where(levels, func(l attributeLevel) bool { return !l.isNumber })
	numeric = len(words) == 0 || len(levels)-len(words) > 3 &&
		all(words, func(l attributeLevel) bool { return looksLikeCode(l.folded) })
	if numeric {
		for _, word := range words {
			skipped = append(skipped, word.text)
		}
		levels = where(levels, func(l attributeLevel) bool { return l.isNumber })
	}
	if !numeric && 10*len(words) <= len(levels) {
		warnf("the column %s is read as categories, and not as numbers, because it holds %q", c.name, clip(words[0].text))
	}
	if skipped != nil {
		warnf("the column %s holds %s, which were taken as missing", c.name, listSome(values(skipped)))
	}
	if numeric && style.ambiguous {
		warnf("the column %s holds numbers such as 1,250, whose comma was taken to mark decimals; "+
			"take it out if it parts thousands", c.name)
	}
	return levels, numeric
}

// attribute sorts the levels, so that the order of the rows cannot matter. Levels that differ only in letter case,
// in spaces or in how a number is written become one. nodes has the node of each row, or -1.
func (c *attributeColumn) attribute(nodes []graph.Node, count int, warnf func(string, ...any)) graph.Attribute {
	levels, numeric := c.usedLevels(warnf)
	compare := func(a, b attributeLevel) int { return strings.Compare(a.folded, b.folded) }
	if numeric {
		compare = func(a, b attributeLevel) int { return cmp.Compare(a.number, b.number) }
	}
	slices.SortFunc(levels, func(a, b attributeLevel) int { return cmp.Or(compare(a, b), strings.Compare(a.text, b.text)) })

	attribute := graph.Attribute{Name: c.name, Codes: slices.Repeat([]int32{graph.Missing}, count)}
	renumbered := slices.Repeat([]int32{graph.Missing}, len(c.levels))
	for i, l := range levels {
		if i == 0 || compare(levels[i-1], l) != 0 {
			if plain, err := strconv.ParseFloat(l.text, 64); numeric && (err != nil || plain != l.number) {
				l.text = strconv.FormatFloat(l.number, 'f', -1, 64)
			}
			if attribute.Levels = append(attribute.Levels, l.text); numeric {
				attribute.Numbers = append(attribute.Numbers, l.number)
			}
		}
		renumbered[l.old] = int32(len(attribute.Levels) - 1)
	}
	for row, old := range c.values {
		if old != graph.Missing && nodes[row] >= 0 {
			attribute.Codes[nodes[row]] = renumbered[old]
		}
	}
	return attribute
}

// byRow returns the attribute of the column's own rows.
func (c *attributeColumn) byRow(rows int, warnf func(string, ...any)) graph.Attribute {
	own := make([]graph.Node, rows)
	for row := range own {
		own[row] = graph.Node(row)
	}
	return c.attribute(own, rows, warnf)
}
