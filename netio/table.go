package netio

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/unsample/unsample/netio/internal/tabular"
)

// table is delimited text or a typed table whose header is known and whose rows are yet to be read.
type table struct {
	*input
	layout
	// preamble is all that stands above the rows of text.
	preamble string
	// pending is text that was read but not yet handed out; it starts at a record. firstBlock is the like of a typed table.
	pending    []byte
	firstBlock *tabular.Block
	line       int
	drained    bool
	// constants are the last cells of every row, which the file's partitions supply.
	constants [][]byte
	// ragged lets rows be longer than the table.
	ragged bool
	warnf  func(format string, args ...any)
}

// chunk is a run of whole records: text that starts at a line, or the rows of a block from that line on.
type chunk struct {
	data  []byte
	block *tabular.Block
	line  int
	last  bool
}

// chunkBuffer is the memory that one reader reuses for its chunks.
type chunkBuffer struct {
	data  []byte
	block tabular.Block
}

func (l *loader) openTable(ctx context.Context, f file, kind tableKind) (*table, error) {
	in, err := l.open(ctx, f, kind)
	if err != nil {
		return nil, err
	}
	t, err := l.newTable(in, kind)
	if err != nil {
		in.close()
	}
	return t, err
}

func (l *loader) newTable(in *input, kind tableKind) (*table, error) {
	t := &table{input: in, line: 1, warnf: l.warnf}
	start := t.startText
	if in.typed != nil {
		start = t.startTyped
	}
	if err := start(kind); err != nil {
		return nil, err
	} else if t.width == 0 {
		return nil, t.errorf(0, "the file is empty; it should hold %s", kind.content)
	}
	for _, title := range t.titles {
		l.warnf("%s: skipped %q above the table", t.name, clip(title))
	}
	return t, t.addPartitions()
}

func (t *table) startTyped(kind tableKind) error {
	t.firstBlock = &tabular.Block{}
	if err := t.typed.Next(t.firstBlock); err != nil && !errors.Is(err, io.EOF) {
		return t.located(err)
	}
	var rows []headRow
	if !t.typed.Unnamed && len(t.typed.Columns) > 0 {
		rows = []headRow{{}}
		for _, c := range t.typed.Columns {
			rows[0].cells = append(rows[0].cells, c.Name)
		}
	}
	end := headRow{line: 1}
	for i, line := range t.firstBlock.Lines[:min(len(t.firstBlock.Lines), mostHeadRows)] {
		row := headRow{line: int(line)}
		for col := range t.firstBlock.Vectors {
			row.cells = append(row.cells, string(t.firstBlock.Vectors[col].Cell(i)))
		}
		rows, end.line = append(rows, row), row.line+1
	}
	if len(rows) > 0 {
		t.width = len(t.typed.Columns)
		whole := len(t.firstBlock.Lines) < min(mostHeadRows, tabular.BlockRows(t.width))
		t.arrange(append(rows, end), kind, whole, !t.typed.Unnamed)
	}
	t.line = t.bodyLine
	return nil
}

func (t *table) addPartitions() error {
	for _, partition := range t.partitions {
		if t.header == nil || t.matrix != nil {
			return t.errorf(0, "the folder %s stands for a column, which needs a table with a header", partition)
		}
		name, value, _ := strings.Cut(partition, "=")
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		if t.find(name) >= 0 {
			continue
		}
		for i, row := range t.head {
			t.head[i] = append(append(row, make([]string, max(0, t.width-len(row)))...)[:t.width], value)
		}
		t.header, t.constants, t.width = append(t.header, name), append(t.constants, []byte(value)), t.width+1
	}
	return nil
}

// nextChunk reads the next records into buffer.
func (t *table) nextChunk(buffer *chunkBuffer) (c chunk, more bool, err error) {
	if t.typed == nil {
		return t.nextText(&buffer.data)
	}
	if c = (chunk{block: t.firstBlock, line: t.line}); c.block != nil {
		t.firstBlock, c.last = nil, t.typed.Unnamed
		return c, true, nil
	}
	if err = t.typed.Next(&buffer.block); errors.Is(err, io.EOF) {
		return c, false, nil
	}
	return chunk{block: &buffer.block, last: t.typed.Unnamed}, err == nil, t.located(err)
}

// scan calls visit on each row of a chunk. Every row has at least the table's width.
func (t *table) scan(c chunk, visit func(line int, fields [][]byte) error) error {
	s, own := scanner{data: c.data, separator: t.separator, nextLine: c.line, block: c.block}, t.width-len(t.constants)
	for s.next() {
		if t.repeatsHeader(s.fields) {
			continue
		}
		if c.last && t.isTotalRow(s) {
			t.warnf("%s: skipped the row of totals on line %d", t.name, s.line)
			continue
		}
		if len(s.fields) < own || len(s.fields) > own && !t.ragged {
			if err := t.checkRagged(s.line, s.fields, own); err != nil {
				return err
			}
			s.fields = append(s.fields, make([][]byte, max(0, own-len(s.fields)))...)[:own]
		}
		if t.constants != nil {
			s.fields = slices.Insert(s.fields, own, t.constants...)
		}
		if err := visit(s.line, s.fields); err != nil {
			return err
		}
	}
	if s.err != nil {
		return &Error{t.name, s.line, s.err}
	}
	return nil
}

// isTotalRow recognises a spreadsheet's last row of sums.
func (t *table) isTotalRow(s scanner) bool {
	if len(s.fields) < 2 || t.header == nil && t.matrix == nil || !saysTotal(string(s.fields[0])) {
		return false
	}
	sums := all(s.fields[1:], func(cell []byte) bool { return len(cell) == 0 || isMatrixCell(string(cell)) })
	s.fields = nil
	return sums && !s.next()
}

func saysTotal(cell string) bool {
	return !hasDigit(cell) && isWord(letters(cell), "total totals sum grandtotal")
}

// repeatsHeader spots the header of a file that was joined on to another. One
// word alone could be an id, so that is left to the caller.
func (t *table) repeatsHeader(fields [][]byte) bool {
	names := t.header[:max(0, len(t.header)-len(t.constants))]
	return len(names) > 1 && slices.EqualFunc(names, fields, func(name string, field []byte) bool {
		return name == string(field)
	})
}

// checkRagged accepts a row that only lacks its last cells or has empty ones to spare.
func (t *table) checkRagged(line int, fields [][]byte, width int) error {
	if len(fields) == 1 && t.typed == nil && bytes.ContainsAny(fields[0], ",;|\t ") {
		return t.errorf(line, "%q is not split by the separator of the other rows; use one separator throughout",
			clip(fields[0]))
	}
	for _, field := range fields[min(width, len(fields)):] {
		if len(field) > 0 {
			return t.errorf(line, "the row has %d fields where the table has %d, and %q is one too many; "+
				"quote a value that "+
				"holds the separator, or give `layout=wide` if a row lists an id and its "+
				"neighbours", len(fields), width, clip(field))
		}
	}
	return nil
}

// each calls visit on every row in turn.
func (t *table) each(ctx context.Context, visit func(line int, fields [][]byte) error) error {
	var buffer chunkBuffer
	for ctx.Err() == nil {
		c, more, err := t.nextChunk(&buffer)
		if !more {
			return err
		}
		if err := t.scan(c, visit); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func cellAt(fields [][]byte, col int) []byte {
	if col < 0 {
		return nil
	}
	return fields[col]
}

// groupAt returns a row's group. It is nil if neither a column nor the file gives one, and never otherwise.
func (in *input) groupAt(fields [][]byte, col int) []byte {
	switch {
	case col < 0:
		return in.group
	case fields[col] == nil:
		return []byte{}
	}
	return in.label(col, fields[col])
}

// typeOf describes a column of a typed table, and is empty for any other.
func (in *input) typeOf(col int) *tabular.Column {
	if in.typed == nil || col < 0 || col >= len(in.typed.Columns) {
		return &untyped
	}
	return &in.typed.Columns[col]
}

var untyped tabular.Column

// label returns a cell's label if every code of its column has one, or else the cell.
func (in *input) label(col int, cell []byte) []byte {
	if c := in.typeOf(col); c.Labelled && !isMissing(cell) {
		return []byte(c.Labels[string(cell)])
	}
	return cell
}

// answer returns a cell's label if that says yes or no, whatever its code, or else the cell.
func (in *input) answer(col int, cell []byte) []byte {
	if labels := in.typeOf(col).Labels; labels != nil && isYesOrNo(labels[string(cell)]) {
		return []byte(labels[string(cell)])
	}
	return cell
}
