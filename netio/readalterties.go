package netio

import (
	"context"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
)

// alterPair is a pair of one respondent's alters.
type alterPair struct {
	ego graph.Code
	graph.Pair
}

func (src *Source) alterTieFiles() []string {
	if src.export != nil {
		return src.export.alterTies
	} else if src.AlterTies != "" {
		return []string{src.AlterTies}
	}
	return nil
}

// readAlterTies counts each respondent's pairs of alters that were asked about, and those that are tied.
// A pair that is not listed is no tie; one that is listed with a code for no answer was not asked.
func (l *loader) readAlterTies(ctx context.Context, listed map[graph.Pair]bool) error {
	verdicts, strays := map[alterPair]verdict{}, 0
	err := l.eachTable(ctx, tieTable, l.alterTieFiles(), func(t *table) error {
		return l.eachAlterPair(ctx, t, func(p alterPair, v verdict) {
			if !l.sampled.has(p.ego) || len(listed) > 0 &&
				(!listed[graph.Pair{U: p.ego, V: p.U}] || !listed[graph.Pair{U: p.ego, V: p.V}]) {
				strays += indicator(v == isTie && !l.leftOut.Has(p.ego))
			} else if before, seen := verdicts[p]; p.U != p.V && (!seen || v < before) {
				verdicts[p] = v
			}
		})
	})
	for pair, v := range verdicts {
		a := l.answersOf(pair.ego)
		a.TiedPairs += float64(indicator(v == isTie))
		a.AskedPairs -= float64(indicator(v == isRefusal))
	}
	for i := 0; i < len(l.sampled.codes) && l.alterTieFiles() != nil; i++ {
		a := l.answersOf(l.sampled.codes[i])
		a.AskedPairs = max(a.AskedPairs+a.Listed*(a.Listed-1)/2, a.TiedPairs)
	}
	if strays > 0 {
		l.warnf("left out %d ties among alters whom their respondent did not list", strays)
	}
	return err
}

func (l *loader) eachAlterPair(ctx context.Context, t *table, visit func(alterPair, verdict)) error {
	group, ends := t.find(l.column), t.alterTieColumns()
	if ends == nil {
		ends = without(t.dataColumns(3), group)
	}
	if len(ends) < 3 {
		return t.errorf(0, "a table of ties among alters has three columns: the respondent and two alters")
	}
	f, err := l.recogniseAlterTies(t, ends[:3], group)
	if err != nil {
		return err
	}
	fromEgoWeb := t.find(egoWebInterview) >= 0 // its codes for no answer are negative
	return t.each(ctx, func(line int, fields [][]byte) (err error) {
		var codes [3]graph.Code
		for i, col := range ends[:3] {
			if l.isNobody(fields[col]) {
				return nil
			}
			if codes[i], err = l.listedCode(t.input, line, t.groupAt(fields, group), fields[col]); err != nil {
				return err
			}
		}
		var tally valueTally
		v := max(min(f.judgeConditions(fields), isNoTie), f.judgeValues(t, &l.naming, fields, &tally))
		if v == isBlankValue && tally.blanks == 0 || tally.negatives > 0 && fromEgoWeb {
			v = isRefusal
		} else if cell := cellAt(fields, append(f.values, -1)[0]); tally.negatives > 0 && !f.settled {
			return t.errorf(line, "the value %s is negative; give %s if it stands for no answer, or %s if it is no tie",
				cell, mention("missing", string(cell)), mention("where", t.refer(f.values[0])+">0"))
		}
		visit(alterPair{codes[0], graph.Pair{U: codes[1], V: codes[2]}.Sorted()}, v)
		return l.hold(t.name, 48)
	})
}

// recogniseAlterTies finds the column that says whether two alters are tied:
// one that is named so, or the only one that could.
func (l *loader) recogniseAlterTies(t *table, ends []int, group int) (f rowFilter, err error) {
	s := l.newSchema(t, "alter-ties", answerColumns{group, -1, -1, -1, -1, -1})
	s.give(IDRole, ends[0])
	s.give(SourceRole, ends[1])
	s.give(TargetRole, ends[2])
	f.conditions, f.chosen = l.conditionsFor(t), true
	free := without(s.with(Unused), l.ignored(t)...)
	answers := where(free, func(col int) bool {
		name := letters(t.nameOf(col))
		return !t.endsInID(col) && !strings.HasSuffix(name, "name") && !isIndexName(t.nameOf(col)) && t.holdsValues(col) &&
			(t.find(egoWebInterview) >= 0 || slices.ContainsFunc(t.cells(col), isZero))
	})
	if named := where(free, func(col int) bool {
		return isStrengthName(t.nameOf(col)) && t.holdsValues(col)
	}); len(named) > 0 {
		answers = named[:1]
	}
	if chosen := where(free, func(col int) bool {
		return l.picks(t.nameOf(col)) && (slices.Contains(answers, col) || t.find(l.Relation) == col)
	}); len(chosen) > 0 {
		answers, l.found[l.Relation] = chosen, true
	} else if len(answers) > 1 && f.conditions == nil {
		return f, errRelations(t.input, "columns", strings.Split(t.names(answers), ", "))
	} else if len(answers) > 1 {
		answers = nil
	}
	for _, c := range f.conditions {
		s.give(FilterRole, c.col)
		f.settled = f.settled || slices.Contains(answers, c.col)
	}
	f.values = answers
	s.give(ValueRole, answers...)
	return f, nil
}
