package tabular

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/netio/internal/xmlstream"
)

// Uncomputed stands for a formula that was saved without its value. It looks like the spreadsheet's own errors.
const Uncomputed = "#UNCOMPUTED!"

// sheet gathers the cells of one sheet.
type sheet struct {
	*workbook
	records *Records
	// These describe the current cell.
	line, col   int
	kind, value string
	style       int
	hasFormula  bool
	inline      richText
}

func (w *workbook) readSheet(part string) (*Table, error) {
	s := &sheet{workbook: w, records: NewRecords(w.hold)}
	if err := w.walk(part, s.start, s.end); err != nil {
		return nil, err
	}
	table := s.records.Table()
	table.Unnamed = true
	return table, nil
}

// place returns the column, from 0, and the line of a reference such as B7.
func place(reference string) (col, line int, ok bool) {
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := reference[:len(reference)-len(digits)]
	for _, letter := range letters {
		col = 26*col + int(letter-'A') + 1
	}
	line, err := strconv.Atoi(digits)
	return col - 1, line, err == nil && len(letters) >= 1 && len(letters) <= 3
}

func (s *sheet) start(e xml.StartElement) error {
	switch s.inline.start(e); e.Name.Local {
	case "row":
		line, _ := strconv.Atoi(xmlstream.Attribute(e, "r")) // without a number it is the next
		s.line, s.col = max(line, s.line+1), -1
	case "c":
		s.col++
		if col, _, ok := place(xmlstream.Attribute(e, "r")); ok {
			s.col = col
		}
		s.kind, s.value, s.hasFormula = xmlstream.Attribute(e, "t"), "", false
		s.style, _ = strconv.Atoi(xmlstream.Attribute(e, "s")) // the first is the default
	case "f":
		s.hasFormula = true
	case "mergeCell":
		return s.fillDown(xmlstream.Attribute(e, "ref"))
	}
	return nil
}

func (s *sheet) end(name string, text []byte) error {
	switch s.inline.end(name, text); name {
	case "t":
		return s.hold(int64(len(text)))
	case "v":
		s.value = string(text)
	case "c":
		return s.add(s.spell())
	}
	return nil
}

func (s *sheet) spell() string {
	x, err := strconv.ParseFloat(s.value, 64)
	switch {
	case s.kind == "inlineStr":
		return s.inline.take()
	case s.value == "" && s.hasFormula && s.kind != "str":
		return Uncomputed
	case s.kind == "s" && err == nil && x >= 0 && x < float64(len(s.strings)):
		return s.strings[int(x)]
	case s.kind == "b":
		return strconv.FormatBool(x != 0)
	case s.kind != "" && s.kind != "n" || err != nil:
		return s.value
	case s.style >= 0 && s.style < len(s.isDate) && s.isDate[s.style] && s.from1904:
		return spellSince(1904, 1, 1, x*secondsADay)
	case s.style >= 0 && s.style < len(s.isDate) && s.isDate[s.style]:
		return spellSince(1899, 12, 30, x*secondsADay)
	case strings.ContainsAny(s.value, ".eE"):
		return spellNumber(x, 64)
	}
	return s.value // a long id keeps every digit
}

func (s *sheet) add(value string) (err error) {
	r := s.records
	if strings.TrimSpace(value) == "" || s.col < 0 {
		return nil
	}
	if len(r.Lines) == 0 || int(r.Lines[len(r.Lines)-1]) != s.line {
		err = r.AddRow(s.line)
	}
	for len(r.Columns) <= s.col && err == nil {
		err = r.addColumn(Column{})
	}
	return cmp.Or(err, r.setAt(len(r.Lines)-1, min(s.col, len(r.Columns)-1), value))
}

// fillDown repeats a merged cell in each of its rows, as for a respondent's id beside several names.
func (s *sheet) fillDown(area string) error {
	from, to, _ := strings.Cut(area, ":")
	col, first, ok := place(from)
	_, last, _ := place(to)
	r := s.records
	top, found := slices.BinarySearch(r.Lines, int32(first))
	if !ok || !found || col >= len(r.Columns) {
		return nil
	}
	for row := top + 1; row < len(r.Lines) && int(r.Lines[row]) <= last; row++ {
		if err := r.setAt(row, col, r.Cell(top, col)); err != nil {
			return err
		}
	}
	return nil
}
