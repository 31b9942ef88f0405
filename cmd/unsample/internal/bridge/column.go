package bridge

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/netio"
)

// The types of a column. A missing value is the least integer, NaN, or empty text.
const (
	int32Type   = "int32"
	int64Type   = "int64"
	float64Type = "float64"
	// textType is UTF-8, with a zero byte after each value.
	textType = "text"
	// bytesType is one value that a package only keeps.
	bytesType = "bytes"
)

// maxColumnBytes is the longest raw vector that R reads or writes at once.
const maxColumnBytes = math.MaxInt32

// column is one column of a table, as it travels.
type column struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Bytes int64  `json:"bytes"`
	// Like counts, from 1, the columns that the package sent, up to the one whose type this should be given.
	Like int `json:"like,omitempty"`
	data []byte
}

func (c column) decode() (values netio.Column, err error) {
	values.Name = c.Name
	switch c.Type {
	case int32Type:
		values.Ints = decodeEach(c.data, 4, func(b []byte) int64 {
			if n := int32(binary.LittleEndian.Uint32(b)); n != math.MinInt32 {
				return int64(n)
			}
			return netio.NoInt
		})
	case int64Type:
		values.Ints = decodeEach(c.data, 8, func(b []byte) int64 { return int64(binary.LittleEndian.Uint64(b)) })
	case float64Type:
		values.Floats = decodeEach(c.data, 8, func(b []byte) float64 {
			return math.Float64frombits(binary.LittleEndian.Uint64(b))
		})
	case textType:
		texts := strings.Split(string(c.data), "\x00")
		values.Texts = texts[:len(texts)-1]
	default:
		return values, fmt.Errorf("the column %q has the unknown type %q", c.Name, c.Type)
	}
	return values, nil
}

func decodeEach[T any](data []byte, width int, decode func([]byte) T) []T {
	values := make([]T, len(data)/width)
	for i := range values {
		values[i] = decode(data[i*width:])
	}
	return values
}

func encode(values netio.Column) column {
	c := column{Name: values.Name}
	switch {
	case values.Floats != nil:
		c.Type, c.data = float64Type, make([]byte, 0, 8*len(values.Floats))
		for _, x := range values.Floats {
			c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(x))
		}
	case values.Ints == nil:
		c.Type = textType
		for _, text := range values.Texts {
			c.data = append(append(c.data, text...), 0)
		}
	case slices.ContainsFunc(values.Ints, needs64Bits):
		c.Type, c.data = int64Type, make([]byte, 0, 8*len(values.Ints))
		for _, n := range values.Ints {
			c.data = binary.LittleEndian.AppendUint64(c.data, uint64(n))
		}
	default:
		c.Type, c.data = int32Type, make([]byte, 0, 4*len(values.Ints))
		for _, n := range values.Ints {
			c.data = binary.LittleEndian.AppendUint32(c.data, uint32(max(n, math.MinInt32)))
		}
	}
	return c
}

func needs64Bits(n int64) bool { return n != netio.NoInt && (n < -math.MaxInt32 || n > math.MaxInt32) }

// narrowed returns decimals that are all whole as whole numbers, which are read much faster. R keeps most ids so.
func narrowed(values netio.Column) netio.Column {
	const mostExact = 1 << 53
	isWhole := func(x float64) bool { return math.IsNaN(x) || x == math.Trunc(x) && math.Abs(x) <= mostExact }
	if len(values.Floats) == 0 || slices.ContainsFunc(values.Floats, func(x float64) bool { return !isWhole(x) }) {
		return values
	}
	whole := netio.Column{Name: values.Name, Ints: slices.Repeat([]int64{netio.NoInt}, len(values.Floats))}
	for i, x := range values.Floats {
		if !math.IsNaN(x) {
			whole.Ints[i] = int64(x)
		}
	}
	return whole
}

func asText(values netio.Column) netio.Column {
	if values.Texts != nil {
		return values
	}
	texts := make([]string, values.Len())
	for row := range texts {
		texts[row] = values.Text(row)
	}
	return netio.Column{Name: values.Name, Texts: texts}
}

// castLike returns text as the kind of number that another column holds, unless some value is no such number.
func castLike(values, like netio.Column) netio.Column {
	cast, ok := netio.Column{Name: values.Name}, false
	switch {
	case values.Ints != nil || values.Floats != nil:
	case like.Ints != nil:
		cast.Ints, ok = parseEach(values.Texts, netio.NoInt, func(text string) (int64, error) {
			return strconv.ParseInt(text, 10, 64)
		})
	case like.Floats != nil:
		cast.Floats, ok = parseEach(values.Texts, math.NaN(), func(text string) (float64, error) {
			return strconv.ParseFloat(text, 64)
		})
	}
	if !ok {
		return values
	}
	return cast
}

// parseEach refuses leading zeros, since 007 is not the id 7.
func parseEach[T any](texts []string, missing T, parse func(string) (T, error)) (values []T, ok bool) {
	values = make([]T, len(texts))
	for i, text := range texts {
		if text == "" {
			values[i] = missing
			continue
		}
		var err error
		if values[i], err = parse(text); err != nil || len(text) > 1 && text[0] == '0' && text[1] != '.' {
			return nil, false
		}
	}
	return values, true
}
