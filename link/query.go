package link

import (
	"context"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// Query says which pairs to list: the Pairs if there are any, or else All, or each node's best, or the Top.
// Its work can be shared out: Search each share, and Merge what they found, in order.
type Query struct {
	Top, PerNode int
	Pairs        []graph.Pair
	All          bool
	// Exhaustive has every pair scored in a search for the best, however many there are.
	Exhaustive bool
}

// Streams reports whether what the shares find, one after another, is the result already.
func (q Query) Streams() bool { return q.All || q.Pairs != nil }

// asking returns the model that searches as the query wants.
func (m *Model) asking(q Query) *Model {
	asked := *m
	asked.Exhaustive = m.Exhaustive || q.Exhaustive
	return &asked
}

// padded asks for enough more that known ties can be taken out.
func (m *Model) padded(q Query) Query {
	if known := m.Sample.Known(); known != nil && q.PerNode > 0 {
		q.PerNode = min(q.PerNode, m.listed) + int(slices.Max(known.Degrees()))
	} else if known != nil && q.Top > 0 {
		q.Top = int(min(int64(q.Top), m.Listable())) + known.Ties()
	}
	q.Top = int(min(int64(q.Top), m.Listable()))
	return q
}

func (m *Model) withoutKnown(links []Link) []Link {
	if m.Sample.Known() == nil {
		return links
	}
	return slices.DeleteFunc(links, func(l Link) bool { return m.Sample.IsKnown(l.U, l.V) })
}

// Search passes emit what one share of the work finds. If the query streams, emit must not keep a batch.
func (m *Model) Search(ctx context.Context, q Query, share run.Share, emit func([]Link) error) (err error) {
	var links []Link
	m = m.asking(q)
	switch q = m.padded(q); {
	case q.Pairs != nil:
		lo, hi := share.Span(len(q.Pairs))
		links, err = m.Score(ctx, q.Pairs[lo:hi])
	case q.All:
		return m.stream(ctx, share, func(links []Link) error { return emit(m.withoutKnown(links)) })
	case q.PerNode != 0:
		links, err = m.searchPerNode(ctx, q.PerNode, share)
	default:
		links, err = m.searchTop(ctx, q.Top, share)
	}
	if err != nil {
		return err
	}
	return emit(links)
}

// Merge makes the result of a query that does not stream from what all shares found, which it reuses.
func (m *Model) Merge(ctx context.Context, q Query, found []Link) (links []Link, err error) {
	m = m.asking(q)
	if links = ranked(found); q.PerNode == 0 {
		k := m.padded(q).Top
		if links = links[:min(k, len(links))]; m.shortlister() != nil && k > 0 {
			links, err = m.widenShortlist(ctx, links, k)
		}
		links = m.withoutKnown(links)
		return links[:min(q.Top, len(links))], err
	}
	if m.Sample.Known() == nil {
		return links, nil
	}
	better := make([]int, m.listed)
	return slices.DeleteFunc(m.withoutKnown(links), func(l Link) bool {
		better[l.U]++
		better[l.V]++
		wants := func(v graph.Node) bool { return better[v] <= q.PerNode && !m.Sample.IsSampled(v) }
		return !wants(l.U) && !wants(l.V)
	}), nil
}

// Run passes emit the result of a query, in one batch or, if it streams, in several.
func (m *Model) Run(ctx context.Context, q Query, emit func([]Link) error) error {
	if q.Streams() {
		return m.Search(ctx, q, run.Share{}, emit)
	}
	return m.Search(ctx, q, run.Share{}, func(found []Link) error {
		links, err := m.Merge(ctx, q, found)
		if err != nil {
			return err
		}
		return emit(links)
	})
}

func (m *Model) list(ctx context.Context, q Query) (links []Link, err error) {
	err = m.Run(ctx, q, func(all []Link) error {
		links = all
		return nil
	})
	return links, err
}

// Top returns the k best open pairs, the best first. Without direction, the lower node of
// each comes first. Equal scores go by node order. See Exact. Cost: O(nodes²) scores at
// worst, and far fewer for a Screener or a Shortlister; memory O(nodes + k).
func (m *Model) Top(ctx context.Context, k int) ([]Link, error) { return m.list(ctx, Query{Top: k}) }

// PerNode returns every pair that is among the k best open pairs of a non-respondent in it (of the one
// who would name, if ties are directed), once, in the order of Top. Cost: as Top; memory O(nodes · k).
func (m *Model) PerNode(ctx context.Context, k int) ([]Link, error) {
	return m.list(ctx, Query{PerNode: k})
}

// All passes every open pair to emit, in batches and in a fixed
// order. emit must not keep a batch. Memory: O(nodes) for each worker.
func (m *Model) All(ctx context.Context, emit func([]Link) error) error {
	return m.Run(ctx, Query{All: true}, emit)
}
