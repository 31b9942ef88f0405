package netio

import (
	"context"
	"slices"
	"strconv"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/netio/internal/tabular"
)

// nobody is the second end of a row that names no one.
const nobody graph.Code = -1

// tieRow is one nomination, or a record that has none.
type tieRow struct {
	// Pair holds codes. V is nobody if the record names no one.
	graph.Pair
	line     int32
	verdict  verdict
	question uint8
	// rank is the place of a name among those given to its question, from 1, or 0.
	rank uint16
}

// tieBatch holds the rows of one chunk, with codes for nodes. Ids that are not
// plain numbers wait in texts, because the interner serves one batch at a time.
type tieBatch struct {
	*naming
	table  *table
	schema *tieSchema

	rows []tieRow
	// If the schema needsFields, ends has the end of each record's rows, and cells has its fields.
	ends   []int32
	cells  [][]byte
	texts  [][]byte
	places []int32 // 2·row for a source and 2·row+1 for a target
	codes  []graph.Code
	// buffer holds the chunk, and keys the ids that were joined to a group.
	buffer chunkBuffer
	keys   []byte
	err    error

	// These count over all the chunks of one worker.
	values  valueTally
	fillers fillerTally
}

// isSimple reports whether each row of the table is one pair as it stands.
func (s *tieSchema) isSimple() bool {
	return len(s.targets) == 1 && !s.wide && s.targets[0].lists == "" && s.targets[0].col >= 0 && s.targets[0].box == nil &&
		s.conditions == nil && s.traits == nil && all(s.idStyles, idStyle.isPlain)
}

func (s idStyle) isPlain() bool { return s.labels == nil && s.suffix == "" && s.prefix == "" }

// code returns the code of an id, or notes it for later. end is 0 for a source and 1 for a target.
func (b *tieBatch) code(line int, group, id []byte, end int) graph.Code {
	if b.schema.nodes != nil {
		node, _ := strconv.Atoi(string(id)) // the graph's table wrote it
		return b.schema.nodes[node]
	}
	if !b.plain {
		if b.isNobody(id) {
			return nobody
		}
		start := len(b.keys)
		var err error
		if b.keys, err = b.appendKey(b.keys, group, id); err != nil && b.err == nil {
			b.err = &Error{b.table.name, line, err}
		}
		id = b.keys[start:]
	}
	if code, ok := graph.NumberCode(id); ok {
		return code
	}
	if b.plain && b.isBlank(id) {
		return nobody
	}
	if err := b.table.checkID(line, id); err != nil && b.err == nil {
		b.err = err
	}
	b.texts, b.places = append(b.texts, id), append(b.places, int32(2*len(b.rows)+end))
	return 0
}

// add adds a row, which it completes with its pair.
func (b *tieBatch) add(row tieRow, group, source, target []byte) error {
	line := int(row.line)
	if row.U, row.V = b.code(line, group, source, 0), b.code(line, group, target, 1); row.U != nobody {
		b.rows = append(b.rows, row)
	} else if row.V != nobody {
		return b.table.errorf(line, "the row names %q but not who named them; fill in the first id, or delete the row",
			clip(target))
	}
	return b.err
}

// addBlock takes a typed table's two ends straight from their columns, and reports whether it could.
func (b *tieBatch) addBlock(block *tabular.Block, firstLine int) bool {
	sources, targets := &block.Vectors[b.schema.source], &block.Vectors[b.schema.targets[0].col]
	if b.table.typed.Unnamed || int(block.Lines[0]) < firstLine {
		return false
	}
	if len(sources.Ints) > 0 && len(targets.Ints) > 0 && b.addNumbers(block.Lines, sources.Ints, targets.Ints) {
		return true
	}
	for i := 0; i < len(block.Lines) && b.err == nil; i++ {
		b.err = b.add(tieRow{line: block.Lines[i]}, b.table.group, sources.Cell(i), targets.Cell(i))
	}
	return true
}

// addNumbers takes whole numbers without spelling them, and reports whether it could.
func (b *tieBatch) addNumbers(lines []int32, sources, targets []int64) bool {
	s := b.schema
	if !b.plain && s.nodes == nil {
		return false
	}
	for i, line := range lines {
		u, okU := graph.WholeCode(sources[i])
		v, okV := graph.WholeCode(targets[i])
		if s.nodes != nil {
			u, v = s.nodes[sources[i]], s.nodes[targets[i]]
		} else if !okU || !okV {
			b.rows = b.rows[:0]
			return false
		}
		b.rows = append(b.rows, tieRow{Pair: graph.Pair{U: u, V: v}, line: line})
	}
	return true
}

func (b *tieBatch) parse(part chunk) {
	b.rows, b.ends, b.cells = b.rows[:0], b.ends[:0], b.cells[:0]
	b.texts, b.places, b.keys, b.err = b.texts[:0], b.places[:0], b.keys[:0], nil
	s := b.schema
	switch onlyEnds := s.values == nil && s.group < 0 && !s.needsFields; {
	case !s.isSimple() || len(b.respondents)+len(b.refused) > 0:
		b.err = b.table.scan(part, b.addRecord)
	case !onlyEnds:
		b.err = b.table.scan(part, b.addSimple)
	case part.block == nil || len(part.block.Lines) == 0 || b.table.constants != nil || !b.addBlock(part.block, part.line):
		source, target := s.source, s.targets[0].col
		b.err = b.table.scan(part, func(line int, fields [][]byte) error {
			return b.add(tieRow{line: int32(line)}, b.table.group, fields[source], fields[target])
		})
	}
}

// addSimple is addRecord for a schema that isSimple.
func (b *tieBatch) addSimple(line int, fields [][]byte) error {
	s, before := b.schema, len(b.rows)
	err := b.add(tieRow{line: int32(line)}, b.table.groupAt(fields, s.group), fields[s.source], fields[s.targets[0].col])
	if len(b.rows) == before {
		return err
	}
	if row := &b.rows[before]; row.V != nobody && s.values != nil {
		row.verdict = s.judgeValues(b.table, b.naming, fields, &b.values)
	}
	if s.needsFields {
		b.endRecord(fields)
	}
	return err
}

func (b *tieBatch) endRecord(fields [][]byte) {
	b.ends, b.cells = append(b.ends, int32(len(b.rows))), append(b.cells, fields[:b.table.width]...)
}

func (b *tieBatch) intern(ids *graph.Interner) {
	b.codes = slices.Grow(b.codes[:0], len(b.texts))[:len(b.texts)]
	ids.TextCodes(b.codes, b.texts)
	for i, place := range b.places {
		if pair := &b.rows[place/2]; place%2 == 0 {
			pair.U = b.codes[i]
		} else if pair.V != nobody {
			pair.V = b.codes[i]
		}
	}
}

// readTieRows parses a table on all cores, and passes each record's rows and fields to visit in order.
// Unless the schema needsFields, visit may get many records at once and no fields.
func (l *loader) readTieRows(
	ctx context.Context, t *table, s *tieSchema, visit func([]tieRow, [][]byte) error,
) (valueTally, fillerTally, error) {
	batches := par.NewLocal(l.env.Cores(), func() *tieBatch {
		return &tieBatch{naming: &l.naming, table: t, schema: s, fillers: fillerTally{}}
	})
	err := par.Pipeline(ctx, min(l.env.Cores(), 8),
		func(worker int) (chunk, bool, error) { return t.nextChunk(&batches.Get(worker).buffer) },
		func(worker int, c chunk) *tieBatch {
			batches.Get(worker).parse(c)
			return batches.Get(worker)
		},
		func(b *tieBatch) (err error) {
			if b.err != nil {
				return b.err
			}
			if b.intern(&l.ids); len(b.ends) == 0 && len(b.rows) > 0 {
				err = visit(b.rows, nil)
			}
			for i, start := 0, int32(0); i < len(b.ends) && err == nil; i, start = i+1, b.ends[i] {
				err = visit(b.rows[start:b.ends[i]], b.cells[i*t.width:][:t.width])
			}
			if err != nil {
				return err
			}
			return l.hold(t.name, int64(len(b.rows))*int64(16+8*indicator(len(b.ends) > 0)+4*len(l.watched)))
		})
	values, fillers := valueTally{}, fillerTally{}
	batches.Each(func(b *tieBatch) {
		values.add(b.values)
		fillers.add(b.fillers)
	})
	return values, fillers, err
}
