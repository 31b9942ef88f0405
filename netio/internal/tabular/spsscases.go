package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"
)

// spssBlank is the system-missing value.
const spssBlank = -math.MaxFloat64

func (f *spssFile) readCases(records *Records) error {
	const bytecode, zipped = 1, 2
	var data io.Reader = bytes.NewReader(f.content[f.at:])
	if f.compression == zipped {
		f.take(8)
		trailer := f.unsigned(8)
		f.take(8)
		data = &zlibBlocks{blocks: bytes.NewReader(f.take(trailer - f.at))}
	}
	if f.compression == bytecode || f.compression == zipped {
		data = &bytecodeReader{file: f, data: bufio.NewReader(data)}
	}
	values := make([]byte, 8*len(f.slots))
	for row := 0; row != f.cases; row++ { // the count is -1 where the writer did not know it
		if _, err := io.ReadFull(data, values); errors.Is(err, io.EOF) && f.cases < 0 {
			break
		} else if err != nil {
			return errDamaged
		}
		if err := records.AddRow(int(belowHeader(row))); err != nil {
			return err
		}
		for col, v := range f.variables {
			if err := records.setAt(row, col, f.cell(values, v)); err != nil {
				return err
			}
		}
	}
	return nil
}

// spssDates are the formats that show seconds since the start of the Gregorian calendar.
var spssDates = []int{20, 22, 23, 24, 28, 29, 30, 38, 39, 41}

func (f *spssFile) cell(values []byte, v *spssVariable) string {
	if v.width > 0 {
		var text []byte
		for _, piece := range append([]*spssVariable{v}, v.segments...) {
			text = append(text, values[8*piece.slot:min(8*piece.slot+piece.width, len(values))]...)
		}
		return strings.TrimRight(decode(text, f.encoding), " \x00")
	}
	switch x := math.Float64frombits(f.order.Uint64(values[8*v.slot:])); {
	case x == spssBlank:
		return ""
	case slices.Contains(v.missing, x) || v.hasRange && x >= v.missing[0] && x <= v.missing[1]:
		return MissingMark + spellNumber(x, 64)
	case slices.Contains(spssDates, v.format):
		return spellSince(1582, 10, 14, x)
	default:
		return spellNumber(x, 64)
	}
}

// bytecodeReader expands data in which eight codes announce each eight values. It is read in multiples of eight bytes.
type bytecodeReader struct {
	file   *spssFile
	data   io.Reader
	buffer [8]byte
	codes  []byte
}

func (r *bytecodeReader) Read(value []byte) (int, error) {
	const padding, end, verbatim, spaces, blank = 0, 252, 253, 254, 255
	for len(r.codes) == 0 || r.codes[0] == padding {
		if len(r.codes) > 0 {
			r.codes = r.codes[1:]
		} else if _, err := io.ReadFull(r.data, r.buffer[:]); err != nil {
			return 0, err
		} else {
			r.codes = r.buffer[:]
		}
	}
	code := r.codes[0]
	switch r.codes = r.codes[1:]; code {
	case end:
		return 0, io.EOF
	case verbatim:
		return io.ReadFull(r.data, value[:8])
	case spaces:
		copy(value, "        ")
	case blank:
		r.file.order.PutUint64(value, math.Float64bits(spssBlank))
	default:
		r.file.order.PutUint64(value, math.Float64bits(float64(code)-r.file.bias))
	}
	return 8, nil
}

// zlibBlocks reads zlib streams that follow each other.
type zlibBlocks struct {
	blocks *bytes.Reader
	open   io.Reader
}

func (z *zlibBlocks) Read(p []byte) (n int, err error) {
	if z.open == nil {
		if z.blocks.Len() == 0 {
			return 0, io.EOF
		}
		if z.open, err = zlib.NewReader(z.blocks); err != nil {
			z.open = nil
			return 0, err
		}
	}
	if n, err = z.open.Read(p); errors.Is(err, io.EOF) {
		z.open, err = nil, nil
	}
	return n, err
}
