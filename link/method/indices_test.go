package method

import (
	"math"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/linktest"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestIndicesOnASmallGraph(t *testing.T) {
	// Egos 0 and 1, of degrees 3 and 2, name both 3 and 4; ego 2 names only 4.
	ties := []graph.Pair{{U: 0, V: 3}, {U: 0, V: 4}, {U: 0, V: 5}, {U: 1, V: 3}, {U: 1, V: 4}, {U: 2, V: 4}}
	s := design.Egos(graph.Numbered(graph.New(6, ties)), []graph.Node{0, 1, 2})
	for m, want := range map[link.Method]float64{
		CommonNeighbours: 2, ResourceAllocation: 1.0/3 + 1.0/2, AdamicAdar: 1/math.Log(3) + 1/math.Log(2), Jaccard: 2.0 / 3, DegreeProduct{}: 6,
	} {
		sampletest.Near(t, m.Name(), sampletest.Must(linktest.Fit(t, m, s).Score(t.Context(), []graph.Pair{{U: 3, V: 4}}))(t)[0].Score, want, 1e-12)
	}
}
