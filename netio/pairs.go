package netio

import (
	"context"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// ReadPairs reads a table of pairs of known ids. It returns each unordered pair
// once, where and as it first stands. Of src it uses Encoding and Stdin.
func ReadPairs(ctx context.Context, path string, ids *graph.IDs, src Source, env run.Env) ([]graph.Pair, error) {
	l := &loader{Source: src, env: env}
	t, err := l.openTable(path, tieTable)
	if err != nil {
		return nil, err
	}
	defer t.close()
	columns, err := t.tieColumns(nil)
	if err != nil {
		return nil, err
	}
	var pairs []graph.Pair
	seen, repeats := map[graph.Pair]bool{}, 0
	err = l.readTieRows(ctx, t, columns, func(row tieRow) error {
		line := int(row.line)
		if row.V == nobody {
			return t.errorf(line, "%q has no partner; each row should hold two ids", clip(l.ids.Name(row.U)))
		}
		u, knowsU := ids.Lookup(l.ids.Name(row.U))
		v, knowsV := ids.Lookup(l.ids.Name(row.V))
		pair := graph.Pair{U: u, V: v}
		switch {
		case !knowsU && !knowsV && t.doubtful && line == t.bodyLine:
			// a header after all
		case !knowsU || !knowsV:
			unknown := row.U
			if knowsU {
				unknown = row.V
			}
			return t.errorf(line, "the id %q is not in the sample; correct it, or give a roster that lists it with --nodes", clip(l.ids.Name(unknown)))
		case u == v || seen[pair.Sorted()]:
			repeats++
		default:
			pairs, seen[pair.Sorted()] = append(pairs, pair), true
		}
		return l.hold(t.name, 48)
	})
	if repeats > 0 {
		env.Warnf("%s: left out %d rows that repeat a pair or pair a node with itself", t.name, repeats)
	}
	return pairs, err
}
