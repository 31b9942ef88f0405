// Package ergm fits an exponential random graph model of edges and geometrically
// weighted edgewise shared partners (GWESP; Hunter 2007) to an ego sample.
package ergm

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
)

// Decay is GWESP's fixed decay.
const Decay = 0.5

// Vector holds a value for the edges term and one for GWESP.
type Vector [2]float64

// fading[s] is (1 − e^−Decay)^s: what one more partner adds to a tie that has s.
var fading = func() (powers [64]float64) {
	for s := range len(powers) - 1 {
		powers[s] = math.Pow(1-math.Exp(-Decay), float64(s))
	}
	return powers
}()

var saturated = math.Exp(Decay)

// Chain is a Metropolis-Hastings chain that changes only the pairs among some nodes.
type Chain struct {
	// Rows is the adjacency matrix, a bit an entry and Words words a row.
	Rows  []uint64
	Words int
	Free  []graph.Node
	// Ties are those among the free nodes.
	Ties  []graph.Pair
	Stats Vector
}

// NewChain starts at a graph that has no tie among the free nodes, or in which all nodes are free.
func NewChain(g *graph.Graph, free []graph.Node) *Chain {
	c := &Chain{Words: (g.Nodes() + 63) / 64, Free: free}
	c.Rows = make([]uint64, c.Words*g.Nodes())
	for tie := range g.All() {
		c.Stats[0]++
		c.Stats[1] += c.Change(tie.U, tie.V)
		if c.toggle(tie.U, tie.V); len(free) == g.Nodes() {
			c.Ties = append(c.Ties, tie)
		}
	}
	return c
}

// Clone returns an independent copy.
func (c *Chain) Clone() *Chain {
	return &Chain{slices.Clone(c.Rows), c.Words, c.Free, slices.Clone(c.Ties), c.Stats}
}

func (c *Chain) row(v graph.Node) []uint64 { return c.Rows[int(v)*c.Words:][:c.Words] }

func (c *Chain) has(u, v graph.Node) bool { return c.row(u)[v>>6]>>(v&63)&1 == 1 }

func (c *Chain) toggle(u, v graph.Node) {
	c.row(u)[v>>6] ^= 1 << (v & 63)
	c.row(v)[u>>6] ^= 1 << (u & 63)
}

// Change returns how much higher GWESP is with the tie than without it.
// Cost: O(nodes/64) for each shared partner, and once more.
func (c *Chain) Change(u, v graph.Node) (change float64) {
	const negligible = 16 // partners beyond this add under 10⁻⁶
	a, b, partners, own := c.row(u), c.row(v), 0, 0
	if c.has(u, v) {
		own = 1
	}
	for w, word := range a {
		for both := word & b[w]; both != 0; both &= both - 1 {
			withU, withV := -own, -own
			for i, x := range c.row(graph.Node(64*w + bits.TrailingZeros64(both))) {
				withU, withV = withU+bits.OnesCount64(x&a[i]), withV+bits.OnesCount64(x&b[i])
			}
			change += fading[min(withU, negligible)] + fading[min(withV, negligible)]
			partners++
		}
	}
	return change + saturated*(1-fading[min(partners, negligible)])
}

// Run takes steps that propose, equally often, to add a random pair or to remove a
// random tie. It gives up if the chain passes mostTies, which it then reports.
func (c *Chain) Run(ctx context.Context, theta Vector, steps, mostTies int, rng *rand.Rand) (exploded bool) {
	n := uint64(len(c.Free))
	logPairs := math.Log(float64(n) * float64(n-1) / 2)
	// Odds change slowly with the count of ties, so the logarithm is kept until that changes.
	logged, logTies := -1, 0.0
	logOf := func(ties int) float64 {
		if ties != logged {
			logged, logTies = ties, math.Log(float64(ties))
		}
		return logTies
	}
	for step := range steps {
		if step%4096 == 0 && (len(c.Ties) > mostTies || ctx.Err() != nil) {
			break
		}
		draw := rng.Uint64()
		if draw&1 == 0 {
			i, j := draw>>32*n>>32, uint64(uint32(draw))*(n-1)>>32
			if j >= i {
				j++
			}
			if u, v := c.Free[i], c.Free[j]; !c.has(u, v) {
				if change := c.Change(u, v); theta[0]+theta[1]*change+logPairs-logOf(len(c.Ties)+1)+rng.ExpFloat64() > 0 {
					c.toggle(u, v)
					c.Ties, c.Stats = append(c.Ties, graph.Pair{U: u, V: v}), Vector{c.Stats[0] + 1, c.Stats[1] + change}
				}
			}
		} else if last := len(c.Ties) - 1; last >= 0 {
			at := draw >> 32 * uint64(last+1) >> 32
			tie := c.Ties[at]
			if change := c.Change(tie.U, tie.V); -theta[0]-theta[1]*change-logPairs+logOf(last+1)+rng.ExpFloat64() > 0 {
				c.toggle(tie.U, tie.V)
				c.Ties[at] = c.Ties[last]
				c.Ties, c.Stats = c.Ties[:last], Vector{c.Stats[0] - 1, c.Stats[1] - change}
			}
		}
	}
	return len(c.Ties) > mostTies
}
