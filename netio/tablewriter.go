package netio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
)

// Table describes a table to write.
type Table struct {
	Columns []string
	// In JSON the rows are a list of objects under the key Name, after the fields of About.
	Name  string
	About any
	// Grouped puts a column of groups first, which the writer fills from its Group.
	Grouped bool
}

// TableWriter writes a table a cell at a time. Errors wait for EndRow and Close.
type TableWriter struct {
	// Group is that of the rows to come, in a grouped table.
	Group   string
	grouped bool
	// sink takes the cells of a binary format.
	sink  rowSink
	cells []any

	out     io.Writer
	aligner *tabwriter.Writer
	format  Format
	// leads holds what comes before each cell of a row.
	leads        [][]byte
	buffer, text []byte
	column, rows int
	err          error
}

// rowSink takes the rows of a binary table. A cell is a string, an int, a float64 (which may be NaN) or nil.
type rowSink interface {
	write(row []any) error
	close() error
}

const flushBytes = 1 << 16

// NewTableWriter starts a table.
func NewTableWriter(out io.Writer, format Format, table Table) *TableWriter {
	if table.Grouped {
		table.Columns = append([]string{GroupColumn}, table.Columns...)
	}
	w := &TableWriter{out: out, format: format, leads: make([][]byte, len(table.Columns))}
	defer func() { w.grouped = table.Grouped }()
	separator := []byte{','}
	if frames, ok := out.(FrameWriter); ok && format != JSON {
		w.sink = newFrameSink(frames, table.Columns)
		return w
	}
	switch format {
	case JSON:
		w.startJSON(table)
		return w
	case Excel:
		w.sink = newSheetSink(out, table.Columns)
		return w
	case Parquet:
		w.sink = &parquetSink{out: out, names: table.Columns}
		return w
	case TSV:
		separator = []byte{'\t'}
	case Aligned:
		w.aligner = tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		w.out, separator = w.aligner, []byte{'\t'}
	}
	for i, name := range table.Columns {
		if i > 0 {
			w.leads[i] = separator
		}
		w.Text(name)
	}
	w.err = w.EndRow()
	return w
}

func (w *TableWriter) startJSON(table Table) {
	w.buffer = []byte("{")
	if table.About != nil {
		var about []byte
		if about, w.err = json.MarshalIndent(table.About, "", "  "); len(about) > len("{}") {
			w.buffer = append(bytes.TrimSuffix(about, []byte("\n}")), ',')
		}
	}
	w.buffer = append(w.appendJSON(append(w.buffer, "\n  "...), []byte(table.Name)), ": ["...)
	for i, name := range table.Columns {
		lead := ", "
		if i == 0 {
			lead = "\n    {"
		}
		w.leads[i] = append(w.appendJSON([]byte(lead), []byte(name)), ": "...)
	}
}

// errNotUnicode refuses to write, into a format that must be Unicode, text that is not.
func errNotUnicode(text []byte) error {
	return fmt.Errorf("the text %q is not UTF-8; name the input's encoding, as in `encoding=windows-1252`", clip(text))
}

func (w *TableWriter) appendJSON(dst, text []byte) []byte {
	if !bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(dst, '"'), text...), '"')
	}
	if !utf8.Valid(text) && w.err == nil {
		w.err = errNotUnicode(text)
	}
	quoted, _ := json.Marshal(string(text)) // a string always marshals
	return append(dst, quoted...)
}

func (w *TableWriter) startRow() {
	if w.grouped && w.column == 0 {
		w.grouped = false
		w.Text(w.Group)
		w.grouped = true
	}
}

// keep holds a cell back for a binary format.
func (w *TableWriter) keep(cell any) {
	w.cells = append(w.cells, cell)
	w.column++
}

func (w *TableWriter) startCell() {
	if w.column == 0 && w.rows > 0 && w.format == JSON {
		w.buffer = append(w.buffer, ',')
	}
	w.buffer = append(w.buffer, w.leads[w.column]...)
	w.column++
}

// needsQuotes marks the bytes that a reader could take for a separator or a comment.
var needsQuotes = [256]bool{',': true, '"': true, '\n': true, '\r': true, ';': true, '\t': true, '|': true, '#': true,
	'%': true, '`': true}

func (w *TableWriter) textCell() {
	if w.sink != nil {
		if !utf8.Valid(w.text) && w.err == nil {
			w.err = errNotUnicode(w.text)
		}
		w.keep(string(w.text))
		return
	}
	w.startCell()
	if w.format != JSON && w.format != Aligned && isFormula(w.text) {
		w.text = slices.Insert(w.text, 0, '\'')
	}
	plain := true
	for _, c := range w.text {
		plain = plain && !needsQuotes[c]
	}
	switch {
	case w.format == JSON:
		w.buffer = w.appendJSON(w.buffer, w.text)
	case w.format == Aligned:
		w.buffer = append(w.buffer, Printable(string(w.text))...)
	case plain:
		w.buffer = append(w.buffer, w.text...)
	default:
		w.buffer = append(append(append(w.buffer, '"'), bytes.ReplaceAll(w.text, []byte(`"`), []byte(`""`))...), '"')
	}
}

// Text writes a cell of text.
func (w *TableWriter) Text(text string) {
	w.startRow()
	w.text = append(w.text[:0], text...)
	w.textCell()
}

// ID writes the id of a node, as text. A Frame gets a small whole number as such, which spares a string.
func (w *TableWriter) ID(ids *graph.IDs, v graph.Node) {
	w.startRow()
	w.text = ids.Append(w.text[:0], v)
	if _, toFrame := w.sink.(*frameSink); toFrame {
		if code, isNumber := graph.NumberCode(w.text); isNumber {
			w.keep(int(code >> 1))
			return
		}
	}
	w.textCell()
}

// Int writes a whole number.
func (w *TableWriter) Int(n int) {
	if w.startRow(); w.sink != nil {
		w.keep(n)
		return
	}
	w.startCell()
	w.buffer = strconv.AppendInt(w.buffer, int64(n), 10)
}

// Float writes a number, or Blank if it is not finite.
func (w *TableWriter) Float(x float64) { w.float(x, 64) }

// Float32 writes a number to the precision of a float32.
func (w *TableWriter) Float32(x float64) { w.float(x, 32) }

func (w *TableWriter) float(x float64, bits int) {
	if w.startRow(); math.IsInf(x, 0) {
		x = math.NaN()
	}
	if w.sink != nil {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, bits), 64) // the digits that text would show
		w.keep(x)
		return
	} else if math.IsNaN(x) {
		w.Blank()
		return
	}
	w.startCell()
	size, style, digits := math.Abs(x), byte('g'), -1
	switch {
	case size == 0:
		x = 0 // not -0
	case w.format == Aligned && size >= 1000:
		style, digits = 'f', 0
	case w.format == Aligned:
		digits = 4
	case bits == 64:
		digits = interval.Digits
	}
	w.buffer = strconv.AppendFloat(w.buffer, x, style, digits, bits)
}

// Blank writes a missing value.
func (w *TableWriter) Blank() {
	if w.startRow(); w.sink != nil {
		w.keep(nil)
		return
	}
	w.startCell()
	if w.format == JSON {
		w.buffer = append(w.buffer, "null"...)
	}
}

// EndRow ends a row, and returns the first error so far.
func (w *TableWriter) EndRow() error {
	if w.sink != nil {
		if w.err == nil {
			w.err = w.sink.write(w.cells)
		}
		w.cells, w.column, w.rows = w.cells[:0], 0, w.rows+1
		return w.err
	}
	end := byte('\n')
	if w.format == JSON {
		end = '}'
	}
	w.buffer, w.column, w.rows = append(w.buffer, end), 0, w.rows+1
	if len(w.buffer) >= flushBytes {
		w.flush()
	}
	return w.err
}

func (w *TableWriter) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buffer)
	}
	if w.err == nil && w.aligner != nil {
		w.err = w.aligner.Flush()
	}
	w.buffer = w.buffer[:0]
}

// Close ends the table. It does not close the underlying writer.
func (w *TableWriter) Close() error {
	if w.sink != nil && w.err == nil {
		return w.sink.close()
	}
	if w.format == JSON {
		w.buffer = append(w.buffer, "\n  ]\n}\n"...)
	}
	w.flush()
	return w.err
}
