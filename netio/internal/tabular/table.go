// Package tabular reads the formats whose values have types: Parquet, Excel, Stata, SPSS and JSON.
//
// Each value has one spelling, whatever its format: a number in plain digits, a date as in ISO 8601, a list as its
// items parted by ListMark. A coded column keeps its codes, with their labels beside them.
package tabular

import (
	"bytes"
	"io"
	"math"
	"strconv"
	"time"
)

// Marks that no id or value of a user's may hold.
const (
	// ListMark parts the items of a list.
	ListMark = "\x1e"
	// MissingMark starts a code that the file itself declares to be missing, such as Stata's .r.
	MissingMark = "\x1d"
)

// Column describes a column.
type Column struct {
	Name string
	// List says that a cell may hold several values.
	List bool
	// Labels name the codes of a coded column, and Labelled says that every code in use has one.
	Labels   map[string]string
	Labelled bool
}

// Table is an open table.
type Table struct {
	Columns []Column
	// Unnamed says that the columns have no names apart from what the first rows may hold, as in a sheet.
	Unnamed bool
	// Next replaces a block by the next rows, or returns io.EOF.
	Next func(*Block) error
}

// Block is a run of rows, stored by column.
type Block struct {
	// Lines has the place of each row in its file, counted as if a header were line 1.
	Lines   []int32
	Vectors []Vector
}

// BlockRows returns the number of rows in every block but the last. It keeps a block within a core's cache.
func BlockRows(columns int) int { return max(16, 1<<16/max(1, columns)) }

// Reset empties a block, and returns how many rows it should be given.
func (b *Block) Reset(columns int) (rows int) {
	if b.Lines = b.Lines[:0]; len(b.Vectors) != columns {
		b.Vectors = make([]Vector, columns)
	}
	for i := range b.Vectors {
		v := &b.Vectors[i]
		v.Ints, v.text, v.ends = v.Ints[:0], v.text[:0], v.ends[:0]
	}
	return BlockRows(columns)
}

// Null stands for a missing value among whole numbers.
const Null = math.MinInt64

// Vector holds one column of a block.
type Vector struct {
	// Ints holds the values of a column of whole numbers. It is empty for any other.
	Ints []int64
	text []byte
	ends []int
}

// Add appends a value.
func (v *Vector) Add(value string) {
	v.text = append(v.text, value...)
	v.endCell()
}

func (v *Vector) endCell() { v.ends = append(v.ends, len(v.text)) }

// Cell returns the spelling of a value without surrounding spaces. It is empty if it is missing.
func (v *Vector) Cell(row int) []byte {
	for len(v.ends) < len(v.Ints) { // numbers are spelt only if someone asks
		if n := v.Ints[len(v.ends)]; n != Null {
			v.text = strconv.AppendInt(v.text, n, 10)
		}
		v.endCell()
	}
	start := 0
	if row > 0 {
		start = v.ends[row-1]
	}
	return bytes.TrimSpace(v.text[start:v.ends[row]:v.ends[row]])
}

// fromCells returns the table of some rows whose cells can be had in any order.
func fromCells(columns []Column, rows int, line func(row int) int32, cell func(row, col int) string) *Table {
	row := 0
	return &Table{Columns: columns, Next: func(b *Block) error {
		if row == rows {
			return io.EOF
		}
		for end := min(rows, row+b.Reset(len(columns))); row < end; row++ {
			b.Lines = append(b.Lines, line(row))
			for col := range columns {
				b.Vectors[col].Add(cell(row, col))
			}
		}
		return nil
	}}
}

func belowHeader(row int) int32 { return int32(row + 2) }

func spellNumber(x float64, bits int) string {
	if math.IsNaN(x) {
		return ""
	} else if x == math.Trunc(x) {
		bits = 64 // the shortest digits of a float32 would round a long id
	}
	return strconv.FormatFloat(x+0, 'f', -1, bits) // adding 0 turns -0 into 0
}

func spellTime(t time.Time) string {
	if t = t.UTC(); t.Hour()+t.Minute()+t.Second() == 0 {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime)
}

const secondsADay = 24 * 60 * 60

// spellSince spells the time at some seconds after the start of a day.
func spellSince(year int, month time.Month, day int, seconds float64) string {
	return spellTime(time.Unix(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix()+int64(math.Round(seconds)), 0))
}
