package link

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
)

// ListedPerSought is about how many pairs a shortlist that is not Complete holds for each that is sought.
const ListedPerSought = 40

const (
	// mostExhaustive is the most pairs that are all scored when a Shortlister could spare that.
	mostExhaustive = 1_000_000
	// leastSought keeps the search for a short list wide enough.
	leastSought = 4000
	// starPairs is how many pairs go to scoring the very best nodes against everyone.
	starPairs = 300_000
)

// coreSize returns how many nodes of the core, and of the best pairs so far, have all their pairs scored.
func coreSize(k int) int { return int(min(1600, 6*math.Sqrt(float64(max(k, leastSought))))) }

func (m *Model) shortlister() Shortlister {
	if shortlister, ok := m.Scorer.(Shortlister); ok && !m.Exhaustive && m.Listable() > mostExhaustive {
		return shortlister
	}
	return nil
}

// Exact reports whether Top and PerNode are sure to find the best scores. They
// are not when there are so many pairs that only a shortlist is scored.
func (m *Model) Exact() bool { return m.shortlister() == nil || m.shortlister().Complete() }

// scorePartners scores every node against the partners that a list gives it, and passes each node's links to found.
func (m *Model) scorePartners(ctx context.Context, share run.Share, newPartners func() func(graph.Node) []graph.Node,
	found func(worker, place int, links []Link),
) error {
	type scratch struct {
		partners func(graph.Node) []graph.Node
		pairs    []graph.Pair
		ends     []int
		scores   []float64
		links    []Link
	}
	nodes := m.candidates()
	local := par.NewLocal(m.env.Cores(), func() *scratch { return &scratch{partners: newPartners()} })
	progress := m.env.Start("ranking", len(nodes))
	defer progress.Done()
	const span = 256
	return par.Spans(ctx, m.env.Cores(), len(nodes), span, func(worker, lo, hi int) {
		defer progress.Add(int64(hi - lo))
		if !share.Has(lo / span) {
			return
		}
		s := local.Get(worker)
		for next := lo; next < hi && ctx.Err() == nil; {
			first := next
			for s.pairs, s.ends = s.pairs[:0], s.ends[:0]; next < hi && len(s.pairs) < 1<<14; next++ {
				for _, v := range s.partners(nodes[next]) {
					s.pairs = append(s.pairs, m.Open.Canonical(graph.Pair{U: nodes[next], V: v}))
				}
				s.ends = append(s.ends, len(s.pairs))
			}
			s.scores = resize(s.scores, len(s.pairs))
			m.Scorer.Pairs(s.scores, s.pairs)
			at := 0
			for i, end := range s.ends {
				for s.links = s.links[:0]; at < end; at++ {
					s.links = append(s.links, Link{s.pairs[at], s.scores[at]})
				}
				found(worker, first+i, s.links)
			}
		}
	})
}

func (m *Model) topOfShortlist(ctx context.Context, shortlister Shortlister, k int, share run.Share) ([]Link, error) {
	list, err := shortlister.Shortlist(ctx, max(k, leastSought), false, m.env)
	if err != nil {
		return nil, err
	}
	top := newSharedBest(k)
	floors := par.NewLocal(m.env.Cores(), func() *Link { return &Link{Score: math.Inf(-1)} })
	err = m.scorePartners(ctx, share, list.NewPartners, func(worker, _ int, links []Link) {
		floor := floors.Get(worker)
		if links = slices.DeleteFunc(links, func(l Link) bool { return l.Score < floor.Score }); len(links) > 0 {
			*floor = top.merge(links)
		}
	})
	return top.heap, err
}

// core returns about so many of the nodes that are likeliest to pair well with anyone, of each mode.
func (m *Model) core(count int) []graph.Node {
	all := m.shortlister().Core()
	if m.Sample.Mode == nil {
		return all[:min(count, len(all))]
	}
	var taken [2]int
	return slices.DeleteFunc(all, func(v graph.Node) bool {
		taken[m.Sample.Mode.Level(v)]++
		return taken[m.Sample.Mode.Level(v)] > count
	})
}

// widenShortlist adds to the best of a shortlist all pairs of the core and of the nodes that did best, since good
// pairs cluster. It then scores the stars against everyone, since a hub pairs well even with nodes far from it.
func (m *Model) widenShortlist(ctx context.Context, links []Link, k int) ([]Link, error) {
	chosen := map[graph.Node]bool{}
	for _, l := range links {
		if len(chosen) < coreSize(k) {
			chosen[l.U], chosen[l.V] = true, true
		}
	}
	var blocks []block
	for core := coreSize(k); blocks == nil; core *= 2 {
		nodes := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(m.core(core), maps.Keys(chosen)))))
		if blocks = m.Open.blocks(nodes); core >= m.listed {
			break
		} else if len(links) < k && pairsIn(blocks) < 2*k { // too few to fill the list
			blocks = nil
		}
	}
	links, err := m.improve(ctx, links, k, blocks)
	if err != nil || len(links) == 0 {
		return nil, err
	}
	return m.improve(ctx, links, k, m.starBlocks(links))
}

func pairsIn(blocks []block) (pairs int) {
	for _, b := range blocks {
		pairs += len(b.rows) * len(b.cols)
	}
	return pairs
}

// improve returns the k best of some ranked links and the pairs of some blocks.
func (m *Model) improve(ctx context.Context, links []Link, k int, blocks []block) ([]Link, error) {
	top := &sharedBest{best: best{k: 2 * k}, listed: links} // two stars meet twice
	if len(links) == k {
		top.least = &links[k-1]
	}
	err := m.offerBlocks(ctx, top, blocks, run.Share{})
	links = ranked(append(links, top.heap...))
	return links[:min(k, len(links))], err
}

// starBlocks returns the pairs of the nodes that stand most often in a list.
func (m *Model) starBlocks(links []Link) (blocks []block) {
	times := map[graph.Node]int{}
	for _, l := range links {
		times[l.U]++
		times[l.V]++
	}
	stars := slices.SortedFunc(maps.Keys(times), func(u, v graph.Node) int { return cmp.Or(times[v]-times[u], int(u-v)) })
	stars = slices.Sorted(slices.Values(stars[:min(len(stars), max(2, starPairs/m.listed))]))
	among := func(nodes []graph.Node) []graph.Node { return graph.Common(nil, stars, nodes) }
	for _, b := range m.Open.blocks(m.nodes()) {
		if blocks = append(blocks, block{rows: among(b.rows), cols: b.cols}); !b.triangular {
			blocks = append(blocks, block{rows: b.rows, cols: among(b.cols)})
		}
	}
	return filledBlocks(blocks...)
}

// perNodeOfShortlist scores each node against its partners and the head of the core.
func (m *Model) perNodeOfShortlist(ctx context.Context, shortlister Shortlister, k int, share run.Share) ([]Link, error) {
	list, err := shortlister.Shortlist(ctx, k, true, m.env)
	if err != nil {
		return nil, err
	}
	core := m.core(k + 8)
	links := make([]Link, k*len(m.candidates()))
	if err := m.scorePartners(ctx, share, func() func(graph.Node) []graph.Node {
		partners := list.NewPartners()
		var all []graph.Node
		return func(u graph.Node) []graph.Node {
			all = append(append(all[:0], core...), partners(u)...)
			slices.Sort(all)
			return slices.DeleteFunc(slices.Compact(all), func(v graph.Node) bool { return !m.Open.Has(u, v) })
		}
	}, func(_, place int, found []Link) {
		top := best{k: k, heap: links[place*k : place*k : (place+1)*k]}
		for _, l := range found {
			top.offer(l)
		}
	}); err != nil {
		return nil, err
	}
	return filled(links), nil
}

// Promising passes emit about so many of the likeliest open pairs, each once, if the model has a shortlist and
// several times as many pairs. emit may be called from several workers at once, in any order, and must not keep its argument.
func (m *Model) Promising(ctx context.Context, about int, emit func(worker int, links []Link)) (used bool, err error) {
	shortlister, ok := m.Scorer.(Shortlister)
	if !ok || m.Listable() <= 3*int64(about) {
		return false, nil
	}
	list, err := shortlister.Shortlist(ctx, par.Count(about, ListedPerSought), false, m.env)
	if err != nil {
		return true, err
	}
	return true, m.scorePartners(ctx, run.Share{}, list.NewPartners, func(worker, _ int, links []Link) { emit(worker, links) })
}
