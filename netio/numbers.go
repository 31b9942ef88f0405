package netio

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// numberStyle says how a column writes numbers.
type numberStyle struct {
	// commaGroups and pointGroups settle whether 1,250 and 1.250 are over a thousand.
	commaGroups, pointGroups bool
	// ambiguous says that nothing in the column settles it, and that a comma was taken as the file's custom suggests.
	ambiguous bool
}

var (
	// spaceGroups removes the marks that can only part thousands.
	spaceGroups  = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "\u2009", "", "'", "", "’", "", "\u2212", "-")
	groupedStart = regexp.MustCompile(`^[-+\x{2212}]?[1-9]\d{0,2}(?:([.,'’ \x{a0}\x{202f}\x{2009}])\d{2,3})*` +
		`([.,'’ \x{a0}\x{202f}\x{2009}])\d{3}(?:([.,])\d*)?$`)
	eitherWay = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// marksOf returns the marks with which a number parts its thousands and its decimals, or "" for one that it lacks.
func marksOf(text string) (group, decimal string) {
	if m := groupedStart.FindStringSubmatch(text); m != nil && m[1] != "" && m[1] != m[2] && m[3] == "" {
		return m[1], m[2] // three decimals
	} else if m != nil && m[2] != m[3] {
		return m[2], m[3]
	}
	if at := strings.IndexAny(text, ".,"); at >= 0 {
		return "", text[at : at+1]
	}
	return "", ""
}

// numberStyleOf tells a column's style from those of its values that can be read in only one way.
func numberStyleOf(cells []string, decimalComma bool) (s numberStyle) {
	forPoint, forComma, open := false, false, false
	for _, cell := range cells {
		if eitherWay.MatchString(cell) {
			open = open || strings.Contains(cell, ",")
		} else if _, ok := s.parse(cell); ok {
			group, decimal := marksOf(cell)
			forPoint, forComma = forPoint || decimal == "." || group == ",", forComma || decimal == "," || group == "."
		}
	}
	return numberStyle{
		commaGroups: !forComma && (forPoint || !decimalComma), pointGroups: forComma && !forPoint,
		ambiguous: open && forPoint == forComma && decimalComma,
	}
}

func (s numberStyle) parse(text string) (float64, bool) {
	if strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
		group, decimal := marksOf(text)
		if eitherWay.MatchString(text) && (group == "," && !s.commaGroups || group == "." && !s.pointGroups) {
			group, decimal = "", group
		}
		if group != "" || strings.HasPrefix(text, "\u2212") {
			text = spaceGroups.Replace(strings.ReplaceAll(text, group, ""))
		}
		if decimal == "," {
			text = strings.Replace(text, ",", ".", 1)
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) && !strings.ContainsAny(text, "_xX")
}

// parseNumber reads a number that has no thousands separators.
func parseNumber(text string, decimalComma bool) (float64, bool) {
	if decimalComma {
		text = strings.Replace(text, ",", ".", 1)
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}
