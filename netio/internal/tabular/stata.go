package tabular

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// stataFile is a .dta file of formats 113 to 121 (Stata 8 and later), as "help dta" describes them.
// Its cells are decoded on demand.
type stataFile struct {
	release  int
	order    binary.ByteOrder
	encoding encoding.Encoding // of the formats before 118, which are not Unicode
	names    []string
	columns  []stataColumn
	rows     int
	rowBytes int
	data     []byte
	strLs    map[[2]uint64]string
}

type stataColumn struct {
	kind, offset     int
	labelSet, format string
}

// The kinds of column, as numbered from format 117 on. A lower number is the length of a string.
const (
	strL       = 32768
	doubleKind = 65526
	floatKind  = 65527
	longKind   = 65528
	intKind    = 65529
	byteKind   = 65530
)

var stataSizes = map[int]int{strL: 8, doubleKind: 8, floatKind: 4, longKind: 4, intKind: 2, byteKind: 1}

const taggedStart = "<stata_dta>"

// openStata reads a whole file, which it keeps. Cost: linear.
func openStata(file *io.SectionReader, request Request) (*Table, error) {
	content, err := readAll(file, request.Hold)
	if err != nil {
		return nil, err
	}
	f := &stataFile{strLs: map[[2]uint64]string{},
		encoding: cmp.Or[encoding.Encoding](request.Encoding, charmap.Windows1252)}
	c := &cursor{content: content, order: binary.LittleEndian}
	parse := f.parsePlain
	if bytes.HasPrefix(content, []byte(taggedStart)) {
		parse = f.parseTagged
	}
	sets := parse(c)
	switch {
	case f.release != 0 && (f.release < 113 || f.release > 121):
		return nil, fmt.Errorf("format %d of Stata is not read; save it again in Stata, or export it as CSV", f.release)
	case c.failed || len(f.columns) == 0:
		return nil, errDamaged
	}
	columns := make([]Column, len(f.columns))
	for col, name := range f.names {
		labels := sets[f.columns[col].labelSet]
		labelled := labelsAll(labels, f.rows, func(row int) string { return f.cell(row, col) })
		columns[col] = Column{Name: name, Labels: labels, Labelled: labelled}
	}
	return fromCells(columns, f.rows, belowHeader, f.cell), nil
}

// number returns a value, or which of the missing values it is: 1 for ".", 2 for ".a" and so on.
func (f *stataFile) number(cell []byte, kind int) (x float64, missing int) {
	var firstMissing, step float64
	switch kind {
	case byteKind:
		x, firstMissing, step = float64(int8(cell[0])), 101, 1
	case intKind:
		x, firstMissing, step = float64(int16(f.order.Uint16(cell))), 32741, 1
	case longKind:
		x, firstMissing, step = float64(int32(f.order.Uint32(cell))), 2147483621, 1
	case floatKind:
		x, firstMissing, step = float64(math.Float32frombits(f.order.Uint32(cell))), 0x1p127, 0x1p115
	case doubleKind:
		x, firstMissing, step = math.Float64frombits(f.order.Uint64(cell)), 0x1p1023, 0x1p1011
	}
	if x >= firstMissing {
		return 0, 1 + int(min((x-firstMissing)/step, 26))
	}
	return x, 0
}

// text decodes a string that may end at a zero byte.
func (f *stataFile) text(raw []byte) string {
	if raw, _, _ = bytes.Cut(raw, []byte{0}); f.release < 118 {
		return strings.TrimSpace(decode(raw, f.encoding))
	}
	return string(bytes.TrimSpace(raw))
}

func (f *stataFile) cell(row, col int) string {
	c := &f.columns[col]
	cell := f.data[row*f.rowBytes+c.offset:]
	if c.kind == strL {
		first := map[int]int{117: 4, 118: 2, 119: 3, 120: 2, 121: 3}[f.release]
		reference := cursor{content: cell, order: f.order}
		return f.strLs[[2]uint64{reference.unsigned(first), reference.unsigned(8 - first)}]
	}
	if stataSizes[c.kind] == 0 {
		return f.text(cell[:c.kind])
	}
	switch x, missing := f.number(cell, c.kind); {
	case missing == 1:
		return ""
	case missing > 1:
		return MissingMark + "." + string(rune('a'+missing-2))
	case strings.HasPrefix(c.format, "%td") || strings.HasPrefix(c.format, "%d"):
		return spellSince(1960, 1, 1, x*secondsADay)
	case strings.HasPrefix(c.format, "%tc") || strings.HasPrefix(c.format, "%tC"):
		return spellSince(1960, 1, 1, x/1000)
	case c.kind == floatKind:
		return spellNumber(x, 32)
	default:
		return spellNumber(x, 64)
	}
}
