package netio

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
)

const (
	chunkBytes = 1 << 19
	// maxLineBytes is far above the longest row of any table of ties.
	maxLineBytes = 16 << 20
)

// table is delimited text whose layout is known and whose rows are yet to be read.
type table struct {
	*input
	layout
	// preamble is all that stands above the rows.
	preamble string
	pending  []byte // read but not yet handed out; it starts at a record
	line     int
	drained  bool
	// ragged lets rows be longer than the table.
	ragged bool
	warnf  func(format string, args ...any)
}

// chunk is a run of whole records.
type chunk struct {
	data []byte
	line int
	last bool
}

func (l *loader) openTable(ctx context.Context, path string, kind tableKind) (*table, error) {
	in, err := l.open(ctx, path, kind)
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
	var buffer []byte
	head, _, err := t.nextChunk(&buffer)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(head.data, 0) >= 0 {
		return nil, t.errorf(0, "this is not delimited text; export it as CSV, or give --encoding utf-16le if it is UTF-16")
	}
	if t.layout = sniff(head.data, kind, in); t.width == 0 {
		if t.fault != nil {
			return nil, &Error{t.name, t.bodyLine, t.fault}
		}
		return nil, t.errorf(0, "the file is empty; it should hold %s", kind.content)
	}
	t.preamble = string(head.data[:t.bodyStart])
	t.pending, t.line = slices.Concat(head.data[t.bodyStart:], t.pending), t.bodyLine
	for _, title := range t.titles {
		l.warnf("%s: skipped %q above the table", t.name, clip(title))
	}
	return t, nil
}

// nextChunk reads the next records into buffer.
func (t *table) nextChunk(buffer *[]byte) (c chunk, more bool, err error) {
	data, end := (*buffer)[:0], 0
	data = append(data, t.pending...)
	for !t.drained && end == 0 {
		if len(data) > maxLineBytes {
			return c, false, t.errorf(t.line, "the line is over %d MiB long, so this is not a table", maxLineBytes>>20)
		}
		data = slices.Grow(data, max(chunkBytes, len(data)))
		for len(data) < cap(data) && err == nil {
			var n int
			n, err = t.Read(data[len(data):cap(data)])
			data = data[:len(data)+n]
		}
		if t.drained = errors.Is(err, io.EOF); err != nil && !t.drained {
			return c, false, t.readError(err)
		}
		end = lastRecordEnd(data)
	}
	if t.drained {
		end = len(data)
	}
	*buffer, t.pending = data, append(t.pending[:0], data[end:]...)
	c = chunk{data[:end], t.line, t.drained}
	t.line += countLines(c.data)
	return c, end > 0, nil
}

// scan calls visit on each row of a chunk. Every row has at least the table's width.
func (t *table) scan(c chunk, visit func(line int, fields [][]byte) error) error {
	s := scanner{data: c.data, separator: t.separator, nextLine: c.line}
	for s.next() {
		if t.repeatsHeader(s.fields) {
			continue
		}
		if c.last && t.isTotalRow(s) {
			t.warnf("%s: skipped the row of totals on line %d", t.name, s.line)
			continue
		}
		if len(s.fields) < t.width || len(s.fields) > t.width && !t.ragged {
			if err := t.checkRagged(s.line, s.fields); err != nil {
				return err
			}
			for len(s.fields) < t.width {
				s.fields = append(s.fields, nil)
			}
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
	first := s.fields[0]
	if len(s.fields) < 2 || t.header == nil && t.matrix == nil || !bytes.EqualFold(first, []byte("total")) && !bytes.EqualFold(first, []byte("totals")) && !bytes.EqualFold(first, []byte("sum")) {
		return false
	}
	sums := !slices.ContainsFunc(s.fields[1:], func(cell []byte) bool { return len(cell) > 0 && !isNumber(string(cell)) })
	s.fields = nil
	return sums && !s.next()
}

// repeatsHeader spots the header of a file that was joined on to another. One
// word alone could be an id, so that is left to the caller.
func (t *table) repeatsHeader(fields [][]byte) bool {
	return len(t.header) > 1 && slices.EqualFunc(t.header, fields, func(name string, field []byte) bool { return name == string(field) })
}

// checkRagged accepts a row that only lacks its last cells or has empty ones to spare.
func (t *table) checkRagged(line int, fields [][]byte) error {
	if len(fields) == 1 && bytes.ContainsAny(fields[0], ",;|\t ") {
		return t.errorf(line, "%q is not split by the separator of the other rows; use one separator throughout", clip(fields[0]))
	}
	for _, field := range fields[min(t.width, len(fields)):] {
		if len(field) > 0 {
			return t.errorf(line, "the row has %d fields where the table has %d, and %q is one too many; quote a value that holds the separator", len(fields), t.width, clip(field))
		}
	}
	return nil
}

// each calls visit on every row in turn.
func (t *table) each(ctx context.Context, visit func(line int, fields [][]byte) error) error {
	var buffer []byte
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

// clip shortens a value for a message.
func clip[Text ~string | ~[]byte](value Text) string {
	const most = 60
	if len(value) > most {
		return string(value[:most]) + "…"
	}
	return string(value)
}

// isMissing reports whether a cell is blank or one of the marks that R, Stata,
// pandas, SQL and spreadsheets write for a missing value.
func isMissing(field []byte) bool {
	switch string(field) {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".":
		return true
	}
	return false
}

// checkID refuses an id that can only come from a damaged file.
func (in *input) checkID(line int, id []byte) error {
	for _, c := range id {
		if c < ' ' && c != '\t' && c != groupMark[0] {
			return in.errorf(line, "the id %q holds a line break or control character; look for a stray quotation mark", strings.Replace(clip(id), groupMark, "/", 1))
		}
	}
	return nil
}
