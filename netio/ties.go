package netio

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// nobody is the second end of a row that names no one.
const nobody graph.Code = -1

// tieBatch holds the rows of one chunk, with codes for nodes. Ids that are not
// plain numbers wait in texts, because the interner serves one batch at a time.
type tieBatch struct {
	*naming
	table   *table
	columns tieColumns

	rows []tieRow
	// extras has an entry for each line, if the table has such columns.
	extras [][][]byte
	texts  [][]byte
	places []int32 // 2·row for a source and 2·row+1 for a target
	codes  []graph.Code
	// buffer holds the chunk, and keys the ids that were joined to a group.
	buffer, keys []byte
	err          error
}

func (b *tieBatch) code(line int, group, id []byte, end int) graph.Code {
	if !b.plain {
		if b.isNobody(id) {
			return nobody
		}
		start := len(b.keys)
		var err error
		if b.keys, err = b.appendKey(b.keys, group, id, end == 0); err != nil && b.err == nil {
			b.err = &Error{b.table.name, line, err}
		}
		id = b.keys[start:]
	}
	if code, ok := graph.NumberCode(id); ok {
		return code
	}
	if isMissing(id) {
		return nobody
	}
	if err := b.table.checkID(line, id); err != nil && b.err == nil {
		b.err = err
	}
	b.texts, b.places = append(b.texts, id), append(b.places, int32(2*len(b.rows)+end))
	return 0
}

func cellAt(fields [][]byte, col int) []byte {
	if col < 0 {
		return nil
	}
	return fields[col]
}

// groupAt returns nil if there is no such column, and never otherwise.
func groupAt(fields [][]byte, col int) []byte {
	if col >= 0 && fields[col] == nil {
		return []byte{}
	}
	return cellAt(fields, col)
}

func (b *tieBatch) add(line int, fields [][]byte, target []byte) error {
	c := &b.columns
	if c.floats {
		target = bytes.TrimSuffix(target, []byte(".0"))
	}
	if c.onlyMarks && !allYesOrNo([]string{string(fields[c.strength])}) {
		return b.table.errorf(line, "the third column held only 0 and 1 until %q, so its meaning is not clear; give --columns 1,2 to ignore it, or --relation 3 if 0 means no tie", clip(fields[c.strength]))
	}
	group := groupAt(fields, c.group)
	pair := graph.Pair{U: b.code(line, group, fields[c.source], 0), V: b.code(line, group, target, 1)}
	if pair.U != nobody {
		b.rows = append(b.rows, tieRow{pair, int32(line), c.rulesOut(fields)})
	} else if pair.V != nobody {
		return b.table.errorf(line, "the row names %q but not who named them; fill in the first id, or delete the row", clip(target))
	}
	return b.err
}

// addAll adds a row for each nomination of a line, or one that names nobody.
func (b *tieBatch) addAll(line int, fields [][]byte) (err error) {
	before := len(b.rows)
	name := func(target []byte) {
		if err == nil && !b.isNobody(target) {
			err = b.add(line, fields, target)
		}
	}
	for _, col := range b.columns.targets {
		if b.columns.lists == "" {
			name(fields[col])
			continue
		}
		for target := range bytes.FieldsFuncSeq(fields[col], func(r rune) bool { return strings.ContainsRune(b.columns.lists, r) }) {
			name(bytes.TrimSpace(target))
		}
	}
	for _, beyond := range fields[b.table.width:] {
		name(beyond)
	}
	if err == nil && len(b.rows) == before {
		err = b.add(line, fields, nil)
	}
	return err
}

func (b *tieBatch) parse(part chunk) {
	b.rows, b.extras, b.texts, b.places, b.keys, b.err = b.rows[:0], b.extras[:0], b.texts[:0], b.places[:0], b.keys[:0], nil
	c := &b.columns
	hasExtras := c.any() || max(c.likelyGroup, c.walk) >= 0
	b.err = b.table.scan(part, func(line int, fields [][]byte) (err error) {
		before := len(b.rows)
		if c.wide || c.lists != "" {
			err = b.addAll(line, fields)
		} else {
			err = b.add(line, fields, fields[c.targets[0]])
		}
		if hasExtras && len(b.rows) > before {
			b.extras = append(b.extras, slices.Clone(fields))
		}
		return err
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

// readTieRows parses a table on all cores, and passes its rows to visit in order,
// the first of each line with its extras if there are any.
func (l *loader) readTieRows(ctx context.Context, t *table, columns tieColumns, visit func(tieRow, [][]byte) error) error {
	batches := par.NewLocal(l.env.Cores(), func() *tieBatch { return &tieBatch{naming: &l.naming, table: t, columns: columns} })
	return par.Pipeline(ctx, min(l.env.Cores(), 8),
		func(worker int) (chunk, bool, error) { return t.nextChunk(&batches.Get(worker).buffer) },
		func(worker int, c chunk) *tieBatch {
			batches.Get(worker).parse(c)
			return batches.Get(worker)
		},
		func(b *tieBatch) error {
			if b.err != nil {
				return b.err
			}
			b.intern(&l.ids)
			extras := b.extras
			for i, row := range b.rows {
				var own [][]byte
				if len(extras) > 0 && (i == 0 || b.rows[i-1].line != row.line) {
					own, extras = extras[0], extras[1:]
				}
				if err := visit(row, own); err != nil {
					return err
				}
			}
			return l.hold(t.name, 16*int64(len(b.rows)))
		})
}
