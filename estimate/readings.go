package estimate

import (
	"context"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// reading holds design-based estimates from one set of egos. Several estimate the
// same total in different ways, and their disagreements show how that set is unusual.
type reading struct {
	// Ties: each credited mostly to its less named end; by the egos' degrees; and between egos.
	ties, tiesByDegree, tiesAmongEgos float64
	// Wedges: from every node's degree, known or estimated; at egos; and with two egos or more.
	wedges, wedgesAtEgos, wedgesOfTwo float64
	// Triangles with two egos or more, and with one or more, each over its chance.
	trianglesOfTwo, trianglesOfOne float64
	assortativity                  float64
}

// chances are the probabilities that a set of nodes holds egos, for n drawn from a population.
type chances struct{ n, population float64 }

// of returns the chance that given nodes, so many of them egos and so many not, are just that.
func (c chances) of(egos, others int) float64 {
	p := 1.0
	for i := range egos + others {
		if i < egos {
			p *= max(0, c.n-float64(i)) / (c.population - float64(i))
		} else {
			p *= max(0, c.population-c.n-float64(i-egos)) / (c.population - float64(i))
		}
	}
	return p
}

func (c chances) twoOfThree() float64 { return c.of(3, 0) + 3*c.of(2, 1) }
func (c chances) oneOfThree() float64 { return 1 - c.of(0, 3) }

// read takes a reading, apart from triangles, of a graph that has at least the ties of its egos. Cost: O(nodes + those ties).
func read(g *graph.Graph, egos []graph.Node, isEgo func(graph.Node) bool) (r reading) {
	c := chances{float64(len(egos)), float64(g.Nodes())}
	// named holds twice the number of egos tied to each node, plus 1 for an ego.
	named := make([]int32, g.Nodes())
	for _, ego := range egos {
		named[ego]++
		for _, v := range g.Neighbors(ego) {
			named[v] += 2
		}
	}
	p, pAfterOne := c.n/(c.population-1), max(c.n-1, 0.5)/(c.population-2)
	for v, count := range named {
		x := float64(count >> 1)
		if !isEgo(graph.Node(v)) {
			r.wedges, r.wedgesOfTwo = r.wedges+x*(x-1)/2/(p*pAfterOne), r.wedgesOfTwo+x*(x-1)/2
		}
	}
	var ends, sum, squares, products float64
	for _, ego := range egos {
		d, x := float64(g.Degree(ego)), float64(named[ego]>>1)
		r.tiesByDegree, r.tiesAmongEgos = r.tiesByDegree+d/2, r.tiesAmongEgos+x/2
		r.wedgesAtEgos, r.wedgesOfTwo = r.wedgesAtEgos+d*(d-1)/2, r.wedgesOfTwo+x*(x-1)/2+x*(d-x)
		for _, v := range g.Neighbors(ego) {
			others := float64(named[v]>>1 - 1)
			further := others / pAfterOne
			own, degree, square := x, 1+further, 1+3*further+further*(others-1)/pAfterOne
			if named[v]&1 == 1 {
				own, degree = x-1, float64(g.Degree(v))
				square = degree * degree
			}
			credit := design.Credit(own, others)
			r.ties += credit
			ends, sum, squares, products = ends+2*credit, sum+credit*(d+degree), squares+credit*(d*d+square), products+2*credit*d*degree
		}
	}
	r.wedges += r.wedgesAtEgos
	r.ties, r.tiesByDegree, r.wedgesAtEgos = r.ties/c.of(1, 0), r.tiesByDegree/c.of(1, 0), r.wedgesAtEgos/c.of(1, 0)
	r.tiesAmongEgos, r.wedgesOfTwo = r.tiesAmongEgos/c.of(2, 0), r.wedgesOfTwo/c.twoOfThree()
	r.assortativity = graph.Correlation(ends, sum, squares, products)
	return r
}

// triangleTally counts triangles under 64 sets of egos at once, a bit for each.
type triangleTally struct {
	all int
	// For each byte of the masks of triangles with one ego or more, and two or more, how often it took each value.
	bytes [2][8][256]int64
	_     [64]byte
}

// countTriangles returns the number of triangles and, for each bit of the nodes'
// masks, how many have at least one node with the bit and at least two.
func countTriangles(ctx context.Context, g *graph.Graph, masks []uint64, workers int) (all float64, byBit [64][2]float64, err error) {
	tallies := par.NewLocal[triangleTally](workers, nil)
	err = g.EachTriangle(ctx, workers, func(worker int, a, b, c graph.Node) {
		t, x, y, z := tallies.Get(worker), masks[a], masks[b], masks[c]
		one, two := x|y|z, x&y|z&(x|y)
		t.all++
		for i := range 8 {
			t.bytes[0][i][uint8(one>>(8*i))]++
			t.bytes[1][i][uint8(two>>(8*i))]++
		}
	})
	tallies.Each(func(t *triangleTally) {
		all += float64(t.all)
		for bit := range byBit {
			for kind := range 2 {
				for value, count := range t.bytes[kind][bit/8] {
					byBit[bit][kind] += float64(count) * float64(value>>(bit%8)&1)
				}
			}
		}
	})
	return all, byBit, err
}
