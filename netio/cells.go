package netio

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/unsample/unsample/netio/internal/tabular"
)

// isMissing reports whether a cell is blank, is a code that its file declares to be missing,
// or is one of the marks that R, Stata, pandas, SQL and spreadsheets write for a missing value.
func isMissing(cell []byte) bool {
	switch string(cell) {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "#NULL!", ".":
		return true
	}
	return cell[0] == tabular.MissingMark[0]
}

// codeOf returns a cell as the options `missing` and `refused` name it.
func codeOf(cell []byte) string {
	return strings.ToLower(string(bytes.TrimSuffix(bytes.TrimPrefix(cell, []byte(tabular.MissingMark)), []byte(".0"))))
}

var errorCell = regexp.MustCompile(`^#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|SPILL!|CALC!|ERROR!|UNCOMPUTED!|#+)$`)

// isErrorCell reports whether a cell is what a spreadsheet shows for a formula that failed.
func isErrorCell(cell []byte) bool { return len(cell) > 2 && cell[0] == '#' && errorCell.Match(cell) }

// saysNo reports whether a cell is 0, or a word for no.
func saysNo(cell []byte) bool {
	if len(cell) == 0 || cell[0] >= '1' && cell[0] <= '9' {
		return false
	} else if len(cell) == 1 && cell[0] == '0' {
		return true
	}
	number, ok := parseNumber(string(cell), true)
	return ok && number == 0 || isWord(strings.ToLower(string(cell)), "false no f n unchecked")
}

// saysYes reports whether a cell is 1, or a word for yes.
func saysYes(cell string) bool {
	if len(cell) > 1 && cell[0] == '1' {
		number, _ := parseNumber(cell, true) // anything else reads as 0
		return number == 1
	}
	return isWord(strings.ToLower(cell), "1 true yes t y x checked")
}

func isYesOrNo(cell string) bool { return saysYes(cell) || saysNo([]byte(cell)) }

var datePattern = regexp.MustCompile(`^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.](19|20)\d\d|\d\d?/\d\d?/\d\d|` +
	`\pL{3,9}\.? \d\d?, \d{4}|\d\d?[- ]?\pL{3}[- ]?(19|20)\d\d|\d\d?:\d\d(:\d\d)?)([ T,].*)?$`)

func isDate(cell string) bool { return datePattern.MatchString(cell) }

var wholeFloat = regexp.MustCompile(`^-?\d+\.0$`)

func hasDigit(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil && hasDigit(cell)
}

// isDecimal is isNumber with a decimal comma allowed.
func isDecimal(cell string) bool {
	_, ok := parseNumber(cell, true)
	return ok
}

// isWord reports whether a word is among some that spaces part.
func isWord(word, words string) bool {
	for other := range strings.SplitSeq(words, " ") {
		if other == word {
			return true
		}
	}
	return false
}

func sameText(text string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(text, other) }
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// where returns a copy of the items that pass a test.
func where[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

func without(columns []int, others ...int) []int {
	return where(columns, func(col int) bool { return !slices.Contains(others, col) })
}

// share returns the share of some cells that pass a test, or NaN if there are none.
func share(cells []string, test func(string) bool) float64 {
	return float64(len(where(cells, test))) / float64(len(cells))
}

// values returns the different ones of some cells, sorted.
func values(cells []string) []string { return slices.Compact(slices.Sorted(slices.Values(cells))) }

func distinct(cells []string) bool { return len(values(cells)) == len(cells) }

func setOf(cells []string) map[string]bool {
	set := make(map[string]bool, len(cells))
	for _, cell := range cells {
		set[cell] = true
	}
	return set
}

func within(set map[string]bool) func(string) bool {
	return func(cell string) bool { return set[cell] }
}

func indicator(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// clip shortens a value for a message.
func clip[Text ~string | ~[]byte](value Text) string {
	const most = 60
	if len(value) > most {
		return string(value[:most]) + "…"
	}
	return string(value)
}

// listSome joins the first few of some words for a message.
func listSome(words []string) string {
	const most = 12
	if len(words) > most {
		return strings.Join(words[:most], ", ") + ", …"
	}
	return strings.Join(words, ", ")
}

// mention names an option with a value in a message, quoted if a shell would need that.
func mention(option, value string) string {
	if value == "" {
		return "`" + option + "`"
	}
	if strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.,=/+:@", r)
	}) {
		value = "'" + strings.NewReplacer("'", `'\''`, "`", "").Replace(value) + "'"
	}
	return "`" + option + "=" + value + "`"
}
