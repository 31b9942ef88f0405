package link

import (
	"context"
	"fmt"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// linkBytes covers a listed link, and its copies while a search merges what it found.
const linkBytes = 3 * 16

// affordList refuses a list of count links that would pass the memory budget, on top of what is held.
func affordList(k int, count, held int64, env run.Env) error {
	if k < 0 {
		return run.OptionErrorf("", "cannot list %d pairs; ask for 0 or more", k)
	}
	return env.Afford(fmt.Sprintf("a list of %d pairs", count), held+linkBytes*min(count, 1<<56),
		"ask for fewer, or stream every pair with `all`")
}

// Afford refuses, before any fit, a method and a query of each group that would together pass the memory budget.
func Afford(method Method, samples []*sample.Sample, queries []Query, env run.Env) error {
	cost, err := affordFit(method, samples, env)
	if err != nil {
		return err
	}
	count := int64(0)
	for g, q := range queries {
		s := samples[g]
		if wanted := float64(q.Top); !q.Streams() {
			if q.PerNode != 0 {
				wanted = float64(q.PerNode) * float64(s.Graph.Nodes()-len(s.Sampled()))
			}
			count += int64(min(wanted, s.Dyads().Count(s.Graph.Nodes())))
		}
	}
	return affordList(0, count, cost.Bytes, env)
}

func (m *Model) searchTop(ctx context.Context, k int, share run.Share) ([]Link, error) {
	if err := affordList(k, int64(k), m.held, m.env); err != nil || k == 0 {
		return nil, err
	}
	if shortlister := m.shortlister(); shortlister != nil {
		return m.topOfShortlist(ctx, shortlister, k, share)
	}
	top := newSharedBest(k)
	err := m.offerBlocks(ctx, top, m.Open.blocks(m.nodes()), share)
	return top.heap, err
}

// offerBlocks offers a share of the open pairs of some blocks, and passes over only those that could not get in.
func (m *Model) offerBlocks(ctx context.Context, top *sharedBest, blocks []block, share run.Share) error {
	type strip struct {
		rows tile
		cols []tile
		// triangular says that the last of cols is rows.
		triangular bool
	}
	var strips []strip
	tiles := 0
	for _, b := range blocks {
		rows, cols := m.tilesOf(b)
		for i := range rows {
			s := strip{rows[i], cols, b.triangular}
			if b.triangular {
				s.cols = cols[:i+1]
			}
			strips, tiles = append(strips, s), tiles+len(s.cols)
		}
	}
	sieves, progress := m.sieves(), m.env.Start("ranking", tiles)
	defer progress.Done()
	return par.For(ctx, m.env.Cores(), len(strips), func(worker, i int) {
		s, floor := strips[i], top.merge(nil)
		defer progress.Add(int64(len(s.cols)))
		var found []Link
		for j, cols := range s.cols {
			bound := s.rows.bound * cols.bound
			if !share.Has(i) || bound < floor.Score || ctx.Err() != nil {
				break
			}
			if !couldBeat(floor, bound, s.rows.least, cols.least) {
				continue
			}
			sieves.Get(worker).sift(s.rows.nodes, cols, func(int) Link { return floor }, func(_ int, v graph.Node, l Link) {
				if s.triangular && j == len(s.cols)-1 && v != l.V {
					return // a tile against itself meets each pair twice
				}
				if found = append(found, l); len(found) == 256 {
					floor, found = top.merge(found), found[:0]
				}
			})
			floor, found = top.merge(found), found[:0]
		}
	})
}

func (m *Model) searchPerNode(ctx context.Context, k int, share run.Share) (links []Link, err error) {
	k = min(k, m.listed-1)
	if err := affordList(k, int64(k)*int64(m.listed-len(m.Sample.Sampled())), m.held, m.env); err != nil || k == 0 {
		return nil, err
	}
	if shortlister := m.shortlister(); shortlister != nil {
		return m.perNodeOfShortlist(ctx, shortlister, k, share)
	}
	links = make([]Link, k*(m.listed-len(m.Sample.Sampled())))
	rest := links
	for _, b := range m.Open.rows(m.nodes()) {
		if err := m.bestOfRows(ctx, rest, b, k, share); err != nil {
			return nil, err
		}
		rest = rest[k*len(b.rows):]
	}
	return filled(links), nil
}

// bestOfRows puts the k best open pairs of a share of a block's rows in dst, which has k places for each.
func (m *Model) bestOfRows(ctx context.Context, dst []Link, b block, k int, share run.Share) error {
	rowTiles, colTiles := m.tilesOf(b)
	sieves, boundOf := m.sieves(), boundsOf(m.Scorer)
	progress := m.env.Start("ranking", len(rowTiles))
	defer progress.Done()
	return par.For(ctx, m.env.Cores(), len(rowTiles), func(worker, i int) {
		defer progress.Add(1)
		if !share.Has(i) {
			return
		}
		rows := rowTiles[i].nodes
		tops, bounds := make([]best, len(rows)), make([]float64, len(rows))
		for row, v := range rows {
			start := k * (i*len(rowTiles[0].nodes) + row)
			tops[row], bounds[row] = best{k: k, heap: dst[start : start : start+k]}, boundOf(v)
		}
		for _, cols := range colTiles {
			open := false
			for row := 0; row < len(rows) && !open; row++ {
				open = bounds[row]*cols.bound >= tops[row].floor().Score
			}
			if !open || ctx.Err() != nil {
				break
			}
			sieves.Get(worker).sift(rows, cols,
				func(row int) Link { return tops[row].floor() },
				func(row int, _ graph.Node, l Link) { tops[row].offer(l) })
		}
	})
}
