package netio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
)

func (w *watchedColumn) errorf(format string, args ...any) error {
	remedy := fmt.Sprintf(", or %s if it says nothing on that", mention("ignore", w.reference))
	return fileErrorf(w.file, "the column %s %s%s", w.name, fmt.Sprintf(format, args...), remedy)
}

func (w *watchedColumn) keeping(test string) string { return mention("where", w.reference+test) }

// checkUnusedColumns stops at an unused column that could change which rows are ties, or who was asked.
func (l *loader) checkUnusedColumns() error {
	for _, w := range l.watched {
		stop := l.checkTieColumn
		if l.findings.Wide {
			stop = l.checkRowColumn
		}
		if w.ignored || len(w.levels)+indicator(slices.Contains(w.values, graph.Missing)) < 2 {
			continue
		} else if err := stop(w); err != nil {
			return err
		}
	}
	return nil
}

// checkTieColumn stops at a column of a list of ties that could pick among its rows.
func (l *loader) checkTieColumn(w *watchedColumn) error {
	name := letters(w.name)
	if l.anonymous && !isWord(name, waveWords) {
		return nil
	}
	ofSource, varies := l.isTrait(w, func(p graph.Pair) graph.Code { return p.U })
	ofTarget, _ := l.isTrait(w, func(p graph.Pair) graph.Code { return p.V })
	switch {
	case ofSource || ofTarget && !l.anonymous:
		return nil
	case isWord(name, relationWords):
		return errRelations(&input{name: w.file}, "column "+w.name+", which holds", values(w.levels))
	case !isWord(name, groupWords):
		return cmp.Or(l.checkWaves(w), l.checkFlag(w), w.checkCategories(), w.checkSigns())
	case l.Group == "" && varies != nobody:
		return fileErrorf(w.file, "the id %s comes up in more than one %s; give %s if ids restart in each, "+
			"or `group=%s` if this is one network", l.show(varies), w.name, mention("group", w.reference), NoGroup)
	}
	return nil
}

func (w *watchedColumn) blanks() (count int) {
	for _, level := range w.values {
		count += indicator(level == graph.Missing)
	}
	return count
}

func (l *loader) checkWaves(w *watchedColumn) error {
	const mostWaves = 48
	levels, named := values(w.levels), isWord(letters(w.name), waveWords)
	ordered := named || all(levels, isDecimal) && !all(levels, isYesOrNo) || all(levels, isDate)
	if len(levels) > 1 && (named && len(levels) <= fewLevels || ordered && len(levels) <= mostWaves && l.repeatsPairs(w)) {
		return w.errorf("holds %s, and so could part the ties into waves or relations; give %s or the like to keep one",
			listSome(levels), w.keeping("="+levels[0]))
	}
	return nil
}

// checkFlag stops at yes and no, or at a scale that could hold a no. Once the user has named the column that says which
// rows are ties, the others are other relations.
func (l *loader) checkFlag(w *watchedColumn) error {
	levels := values(w.levels)
	isScale := len(levels) <= fewLevels && all(levels, isDecimal)
	switch {
	case l.relationInValues:
	case all(levels, isYesOrNo):
		if w.blanks() > 0 {
			levels = append(levels, "blanks")
		}
		return w.errorf("holds only %s, and so could say which rows are ties; give %s if it does",
			listSome(levels), mention("relation", w.reference))
	case !isScale || w.isSigned():
	case w.blanks() > 0 || slices.ContainsFunc(levels, isZero):
		return w.errorf("holds 0 or a blank in some rows, which could mean no tie; give %s if it does",
			mention("relation", w.reference))
	case len(levels) == 2 && len(w.values) > fewLevels || l.listsAllPairs():
		return w.errorf("holds %s, and so could say which rows are ties; give %s or the like if it does",
			listSome(levels), w.keeping("="+levels[0]))
	}
	return nil
}

// checkCategories stops at a few words that each come up again, as notes do not.
func (w *watchedColumn) checkCategories() error {
	levels := values(w.levels)
	areWords := !all(levels, isDecimal) && !all(levels, isDate) && !all(levels, isYesOrNo)
	if areWords && len(levels) > 1 && len(levels) <= fewLevels && 2*len(levels) <= len(w.values)-w.blanks() {
		return w.errorf("holds %s, and so could part the ties into several relations; give %s or the like to keep one",
			listSome(levels), w.keeping("="+levels[0]))
	}
	return nil
}

func (w *watchedColumn) isSigned() bool {
	negative := share(w.levels, func(level string) bool { return level[0] == '-' })
	return negative > 0 && negative < 1 && all(w.levels, isDecimal)
}

func (w *watchedColumn) checkSigns() error {
	if !w.isSigned() {
		return nil
	}
	return w.errorf("holds negative values, which could mean dislike or no answer; give %s to keep the others",
		w.keeping(">0"))
}

// checkRowColumn stops at a column of a wide table that seems to mark those who were not asked:
// nobody with some value names anyone.
func (l *loader) checkRowColumn(w *watchedColumn) error {
	const mostStates = 5
	named := responseName.MatchString(w.name) && 2*len(w.levels) <= len(w.values)
	if !l.Design.Traits().Egocentric || len(w.levels) > mostStates ||
		!named && !all(w.levels, isYesOrNo) && all(w.levels, isNumber) {
		return nil
	}
	rows, silent, allSilent := map[int32]int{}, map[int32]int{}, 0
	for row, level := range w.values {
		rows[level]++
		silent[level] += indicator(l.silent[row])
		allSilent += indicator(l.silent[row])
	}
	answering := where(values(w.levels), func(text string) bool { return silent[w.index[text]] < rows[w.index[text]] })
	for level := int32(graph.Missing); int(level) < len(w.levels) && len(answering) > 0; level++ {
		k := rows[level]
		if k == 0 || silent[level] < k || level == graph.Missing && !named && !all(w.levels, isYesOrNo) {
			continue
		}
		othersSilent := float64(allSilent-k+1) / float64(len(w.values)-k+2)
		if named || k > 1 && math.Pow(othersSilent, float64(k)) < 0.001 {
			remedy := mention("sampled-column", w.name+"="+strings.Join(answering, ","))
			return w.errorf("is %s only in rows that name nobody (%d), and so could mark those who did not answer; "+
				"give %s if it does", w.describe(level), k, remedy)
		}
	}
	return nil
}

// leastSigned negative edges make a graph file a signed network. Fewer are a style of drawing, as Pajek's dotted lines are.
const leastSigned = 3

// checkValues stops where the column of weights holds values whose meaning the user has not settled.
func (l *loader) checkValues(t *table, s *tieSchema, tally valueTally) error {
	if s.values == nil {
		return nil
	}
	column := t.refer(s.values[0])
	positive := mention("where", column+">0")
	switch l.relationInValues = l.relationInValues || s.chosen; {
	case s.settled:
	case s.nodes != nil && tally.negatives > 0 && tally.negatives < leastSigned:
		l.warnf("%s: took %d edges of negative %s as ties; %s leaves them out", t.name, tally.negatives, column, positive)
	case tally.negatives > 0:
		return t.errorf(0, "the column %s is negative in %d rows, which could mean dislike or no answer; "+
			"give %s to keep the positive ones, or %s to keep both",
			column, tally.negatives, positive, mention("where", column+"!=0"))
	case s.chosen:
	case tally.blanks > 0 && tally.ones+tally.others+tally.zeros > 0:
		return t.errorf(0, "the column %s is blank or NA in %d rows; give `refused=NA` if that means no answer, "+
			"so that those with only such rows did not respond, `missing=NA` if it means no tie, "+
			"or %s if every row is a tie", column, tally.blanks, mention("ignore", column))
	case s.unnamed && tally.zeros > 0 && tally.others > 0:
		return t.errorf(0, "the third column holds 0 in %d rows among other values, and has no name; give `relation=3` "+
			"if 0 means no tie, or `columns=1,2` to take every row", tally.zeros)
	case s.unnamed && tally.zeros > 0:
		l.warnf("%s: the third column holds 0 and 1, so a row with 0 was read as no tie; `columns=1,2` takes every row",
			t.name)
	}
	return nil
}
