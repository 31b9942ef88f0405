// Package stata reads Stata's .dta files of formats 113 to 121 (Stata 8 and later), as "help dta" describes them.
package stata

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"

	"golang.org/x/text/encoding/charmap"
)

// File is a table whose cells are decoded on demand.
type File struct {
	Names []string
	Rows  int

	release  int
	order    binary.ByteOrder
	columns  []column
	rowBytes int
	data     []byte
	strLs    map[[2]uint64]string
}

type column struct {
	kind, offset int
	labelSet     string
	// labels is nil unless every value has one.
	labels map[int32]string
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

var sizes = map[int]int{strL: 8, doubleKind: 8, floatKind: 4, longKind: 4, intKind: 2, byteKind: 1}

var errDamaged = errors.New("the Stata file is cut short or damaged; copy or save it again")

const taggedStart = "<stata_dta>"

// Detect reports whether a file that starts so is one of Stata's.
func Detect(head []byte) bool {
	return bytes.HasPrefix(head, []byte(taggedStart)) || len(head) > 3 && head[0] >= 102 && head[0] <= 115 && head[1] <= 2 && head[2] == 1 && head[3] == 0
}

// Parse reads a whole file, which it keeps. Cost: linear.
func Parse(content []byte) (*File, error) {
	f := &File{strLs: map[[2]uint64]string{}}
	c := &cursor{content: content, order: binary.LittleEndian}
	parse := f.parsePlain
	if bytes.HasPrefix(content, []byte(taggedStart)) {
		parse = f.parseTagged
	}
	labelSets := parse(c)
	switch {
	case f.release != 0 && (f.release < 113 || f.release > 121):
		return nil, fmt.Errorf("format %d of Stata is not read; open the file in Stata and save it again, or export it as CSV", f.release)
	case c.failed || len(f.columns) == 0:
		return nil, errDamaged
	}
	for i := range f.columns {
		f.settleLabels(&f.columns[i], labelSets[f.columns[i].labelSet])
	}
	return f, nil
}

// settleLabels uses labels only if they stand for every value, as after "encode". Labels on a few codes would hide those codes.
func (f *File) settleLabels(c *column, labels map[int32]string) {
	for row := 0; row < f.Rows && labels != nil; row++ {
		if x := f.number(row, c); !math.IsNaN(x) && (labels[int32(x)] == "" || x != math.Trunc(x)) {
			return
		}
	}
	c.labels = labels
}

// number returns NaN for a missing value or a string.
func (f *File) number(row int, c *column) float64 {
	cell, x, firstMissing := f.data[row*f.rowBytes+c.offset:], 0.0, 0.0
	switch c.kind {
	case byteKind:
		x, firstMissing = float64(int8(cell[0])), 101
	case intKind:
		x, firstMissing = float64(int16(f.order.Uint16(cell))), 32741
	case longKind:
		x, firstMissing = float64(int32(f.order.Uint32(cell))), 2147483621
	case floatKind:
		x, firstMissing = float64(math.Float32frombits(f.order.Uint32(cell))), 0x1p127
	case doubleKind:
		x, firstMissing = math.Float64frombits(f.order.Uint64(cell)), 0x1p1023
	}
	if x >= firstMissing {
		return math.NaN()
	}
	return x
}

// text decodes a string that may end at a zero byte. Files before format 118 are not Unicode.
func (f *File) text(raw []byte) string {
	raw, _, _ = bytes.Cut(raw, []byte{0})
	if f.release < 118 {
		raw, _ = charmap.Windows1252.NewDecoder().Bytes(raw) // every byte has a character
	}
	return string(raw)
}

// Cell returns a value as text, or "" if it is missing.
func (f *File) Cell(row, col int) string {
	c := &f.columns[col]
	cell := f.data[row*f.rowBytes+c.offset:]
	if c.kind == strL {
		first := map[int]int{117: 4, 118: 2, 119: 3, 120: 2, 121: 3}[f.release]
		reference := cursor{content: cell, order: f.order}
		return f.strLs[[2]uint64{reference.unsigned(first), reference.unsigned(8 - first)}]
	}
	if sizes[c.kind] == 0 {
		return f.text(cell[:c.kind])
	}
	switch x := f.number(row, c); {
	case math.IsNaN(x):
		return ""
	case c.labels != nil:
		return c.labels[int32(x)]
	case c.kind == floatKind && x != math.Trunc(x):
		return strconv.FormatFloat(x, 'f', -1, 32)
	default:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
}
