package tabular

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// spssFile is the dictionary of a .sav or .zsav file, as the PSPP developers' guide describes it ("System File Format").
type spssFile struct {
	*cursor
	compression, cases int
	bias               float64
	encoding           encoding.Encoding
	variables          []*spssVariable
	// slots has the variable of each eight bytes of a case.
	slots []*spssVariable
	// longNames and longStrings are lists of SHORT=value.
	longNames, longStrings []byte
}

type spssVariable struct {
	short []byte
	// width is 0 for a number. slot is the first of its slots.
	width, slot, format int
	// missing lists the codes declared missing; if hasRange is set, the first two bound a range.
	missing  []float64
	hasRange bool
	labels   map[float64][]byte
	// segments are the later pieces of a string of over 255 bytes.
	segments []*spssVariable
}

// openSPSS reads a whole file. Cost: linear.
func openSPSS(file *io.SectionReader, request Request) (*Table, error) {
	content, err := readAll(file, request.Hold)
	if err != nil {
		return nil, err
	}
	f := &spssFile{cursor: &cursor{content: content, order: binary.LittleEndian}, encoding: charmap.Windows1252}
	if f.readDictionary(); f.failed || len(f.variables) == 0 {
		return nil, errDamaged
	}
	f.encoding = cmp.Or(request.Encoding, f.encoding)
	f.joinSegments()
	records, names := NewRecords(request.Hold), pairsOf(f.longNames)
	for _, v := range f.variables {
		name := decode([]byte(cmp.Or(names[string(v.short)], string(v.short))), f.encoding)
		if err := records.addColumn(Column{Name: name, Labels: f.labelsOf(v)}); err != nil {
			return nil, err
		}
	}
	if err := f.readCases(records); err != nil {
		return nil, err
	}
	for col := range records.Columns {
		c := &records.Columns[col]
		c.Labelled = labelsAll(c.Labels, len(records.Lines), func(row int) string { return records.Cell(row, col) })
	}
	return records.Table(), nil
}

func (f *spssFile) readDictionary() {
	f.take(4 + 60) // the mark and the product
	if layout := f.signed(); layout != 2 && layout != 3 {
		f.order = binary.BigEndian
	}
	f.take(4) // the size of a case, which some writers get wrong
	f.compression = f.signed()
	f.take(4) // the weighting variable
	f.cases, f.bias = f.signed(), f.float()
	f.take(9 + 8 + 64 + 3) // a date, a time, a title and padding
	const variable, valueLabels, document, extension, end = 2, 3, 6, 7, 999
	for !f.failed {
		switch f.signed() {
		case variable:
			f.readVariable()
		case valueLabels:
			f.readLabels()
		case document:
			f.take(80 * f.unsigned(4))
		case extension:
			f.readExtension()
		case end:
			f.take(4)
			return
		default:
			f.failed = true
		}
	}
}

func (f *spssFile) readVariable() {
	v := &spssVariable{width: f.signed(), slot: len(f.slots)}
	hasLabel, missing := f.signed() != 0, f.signed()
	v.format = f.signed() >> 16 & 0xff
	f.take(4) // the format for writing
	if v.short = bytes.TrimRight(f.take(8), " "); hasLabel {
		f.take((f.unsigned(4) + 3) &^ 3)
	}
	v.hasRange, f.failed = missing < -1, f.failed || max(missing, -missing) > 3 || v.width > 255
	for i := 0; i < max(missing, -missing) && !f.failed; i++ {
		v.missing = append(v.missing, f.float())
	}
	if f.slots = append(f.slots, v); v.width >= 0 { // -1 continues a string
		f.variables = append(f.variables, v)
	}
}

func (f *spssFile) readLabels() {
	labels := map[float64][]byte{}
	for count := f.signed(); count > 0 && !f.failed; count-- {
		code, length := f.float(), f.unsigned(1)
		labels[code] = f.take(length)
		f.take(7 - length%8)
	}
	const labelledVariables = 4
	f.failed = f.signed() != labelledVariables || f.failed
	for count := f.signed(); count > 0 && !f.failed; count-- {
		if slot := f.signed() - 1; slot >= 0 && slot < len(f.slots) && f.slots[slot].width == 0 {
			f.slots[slot].labels = labels
		}
	}
}

func (f *spssFile) readExtension() {
	const machine, longNames, longStrings, encodingName = 3, 13, 14, 20
	kind := f.signed()
	data := f.take(f.unsigned(4) * f.unsigned(4))
	switch kind {
	case machine:
		codePage := (&cursor{content: data, order: f.order, at: 7 * 4}).signed()
		f.useEncoding(cmp.Or(map[int]string{65001: "utf-8"}[codePage], fmt.Sprint("windows-", codePage)))
	case longNames:
		f.longNames = data
	case longStrings:
		f.longStrings = data
	case encodingName:
		f.useEncoding(string(data))
	}
}

func (f *spssFile) useEncoding(name string) {
	if named, err := htmlindex.Get(name); err == nil {
		f.encoding = named
	}
}

func pairsOf(list []byte) map[string]string {
	pairs := map[string]string{}
	for pair := range strings.SplitSeq(string(list), "\t") {
		key, value, _ := strings.Cut(strings.Trim(pair, "\x00"), "=")
		pairs[key] = value
	}
	return pairs
}

// joinSegments makes one variable of the pieces in which a long string is stored.
func (f *spssFile) joinSegments() {
	const segmentBytes = 252
	widths := pairsOf(f.longStrings)
	for i := 0; i < len(f.variables); i++ {
		v := f.variables[i]
		if width, _ := strconv.Atoi(widths[string(v.short)]); width > 255 { // no entry reads as 0
			end := i + min((width-1)/segmentBytes+1, len(f.variables)-i)
			v.segments = slices.Clone(f.variables[i+1 : end])
			f.variables = slices.Delete(f.variables, i+1, end)
		}
	}
}

func (f *spssFile) labelsOf(v *spssVariable) map[string]string {
	if v.labels == nil {
		return nil
	}
	labels := map[string]string{}
	for code, label := range v.labels {
		labels[spellNumber(code, 64)] = strings.TrimSpace(decode(label, f.encoding))
	}
	return labels
}
