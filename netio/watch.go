package netio

import (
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
	if r.fromFolder || r.Design.Traits().Steps || t.header == nil && (r.Columns != nil || t.endsInDictionary()) ||
		s.wide && r.sampled != nil && !r.sampled.fromRows {
		return
	}
	ignored := r.ignored(t)
	for _, col := range where(t.dataColumns(2), func(col int) bool { return s.Columns[col].Role == Unused }) {
		name := letters(t.nameOf(col))
		// Graphs carry colours and the like.
		if (s.nodes != nil || t.nodes != nil) && !isWord(name, relationWords+" "+waveWords) {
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
