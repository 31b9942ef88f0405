package estimate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// chain moves one end of a hidden tie at a time to where it closes more triangles.
type chain struct {
	*sample.Sample
	rng *rand.Rand
	// ties are the hidden ones, and neighbors lists them by node, in rising order.
	ties      []graph.Pair
	neighbors [][]graph.Node
	// drift is how far each node's degree has moved from the one drawn.
	drift             []int32
	triangles, wedges float64
	// spare is how many wedges the rest of a batch may add. Moves favour busy nodes, and would spread the degrees.
	spare float64
	// opening says that there are too many triangles, not too few.
	opening bool
	shared  []graph.Node
}

// move takes the tie at a place from (u, from) to (u, to).
type move struct {
	place       int
	u, from, to graph.Node
}

// closeTriangles returns g with its hidden ties moved until its clustering
// reaches the goal. A move must close triangles among non-egos (or, in the rare draw
// with too many, open some), and is taken less
// often the more it lowers the model's probability or disturbs the degrees. Both
// conditions relax if the goal is slow to come. The wedges do not grow past mostWedges. Cost: linear in the ties.
func closeTriangles(ctx context.Context, s *sample.Sample, g *graph.Graph, observed []graph.Pair, scorer link.Scorer, goal, mostWedges float64, env run.Env) (*graph.Graph, error) {
	atNodes, err := g.Triangles(ctx, env.Cores())
	c := &chain{Sample: s, rng: env.Rand("closure", 0), wedges: g.Wedges()}
	for _, count := range atNodes {
		c.triangles += float64(count) / 3
	}
	c.opening = 3*c.triangles > goal*c.wedges
	reached := func() bool {
		miss := 3*c.triangles - goal*c.wedges
		return c.opening != (miss > 0) || math.Abs(miss) < 3+0.003*goal*c.wedges
	}
	if err != nil || reached() || g.Ties() == len(observed) {
		return g, err
	}
	hidden := g.Filter(func(u, v graph.Node) bool { return !s.Observed(u, v) })
	c.ties, c.drift, c.neighbors = slices.AppendSeq(make([]graph.Pair, 0, hidden.Ties()), hidden.All()), make([]int32, s.Population()), make([][]graph.Node, s.Population())
	for v := range c.neighbors {
		c.neighbors[v] = hidden.Neighbors(graph.Node(v)) // hidden is ours to change
	}

	const sweeps = 60
	batch := min(max(len(c.ties)/4, 16), 1<<15)
	var moves []move
	var pairs []graph.Pair
	for tried := 0; tried < sweeps*len(c.ties) && !reached(); tried += batch {
		strictness := 1 / (1 + float64(tried)/float64(len(c.ties))/4)
		moves, pairs, c.spare = moves[:0], pairs[:0], mostWedges-c.wedges
		for range batch {
			if m, ok := c.propose(strictness); ok {
				c.spare -= c.moreWedges(m)
				moves, pairs = append(moves, m), append(pairs, graph.Pair{U: m.u, V: m.from}, graph.Pair{U: m.u, V: m.to})
			}
		}
		scores, err := link.ScorePairs(ctx, scorer, s.Graph, pairs, env.Cores())
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(moves) && !reached(); i++ {
			if c.rng.Float64() < math.Pow(scores[2*i+1]/scores[2*i], strictness) {
				c.apply(moves[i])
			}
		}
	}
	return graph.Build(env.Cores(), s.Population(), observed, c.ties), nil
}

func (c *chain) has(u, v graph.Node) bool {
	_, found := slices.BinarySearch(c.neighbors[u], v)
	return found
}

func (c *chain) common(a, b []graph.Node) int {
	c.shared = graph.Common(c.shared[:0], a, b)
	return len(c.shared)
}

// gain returns the change in the triangles among non-egos.
func (c *chain) gain(m move) int {
	gain := c.common(c.neighbors[m.u], c.neighbors[m.to]) - c.common(c.neighbors[m.u], c.neighbors[m.from])
	if c.has(m.from, m.to) {
		gain-- // that triangle needed the tie that moves
	}
	return gain
}

// gainAtEgos returns the change in the triangles with one ego.
func (c *chain) gainAtEgos(m move) int {
	egos := c.Graph.Neighbors
	return c.common(egos(m.u), egos(m.to)) - c.common(egos(m.u), egos(m.from))
}

func (c *chain) moreWedges(m move) float64 {
	degree := func(v graph.Node) int { return c.Graph.Degree(v) + len(c.neighbors[v]) }
	return float64(degree(m.to) - degree(m.from) + 1)
}

func (c *chain) propose(strictness float64) (m move, ok bool) {
	m.place = c.rng.IntN(len(c.ties))
	if m.u, m.from = c.ties[m.place].U, c.ties[m.place].V; c.rng.IntN(2) == 0 {
		m.u, m.from = m.from, m.u
	}
	step := func(v graph.Node) graph.Node { return c.neighbors[v][c.rng.IntN(len(c.neighbors[v]))] }
	if c.opening {
		other := c.ties[c.rng.IntN(len(c.ties))]
		m.to = [2]graph.Node{other.U, other.V}[c.rng.IntN(2)]
	} else {
		m.to = step(step(m.u))
	}
	if m.to == m.u || c.spare < 0 && c.moreWedges(m) > 0 || c.has(m.u, m.to) {
		return m, false
	}
	strain := func(v graph.Node, change int32) float64 {
		return float64(2*c.drift[v]*change+1) / (1 + 0.1*float64(len(c.neighbors[v])))
	}
	return m, c.rng.ExpFloat64() > 0.5*strictness*(strain(m.from, -1)+strain(m.to, 1)) && (c.opening && c.gain(m)+c.gainAtEgos(m) < 0 || !c.opening && c.gain(m) > 0)
}

// apply makes a move, unless earlier ones of its batch have spoilt it.
func (c *chain) apply(m move) {
	if c.ties[m.place].Sorted() != (graph.Pair{U: m.u, V: m.from}).Sorted() || c.has(m.u, m.to) {
		return
	}
	c.triangles += float64(c.gain(m) + c.gainAtEgos(m))
	c.wedges += c.moreWedges(m)
	for _, change := range [4]graph.Pair{{U: m.u, V: m.from}, {U: m.from, V: m.u}, {U: m.u, V: m.to}, {U: m.to, V: m.u}} {
		list := c.neighbors[change.U]
		if at, found := slices.BinarySearch(list, change.V); found {
			c.neighbors[change.U] = slices.Delete(list, at, at+1)
		} else {
			c.neighbors[change.U] = slices.Insert(list, at, change.V)
		}
	}
	c.ties[m.place] = graph.Pair{U: m.u, V: m.to}
	c.drift[m.from]--
	c.drift[m.to]++
}
