package tabular

import (
	"bytes"
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"
)

type (
	wholeFunc = func(values *encoding.Values, at int) int64
	spellFunc = func(dst []byte, values *encoding.Values, at int) []byte
)

// parquetSpelling returns how to read the values of a type, as the format's LogicalTypes.md defines them.
func parquetSpelling(t parquet.Type) (wholeFunc, spellFunc) {
	spelt := func(spell func(v *encoding.Values, at int) string) (wholeFunc, spellFunc) {
		return nil, func(dst []byte, v *encoding.Values, at int) []byte { return append(dst, spell(v, at)...) }
	}
	switch logical := logicalOf(t).(type) {
	case *format.DecimalType:
		return spelt(func(v *encoding.Values, at int) string { return spellDecimal(v, at, int(logical.Scale)) })
	case *format.DateType:
		return spelt(func(v *encoding.Values, at int) string { return spellTime(time.Unix(signed(v, at)*secondsADay, 0)) })
	case *format.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return spelt(func(v *encoding.Values, at int) string { return spellTime(time.Unix(signed(v, at)/perSecond, 0)) })
	case *format.IntType:
		if !logical.IsSigned && t.Kind() == parquet.Int64 {
			return spelt(func(v *encoding.Values, at int) string { return strconv.FormatUint(uint64(signed(v, at)), 10) })
		} else if !logical.IsSigned {
			return func(v *encoding.Values, at int) int64 { return int64(uint32(signed(v, at))) }, nil
		}
	case *format.StringType, *format.EnumType:
		return nil, func(dst []byte, v *encoding.Values, at int) []byte {
			return append(dst, raw(v, at)...)
		}
	case *format.UUIDType:
		return spelt(func(v *encoding.Values, at int) string {
			h := hex.EncodeToString(raw(v, at))
			return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
		})
	}
	if t.Kind() == parquet.Int32 || t.Kind() == parquet.Int64 {
		return signed, nil
	}
	return spelt(spellPlain)
}

func logicalOf(t parquet.Type) format.LogicalTypeValue {
	if t.LogicalType() == nil {
		return nil
	}
	return t.LogicalType().Value
}

func isString(t parquet.Type) bool {
	_, is := logicalOf(t).(*format.StringType)
	return is
}

func signed(v *encoding.Values, at int) int64 {
	if v.Kind() == encoding.Int32 {
		return int64(v.Int32()[at])
	}
	return v.Int64()[at]
}

func raw(v *encoding.Values, at int) []byte {
	if v.Kind() == encoding.ByteArray {
		data, offsets := v.ByteArray()
		return data[offsets[at]:offsets[at+1]]
	}
	data, size := v.FixedLenByteArray()
	return data[at*size : (at+1)*size]
}

// spellPlain spells a value that has no logical type. Bytes that are not text become hexadecimal.
func spellPlain(v *encoding.Values, at int) string {
	switch v.Kind() {
	case encoding.Boolean:
		return strconv.FormatBool(v.Boolean()[at/8]>>(at%8)&1 == 1)
	case encoding.Float:
		return spellNumber(float64(v.Float()[at]), 32)
	case encoding.Double:
		return spellNumber(v.Double()[at], 64)
	case encoding.Int96: // Spark's timestamp: nanoseconds, and a Julian day
		const unixDay = 2440588
		words := v.Int96()[at]
		return spellTime(time.Unix((int64(words[2])-unixDay)*secondsADay, int64(words[1])<<32|int64(words[0])))
	}
	value := raw(v, at)
	if utf8.Valid(value) && !bytes.ContainsFunc(value, func(r rune) bool { return r < ' ' }) {
		return string(value)
	}
	return hex.EncodeToString(value)
}

func spellDecimal(v *encoding.Values, at, scale int) string {
	const mostDigits = 100
	unscaled := new(big.Int)
	if v.Kind() == encoding.Int32 || v.Kind() == encoding.Int64 {
		unscaled.SetInt64(signed(v, at))
	} else if value := raw(v, at); unscaled.SetBytes(value).BitLen() == 8*len(value) { // two's complement
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	if scale = min(scale, mostDigits); scale <= 0 {
		return unscaled.String()
	}
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return strings.TrimSuffix(strings.TrimRight(new(big.Rat).SetFrac(unscaled, power).FloatString(scale), "0"), ".")
}
