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

// A format writes numbers, never with an exponent.
type format struct {
	// digits are the significant ones. A number with more before its point keeps them all, and 0 means whole numbers.
	digits  int
	percent bool
}

var asNumber, asCount, asPercent = format{digits: 3}, format{}, format{digits: 2, percent: true}

func (f format) of(x float64) string {
	switch {
	case math.IsNaN(x):
		return ""
	case math.IsInf(x, 1):
		return "infinity"
	case !f.percent:
		return humanize.Commaf(significant(x, f.digits))
	}
	for x < 1 && f.digits < mostDigits && significant(100*x, f.digits) == 100 { // only all is 100%
		f.digits++
	}
	return humanize.Commaf(significant(100*x, f.digits)) + "%"
}

const mostDigits = 6

func significant(x float64, digits int) float64 {
	if digits == 0 || math.Abs(x) >= math.Pow10(digits-1) {
		return math.Round(x) + 0 // which makes −0 plain 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it was just written as a number
	return rounded
}

// resolving returns the format with enough digits to tell the ends of an interval apart.
func (f format) resolving(e interval.Estimate) format {
	for e.High > e.Low && f.digits > 0 && f.digits < mostDigits && f.of(e.Low) == f.of(e.High) {
		f.digits++
	}
	return f
}

// span writes an estimate's interval.
func (f format) span(e interval.Estimate) string {
	switch f = f.resolving(e); {
	case !e.Defined():
		return ""
	case e.Low == e.High:
		return "exact"
	case math.IsNaN(e.Low):
		return "none"
	}
	return f.of(e.Low) + " to " + f.of(e.High)
}

// bracketed writes an estimate, and its interval if it has one.
func (f format) bracketed(e interval.Estimate) string {
	if !(e.High > e.Low) {
		return f.of(e.Value)
	}
	return f.resolving(e).of(e.Value) + " (" + f.span(e) + ")"
}

// about writes an estimate for a sentence.
func (f format) about(e interval.Estimate) string {
	if e.Low == e.High {
		return f.of(e.Value)
	}
	return "about " + f.bracketed(e)
}

func plain(x float64) string       { return asNumber.of(x) }
func roughly(x float64) string     { return format{digits: 2}.of(x) }
func percent(share float64) string { return asPercent.of(share) }

// exactPercent writes a share that the user gave, such as a level, in full.
func exactPercent(share float64) string { return format{interval.Digits, true}.of(share) }

func comma(n int) string { return humanize.Comma(int64(n)) }

func count(n int, singular, plural string) string {
	return comma(n) + " " + english.PluralWord(n, singular, plural)
}

func countPeople(n int) string { return count(n, "person", "people") }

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
