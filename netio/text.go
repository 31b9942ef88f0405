package netio

import (
	"bytes"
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

// startText works out the separator, the titles and the header of delimited text from its first chunk.
func (t *table) startText(kind tableKind) error {
	var buffer []byte
	first, _, err := t.nextText(&buffer)
	if err != nil {
		return err
	}
	if bytes.IndexByte(first.data, 0) >= 0 {
		return t.errorf(0, "this is not delimited text; export it as CSV, or give `encoding=utf-16le` if it is UTF-16")
	}
	t.separator, t.width = chooseSeparator(first.data, kind)
	rows, fault := splitHead(first.data, t.separator, mostHeadRows)
	if len(rows) == 1 {
		if t.width = 0; fault != nil {
			return &Error{t.name, rows[0].line, fault}
		}
		return nil
	}
	t.arrange(rows, kind, t.drained && rows[len(rows)-1].start == len(first.data), false)
	t.preamble = string(first.data[:t.bodyStart])
	t.pending, t.line = slices.Concat(first.data[t.bodyStart:], t.pending), t.bodyLine
	return nil
}

// nextText reads the next records into buffer.
func (t *table) nextText(buffer *[]byte) (c chunk, more bool, err error) {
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
	c = chunk{data: data[:end], line: t.line, last: t.drained}
	t.line += countLines(c.data)
	return c, end > 0, nil
}

// splitHead returns the first rows, and then a row without cells that marks their end.
func splitHead(data []byte, separator byte, mostRows int) (rows []headRow, fault error) {
	const mostCells = 1 << 18
	s := scanner{data: data, separator: separator, nextLine: 1}
	for cells := 0; len(rows) < mostRows && cells < mostCells && s.next(); cells += len(s.fields) {
		row := headRow{start: s.start, line: s.line}
		for _, field := range s.fields {
			row.cells = append(row.cells, string(field))
		}
		rows = append(rows, row)
	}
	if s.err != nil {
		s.at, s.nextLine = s.start, s.line
	}
	return append(rows, headRow{start: s.at, line: s.nextLine}), s.err
}

// usualWidth returns the commonest number of cells above one, and the share of rows that are split at all.
func usualWidth(rows []headRow) (width int, share float64) {
	counts, split := map[int]int{}, 0
	for _, row := range rows {
		if n := len(row.cells); n > 1 {
			split++
			if counts[n]++; counts[n] >= counts[width] {
				width = n
			}
		}
	}
	return width, float64(split) / float64(max(1, len(rows)))
}

// chooseSeparator takes the separator that splits the most rows, and among
// equals the one least likely to be part of a value.
func chooseSeparator(data []byte, kind tableKind) (separator byte, width int) {
	separator, width = oneColumn, 1
	best, numbersUnsplit := 0.0, true
	for _, candidate := range []byte{'\t', ';', '|', ',', blanks} {
		rows, _ := splitHead(data, candidate, 200)
		rows = rows[:len(rows)-1]
		usual, share := usualWidth(rows)
		// Titles would skew a short list, so its later rows must show the separator.
		if _, later := usualWidth(rows[len(rows)/2:]); kind.idColumns == 1 && later < 0.5 {
			continue
		}
		if share > best && (candidate != blanks || blanksSeparate(rows, kind, best, numbersUnsplit)) {
			separator, width, best = candidate, usual, share
			numbersUnsplit = slices.ContainsFunc(rows, func(row headRow) bool {
				return len(row.cells) == 1 && isNumber(append(strings.Fields(row.cells[0]), "")[0])
			})
		}
	}
	return separator, width
}

// blanksSeparate tells spaces between fields from spaces inside names, given
// the share of rows that the best other separator splits, and whether it leaves any row of numbers whole.
func blanksSeparate(rows []headRow, kind tableKind, rival float64, numbersUnsplit bool) bool {
	last := rows[len(rows)-1].cells
	if kind.idColumns == 1 {
		return rival == 0 && isNumber(last[0])
	}
	return rival < 0.3 || numbersUnsplit && len(last) > 1 && isNumber(last[0]) && isNumber(last[1])
}
