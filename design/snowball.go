package design

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Snowball sees every tie of seeds drawn at random, and of their neighbours.
var Snowball sample.Design = snowball{}

type snowball struct{}

func (snowball) Name() string { return "snowball" }

func (snowball) Traits() sample.Traits {
	return sample.Traits{
		Holds:        "every tie of a seed or of a seed's neighbour; `sampled` lists the seeds",
		Summary:      "%s around %s seeds among %s",
		Unobserved:   "neither is a seed or a seed's neighbour",
		DegreeMethod: "keeping the degrees seen in full and imputing the rest from the nodes that a single seed reached",
		ListsNodes:   true,
	}
}

func (snowball) Observed(s *sample.Sample, p graph.Pair) bool {
	near := SeedsNear(s)
	reached := func(v graph.Node) bool { return int(v) < len(near) && near[v] > 0 }
	return reached(p.U) || reached(p.V)
}

func (d snowball) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	return drawNodes(d, whole, rate, rng)
}

// SeedsNear counts, for each node, the seeds among itself and its neighbours.
// A node with any is reached: all its ties are known.
func SeedsNear(s *sample.Sample) []int32 {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) []int32 {
		near := make([]int32, s.Graph.Nodes())
		for _, seed := range s.Sampled() {
			near[seed]++
			for _, v := range s.Graph.Neighbors(seed) {
				near[v]++
			}
		}
		return near
	})
}
