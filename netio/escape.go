package netio

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EscapeFormula returns text as CSV and TSV hold it: with a leading apostrophe if a spreadsheet could run it.
// That is text which starts with =, or with +, - or @ and goes on with more than letters, digits, spaces and _.-
// Reading takes the apostrophe off again.
func EscapeFormula(text string) string {
	if isFormula([]byte(text)) {
		return "'" + text
	}
	return text
}

// isFormula looks past apostrophes, so that text which has one of its own keeps it.
func isFormula(text []byte) bool {
	for len(text) > 0 && text[0] == '\'' {
		text = text[1:]
	}
	if len(text) == 0 || text[0] != '+' && text[0] != '-' && text[0] != '@' {
		return len(text) > 0 && text[0] == '='
	}
	return bytes.ContainsFunc(text[1:], func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune(" _.-", r)
	})
}

// Printable returns text that is safe for a terminal: control characters, those that turn the direction of writing
// and bytes that are not UTF-8 are spelt out, as in \x1b.
func Printable(text string) string {
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) || r == utf8.RuneError && size == 1 {
			safe.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			safe.WriteString(text[:size])
		}
		text = text[size:]
	}
	return safe.String()
}

// checkXML refuses text with a character that XML cannot hold, and would replace.
func checkXML(text string) error {
	if !utf8.ValidString(text) {
		return errNotUnicode([]byte(text))
	}
	if strings.ContainsFunc(text, notInXML) {
		return fmt.Errorf("the text %q holds a character that XML cannot; write CSV or Parquet", clip(text))
	}
	return nil
}

func notInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}
