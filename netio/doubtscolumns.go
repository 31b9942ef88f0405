package netio

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
)

// watchedColumn is an unused column whose values are kept, to see whether it could change which rows are ties.
// It has a value for each stored tie, or for each row of a wide table, until it turns out to have too many different ones.
type watchedColumn struct {
	*attributeColumn
	file string
	// reference names it in an option.
	reference string
	// ignored says that the user has ruled it out, so that it can only be a trait of anonymous alters.
	ignored bool
}

// A relation, a wave or a scale has at most fewLevels values, and a column with over mostLevels is no longer watched.
const fewLevels, mostLevels = 12, 1000

// watch starts to watch the unused columns of a table.
func (r *tieReader) watch() {
	t, s := r.table, r.schema
	if r.fromFolder || r.Design.Traits().Steps || t.header == nil && (r.Columns != nil || t.endsInDictionary()) || s.wide && r.sampled != nil && !r.sampled.fromRows {
		return
	}
	ignored := r.ignored(t)
	for _, col := range where(t.dataColumns(2), func(col int) bool { return s.Columns[col].Role == Unused }) {
		name := letters(t.nameOf(col))
		if (s.nodes != nil || t.nodes != nil) && !isWord(name, relationWords+" "+waveWords) { // graphs carry colours and the like
			continue
		}
		at := slices.IndexFunc(r.loader.watched, func(w *watchedColumn) bool { return w.name == t.nameOf(col) })
		if at < 0 {
			joined := isWord(name, relationWords) && strings.EqualFold(r.Relation, AllRelations)
			w := &watchedColumn{newAttributeColumn(t, col), t.name, t.refer(col), joined || slices.Contains(ignored, col)}
			at, r.loader.watched = len(r.loader.watched), append(r.loader.watched, w)
		}
		r.watched, r.places = append(r.watched, r.loader.watched[at]), append(r.places, col)
	}
}

func (r *tieReader) noteWatched(index int, fields [][]byte) {
	for i, w := range r.watched {
		if col := r.places[i]; len(w.levels) <= mostLevels {
			w.set(index, r.table.label(col, fields[col]))
		}
	}
}

func (w *watchedColumn) errorf(format string, args ...any) error {
	remedy := fmt.Sprintf(", or %s if it says nothing on that", mention("ignore", w.reference))
	return &Error{File: w.file, Err: fmt.Errorf("the column %s %s%s", w.name, fmt.Sprintf(format, args...), remedy)}
}

func (w *watchedColumn) keeping(test string) string { return mention("where", w.reference+test) }

// doubtColumns stops at an unused column that could change which rows are ties, or who was asked.
func (l *loader) doubtColumns() error {
	for _, w := range l.watched {
		doubt := l.doubtTieColumn
		if l.findings.Wide {
			doubt = l.doubtRowColumn
		}
		if w.ignored || len(w.levels)+indicator(slices.Contains(w.values, graph.Missing)) < 2 {
			continue
		} else if err := doubt(w); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) doubtTieColumn(w *watchedColumn) error {
	name, levels, few := letters(w.name), values(w.levels), len(w.levels) <= fewLevels
	blanks := len(where(w.values, func(level int32) bool { return level == graph.Missing }))
	numeric := all(levels, func(level string) bool { _, ok := parseNumber(level, true); return ok })
	isFlag, isWave := all(levels, isYesOrNo), isWord(name, waveWords) && len(levels) > 1
	if l.anonymous && !isWave || len(w.levels) > mostLevels && !numeric {
		return nil
	}
	ofSource, varies := l.isTrait(w, func(p graph.Pair) graph.Code { return p.U })
	ofTarget, _ := l.isTrait(w, func(p graph.Pair) graph.Code { return p.V })
	switch {
	case ofSource || ofTarget && !l.anonymous:
	case isWord(name, groupWords):
		if l.Group == "" && varies != nobody {
			return &Error{File: w.file, Err: fmt.Errorf("the id %s comes up in more than one %s; give %s if ids restart in each, "+
				"or `group=%s` if this is one network", l.show(varies), w.name, mention("group", w.reference), NoGroup)}
		}
	case isFlag && !l.relationInValues && !isWave:
		return w.errorf("holds only %s, and so could say which rows are ties; give %s if it does",
			listSome(append(levels, "blanks")[:len(levels)+min(blanks, 1)]), mention("relation", w.reference))
	case isFlag && !isWave:
	case isWave && few || !isWord(name, relationWords) && len(w.levels) <= 4*fewLevels && (numeric || isWave || all(levels, isDate)) && l.repeatsPairs(w):
		return w.errorf("holds %s, and so could part the ties into waves or relations; give %s or the like to keep one",
			listSome(levels), w.keeping("="+levels[0]))
	case isWord(name, relationWords):
		return errRelations(&input{name: w.file}, "column "+w.name+", which holds", levels)
	case !numeric && !all(levels, isDate) && few && len(levels) > 1 && 2*len(levels) <= len(w.values)-blanks:
		return w.errorf("holds %s, and so could part the ties into several relations; give %s or the like to keep one",
			listSome(levels), w.keeping("="+levels[0]))
	case numeric && few && !l.relationInValues && (len(levels) == 2 && len(w.values) > fewLevels || l.listsAllPairs()) && !slices.ContainsFunc(levels, isZero):
		return w.errorf("holds %s, and so could say which rows are ties; give %s or the like if it does",
			listSome(levels), w.keeping("="+levels[0]))
	case numeric && len(levels) > 1 && levels[0][0] == '-' && levels[len(levels)-1][0] != '-':
		return w.errorf("holds negative values, which could mean dislike or no answer; give %s to keep the others", w.keeping(">0"))
	case numeric && few && (blanks > 0 || slices.ContainsFunc(levels, isZero)) && !l.relationInValues:
		return w.errorf("holds 0 or a blank in some rows, which could mean no tie; give %s if it does", mention("relation", w.reference))
	}
	return nil
}

// listsAllPairs reports whether every source has a row for nearly every node, as in a table of all dyads.
func (l *loader) listsAllPairs() bool {
	var seen [2]graph.CodeSet
	var counts [2]int
	for _, tie := range l.ties.all {
		for end, code := range [2]graph.Code{tie.U, tie.V} {
			counts[end] += indicator(!seen[end].Has(code))
			seen[end].Add(code)
		}
	}
	return counts[1] > 5 && 10*l.ties.count >= 9*counts[0]*(counts[1]-1)
}

// sampleTies passes visit a watched column's values with their ties: all of them, or those of some nodes in a large file.
func (l *loader) sampleTies(w *watchedColumn, end func(graph.Pair) graph.Code, visit func(tie graph.Pair, level int32)) {
	const enough = 100_000
	stride := graph.Code(len(w.values)/enough + 1)
	for index, tie := range l.ties.all {
		if index == len(w.values) {
			return
		} else if end(tie)>>1%stride == 0 {
			visit(tie, w.values[index])
		}
	}
}

// isTrait reports whether a column describes one end of each tie, as age or sex does, and so cannot pick among ties.
// varies is a node that comes with two values, or nobody.
func (l *loader) isTrait(w *watchedColumn, end func(graph.Pair) graph.Code) (isTrait bool, varies graph.Code) {
	first, agreeing := map[graph.Code]int32{}, map[int32]int{}
	agree, disagree, most, varies := 0, 0, 0, nobody
	l.sampleTies(w, end, func(tie graph.Pair, level int32) {
		if before, seen := first[end(tie)]; !seen {
			first[end(tie)] = level
		} else if before == level {
			agreeing[level]++
			agree, most = agree+1, max(most, agreeing[level])
		} else if disagree++; varies == nobody && level != graph.Missing && before != graph.Missing {
			varies = end(tie)
		}
	})
	// Agreement on the commonest value is no evidence, and reports of others' traits may err now and then.
	return agree >= 4 && agree > most && 10*disagree <= agree-most, varies
}

// repeatsPairs reports whether pairs come again under other values of a column, and seldom under the same, as in waves.
func (l *loader) repeatsPairs(w *watchedColumn) bool {
	pairs, withLevels, rows := map[graph.Pair]bool{}, map[[3]int32]bool{}, 0
	l.sampleTies(w, func(p graph.Pair) graph.Code { return p.U }, func(tie graph.Pair, level int32) {
		pairs[tie], withLevels[[3]int32{tie.U, tie.V, level}], rows = true, true, rows+1
	})
	again := len(withLevels) - len(pairs)
	return 20*again > rows && 10*(rows-len(withLevels)) <= again
}

// doubtRowColumn stops at a column of a wide table that seems to mark those who were not asked: nobody with some value names anyone.
func (l *loader) doubtRowColumn(w *watchedColumn) error {
	const mostStates = 5
	named := responseName.MatchString(w.name) && 2*len(w.levels) <= len(w.values)
	if !l.Design.Traits().Egocentric || len(w.levels) > mostStates || !named && !all(w.levels, isYesOrNo) && all(w.levels, isNumber) {
		return nil
	}
	rows, silent, allSilent := map[int32]int{}, map[int32]int{}, 0
	for row, level := range w.values {
		rows[level], silent[level], allSilent = rows[level]+1, silent[level]+indicator(l.silent[row]), allSilent+indicator(l.silent[row])
	}
	answering := where(values(w.levels), func(text string) bool { return silent[w.index[text]] < rows[w.index[text]] })
	for level := int32(graph.Missing); int(level) < len(w.levels) && len(answering) > 0; level++ {
		k := rows[level]
		if k == 0 || silent[level] < k || level == graph.Missing && !named && !all(w.levels, isYesOrNo) {
			continue
		}
		othersSilent := float64(allSilent-k+1) / float64(len(w.values)-k+2)
		if named || k > 1 && math.Pow(othersSilent, float64(k)) < 0.001 {
			return w.errorf("is %s only in rows that name nobody (%d), and so could mark those who did not answer; give %s if it does",
				append([]string{"blank"}, w.levels...)[level+1], k, mention("sampled-column", w.name+"="+strings.Join(answering, ",")))
		}
	}
	return nil
}

// leastSigned negative edges make a graph file a signed network. Fewer are a style of drawing, as Pajek's dotted lines are.
const leastSigned = 3

// doubtValues stops where the column of weights holds values whose meaning the user has not settled.
func (l *loader) doubtValues(t *table, s *tieSchema, tally valueTally) error {
	if s.values == nil {
		return nil
	}
	column := t.refer(s.values[0])
	ignore := mention("ignore", column)
	switch l.relationInValues = l.relationInValues || s.chosen; {
	case s.settled:
	case s.nodes != nil && tally.negatives > 0 && tally.negatives < leastSigned:
		l.warnf("%s: took %d edges of negative %s as ties; %s leaves them out", t.name, tally.negatives, column, mention("where", column+">0"))
	case tally.negatives > 0:
		return t.errorf(0, "the column %s is negative in %d rows, which could mean dislike or no answer; give %s to keep "+
			"the positive ones, or %s to keep both", column, tally.negatives, mention("where", column+">0"), mention("where", column+"!=0"))
	case s.chosen:
	case tally.blanks > 0 && tally.ones+tally.others+tally.zeros > 0:
		return t.errorf(0, "the column %s is blank or NA in %d rows; give `refused=NA` if that means no answer, so that those "+
			"with only such rows did not respond, `missing=NA` if it means no tie, or %s if every row is a tie", column, tally.blanks, ignore)
	case s.unnamed && tally.zeros > 0 && tally.others > 0:
		return t.errorf(0, "the third column holds 0 in %d rows among other values, and has no name; give `relation=3` "+
			"if 0 means no tie, or `columns=1,2` to take every row", tally.zeros)
	case s.unnamed && tally.zeros > 0:
		l.warnf("%s: the third column holds 0 and 1, so a row with 0 was read as no tie; `columns=1,2` takes every row", t.name)
	}
	return nil
}
