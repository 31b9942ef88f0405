package tabular

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
)

// openParquet reads a page of each column at a time. Cost: linear, and whole numbers never become text.
func openParquet(content *io.SectionReader, request Request) (_ *Table, err error) {
	defer guard(&err)
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, errDamaged
	}
	table, readers := &Table{}, parquetLeaves(file.Root())
	for _, r := range readers {
		r.hold = request.Hold
		table.Columns = append(table.Columns, Column{Name: r.name, List: r.column.MaxRepetitionLevel() > 0})
	}
	index := pandasIndex(file)
	if index != nil {
		table.Columns = slices.Insert(table.Columns, 0, Column{Name: index.Name})
	}
	row, rows := 0, int(file.NumRows())
	table.Next = func(b *Block) (err error) {
		defer guard(&err)
		if row >= rows {
			return io.EOF
		}
		for end := min(rows, row+b.Reset(len(table.Columns))); row < end; row++ {
			if b.Lines = append(b.Lines, belowHeader(row)); index != nil {
				b.Vectors[0].Ints = append(b.Vectors[0].Ints, index.Start+index.Step*int64(row))
			}
		}
		vectors := b.Vectors[len(table.Columns)-len(readers):]
		for col := 0; col < len(readers) && err == nil; col++ {
			err = readers[col].read(&vectors[col], len(b.Lines))
		}
		return err
	}
	return table, nil
}

// rangeIndex is a column of evenly spaced numbers, which pandas keeps in a file's metadata alone.
type rangeIndex struct {
	Name        string
	Start, Step int64
}

// pandasIndex returns such a column if it has a name, or nil.
func pandasIndex(file *parquet.File) *rangeIndex {
	var metadata struct {
		Indexes []rangeIndex `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	if json.Unmarshal([]byte(text), &metadata) != nil || len(metadata.Indexes) != 1 || metadata.Indexes[0].Name == "" {
		return nil // any other index is stored as a column
	}
	return &metadata.Indexes[0]
}

// guard turns the library's panic at a damaged file into an error.
func guard(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

// parquetLeaves returns a reader for each column of values. A field of a struct is called PARENT.FIELD.
func parquetLeaves(parent *parquet.Column) (readers []*parquetReader) {
	for _, c := range parent.Columns() {
		if !c.Leaf() {
			readers = append(readers, parquetLeaves(c)...)
			continue
		}
		path := slices.Clone(c.Path())
		path = append(path[:1], slices.DeleteFunc(path[1:], func(step string) bool {
			return c.MaxRepetitionLevel() > 0 && slices.Contains([]string{"list", "element", "item", "array", "bag"}, step)
		})...)
		r := &parquetReader{name: strings.Join(path, "."), column: c, pages: c.Pages()}
		r.whole, r.spell = parquetSpelling(c.Type())
		if r.name == "__index_level_0__" { // pandas keeps its unnamed index last; in its CSV files it is first
			r.name, readers = "", slices.Insert(readers, 0, r)
		} else {
			readers = append(readers, r)
		}
	}
	return readers
}

// parquetReader reads one column.
type parquetReader struct {
	name   string
	column *parquet.Column
	// One of whole and spell is set.
	whole wholeFunc
	spell spellFunc
	hold  func(bytes int64) error
	held  int

	pages parquet.Pages
	page  parquet.Page
	// values are those of the page, or of its dictionary if it has indexes.
	values            encoding.Values
	indexes           []int32
	repeated, defined []byte
	// entry counts the page's entries that were read, and value those of them that were not null.
	entry, entries, value int
	// plainText says that the page has a string for each row, one after another.
	plainText bool
}

// more reports whether there is another entry, and turns the page if need be.
func (r *parquetReader) more() (bool, error) {
	for r.entry == r.entries {
		parquet.Release(r.page)
		var err error
		if r.page, err = r.pages.ReadPage(); errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, errDamaged
		}
		r.values, r.indexes = r.page.Data(), nil
		if dictionary := r.page.Dictionary(); dictionary != nil {
			r.indexes, r.values = r.values.Int32(), dictionary.Page().Data()
		}
		r.repeated, r.defined = r.page.RepetitionLevels(), r.page.DefinitionLevels()
		r.entry, r.entries, r.value = 0, int(r.page.NumValues()), 0
		r.plainText = isString(r.column.Type()) && r.indexes == nil && len(r.repeated) == 0 && r.page.NumNulls() == 0
	}
	return true, nil
}

// next moves past an entry, and returns the place of its value or -1.
func (r *parquetReader) next() (at int) {
	if r.entry++; len(r.defined) > 0 && int(r.defined[r.entry-1]) < r.column.MaxDefinitionLevel() {
		return -1
	}
	if r.value++; r.indexes != nil {
		return int(r.indexes[r.value-1])
	}
	return r.value - 1
}

func (r *parquetReader) read(v *Vector, rows int) error {
	numbers := r.whole != nil && r.column.MaxRepetitionLevel() == 0
	for row := 0; row < rows; row++ {
		if r.entry == r.entries {
			if more, _ := r.more(); !more {
				return errDamaged
			}
		}
		if r.plainText {
			row += r.readRun(v, rows-row) - 1
			continue
		}
		if !numbers {
			if err := r.readCell(v); err != nil {
				return err
			}
		} else if at := r.next(); at >= 0 {
			v.Ints = append(v.Ints, r.whole(&r.values, at))
		} else {
			v.Ints = append(v.Ints, Null)
		}
	}
	return nil
}

// readRun copies up to some values from a page of plain text at once, and returns how many.
func (r *parquetReader) readRun(v *Vector, most int) int {
	data, offsets := r.values.ByteArray()
	offsets = offsets[r.value:][:min(most, r.entries-r.entry)+1]
	shift := len(v.text) - int(offsets[0])
	v.text = append(v.text, data[offsets[0]:offsets[len(offsets)-1]]...)
	for _, end := range offsets[1:] {
		v.ends = append(v.ends, int(end)+shift)
	}
	r.entry, r.value = r.entry+len(offsets)-1, r.value+len(offsets)-1
	return len(offsets) - 1
}

// readCell reads a value or a list of them.
func (r *parquetReader) readCell(v *Vector) error {
	for {
		if at := r.next(); at >= 0 && r.whole != nil {
			v.text = strconv.AppendInt(v.text, r.whole(&r.values, at), 10)
		} else if at >= 0 {
			v.text = r.spell(v.text, &r.values, at)
		}
		if growth := cap(v.text) - r.held; growth > 0 { // a dictionary can repeat a long value without end
			const blocksAtOnce = 8
			r.held += growth
			if err := r.hold(blocksAtOnce * int64(growth)); err != nil {
				return err
			}
		}
		if len(r.repeated) == 0 {
			v.endCell()
			return nil
		}
		if more, err := r.more(); !more || r.repeated[r.entry] == 0 {
			v.endCell()
			return err
		}
		v.text = append(v.text, ListMark...)
	}
}
