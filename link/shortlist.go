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

const (
	// mostExhaustive is the most pairs that are all scored when a Shortlister could spare that.
	mostExhaustive = 12_000_000
	// coreNodes and leadingNodes are how many nodes of the core, and of the best
	// pairs so far, then have all their pairs scored.
	coreNodes, leadingNodes = 1600, 1200
	// starPairs is how many pairs go to scoring the very best nodes against everyone.
	starPairs = 2_000_000
)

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
func (m *Model) scorePartners(ctx context.Context, share run.Share, newPartners func() func(graph.Node) []graph.Node, found func(worker, place int, links []Link)) error {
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
					s.pairs = append(s.pairs, graph.Pair{U: nodes[next], V: v}.Sorted())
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
	list, err := shortlister.Shortlist(ctx, k, false, m.env)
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

// widenShortlist adds to the best of a shortlist all pairs of the core and of the nodes that did best, since good pairs cluster.
func (m *Model) widenShortlist(ctx context.Context, links []Link, k int) ([]Link, error) {
	// Enough core nodes to fill the list, if the shortlist has not.
	core := coreNodes
	if len(links) < k {
		core = max(coreNodes, int(math.Sqrt(2*float64(k)))+2)
	}
	chosen := map[graph.Node]bool{}
	for _, l := range links {
		if len(chosen) < leadingNodes {
			chosen[l.U], chosen[l.V] = true, true
		}
	}
	nodes := m.shortlister().Core()
	nodes = slices.AppendSeq(nodes[:min(core, len(nodes))], maps.Keys(chosen))
	slices.Sort(nodes)
	more, err := m.topAmong(ctx, slices.Compact(nodes), k, run.Share{})
	if err != nil {
		return nil, err
	}
	links = ranked(append(links, more...))[:k]
	more, err = m.topOfStars(ctx, links)
	return ranked(append(links, more...))[:k], err
}

// topOfStars scores against everyone the nodes that stand most often in the
// list, since a hub pairs well even with nodes that share no ego with it. It
// returns the pairs that beat the last of the list.
func (m *Model) topOfStars(ctx context.Context, links []Link) ([]Link, error) {
	times := map[graph.Node]int{}
	for _, l := range links {
		times[l.U]++
		times[l.V]++
	}
	stars := slices.SortedFunc(maps.Keys(times), func(u, v graph.Node) int { return cmp.Or(times[v]-times[u], int(u-v)) })
	nodes := m.candidates()
	stars = stars[:min(len(stars), max(2, starPairs/len(nodes)))]
	top, sieves := newSharedBest(len(links)), m.sieves()
	top.merge(links)
	err := par.Spans(ctx, m.env.Cores(), len(nodes), 2048, func(worker, lo, hi int) {
		var found []Link
		floor := links[len(links)-1]
		sieves.Get(worker).sift(stars, tile{nodes[lo:hi], math.Inf(1), nodes[lo]}, func(int) Link { return floor }, func(row int, v graph.Node, l Link) {
			_, known := slices.BinarySearchFunc(links, l, Link.Compare)
			if !known && (stars[row] < v || !slices.Contains(stars, v)) {
				found = append(found, l)
			}
		})
		top.merge(found)
	})
	return top.heap, err
}

// perNodeOfShortlist scores each node against its partners and the head of the core.
func (m *Model) perNodeOfShortlist(ctx context.Context, shortlister Shortlister, k int, share run.Share) ([]Link, error) {
	list, err := shortlister.Shortlist(ctx, k, true, m.env)
	if err != nil {
		return nil, err
	}
	core := shortlister.Core()
	core = slices.Sorted(slices.Values(core[:min(len(core), k+8)]))
	links := make([]Link, k*len(m.candidates()))
	if err := m.scorePartners(ctx, share, func() func(graph.Node) []graph.Node {
		partners := list.NewPartners()
		var all []graph.Node
		return func(u graph.Node) []graph.Node {
			all = append(append(all[:0], core...), partners(u)...)
			slices.Sort(all)
			return slices.DeleteFunc(slices.Compact(all), func(v graph.Node) bool { return v == u })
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

// Promising passes emit the pairs on the shortlist of a search for the top k, if
// the model has so many pairs that it uses one. emit may be called from several
// workers at once, in any order, and must not keep its argument.
func (m *Model) Promising(ctx context.Context, k int, emit func(worker int, links []Link)) (used bool, err error) {
	shortlister := m.shortlister()
	if shortlister == nil {
		return false, nil
	}
	list, err := shortlister.Shortlist(ctx, k, false, m.env)
	if err != nil {
		return true, err
	}
	return true, m.scorePartners(ctx, run.Share{}, list.NewPartners, func(worker, _ int, links []Link) { emit(worker, links) })
}
