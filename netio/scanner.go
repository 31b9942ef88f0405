package netio

import (
	"bytes"
	"errors"

	"github.com/unsample/unsample/netio/internal/tabular"
)

// Separators other than a punctuation byte.
const (
	blanks    = ' '  // any run of spaces and tabs
	oneColumn = '\n' // the whole line is one field
)

var errOpenQuote = errors.New("a quotation mark opens here and never closes; remove it, or close it")

// scanner splits delimited text into records. It follows RFC 4180, accepts any
// line ending, trims fields, and skips comments and rows with nothing in them.
// Unlike encoding/csv it copies nothing, and can start at any record.
type scanner struct {
	data      []byte
	separator byte
	at        int
	nextLine  int
	// block, if set, supplies the records in place of data.
	block *tabular.Block

	// These describe the current record.
	fields      [][]byte
	start, line int
	err         error
}

func isBlank(c byte) bool   { return c == ' ' || c == '\t' }
func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// next moves to the next record, and reports false at the end or at an error.
func (s *scanner) next() bool {
	if s.block != nil {
		return s.nextOfBlock()
	}
	for s.at < len(s.data) && s.err == nil {
		s.start, s.line, s.fields = s.at, s.nextLine, s.fields[:0]
		filled := false
		if s.atComment() {
			for s.at < len(s.data) && !isLineEnd(s.data[s.at]) {
				s.at++
			}
		} else {
			filled = s.splitRecord()
		}
		if s.at+1 < len(s.data) && s.data[s.at] == '\r' && s.data[s.at+1] == '\n' {
			s.at++
		}
		s.at, s.nextLine = min(s.at+1, len(s.data)), s.nextLine+1
		if filled && s.err == nil {
			return true
		}
	}
	return false
}

func (s *scanner) nextOfBlock() (filled bool) {
	for ; !filled && s.at < len(s.block.Lines); s.at++ {
		s.line, s.fields = int(s.block.Lines[s.at]), s.fields[:0]
		for col := 0; col < len(s.block.Vectors) && s.line >= s.nextLine; col++ {
			s.fields = append(s.fields, s.block.Vectors[col].Cell(s.at))
			filled = filled || len(s.fields[col]) > 0
		}
	}
	return filled
}

// atComment recognises "# text", "% text" and a Markdown fence. An id such as #tag is not a comment.
func (s *scanner) atComment() bool {
	if c := s.data[s.at]; c != '#' && c != '%' && c != '`' {
		return false
	}
	if s.at+1 == len(s.data) {
		return true
	}
	c := s.data[s.at+1]
	return c == ' ' || c == '#' || c == '%' || c == '`' || isLineEnd(c)
}

func (s *scanner) splitRecord() (filled bool) {
	data, at, separator := s.data, s.at, s.separator
	other := separator
	if separator == blanks {
		other = '\t'
	}
	for {
		for at < len(data) && isBlank(data[at]) && (data[at] != separator || separator == blanks) {
			at++
		}
		field, quoted := []byte(nil), false
		if at < len(data) && data[at] == '"' {
			field, at, quoted = s.quotedField(at)
		}
		if !quoted {
			start := at
			for at < len(data) && data[at] != separator && data[at] != other && !isLineEnd(data[at]) {
				at++
			}
			field = data[start:at]
		}
		if n := len(field); n > 0 && (quoted || field[n-1] <= ' ' || field[n-1] >= 0x80 || field[0] >= 0x80) {
			field = bytes.TrimSpace(field)
		}
		if len(field) > 1 && field[0] == '\'' && isFormula(field) {
			field = field[1:]
		}
		if len(field) > 0 || separator != blanks || quoted {
			s.fields = append(s.fields, field)
		}
		filled = filled || len(field) > 0
		if at == len(data) || isLineEnd(data[at]) {
			s.at = at
			return filled
		}
		at++
	}
}

// quotedField reads the field whose opening quote is at open. A field with text
// after its closing quote, such as "Big" Joe, does not count as quoted.
func (s *scanner) quotedField(open int) (field []byte, end int, ok bool) {
	data, escapes := s.data, false
	for end = open + 1; ; end++ {
		length := bytes.IndexByte(data[end:], '"')
		if length < 0 {
			s.err = errOpenQuote
			return nil, open, false
		}
		if end += length + 1; end == len(data) || data[end] != '"' {
			break
		}
		escapes = true
	}
	field = data[open+1 : end-1]
	if s.separator != blanks {
		for end < len(data) && isBlank(data[end]) && data[end] != s.separator {
			end++
		}
	}
	if end < len(data) && data[end] != s.separator && !isLineEnd(data[end]) && !isBlank(data[end]) {
		return nil, open, false
	}
	s.nextLine += countLines(field)
	if escapes {
		field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
	}
	return field, end, true
}

// countLines counts the line endings in text.
func countLines(text []byte) int {
	lines := bytes.Count(text, []byte{'\n'})
	if returns := bytes.Count(text, []byte{'\r'}); returns > 0 {
		lines += returns - bytes.Count(text, []byte("\r\n"))
	}
	return lines
}

// lastRecordEnd returns the length of the whole records that text starts with.
func lastRecordEnd(text []byte) int {
	lineEnd := func(before int) int { return bytes.LastIndexAny(text[:before], "\r\n") + 1 }
	// A final CR may be half of a CRLF.
	last := lineEnd(len(bytes.TrimSuffix(text, []byte{'\r'})))
	quotes := bytes.Count(text[:last], []byte{'"'})
	for end := last; end > 0; {
		if quotes%2 == 0 {
			return end
		}
		earlier := lineEnd(end - 1)
		quotes -= bytes.Count(text[earlier:end], []byte{'"'})
		end = earlier
	}
	return last // the odd quote is a stray one, as in 5'11"
}
