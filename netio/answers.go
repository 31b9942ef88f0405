package netio

import (
	"cmp"
	"math"

	"github.com/unsample/unsample/graph"
)

// answers are what a respondent reported apart from identified ties. What is not known is NaN.
type answers struct {
	weight, total float64
	// Anonymous alters: how many were listed, how many pairs of them were asked about, and how many of those are tied.
	listed, asked, closed float64
}

func (l *loader) answersOf(code graph.Code) *answers {
	if l.answers[code] == nil {
		l.answers[code] = &answers{weight: math.NaN(), total: math.NaN(), asked: math.NaN()}
	}
	return l.answers[code]
}

// answerColumns are those that any table may have; -1 stands for none.
type answerColumns struct{ group, weight, total int }

func (c answerColumns) holds(col int) bool {
	return col == c.group || col == c.weight || col == c.total
}

// totalWords are the names under which surveys keep the number of ties reported.
const totalWords = "netsize numgiven networksize"

func (l *loader) answerColumns(t *table) answerColumns {
	find := func(name string) int {
		col, err := t.column(name)
		if err != nil || name == "" {
			return -1
		}
		l.found[name] = true
		return col
	}
	c := answerColumns{find(l.column), find(l.Weights), find(l.Total)}
	if l.Total == "" {
		c.total = t.findAny(totalWords)
	}
	if col := t.findAny("pweight samplingweight sampleweight surveyweight designweight wtss wtssall"); col >= 0 && l.Weights == "" {
		l.warnf("%s: the column %s is not used; give --weights %s if it holds sampling weights", t.name, t.header[col], t.header[col])
	}
	return c
}

// noteAnswers takes a respondent's weight and total. Either cell may be nil, and both may come again.
func (l *loader) noteAnswers(t *table, line int, code graph.Code, weight, total []byte) error {
	note := func(cell []byte, what string, field func(*answers) *float64, valid func(float64) bool) error {
		value, ok := parseNumber(string(cell), t.separator != ',')
		if !ok || !valid(value) {
			return t.errorf(line, "the %s %q is not a usable number; correct it, or give it with --missing if it stands for no answer", what, clip(cell))
		}
		if held := field(l.answersOf(code)); math.IsNaN(*held) {
			*held = value
		} else if *held != value {
			return t.errorf(line, "the id %s has the %s %v here and %v before; %s", l.show(code), what, value, *held, l.repeatRemedy(t))
		}
		return nil
	}
	var weightErr, totalErr error
	if !isMissing(weight) {
		weightErr = note(weight, "weight", func(a *answers) *float64 { return &a.weight }, func(x float64) bool { return x >= 0 })
	}
	// A total of 0 is an answer even where 0 stands for nobody.
	if !l.isNobody(total) || string(total) == "0" {
		totalErr = note(total, "total", func(a *answers) *float64 { return &a.total }, func(x float64) bool { return x >= 0 && x == math.Trunc(x) })
	}
	return cmp.Or(weightErr, totalErr)
}
