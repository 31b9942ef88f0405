package link

import (
	"context"
	"math"
	"sort"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
)

// band is a few rows of a block, with the place of its first pair among those of all bands.
type band struct {
	block
	start int64
}

// bands cuts the open pairs into tasks, and returns how many pairs they hold.
func (m *Model) bands() (bands []band, pairs int64) {
	for _, b := range m.Open.blocks(m.nodes()) {
		height := max(1, min(64, (1<<18)/len(b.cols)))
		for lo := 0; lo < len(b.rows); lo += height {
			part := block{b.rows[lo:min(lo+height, len(b.rows))], b.cols, b.triangular}
			if b.triangular {
				part.cols = b.cols[lo:]
			}
			bands = append(bands, band{part, pairs})
			pairs += int64(len(part.rows)) * int64(len(part.cols))
		}
	}
	return bands, pairs
}

// stream passes emit a share of all open pairs.
func (m *Model) stream(ctx context.Context, share run.Share, emit func([]Link) error) error {
	type buffers struct {
		scores []float64
		links  []Link
	}
	scratch := par.NewLocal[buffers](m.env.Cores(), nil)
	progress := m.env.Start("scoring", int(m.Listable())/max(1, share.Of))
	defer progress.Done()
	const whole = math.MaxInt32
	bands, pairs := m.bands()
	bandAt := func(part int) int {
		return sort.Search(len(bands), func(i int) bool { return float64(bands[i].start)/float64(pairs) >= float64(part)/whole })
	}
	lo, hi := share.Span(whole)
	bands = bands[bandAt(lo):bandAt(hi)]
	return par.Ordered(ctx, m.env.Cores(), len(bands), func(worker, task int) []Link {
		s, b := scratch.Get(worker), bands[task]
		s.scores, s.links = resize(s.scores, len(b.rows)*len(b.cols)), s.links[:0]
		m.Scorer.Block(s.scores, b.rows, b.cols)
		for i, u := range b.rows {
			for j, v := range b.cols {
				if b.triangular && j > i || !b.triangular && m.Open.Has(u, v) {
					s.links = append(s.links, Link{m.Open.Canonical(graph.Pair{U: u, V: v}), s.scores[i*len(b.cols)+j]})
				}
			}
		}
		return s.links
	}, func(links []Link) error {
		progress.Add(int64(len(links)))
		return emit(links)
	})
}
