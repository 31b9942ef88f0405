package netio

import (
	"context"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// ReadPairs reads a table of pairs of the samples' ids, with a column of groups if there are
// any. It returns each sample's pairs once, where and as they first stand. Of src it uses Group, Encoding and Stdin.
func ReadPairs(
	ctx context.Context, path string, samples []*sample.Sample, src Source, env run.Env,
) ([][]graph.Pair, error) {
	l, t, err := openBeside(ctx, path, tieTable, samples, src, env)
	if err != nil {
		return nil, err
	}
	defer t.close()
	l.Ignore = []string{"*"}
	schema, err := l.recogniseTies(t)
	if err != nil {
		return nil, err
	}
	find := l.finder(samples).node
	pairs, seen, repeats := make([][]graph.Pair, len(samples)), map[graph.Pair]bool{}, 0
	take := func(row tieRow) error {
		line := int(row.line)
		if row.V == nobody {
			return t.errorf(line, "%s has no partner; each row should hold two ids", l.show(row.U))
		}
		place, u, knowsU := find(row.U)
		_, v, knowsV := find(row.V)
		dyad := samples[0].Dyads().Canonical(row.Pair)
		switch {
		case !knowsU && !knowsV && t.mayBeHeader && line == t.bodyLine:
			// a header after all
		case !knowsU || !knowsV:
			unknown := row.U
			if knowsU {
				unknown = row.V
			}
			return t.errorf(line, "the id %s is not in the sample; correct it, "+
				"or give a roster that lists it with `nodes`", l.show(unknown))
		case u == v || seen[dyad]:
			repeats++
		default:
			pairs[place], seen[dyad] = append(pairs[place], graph.Pair{U: u, V: v}), true
		}
		return l.hold(t.name, 48)
	}
	_, _, err = l.readTieRows(ctx, t, schema, func(rows []tieRow, _ [][]byte) (err error) {
		for i := 0; i < len(rows) && err == nil; i++ {
			err = take(rows[i])
		}
		return err
	})
	if repeats > 0 {
		env.Warnf("%s: left out %d rows that repeat a pair or pair a node with itself", t.name, repeats)
	}
	return pairs, err
}
