package netio

import (
	"cmp"
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

func (l *loader) answersOf(code graph.Code) *sample.Answer {
	if l.answers[code] == nil {
		l.answers[code] = &sample.Answer{}
	}
	return l.answers[code]
}

// answerColumns are those that any table may have; -1 stands for none.
type answerColumns struct{ group, weight, total, stratum, cluster, walk int }

func (c answerColumns) holds(col int) bool {
	return col == c.group || col == c.weight || col == c.total || col == c.walk
}

func (c answerColumns) any() bool { return max(c.weight, c.total, c.stratum, c.cluster) >= 0 }

func (l *loader) answerColumns(t *table) answerColumns {
	find := func(name string) int {
		col, err := t.column(name)
		if err != nil || name == "" {
			return -1
		}
		l.found[name] = true
		return col
	}
	c := answerColumns{find(l.column), find(l.Weights), find(l.Total), find(l.Strata), find(l.Clusters), find(l.WalkID)}
	if l.Total == "" {
		c.total = t.findAny(totalWords)
	}
	if col := t.findAny("pweight samplingweight sampleweight surveyweight designweight wtss wtssall"); col >= 0 &&
		l.Weights == "" {
		l.warnf("%s: the column %s is not used; give `weights=%s` if it holds sampling weights", t.name, t.header[col],
			t.header[col])
	}
	return c
}

// noteAnswers takes what a row says of its respondent. It may say so again, but not otherwise.
func (l *loader) noteAnswers(t *table, line int, code graph.Code, c answerColumns, fields [][]byte) error {
	if !c.any() {
		return nil
	}
	given := *l.answersOf(code)
	number := func(what string, cell []byte, whole bool) (float64, error) {
		x, ok := numberStyle{commaGroups: t.separator == ','}.parse(string(cell))
		if !ok || x < 0 || whole && x != math.Trunc(x) {
			return 0, t.errorf(line, "the %s %q is not a usable number; correct it, "+
				"or give `missing=%[2]s` if it stands for no answer", what, clip(cell))
		}
		return x, nil
	}
	var weightErr, totalErr error
	if cell := cellAt(fields, c.weight); !isMissing(cell) {
		given.Weight, weightErr = number("weight", cell, false)
	}
	// A total of 0 is an answer even where 0 stands for nobody.
	if cell := cellAt(fields, c.total); !l.isNobody(cell) && string(cell) != t.blank || string(cell) == "0" {
		given.Total, totalErr = number("total", cell, true)
		given.HasTotal = true
	}
	if cell := cellAt(fields, c.stratum); !isMissing(cell) {
		given.Stratum = l.labels.fold(cell)
	}
	if cell := cellAt(fields, c.cluster); !isMissing(cell) {
		given.Cluster = l.labels.fold(cell)
	}
	differs := func(what string, was bool, now, before any) error {
		if !was || now == before {
			return nil
		}
		return t.errorf(line, "the id %s has the %s %v here and %v before; %s",
			l.show(code), what, now, before, l.repeatRemedy(t))
	}
	held := *l.answersOf(code)
	*l.answersOf(code) = given
	return cmp.Or(weightErr, totalErr,
		differs("weight", held.Weight > 0, given.Weight, held.Weight),
		differs("total", held.HasTotal, given.Total, held.Total),
		differs("stratum", held.Stratum != "", given.Stratum, held.Stratum),
		differs("cluster", held.Cluster != "", given.Cluster, held.Cluster))
}
