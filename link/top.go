package link

import (
	"context"
	"fmt"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
)

const linkBytes = 16

// affordList refuses a list of count links that would pass the memory budget.
func (m *Model) affordList(k int, count int64) error {
	if k < 0 {
		return fmt.Errorf("cannot list %d pairs; ask for 0 or more", k)
	}
	return m.env.Afford(fmt.Sprintf("a list of %d pairs", count), m.held+linkBytes*min(count, 1<<58),
		"ask for fewer, or stream every pair with `all`")
}

func (m *Model) searchTop(ctx context.Context, k int, share run.Share) ([]Link, error) {
	if err := m.affordList(k, int64(k)); err != nil || k == 0 {
		return nil, err
	}
	if shortlister := m.shortlister(); shortlister != nil {
		return m.topOfShortlist(ctx, shortlister, k, share)
	}
	return m.topAmong(ctx, m.candidates(), k, share)
}

// topAmong returns exactly the k best of a share of the pairs of the given nodes, which rise.
func (m *Model) topAmong(ctx context.Context, nodes []graph.Node, k int, share run.Share) ([]Link, error) {
	top := newSharedBest(k)
	tiles, sieves := m.tiles(nodes), m.sieves()
	progress := m.env.Start("ranking", len(tiles)*(len(tiles)+1)/2)
	defer progress.Done()
	err := par.For(ctx, m.env.Cores(), len(tiles), func(worker, i int) {
		defer progress.Add(int64(i + 1))
		if !share.Has(i) {
			return
		}
		rows, floor := tiles[i], top.merge(nil)
		var found []Link
		for j, cols := range tiles[:i+1] {
			bound := rows.reach * cols.reach
			if bound < floor.Score || ctx.Err() != nil {
				break
			}
			if !couldBeat(floor, bound, rows.least, cols.least) {
				continue
			}
			sieves.Get(worker).sift(rows.nodes, cols, func(int) Link { return floor }, func(_ int, v graph.Node, l Link) {
				if j == i && v != l.V {
					return // a tile against itself meets each pair twice
				}
				if found = append(found, l); len(found) == 256 {
					floor, found = top.merge(found), found[:0]
				}
			})
			floor, found = top.merge(found), found[:0]
		}
	})
	if err != nil {
		return nil, err
	}
	return ranked(top.heap), nil
}

func (m *Model) searchPerNode(ctx context.Context, k int, share run.Share) ([]Link, error) {
	nodes := m.listed - len(m.Sample.Sampled())
	k = min(k, max(0, nodes-1))
	if err := m.affordList(k, int64(k)*int64(nodes)); err != nil || k == 0 {
		return nil, err
	}
	if shortlister := m.shortlister(); shortlister != nil {
		return m.perNodeOfShortlist(ctx, shortlister, k, share)
	}
	links := make([]Link, k*nodes)
	tiles, sieves, reach := m.tiles(m.candidates()), m.sieves(), reachOf(m.Scorer)
	progress := m.env.Start("ranking", len(tiles))
	defer progress.Done()
	err := par.For(ctx, m.env.Cores(), len(tiles), func(worker, i int) {
		defer progress.Add(1)
		if !share.Has(i) {
			return
		}
		rows := tiles[i].nodes
		tops, reaches := make([]best, len(rows)), make([]float64, len(rows))
		for row, v := range rows {
			start := k * (i*len(tiles[0].nodes) + row)
			tops[row], reaches[row] = best{k: k, heap: links[start : start : start+k]}, reach(v)
		}
		for _, cols := range tiles {
			open := false
			for row := 0; row < len(rows) && !open; row++ {
				open = reaches[row]*cols.reach >= tops[row].floor().Score
			}
			if !open || ctx.Err() != nil {
				break
			}
			sieves.Get(worker).sift(rows, cols,
				func(row int) Link { return tops[row].floor() },
				func(row int, _ graph.Node, l Link) { tops[row].offer(l) })
		}
	})
	return filled(links), err
}
