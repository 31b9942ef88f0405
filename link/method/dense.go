package method

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/sample"
)

// dense holds a score for every pair of non-egos, for the methods that are quadratic by nature.
type dense struct {
	// Nodes are the non-egos, and Places their rows in Scores.
	Nodes  []graph.Node
	Places []int32
	// Only the upper triangle is read.
	Scores kernel.Matrix
}

func newDense(s *sample.Sample) *dense {
	nodes := s.Unsampled(s.Population())
	return &dense{nodes, placesOf(nodes, s.Population()), kernel.NewMatrix(len(nodes), len(nodes))}
}

// placesOf returns each listed node's place in the list.
func placesOf(nodes []graph.Node, population int) []int32 {
	places := make([]int32, population)
	for place, v := range nodes {
		places[v] = int32(place)
	}
	return places
}

func (d *dense) score(u, v graph.Node) float64 {
	return float64(d.Scores.Row(int(d.Places[u]))[d.Places[v]])
}

func (d *dense) Pairs(dst []float64, pairs []graph.Pair) { byPair(d.score).Pairs(dst, pairs) }

func (d *dense) Block(dst []float64, rows, cols []graph.Node) { byPair(d.score).Block(dst, rows, cols) }

// quadratic returns the cost of the given bytes for each entry of an N × N matrix.
func quadratic(s *sample.Sample, bytesEach float64) (link.Cost, error) {
	side := float64(kernel.Pad(s.Population()))
	bytes := int64(math.Min(bytesEach*side*side, 1<<62)) + 64*int64(s.Graph.Ties())
	return link.Cost{Bytes: bytes, Cheaper: "use `method=auto` or `method=se`"}, nil
}

// byPair makes a Scorer of a function of two nodes, the lower first.
type byPair func(u, v graph.Node) float64

func (f byPair) Pairs(dst []float64, pairs []graph.Pair) {
	for i, p := range pairs {
		dst[i] = f(min(p.U, p.V), max(p.U, p.V))
	}
}

func (f byPair) Block(dst []float64, rows, cols []graph.Node) {
	for i, u := range rows {
		for j, v := range cols {
			dst[i*len(cols)+j] = f(min(u, v), max(u, v))
		}
	}
}
