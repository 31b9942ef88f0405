package netio

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/unsample/unsample/interval"
)

// Frame is a table in memory.
type Frame struct {
	Columns []Column
	// Nodes, if set, makes this a graph. It holds the ids and then the attributes of the nodes,
	// and the first two Columns are the ends of the ties.
	Nodes *Frame
	// Undirected says that a graph's ties have no direction.
	Undirected bool
}

// Column holds its values in one of its slices. A missing one is NoInt, NaN or "".
type Column struct {
	Name   string
	Ints   []int64
	Floats []float64
	Texts  []string
}

// NoInt is a missing whole number.
const NoInt = math.MinInt64

// Len returns the number of values.
func (c *Column) Len() int { return len(c.Ints) + len(c.Floats) + len(c.Texts) }

// Text returns a value as text, or "" if it is missing. A whole number has no point and no exponent.
func (c *Column) Text(row int) string {
	switch {
	case c.Texts != nil:
		return c.Texts[row]
	case c.Ints != nil && c.Ints[row] != NoInt:
		return strconv.FormatInt(c.Ints[row], 10)
	case c.Floats != nil && !math.IsNaN(c.Floats[row]):
		return strconv.FormatFloat(c.Floats[row], 'f', -1, 64)
	}
	return ""
}

// FrameWriter is a destination that takes a table whole, in place of its text.
type FrameWriter interface{ WriteFrame(*Frame) error }

// frameSink collects a table for a FrameWriter.
type frameSink struct {
	out   FrameWriter
	frame Frame
}

func newFrameSink(out FrameWriter, names []string) *frameSink {
	s := &frameSink{out: out}
	for _, name := range names {
		s.frame.Columns = append(s.frame.Columns, Column{Name: name})
	}
	return s
}

func (s *frameSink) write(row []any) error {
	for i, cell := range row {
		s.frame.Columns[i].add(cell)
	}
	return nil
}

func (s *frameSink) close() error { return s.out.WriteFrame(&s.frame) }

// add appends a cell. A column starts as whole numbers, and widens to decimals and to text as its cells need.
func (c *Column) add(cell any) {
	switch cell := cell.(type) {
	case nil:
		c.addMissing()
	case int:
		if c.Floats == nil && c.Texts == nil {
			c.Ints = append(c.Ints, int64(cell))
		} else {
			c.addFloat(float64(cell))
		}
	case float64:
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(cell, 'g', interval.Digits, 64), 64) // as in CSV
		c.addFloat(rounded)
	case string:
		c.addText(cell)
	default:
		c.addText(fmt.Sprint(cell))
	}
}

func (c *Column) addMissing() {
	switch {
	case c.Texts != nil:
		c.Texts = append(c.Texts, "")
	case c.Floats != nil:
		c.Floats = append(c.Floats, math.NaN())
	default:
		c.Ints = append(c.Ints, NoInt)
	}
}

func (c *Column) addFloat(x float64) {
	if c.Texts != nil {
		c.addText((&Column{Floats: []float64{x}}).Text(0))
		return
	}
	for _, n := range c.Ints {
		if c.Floats = append(c.Floats, float64(n)); n == NoInt {
			c.Floats[len(c.Floats)-1] = math.NaN()
		}
	}
	c.Ints, c.Floats = nil, append(c.Floats, x)
}

func (c *Column) addText(text string) {
	if c.Texts == nil {
		texts := slices.Grow([]string{}, c.Len())
		for row := range c.Len() {
			texts = append(texts, c.Text(row))
		}
		*c = Column{Name: c.Name, Texts: texts}
	}
	c.Texts = append(c.Texts, text)
}
