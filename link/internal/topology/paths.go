package topology

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// unreachable is the distance between components; longer paths are cut to just below it.
const unreachable = 255

// paths holds what shortest paths give. The centralities are scaled as in NetworkX.
type paths struct {
	distances                    [][]uint8
	closeness, betweenness, load []float64
	diameter                     int
}

// shortestPaths searches from every node (Brandes 2001 and 2008). Cost: O(nodes · ties).
func shortestPaths(ctx context.Context, g *graph.Graph, workers int) (*paths, error) {
	const span = 32
	n := g.Nodes()
	p := &paths{
		distances: make([][]uint8, n),
		closeness: make([]float64, n), betweenness: make([]float64, n), load: make([]float64, n),
	}
	scale := 1 / max(1, float64(n-1)*float64(n-2))
	return p, par.Ordered(ctx, workers, par.Count(n, span), func(_, task int) *paths {
		part := &paths{betweenness: make([]float64, n), load: make([]float64, n)}
		depth, order := make([]int32, n), make([]graph.Node, 0, n)
		type flow struct{ routes, parents, dependency, load float64 }
		flows := make([]flow, n)
		for source := task * span; source < min(n, (task+1)*span) && ctx.Err() == nil; source++ {
			clear(depth)
			clear(flows)
			order, depth[source], flows[source].routes = append(order[:0], graph.Node(source)), 1, 1
			for next := 0; next < len(order); next++ {
				u := order[next]
				for _, v := range g.Neighbors(u) {
					if depth[v] == 0 {
						order, depth[v] = append(order, v), depth[u]+1
					}
					if depth[v] > depth[u] {
						flows[v].routes += flows[u].routes
						flows[v].parents++
					}
				}
			}
			row, total := slices.Repeat([]uint8{unreachable}, n), 0.0
			for _, u := range slices.Backward(order[1:]) {
				f := &flows[u]
				for _, v := range g.Neighbors(u) {
					if depth[v] > depth[u] {
						f.dependency += flows[v].dependency
						f.load += flows[v].load
					}
				}
				part.betweenness[u] += f.routes * f.dependency
				part.load[u] += f.load
				// From here on these hold what each parent takes.
				f.dependency, f.load = f.dependency+1/f.routes, (f.load+1)/f.parents
				row[u], total = uint8(min(depth[u]-1, unreachable-1)), total+float64(depth[u]-1)
			}
			reached := float64(len(order) - 1)
			row[source], p.distances[source], p.closeness[source] = 0, row, reached*reached/max(1, total*float64(n-1))
			part.diameter = max(part.diameter, int(depth[order[len(order)-1]])-1)
		}
		return part
	}, func(part *paths) error {
		floats.AddScaled(p.betweenness, scale, part.betweenness)
		floats.AddScaled(p.load, scale, part.load)
		p.diameter = max(p.diameter, part.diameter)
		return nil
	})
}
