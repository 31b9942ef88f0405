package impute

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
)

// margins are the hidden ties that the model expects of each node, as a tail or as a head.
type margins struct {
	*candidates
	// listed is the part among the candidates, and rest the other part. The last entry stands for all the nodes
	// that the sample does not list: nobody named them, so they are one class.
	listed, rest []float32
}

// newMargins shares out the ties that the scored pairs leave in proportion to the means that need no model.
func newMargins(c *candidates, asTail bool, means []float32, unlistedNodes int) *margins {
	m := &margins{candidates: c, listed: c.sums(len(means), asTail), rest: make([]float32, len(means))}
	if copy(m.rest, c.UnlistedIn); asTail {
		copy(m.rest, c.UnlistedOut)
	}
	total, scored := float64(unlistedNodes-1)*float64(means[len(means)-1]), 0.0
	for v, mean := range means {
		total, scored = total+float64(mean), scored+float64(m.listed[v]+m.rest[v])
	}
	const leastShare = 0.01
	share := float32(max(1-scored/max(total, 1e-9), leastShare))
	for v, mean := range means {
		m.rest[v] += share * mean
	}
	m.rest[len(means)-1] = means[len(means)-1]
	return m
}

// at returns a node's entry in a list whose last entry stands for all later nodes.
func at[T any](byNode []T, v graph.Node) T { return byNode[min(int(v), len(byNode)-1)] }

func (m *margins) expected(v graph.Node) float32 { return at(m.listed, v) + at(m.rest, v) }

// pick draws the partner of one of u's hidden ties, if that is among the candidates.
func (m *margins) pick(u graph.Node, rng *rand.Rand) (v graph.Node, found bool) {
	point := rng.Float32() * m.expected(u)
	if point < at(m.listed, u) {
		partners, chances := m.row(u)
		for i, chance := range chances {
			if point -= chance; point < 0 {
				return partners[i], true
			}
		}
	}
	return 0, false
}
