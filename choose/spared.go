package choose

import (
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
)

// searchTree is a depth-first search from one root.
type searchTree struct {
	// order lists the nodes as they were entered, and place gives each one's place in it, or -1.
	order  []graph.Node
	place  []int32
	parent []int32 // by place, as a place
}

func search(rows *graph.Graph, root graph.Node) searchTree {
	t := searchTree{place: slices.Repeat([]int32{-1}, rows.Nodes())}
	type arrival struct {
		node graph.Node
		from int32
	}
	for stack := []arrival{{root, 0}}; len(stack) > 0; {
		at := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; t.place[at.node] >= 0 {
			continue
		}
		t.place[at.node] = int32(len(t.order))
		t.order, t.parent = append(t.order, at.node), append(t.parent, at.from)
		for _, w := range rows.Neighbors(at.node) {
			if t.place[w] < 0 {
				stack = append(stack, arrival{w, t.place[at.node]})
			}
		}
	}
	return t
}

// sparedInLargest returns how much smaller the largest component would be without each node. A subtree of the search
// falls away from its parent if no tie leads from it to above that parent (Hopcroft and Tarjan 1973). Cost: O(n + m).
func sparedInLargest(nodes int, ties []graph.Pair) []int32 {
	components := graph.NewComponents(nodes)
	for _, tie := range ties {
		components.Join(tie.U, tie.V)
	}
	root := graph.Node(0)
	for components.Size(root) < components.Largest() {
		root++
	}
	runnerUp := int32(0)
	for v := range graph.Node(nodes) {
		if components.Root(v) != components.Root(root) {
			runnerUp = max(runnerUp, int32(components.Size(v)))
		}
	}
	g := graph.New(nodes, ties)
	t := search(g, root)
	type subtree struct{ size, highest, fallen, largestFallen int32 }
	subtrees, spared, total := make([]subtree, len(t.order)), make([]int32, nodes), int32(len(t.order))
	for i := range subtrees {
		subtrees[i].highest = int32(i)
	}
	for i, v := range slices.Backward(t.order) {
		s, above := &subtrees[i], &subtrees[t.parent[i]]
		s.size++
		spared[v] = total - max(total-1-s.fallen, s.largestFallen, runnerUp)
		for _, w := range g.Neighbors(v) {
			s.highest = min(s.highest, t.place[w])
		}
		if above.size, above.highest = above.size+s.size, min(above.highest, s.highest); s.highest >= t.parent[i] {
			above.fallen, above.largestFallen = above.fallen+s.size, max(above.largestFallen, s.size)
		}
	}
	return spared
}

// sparedDownstream starts an outbreak in a few nodes at random, and returns how many it reaches only through each.
func sparedDownstream(nodes int, arcs []graph.Pair, rng *rand.Rand) []int32 {
	origin, firstCases := graph.Node(nodes), make([]graph.Pair, max(3, nodes/100))
	for i := range firstCases {
		firstCases[i] = graph.Pair{U: origin, V: rng.Int32N(origin)}
	}
	return dominated(graph.NewDigraph(1, nodes+1, arcs, firstCases), origin)
}

// dominated counts, for each node, those that the root reaches only through it, itself among them. It takes each
// node's dominator as the common ancestor of its senders, until none changes (Cooper, Harvey and Kennedy 2001).
// Cost: O(m × depth) a pass, and a few passes.
func dominated(d *graph.Digraph, root graph.Node) []int32 {
	out, _ := d.Rows()
	// Breadth-first order puts every dominator before its nodes, and keeps the tree shallow.
	order := out.Spread(nil, root, make([]bool, d.Nodes()))
	place, dominator := slices.Repeat([]int32{-1}, d.Nodes()), make([]int32, len(order))
	for i, v := range order {
		place[v], dominator[i] = int32(i), int32(i)
	}
	for i, v := range order {
		for _, w := range d.Out(v) {
			dominator[place[w]] = min(dominator[place[w]], int32(i))
		}
	}
	for changed := true; changed; {
		changed = false
		for i, v := range order {
			for _, u := range d.In(v) {
				for other := place[u]; other >= 0 && other != dominator[i]; {
					if other > dominator[i] {
						other = dominator[other]
					} else {
						dominator[i], changed = dominator[dominator[i]], true
					}
				}
			}
		}
	}
	counts := make([]int32, d.Nodes())
	for i := len(order) - 1; i > 0; i-- {
		counts[order[i]]++
		counts[order[dominator[i]]] += counts[order[i]]
	}
	return counts
}
