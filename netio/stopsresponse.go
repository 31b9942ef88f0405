package netio

import (
	"maps"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
)

// NoRefusals as Source.Refused says that a row with only a code for nobody is someone who named nobody.
const NoRefusals = "none"

// blankCode stands for blanks and NA among the codes of `missing` and `refused`.
const blankCode = "na"

// filler counts the rows of a wide table that have some code for nobody: beside names, alone, and in every column.
type filler struct{ beside, alone, throughout, line int }

// fillerTally is by code. The code "" counts the rows that are simply empty.
type fillerTally map[string]filler

func (t fillerTally) add(other fillerTally) {
	for code, f := range other {
		sum := t[code]
		if sum.line == 0 || f.line != 0 && f.line < sum.line {
			sum.line = f.line
		}
		t[code] = filler{sum.beside + f.beside, sum.alone + f.alone, sum.throughout + f.throughout, sum.line}
	}
}

// tallyFillers counts a record's codes for nobody, and reports whether it has only those of a refusal.
func (b *tieBatch) tallyFillers(line int, fields [][]byte, named bool) (refused bool) {
	s := b.schema
	if !s.wide {
		return !named && s.targets[0].col >= 0 && b.isRefusal(fields[s.targets[0].col])
	}
	var codes []string
	coded, others := 0, 0
	for i := range s.targets {
		of := &s.targets[i]
		switch cell := fields[of.col]; {
		case of.box != nil && len(cell) > 0 && cell[0] != '-' && !isMissing(cell):
			others++
		case of.box != nil && isMissing(cell) || len(cell) > 0 && b.isNobody(cell):
			code := codeOf(cell)
			if isMissing([]byte(code)) || code == "<na>" || code == "#n/a" {
				code = blankCode
			}
			if coded++; !slices.Contains(codes, code) {
				codes = append(codes, code)
			}
		}
	}
	if len(codes) == 0 && !named && others == 0 {
		codes = []string{""}
	}
	for _, code := range codes {
		f := filler{beside: 1}
		if !named && others == 0 {
			f = filler{alone: 1, throughout: indicator(coded == len(s.targets) && len(codes) == 1), line: line}
		}
		b.fillers.add(fillerTally{code: f})
	}
	return !named && others == 0 && all(codes, func(code string) bool {
		return b.refused[code] || code == "" && b.table.typed != nil && b.refused[blankCode]
	})
}

// checkFillers stops at a code that never fills an unused slot and yet is all that some rows hold: it could be a refusal.
func (l *loader) checkFillers(t *table, s *tieSchema, tally fillerTally) error {
	if l.Refused != nil || l.sampled == nil || !l.sampled.fromRows {
		return nil
	}
	for _, code := range slices.Sorted(maps.Keys(tally)) {
		f := tally[code]
		ticksOnly := s.targets[0].box != nil && code == blankCode && tally[""].alone == 0
		if code == "" || f.beside > 0 || f.alone == 0 ||
			(f.throughout == 0 || len(s.targets) == 1) && tally[""].alone == 0 && !ticksOnly {
			continue
		}
		if code == blankCode {
			code = "NA"
		}
		return t.errorf(f.line, "%d rows hold nothing but %s, which no row with names has; "+
			"give %s if they did not answer, "+
			"or `refused=%s` if they named nobody", f.alone, code, mention("refused", code), NoRefusals)
	}
	return nil
}

// responses sorts the sources of a table by what their rows hold.
type responses struct {
	answered, refused, blank graph.CodeSet
	anyRefused, anyBlank     bool
}

func (r *responses) note(source graph.Code, v verdict) {
	switch v {
	case isRefusal:
		r.refused.Add(source)
		r.anyRefused = true
	case isBlankValue:
		r.blank.Add(source)
		r.anyBlank = true
	default:
		r.answered.Add(source)
	}
}

// settleRefusals takes those whose rows hold only refusals off the list of respondents.
func (l *loader) settleRefusals() error {
	r := &l.responses
	if l.sampled == nil || !r.anyRefused && !r.anyBlank {
		return nil
	}
	blank := where(l.sampled.codes, r.blank.Has)
	if len(blank) > 0 && !slices.ContainsFunc(blank, r.answered.Has) && l.Refused == nil && !l.missing[blankCode] {
		return fileErrorf(l.tiesName, "%d respondents, such as %s, have no value in any of their rows, and the "+
			"others have one in all; give `refused=NA` if they did not answer, or `refused=%s` if they named nobody",
			len(blank), l.show(blank[0]), NoRefusals)
	}
	l.findings.Refusals = l.sampled.drop(func(code graph.Code) bool { return r.refused.Has(code) && !r.answered.Has(code) })
	return nil
}

// checkSampled stops at a list of sampled nodes that seems to be a roster with a flag for those who answered:
// no tie joins two who share one value of it, where chance would have joined many. Cost: O(ties) for each flag.
func (l *loader) checkSampled() error {
	list := l.sampled
	if list == nil || l.fromFolder || !l.Design.Traits().Egocentric || l.SampledColumn != "" {
		return nil
	}
	for _, c := range list.columns {
		if len(c.levels) > 5 || c.ignored || strings.EqualFold(c.name, l.Mode) {
			continue
		}
		for level := int32(graph.Missing); int(level) < len(c.levels); level++ {
			if count, _, unasked := l.seemUnasked(c, level); unasked {
				others := where(c.levels, func(text string) bool {
					_, among, _ := l.seemUnasked(c, c.index[text])
					return c.index[text] != level && (among > 0 || len(c.levels) < 3)
				})
				return fileErrorf(list.name, "the %d rows whose %s is %s seem not to have answered, since ties "+
					"among them are lacking; give %s if that column marks the respondents, "+
					"or %s if all in this list answered",
					count, c.name, c.describe(level),
					mention("sampled-column", c.name+"="+strings.Join(others, ",")), mention("ignore", c.name))
			}
		}
	}
	return nil
}

// seemUnasked counts the listed nodes with some level of a column and the ties among them,
// and reports whether they seem not to have answered.
func (l *loader) seemUnasked(c *attributeColumn, level int32) (count, among int, unasked bool) {
	var marked graph.CodeSet
	for row, code := range l.sampled.codes {
		if c.at(row) == level {
			marked.Add(code)
			count++
		}
	}
	amongOthers, ties := 0, 0
	for _, tie := range l.ties.all {
		if l.anonymous || !l.sampled.has(tie.V) { // only its source can have reported it
			tie.V = tie.U
		} else if tie.U == tie.V {
			continue
		}
		ends := indicator(marked.Has(tie.U)) + indicator(marked.Has(tie.V))
		among, amongOthers, ties = among+indicator(ends == 2), amongOthers+indicator(ends == 0), ties+1
	}
	share := float64(count) / float64(len(l.sampled.codes))
	expected := float64(ties) * share * share
	if responseName.MatchString(c.name) && (expected >= 2 || all(c.levels, isYesOrNo)) {
		return count, among, count > 0 && share < 1 && float64(among) < expected/4
	}
	return count, among, among == 0 && amongOthers > 0 && expected >= 7
}
