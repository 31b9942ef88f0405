package statistic

import (
	"context"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// Modularity is that of the best partition found (Newman and Girvan 2004). It ignores direction.
var Modularity = &Term{
	about: about{name: "modularity", scale: Share, undefined: "there are no ties"},
	value: func(ctx context.Context, s *Subject) (float64, error) {
		community, err := s.Communities(ctx)
		if err != nil {
			return 0, err
		}
		return max(0, ModularityOf(s.Graph, community)), nil // one community for all has 0
	},
}

// ModularityOf returns the modularity of a partition, whose labels are below the number of nodes.
func ModularityOf(g *graph.Graph, community []int32) float64 {
	ends, inside, volumes := 2*float64(g.Ties()), 0, make([]float64, g.Nodes())
	for u := range graph.Node(g.Nodes()) {
		volumes[community[u]] += float64(g.Degree(u))
		for _, v := range g.Neighbors(u) {
			if community[u] == community[v] {
				inside++
			}
		}
	}
	byChance := 0.0
	for _, volume := range volumes {
		byChance += volume * volume / ends
	}
	return (float64(inside) - byChance) / ends
}

// Communities labels the nodes, from 0, with a partition of high modularity. It depends on the ties alone, not on
// the seed. The caller must not change it.
func (s *Subject) Communities(ctx context.Context) ([]int32, error) { return communities(ctx, s) }

var communities = shared(func(ctx context.Context, s *Subject) ([]int32, error) {
	offsets, neighbors := s.Graph.Rows()
	finest := &multigraph{offsets: offsets, neighbors: neighbors, volumes: s.Graph.Degrees()}
	community := finest.partition(ctx)
	return community, ctx.Err()
})

// multigraph is a graph whose nodes stand for communities of a finer one.
type multigraph struct {
	offsets   []int
	neighbors []graph.Node
	// weights count the ties behind each entry of neighbors. They are nil where all are 1.
	weights []int32
	// volumes sum the degrees behind each node.
	volumes []float64
}

// partition is the Louvain method (Blondel et al. 2008): move nodes, merge each community into a node, and repeat.
// On the way back it moves the nodes of each finer level again (Rotta and Noack 2011). Cost: about O(m).
func (g *multigraph) partition(ctx context.Context) []int32 {
	community := make([]int32, len(g.volumes))
	for v := range community {
		community[v] = int32(v)
	}
	g.moveNodes(ctx, community)
	count := compact(community)
	if count == len(community) || ctx.Err() != nil {
		return community
	}
	coarse := g.merged(community, count).partition(ctx)
	for v, c := range community {
		community[v] = coarse[c]
	}
	g.moveNodes(ctx, community)
	compact(community)
	return community
}

// moveNodes moves each node to the neighbouring community that gains most. Only the neighbours of a node that moved
// are visited again (Traag, Waltman and van Eck 2019).
func (g *multigraph) moveNodes(ctx context.Context, community []int32) {
	n := len(community)
	totals, queued, ends := make([]float64, n), make([]bool, n), 0.0
	for v, volume := range g.volumes {
		totals[community[v]] += volume
		queued[v], ends = true, ends+volume
	}
	ties := newTieCounter(n)
	queue := run.Env{}.Rand("communities", 0).Perm(n) // a ring
	for head, waiting, visits := 0, n, 0; waiting > 0 && (visits%4096 != 0 || ctx.Err() == nil); visits++ {
		v := queue[head]
		head, waiting, queued[v] = (head+1)%n, waiting-1, false
		ties.add(g, v, community)
		own, share := community[v], g.volumes[v]/ends
		totals[own] -= g.volumes[v]
		best, bestGain := own, float64(ties.counts[own])-share*totals[own]+1e-9
		for _, c := range ties.communities() {
			if gain := float64(ties.counts[c]) - share*totals[c]; gain > bestGain {
				best, bestGain = c, gain
			}
		}
		ties.reset()
		totals[best] += g.volumes[v]
		if community[v] = best; best == own {
			continue
		}
		for _, w := range g.neighbors[g.offsets[v]:g.offsets[v+1]] {
			if !queued[w] && community[w] != best {
				queue[(head+waiting)%n], queued[w] = int(w), true
				waiting++
			}
		}
	}
}

// merged returns the multigraph of the communities.
func (g *multigraph) merged(community []int32, count int) *multigraph {
	// Each community's members form a linked list.
	first, next := slices.Repeat([]int32{-1}, count), make([]int32, len(community))
	for v, c := range community {
		first[c], next[v] = int32(v), first[c]
	}
	coarse := &multigraph{offsets: make([]int, count+1), weights: []int32{}, volumes: make([]float64, count)}
	ties := newTieCounter(count)
	for c := range int32(count) {
		for v := first[c]; v >= 0; v = next[v] {
			ties.add(g, int(v), community)
			coarse.volumes[c] += g.volumes[v]
		}
		for _, other := range ties.communities() {
			if other != c {
				coarse.neighbors = append(coarse.neighbors, other)
				coarse.weights = append(coarse.weights, ties.counts[other])
			}
		}
		ties.reset()
		coarse.offsets[c+1] = len(coarse.neighbors)
	}
	return coarse
}

// compact renumbers the labels from 0, and returns how many there are.
func compact(labels []int32) (count int) {
	numbers := make([]int32, len(labels))
	for v, label := range labels {
		if numbers[label] == 0 {
			count++
			numbers[label] = int32(count)
		}
		labels[v] = numbers[label] - 1
	}
	return count
}

// tieCounter counts the ties from some nodes into each community.
type tieCounter struct {
	counts, met []int32
	distinct    int
}

func newTieCounter(communities int) *tieCounter {
	return &tieCounter{counts: make([]int32, communities), met: make([]int32, communities+1)}
}

func (t *tieCounter) add(g *multigraph, v int, community []int32) {
	counts, met, distinct := t.counts, t.met, t.distinct
	for at := g.offsets[v]; at < g.offsets[v+1]; at++ {
		c, weight := community[g.neighbors[at]], int32(1)
		if g.weights != nil {
			weight = g.weights[at]
		}
		met[distinct] = c
		distinct += int(uint32(counts[c]-1) >> 31) // 1 at the first tie, without a branch
		counts[c] += weight
	}
	t.distinct = distinct
}

func (t *tieCounter) communities() []int32 { return t.met[:t.distinct] }

func (t *tieCounter) reset() {
	for _, c := range t.communities() {
		t.counts[c] = 0
	}
	t.distinct = 0
}
