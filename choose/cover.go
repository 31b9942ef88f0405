package choose

import (
	"container/heap"
	"context"

	"github.com/unsample/unsample/graph"
)

// cover is a list of prizes. Each has a weight, and is won by choosing any one of its members.
type cover struct {
	eligible []bool
	weights  []float64
	// members are those of all prizes in turn, and ends says where each prize's stop.
	members []graph.Node
	ends    []int
}

func (c *cover) add(weight float64, members ...[]graph.Node) {
	before := len(c.members)
	for _, some := range members {
		for _, v := range some {
			if int(v) < len(c.eligible) && c.eligible[v] {
				c.members = append(c.members, v)
			}
		}
	}
	if len(c.members) > before {
		c.weights, c.ends = append(c.weights, weight), append(c.ends, len(c.members))
	}
}

// prizesByNode returns each node's prizes. Cost: O(members).
func (c *cover) prizesByNode() [][]int32 {
	counts, all := make([]int, len(c.eligible)), make([]int32, len(c.members))
	for _, v := range c.members {
		counts[v]++
	}
	prizes := make([][]int32, len(counts))
	for v, count := range counts {
		prizes[v], all = all[:0:count], all[count:]
	}
	start := 0
	for prize, end := range c.ends {
		for _, v := range c.members[start:end] {
			prizes[v] = append(prizes[v], int32(prize))
		}
		start = end
	}
	return prizes
}

// greedy picks, each time, the node that wins the most weight not yet won. That wins at least 1 − 1/e of the best
// (Nemhauser, Wolsey and Fisher 1978). Gains only fall, so a node is looked at again only when it is on top.
// Weights are divided by scale.
func (c *cover) greedy(ctx context.Context, top int, scale float64) (picks []Pick, err error) {
	prizes := c.prizesByNode()
	gain := func(v graph.Node) (sum float64) {
		for _, prize := range prizes[v] {
			sum += c.weights[prize]
		}
		return sum / scale
	}
	queue := rank(c.eligible, gain)
	for len(picks) < top && ctx.Err() == nil {
		best := &(*queue)[0]
		if now := gain(best.Node); now < best.Gain {
			best.Gain = now
			heap.Fix(queue, 0)
			continue
		}
		for _, prize := range prizes[best.Node] {
			c.weights[prize] = 0
		}
		picks = append(picks, heap.Pop(queue).(Pick))
	}
	return picks, ctx.Err()
}

// ranking is a heap with the highest gain on top, and of equal gains the lowest node.
type ranking []Pick

func rank(eligible []bool, gain func(graph.Node) float64) *ranking {
	var r ranking
	for v := range graph.Node(len(eligible)) {
		if eligible[v] {
			r = append(r, Pick{v, gain(v)})
		}
	}
	heap.Init(&r)
	return &r
}

func (r ranking) Len() int      { return len(r) }
func (r ranking) Swap(i, j int) { r[i], r[j] = r[j], r[i] }
func (r *ranking) Push(x any)   { *r = append(*r, x.(Pick)) }

func (r ranking) Less(i, j int) bool {
	return r[i].Gain > r[j].Gain || r[i].Gain == r[j].Gain && r[i].Node < r[j].Node
}

func (r *ranking) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}
