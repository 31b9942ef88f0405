package frontier

import (
	"cmp"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
)

// fresh counts the queries of nodes that nobody had named, from a place in the order on.
func (l *learnt) fresh(from int) (count int) {
	for _, named := range l.namedBefore[from:] {
		if named == 0 {
			count++
		}
	}
	return count
}

// opening returns how many of the first queries look more like picks from the population than from the frontier,
// and whether those are tied among themselves no more than a random sample would be.
func (l *learnt) opening(population float64) (length int, random bool) {
	const restartChance = 0.02
	named, queried := make([]bool, len(l.named)), make([]bool, len(l.named))
	var frontier, openEnds, evidence, best, among, expected float64
	for i, v := range l.order {
		unqueried := population - float64(i)
		among, expected = among+float64(l.namedBefore[i]), expected+openEnds/unqueried
		if chance := min(frontier/unqueried, 1-restartChance); named[v] {
			evidence += math.Log(chance / (1 - restartChance))
			frontier--
		} else {
			evidence += math.Log((1 - chance) / restartChance)
		}
		if evidence > best {
			// Hubs make the ties among a random sample vary far more than a Poisson count.
			best, length, random = evidence, i+1, among < 1.6*expected+4*math.Sqrt(expected+1)
		}
		queried[v], openEnds = true, openEnds-float64(l.namedBefore[i])
		for _, w := range l.Lists.Neighbors(v) {
			if !queried[w] {
				if openEnds++; !named[w] {
					named[w], frontier = true, frontier+1
				}
			}
		}
	}
	return length, random
}

// likelyOrder returns an order in which the queried nodes could have been found: breadth-first,
// from those with the least share of their ties to nodes that were not queried, the best connected first.
func (l *learnt) likelyOrder() []graph.Node {
	starts := slices.Clone(l.order)
	inside := func(v graph.Node) float64 { return float64(l.named[v]) / (l.Degrees[v] + 1) }
	slices.SortStableFunc(starts, func(u, v graph.Node) int { return cmp.Compare(inside(v), inside(u)) })
	order, waiting := make([]graph.Node, 0, len(starts)), slices.Clone(l.queried)
	add := func(v graph.Node) {
		if waiting[v] {
			waiting[v], order = false, append(order, v)
		}
	}
	next := 0
	for _, start := range starts {
		for add(start); next < len(order); next++ {
			for _, w := range l.Lists.Neighbors(order[next]) {
				add(w)
			}
		}
	}
	return order
}

// Order returns the queried nodes as they were first visited. The caller must not change it.
func (m *Model) Order() []graph.Node { return m.order }

// Seeds counts the queries at the start of the crawl, up to the first of a node that had been named.
func (m *Model) Seeds() int {
	if first := slices.IndexFunc(m.namedBefore, func(named int32) bool { return named > 0 }); first >= 0 {
		return first
	}
	return len(m.order)
}

// LevelByLevel reports whether the crawl queried most of what its earliest nodes named, as a breadth-first one does.
func (m *Model) LevelByLevel() bool {
	var named, queried int
	for _, v := range m.order {
		if named > len(m.order)/2 {
			break
		}
		for _, w := range m.Lists.Neighbors(v) {
			if named++; m.queried[w] {
				queried++
			}
		}
	}
	return float64(queried) >= 0.9*float64(min(named, len(m.order)-1))
}
