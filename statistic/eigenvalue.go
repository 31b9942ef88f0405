package statistic

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
)

// LargestEigenvalue is that of the adjacency matrix. Its inverse is the epidemic threshold.
var LargestEigenvalue = &Term{
	about: about{name: "largest_eigenvalue", scale: Positive, trend: Rises, most: others},
	value: largestEigenvalue,
}

var largestEigenvalue = shared(func(ctx context.Context, s *Subject) (float64, error) {
	if s.Arcs != nil {
		return perronRoot(ctx, s)
	}
	leading, err := leadingPair(ctx, s)
	return leading.value, err
})

// perronRoot returns the largest eigenvalue of a directed network, by the power method. Arcs between strong
// components change no eigenvalue and would stall it, and adding the identity stops it from cycling.
// Cost: O(n + m) a step.
func perronRoot(ctx context.Context, s *Subject) (root float64, err error) {
	const mostSteps = 5000
	component := strongComponents(s.Arcs)
	out, _ := s.rows()
	cycles := out.Filter(func(u, v graph.Node) bool { return component[u] == component[v] })
	x, next := cycles.Degrees(), make([]float64, cycles.Nodes())
	if floats.Sum(x) == 0 {
		return 0, nil
	}
	multiply := cycles.Operator(s.Env.Cores())
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		floats.Scale(1/math.Sqrt(floats.Dot(x, x)), x)
		multiply(next, x)
		root = floats.Dot(next, x)
		floats.AddScaled(next, -root, x)
		if math.Sqrt(floats.Dot(next, next)) <= s.tolerance()*root {
			break
		}
		floats.AddScaled(x, 1/(root+1), next) // in proportion to (A + I)x
	}
	return root, ctx.Err()
}

// strongComponents labels each node with a node of its strong component, by Kosaraju's two searches. Cost: O(n + m).
func strongComponents(d *graph.Digraph) []graph.Node {
	finished := finishingOrder(d)
	component, labelled := make([]graph.Node, d.Nodes()), make([]bool, d.Nodes())
	_, in := d.Rows()
	var members []graph.Node
	for _, root := range slices.Backward(finished) {
		if !labelled[root] {
			members = in.Spread(members[:0], root, labelled)
			for _, v := range members {
				component[v] = root
			}
		}
	}
	return component
}

// finishingOrder lists the nodes as a depth-first search leaves them.
func finishingOrder(d *graph.Digraph) (finished []graph.Node) {
	entered, followed := make([]bool, d.Nodes()), make([]int32, d.Nodes())
	var path []graph.Node
	enter := func(v graph.Node) {
		if !entered[v] {
			entered[v], path = true, append(path, v)
		}
	}
	for root := range graph.Node(d.Nodes()) {
		for enter(root); len(path) > 0; {
			v := path[len(path)-1]
			if out := d.Out(v); int(followed[v]) < len(out) {
				followed[v]++
				enter(out[followed[v]-1])
			} else {
				finished, path = append(finished, v), path[:len(path)-1]
			}
		}
	}
	return finished
}
