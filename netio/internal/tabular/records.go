package tabular

import (
	"errors"
	"io"
	"strings"
)

// Records is a table in memory, for formats that show their columns only as the rows go by.
type Records struct {
	Columns []Column
	Lines   []int32

	hold   func(bytes int64) error
	places map[string]int
	// cells is by column, and a column ends at its last value.
	cells [][]string
}

// NewRecords returns an empty table, which tells hold of the memory that it is about to take.
func NewRecords(hold func(bytes int64) error) *Records {
	return &Records{hold: hold, places: map[string]int{}}
}

// What a cell and a column cost, with room for their slices to grow.
const cellBytes, columnBytes = 40, 400

// AddRow starts a row at a line of the file.
func (r *Records) AddRow(line int) error {
	r.Lines = append(r.Lines, int32(line))
	return r.hold(8)
}

// Find returns the place of the column with a name, or -1.
func (r *Records) Find(name string) int {
	if col, known := r.places[name]; known {
		return col
	}
	return -1
}

// Set gives the last row a value in the column with a name, which it adds if it is new.
func (r *Records) Set(name, value string) error {
	if r.Find(name) < 0 {
		r.places[name] = len(r.Columns)
		if err := r.addColumn(Column{Name: name}); err != nil {
			return err
		}
	}
	return r.setAt(len(r.Lines)-1, r.places[name], value)
}

func (r *Records) addColumn(c Column) error {
	r.Columns, r.cells = append(r.Columns, c), append(r.cells, nil)
	return r.hold(columnBytes + int64(len(c.Name)))
}

func (r *Records) setAt(row, col int, value string) error {
	if value = strings.TrimSpace(value); value == "" && row >= len(r.cells[col]) {
		return nil
	}
	added := max(0, row+1-len(r.cells[col]))
	if err := r.hold(int64(added*cellBytes + len(value))); err != nil {
		return err
	}
	r.cells[col] = append(r.cells[col], make([]string, added)...)
	r.cells[col][row] = value
	return nil
}

// Cell returns a value, or "" if there is none. col may be -1.
func (r *Records) Cell(row, col int) string {
	if col < 0 || row >= len(r.cells[col]) {
		return ""
	}
	return r.cells[col][row]
}

// Table returns the records as a table.
func (r *Records) Table() *Table {
	return fromCells(r.Columns, len(r.Lines), func(row int) int32 { return r.Lines[row] }, r.Cell)
}

// labelsAll reports whether some labels name every code of a column that is not missing.
func labelsAll(labels map[string]string, rows int, cell func(row int) string) bool {
	for row := 0; row < rows && labels != nil; row++ {
		if code := cell(row); code != "" && labels[code] == "" && !strings.HasPrefix(code, MissingMark) {
			return false
		}
	}
	return labels != nil
}

// Collect reads a table into memory.
func Collect(t *Table, hold func(bytes int64) error) (*Records, error) {
	r := NewRecords(hold)
	var b Block
	err := t.Next(&b)
	for ; err == nil; err = t.Next(&b) {
		for row, line := range b.Lines {
			if err := r.AddRow(int(line)); err != nil {
				return nil, err
			}
			for col, c := range t.Columns {
				value := string(b.Vectors[col].Cell(row))
				if strings.HasPrefix(value, MissingMark) {
					value = ""
				}
				if err := r.Set(c.Name, value); err != nil {
					return nil, err
				}
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, c := range t.Columns {
		if col := r.Find(c.Name); col >= 0 {
			r.Columns[col] = c
		}
	}
	return r, nil
}
