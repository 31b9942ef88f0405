package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/unsample/unsample/interval"
)

// A format writes a number. None writes an exponent.
type format func(float64) string

func comma(n int) string { return humanize.Comma(int64(n)) }

func count(n int, singular, plural string) string {
	return comma(n) + " " + english.PluralWord(n, singular, plural)
}

func countPeople(n int) string { return count(n, "person", "people") }

// significant rounds to so many digits, but never to tens.
func significant(x float64, digits int) float64 {
	if math.Abs(x) >= math.Pow10(digits-1) {
		return math.Round(x)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it was just written as a number
	return rounded
}

func toDigits(x float64, digits int) string {
	if math.IsNaN(x) {
		return ""
	} else if math.IsInf(x, 0) {
		return strings.Replace(fmt.Sprint(x), "+Inf", "infinity", 1)
	}
	return humanize.Commaf(significant(x, digits))
}

// plain writes a number to three digits, or in full with commas.
func plain(x float64) string { return toDigits(x, 3) }

// whole writes a count.
func whole(x float64) string { return toDigits(math.Round(x), 1) }

// percent writes a share to two digits, or to as many as keep it from reading 100%.
func percent(share float64) string {
	if math.IsNaN(share) {
		return ""
	}
	digits := 2
	for share < 1 && digits < 6 && significant(100*share, digits) == 100 {
		digits++
	}
	return toDigits(100*share, digits) + "%"
}

// exactPercent writes a share that the user gave, such as a level, in full.
func exactPercent(share float64) string { return toDigits(100*share, interval.Digits) + "%" }

// span writes an estimate's interval.
func (f format) span(e interval.Estimate) string {
	switch {
	case !e.Defined():
		return ""
	case e.Low == e.High:
		return "exact"
	case math.IsNaN(e.Low):
		return "none"
	}
	return f(e.Low) + " to " + f(e.High)
}

// bracketed writes an estimate, the unit that goes with it, and its interval if it has one.
func (f format) bracketed(e interval.Estimate, unit string) string {
	if !(e.High > e.Low) {
		return f(e.Value) + unit
	}
	return f(e.Value) + unit + " (" + f.span(e) + ")"
}

func bracketed(e interval.Estimate) string { return format(plain).bracketed(e, "") }

// about writes an estimate for a sentence.
func (f format) about(e interval.Estimate, unit string) string {
	if e.Low == e.High {
		return f.bracketed(e, unit)
	}
	return "about " + f.bracketed(e, unit)
}

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence makes one of a message of the library.
func sentence(message string) string { return strings.TrimSuffix(capitalized(message), ".") + "." }

// sentences gathers those that apply.
type sentences []string

func (s sentences) String() string { return strings.Join(s, " ") }

func (s *sentences) add(format string, args ...any) { *s = append(*s, fmt.Sprintf(format, args...)) }

func (s *sentences) addIf(holds bool, format string, args ...any) {
	if holds {
		s.add(format, args...)
	}
}
