package design

import (
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// countAt returns how many of the nodes a rate samples.
func countAt(rate float64, nodes int) (int, error) {
	count := int(math.Round(rate * float64(nodes)))
	if count == 0 {
		return 0, run.OptionErrorf("rate", "a rate of %v samples none of the %d nodes; raise it", rate, nodes)
	}
	return count, nil
}

// crawler queries a given number of the nodes of a whole network. It starts in the largest component, follows ties
// in their direction, and starts again at a random node when it has nowhere to go. Cost: O(nodes + ties + steps).
type crawler struct {
	whole graph.Network
	rng   *rand.Rand
	// left counts the nodes still to be queried.
	left       int
	order      []graph.Node
	walkStarts []int

	queried, named []bool
	// frontier lists nodes as they were first named, and waiting counts those of them not yet queried.
	frontier []graph.Node
	waiting  int
	// untried are the nodes that randomNode has not drawn.
	untried []graph.Node
}

func newCrawler(whole graph.Network, count int, rng *rand.Rand) *crawler {
	nodes := whole.Graph.Nodes()
	c := &crawler{whole: whole, rng: rng, left: count, queried: make([]bool, nodes), named: make([]bool, nodes)}
	c.untried = make([]graph.Node, nodes)
	for v := range c.untried {
		c.untried[v] = graph.Node(v)
	}
	return c
}

// listOf returns the nodes that v lists when it is queried.
func listOf(n graph.Network, v graph.Node) []graph.Node {
	if n.Arcs != nil {
		return n.Arcs.Out(v)
	}
	return n.Graph.Neighbors(v)
}

// visit records a visit to v, and queries it if that is the first.
func (c *crawler) visit(v graph.Node) {
	if c.order = append(c.order, v); c.queried[v] {
		return
	}
	if c.named[v] {
		c.waiting--
	}
	c.queried[v], c.named[v] = true, true
	c.left--
	before := len(c.frontier)
	for _, w := range listOf(c.whole, v) {
		if !c.named[w] {
			c.named[w], c.frontier = true, append(c.frontier, w)
		}
	}
	c.waiting += len(c.frontier) - before
	c.shuffle(c.frontier[before:])
}

func (c *crawler) shuffle(nodes []graph.Node) {
	c.rng.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
}

// takeAny removes nodes from a list at random until it finds one not yet queried.
func (c *crawler) takeAny(list *[]graph.Node) (v graph.Node, found bool) {
	for nodes := *list; len(nodes) > 0 && !found; *list = nodes {
		i, last := c.rng.IntN(len(nodes)), len(nodes)-1
		v, nodes[i], nodes = nodes[i], nodes[last], nodes[:last]
		found = !c.queried[v]
	}
	return v, found
}

// randomNode returns any node not yet queried.
func (c *crawler) randomNode() graph.Node {
	v, _ := c.takeAny(&c.untried)
	return v
}

// start returns a node to start, or start again, from.
func (c *crawler) start() graph.Node {
	if len(c.order) == 0 {
		if component, _ := largestComponent(c.whole.Graph); len(component) > 0 {
			return component[c.rng.IntN(len(component))]
		}
	}
	return c.randomNode()
}

// earliestNamed returns the node that has waited longest, or a new start.
func (c *crawler) earliestNamed() graph.Node {
	for ; len(c.frontier) > 0; c.frontier = c.frontier[1:] {
		if v := c.frontier[0]; !c.queried[v] {
			return v
		}
	}
	return c.start()
}

// anyNamed returns a random one of the nodes that are waiting, or a new start.
func (c *crawler) anyNamed() graph.Node {
	if v, found := c.takeAny(&c.frontier); found {
		return v
	}
	return c.start()
}

func (c *crawler) breadthFirst() {
	for c.left > 0 {
		c.visit(c.earliestNamed())
	}
}

func (c *crawler) waves() {
	const seeds = 10
	for range min(seeds, (c.left+2)/3) {
		c.visit(c.randomNode())
	}
	for c.left > 0 {
		if c.waiting == 0 {
			c.visit(c.start())
		}
		wave := c.frontier
		c.frontier = nil
		c.shuffle(wave)
		for _, v := range wave {
			if c.left > 0 && !c.queried[v] {
				c.visit(v)
			}
		}
	}
}

// forestFire burns a geometric number of each node's neighbours (Leskovec and Faloutsos 2006).
// A fire that dies is lit again at a node that has been named.
func (c *crawler) forestFire() {
	const spreads = 0.7
	var fuel []graph.Node
	for burning := 0; c.left > 0; burning++ {
		if burning == len(c.order) {
			c.visit(c.anyNamed())
		}
		fuel = append(fuel[:0], listOf(c.whole, c.order[burning])...)
		for c.left > 0 && c.rng.Float64() < spreads {
			if v, found := c.takeAny(&fuel); found {
				c.visit(v)
			}
		}
	}
}

func (c *crawler) walk() { c.walkBy(simpleStep) }

// walkBy starts a new walk at a dead end, or when it has long found nothing new.
func (c *crawler) walkBy(step stepRule) {
	c.visit(c.start())
	for lastNew := 0; c.left > 0; {
		v, left := c.order[len(c.order)-1], c.left
		trapped := len(c.order)-lastNew > 1000+10*len(c.frontier)
		if c.waiting == 0 || trapped || len(listOf(c.whole, v)) == 0 {
			c.walkStarts = append(c.walkStarts, len(c.order))
			c.visit(c.start())
		} else {
			c.visit(step(c.whole, v, c.rng))
		}
		if c.left < left {
			lastNew = len(c.order)
		}
	}
}
