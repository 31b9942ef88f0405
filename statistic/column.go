package statistic

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// A Column is the Measure that reads an attribute: its numbers, 1 and 0 for yes and no, or whether it has a value.
// It is NaN where the attribute is missing.
type Column struct {
	Attribute string
	// Value, unless it is "", makes the measure 1 for the nodes that have it and 0 for the others.
	Value string
	// written keeps the quotes that a name needs if a term has it too, or if it holds a sign of the language.
	written string
}

// ParseColumn reads NAME or NAME=VALUE, where either may be in double quotes.
func ParseColumn(text string) (Column, error) {
	parts, err := Split(text, '=')
	if err != nil || len(parts) > 2 {
		return Column{}, fmt.Errorf("%q is neither COLUMN nor COLUMN=VALUE", text)
	}
	c := Column{Attribute: strings.Trim(parts[0], `"`), written: strings.Join(parts, "=")}
	if len(parts) == 2 {
		c.Value = strings.Trim(parts[1], `"`)
	}
	return c, nil
}

// Name implements Measure.
func (c Column) Name() string {
	return cmp.Or(c.written, strings.TrimSuffix(c.Attribute+"="+c.Value, "="))
}

func (c Column) reads() []Column { return []Column{c} }

// OfNodes implements Measure.
func (c Column) OfNodes(_ context.Context, s *Subject) ([]float64, error) {
	return c.Read(s.Network, s.Graph.Nodes())
}

// Read returns the values of the first so many nodes of a network. Its errors are *run.OptionError.
func (c Column) Read(n graph.Network, nodes int) ([]float64, error) {
	numbers, err := c.numbers(n)
	if err != nil {
		return nil, err
	}
	attribute, values := n.Attribute(c.Attribute), slices.Repeat([]float64{math.NaN()}, nodes)
	for v := range values {
		if level := attribute.Level(graph.Node(v)); level != graph.Missing {
			values[v] = numbers[level]
		}
	}
	return values, nil
}

// Traits implements Described.
func (c Column) Traits(n graph.Network) []Traits {
	t := Traits{Trend: Fixed, Undefined: c.Attribute + " is missing"}
	if numbers, _ := c.numbers(n); len(numbers) > 0 { // an error shows when the column is read
		t.Least, t.Most = slices.Min(numbers), slices.Max(numbers)
	}
	return []Traits{t}
}

var yesOrNo = map[string]float64{"yes": 1, "y": 1, "true": 1, "t": 1, "no": 0, "n": 0, "false": 0, "f": 0}

// numbers returns the number of each of the attribute's levels.
func (c Column) numbers(n graph.Network) ([]float64, error) {
	attribute := n.Attribute(c.Attribute)
	switch {
	case attribute == nil:
		return nil, unknownColumn(c.Attribute, n)
	case c.Value != "":
		numbers := make([]float64, len(attribute.Levels))
		if level := slices.Index(attribute.Levels, c.Value); level >= 0 {
			numbers[level] = 1
		}
		return numbers, nil
	case attribute.Numbers != nil:
		return attribute.Numbers, nil
	}
	numbers := make([]float64, len(attribute.Levels))
	for i, level := range attribute.Levels {
		number, known := yesOrNo[strings.ToLower(level)]
		if !known {
			return nil, run.OptionErrorf("", "the column %q holds text, such as %q; write %s=%s to count one value",
				attribute.Name, level, c.Name(), level)
		}
		numbers[i] = number
	}
	return numbers, nil
}

func unknownColumn(name string, n graph.Network) error {
	if len(n.Attributes) == 0 {
		return run.OptionErrorf("", "there is no column %q; give a roster that has it as `nodes`", name)
	}
	var names []string
	for _, attribute := range n.Attributes {
		names = append(names, attribute.Name)
	}
	return run.OptionErrorf("", "there is no column %q; the columns are %s", name, strings.Join(names, ", "))
}

func readBy(term any) []Column {
	if reader, ok := term.(interface{ reads() []Column }); ok {
		return reader.reads()
	}
	return nil
}

// ColumnsOf returns the attributes that a Statistic or a Measure of the tables reads.
// Of a mean among flagged nodes, the flag comes first.
func ColumnsOf(term any) (names []string) {
	for _, c := range readBy(term) {
		names = append(names, c.Attribute)
	}
	return names
}

// CheckColumns returns a *run.OptionError if a term reads a column that the networks lack, that is not numeric, or
// that has the value asked for in none of them. One network alone may well lack a value.
func CheckColumns[Term any](terms []Term, networks []graph.Network) error {
	for _, term := range terms {
		for _, c := range readBy(term) {
			found := c.Value == ""
			for _, n := range networks {
				numbers, err := c.numbers(n)
				if err != nil {
					return err
				}
				found = found || slices.Contains(numbers, 1)
			}
			if !found {
				levels := networks[0].Attribute(c.Attribute).Levels
				return run.OptionErrorf("", "no node has %s; the column has values such as %q",
					c.Name(), levels[:min(5, len(levels))])
			}
		}
	}
	return nil
}
