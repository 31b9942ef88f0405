package graph

// Components are the connected sets of nodes under the ties joined so far. With union by size and path halving,
// m operations cost O(m α(n)) (Tarjan and van Leeuwen 1984).
type Components struct {
	// parents hold, for the root of a set, its size negated.
	parents []Node
	largest int
}

// NewComponents returns n nodes, each on its own.
func NewComponents(n int) *Components {
	c := &Components{parents: make([]Node, n)}
	c.Reset()
	return c
}

// Reset undoes every Join.
func (c *Components) Reset() {
	for v := range c.parents {
		c.parents[v] = -1
	}
	c.largest = min(1, len(c.parents))
}

// Root returns the node that stands for v's set.
func (c *Components) Root(v Node) Node {
	for c.parents[v] >= 0 {
		if above := c.parents[c.parents[v]]; above >= 0 {
			c.parents[v] = above
		}
		v = c.parents[v]
	}
	return v
}

// Size returns the number of nodes in v's set.
func (c *Components) Size(v Node) int { return int(-c.parents[c.Root(v)]) }

// Largest returns the size of the largest set.
func (c *Components) Largest() int { return c.largest }

// Join merges the sets of u and v.
func (c *Components) Join(u, v Node) {
	if u, v = c.Root(u), c.Root(v); u == v {
		return
	}
	if c.parents[u] > c.parents[v] {
		u, v = v, u
	}
	c.parents[u], c.parents[v] = c.parents[u]+c.parents[v], u
	c.largest = max(c.largest, int(-c.parents[u]))
}

// Renumber returns the rows of a network by tail and by head, with the node order[i] numbered i. For a graph
// without direction, out and in are both that graph. order must hold every node that has a tie. Cost: O(n + m).
func Renumber(out, in *Graph, order []Node) (newOut, newIn *Graph) {
	number := make([]Node, out.Nodes())
	for i, v := range order {
		number[v] = Node(i)
	}
	// Filling rows from their transpose, in order, leaves them sorted.
	fill := func(rows, transpose *Graph) *Graph {
		g := &Graph{make([]int, len(order)+1), make([]Node, len(rows.neighbors))}
		ends := g.offsets[1:]
		for i := 1; i < len(order); i++ {
			ends[i] = ends[i-1] + rows.Degree(order[i-1])
		}
		for i, v := range order {
			for _, w := range transpose.Neighbors(v) {
				g.neighbors[ends[number[w]]] = Node(i)
				ends[number[w]]++
			}
		}
		return g
	}
	if newOut = fill(out, in); in == out {
		return newOut, newOut
	}
	return newOut, fill(in, out)
}

// Spread appends root to the queue, and then, breadth first, all that it leads to that was not reached before.
func (g *Graph) Spread(queue []Node, root Node, reached []bool) []Node {
	reached[root], queue = true, append(queue, root)
	for next := len(queue) - 1; next < len(queue); next++ {
		for _, w := range g.Neighbors(queue[next]) {
			if !reached[w] {
				reached[w], queue = true, append(queue, w)
			}
		}
	}
	return queue
}
