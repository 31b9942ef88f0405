package netio

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// nobody is the second end of a row that names no one.
const nobody graph.Code = -1

// tieBatch holds the rows of one chunk, with codes for nodes. Ids that are not
// plain numbers wait in texts, because the interner serves one batch at a time.
type tieBatch struct {
	rows   []tieRow
	texts  [][]byte
	places []int32 // 2·row for a source and 2·row+1 for a target
	codes  []graph.Code
	buffer []byte
	err    error
}

func (b *tieBatch) code(t *table, line int, id []byte, end int) graph.Code {
	if code, ok := graph.NumberCode(id); ok {
		return code
	}
	if isMissing(id) {
		return nobody
	}
	if err := t.checkID(line, id); err != nil && b.err == nil {
		b.err = err
	}
	b.texts, b.places = append(b.texts, id), append(b.places, int32(2*len(b.rows)+end))
	return 0
}

func (b *tieBatch) parse(t *table, c chunk, columns tieColumns) {
	b.rows, b.texts, b.places, b.err = b.rows[:0], b.texts[:0], b.places[:0], nil
	b.err = t.scan(c, func(line int, fields [][]byte) error {
		for _, target := range columns.targets {
			pair := graph.Pair{U: b.code(t, line, fields[columns.source], 0), V: b.code(t, line, fields[target], 1)}
			if pair.U == nobody {
				if pair.V == nobody {
					continue
				}
				return t.errorf(line, "the row names %q but not who named them; fill in the first id, or delete the row", clip(fields[target]))
			}
			absent := columns.strength >= 0 && saysNoTie(fields[columns.strength])
			b.rows = append(b.rows, tieRow{pair, int32(line), absent})
		}
		return b.err
	})
}

// saysNoTie reports whether a cell of a weight column rules its tie out.
func saysNoTie(cell []byte) bool {
	if len(cell) == 0 || cell[0] >= '1' && cell[0] <= '9' {
		return false
	}
	number, ok := parseNumber(string(cell), true)
	return ok && number == 0 || slices.Contains([]string{"false", "no", "f", "n"}, strings.ToLower(string(cell)))
}

func (b *tieBatch) intern(ids *graph.Interner) {
	b.codes = slices.Grow(b.codes[:0], len(b.texts))[:len(b.texts)]
	ids.TextCodes(b.codes, b.texts)
	for i, place := range b.places {
		if pair := &b.rows[place/2]; place%2 == 0 {
			pair.U = b.codes[i]
		} else {
			pair.V = b.codes[i]
		}
	}
}

// tieRow is one row of a table of ties.
type tieRow struct {
	// Pair holds codes. V is nobody if the row names no one.
	graph.Pair
	line int32
	// absent says that the row lists a pair in order to say that it is not tied.
	absent bool
}

// readTieRows parses a table on all cores, and passes its rows to visit in order.
func (l *loader) readTieRows(ctx context.Context, t *table, columns tieColumns, visit func(tieRow) error) error {
	batches := par.NewLocal[tieBatch](l.env.Cores(), nil)
	return par.Pipeline(ctx, min(l.env.Cores(), 8),
		func(worker int) (chunk, bool, error) { return t.nextChunk(&batches.Get(worker).buffer) },
		func(worker int, c chunk) *tieBatch {
			batches.Get(worker).parse(t, c, columns)
			return batches.Get(worker)
		},
		func(b *tieBatch) error {
			if b.err != nil {
				return b.err
			}
			b.intern(&l.ids)
			for _, row := range b.rows {
				if err := visit(row); err != nil {
					return err
				}
			}
			return l.hold(t.name, 16*int64(len(b.rows)))
		})
}

// pairStore gathers pairs in batches, which spares copying them as they grow.
type pairStore struct {
	batches [][]graph.Pair
	count   int
}

func (s *pairStore) add(pair graph.Pair) {
	last := len(s.batches) - 1
	if last < 0 || len(s.batches[last]) == cap(s.batches[last]) {
		s.batches, last = append(s.batches, make([]graph.Pair, 0, min(max(s.count, 256), 1<<17))), last+1
	}
	s.batches[last] = append(s.batches[last], pair)
	s.count++
}

// number turns the stored codes into nodes.
func (s *pairStore) number(workers int, numbering *graph.Numbering) {
	par.Sweep(workers, len(s.batches), 1, func(_, batch, _ int) {
		for i, pair := range s.batches[batch] {
			s.batches[batch][i] = graph.Pair{U: numbering.Node(pair.U), V: numbering.Node(pair.V)}
		}
	})
}

// lineLog remembers the line of each stored tie. It keeps only the places where
// lines stop counting up by one, so a clean file costs nothing.
type lineLog struct {
	jumps       []lineJump
	count, last int
}

type lineJump struct{ index, line int }

func (g *lineLog) add(line int) {
	if g.count == 0 || line != g.last+1 {
		g.jumps = append(g.jumps, lineJump{g.count, line})
	}
	g.count, g.last = g.count+1, line
}

func (g *lineLog) join(later lineLog) {
	for _, jump := range later.jumps {
		g.jumps = append(g.jumps, lineJump{g.count + jump.index, jump.line})
	}
	g.count, g.last = g.count+later.count, later.last
}

func (g *lineLog) at(index int) int {
	jump := g.jumps[sort.Search(len(g.jumps), func(i int) bool { return g.jumps[i].index > index })-1]
	return jump.line + index - jump.index
}
