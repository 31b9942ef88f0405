package impute

import (
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// sorting is the attribute along which the ties seen run most closely.
type sorting struct {
	// Attribute is one with no levels if there is none.
	graph.Attribute
	// closed says that no tie seen crosses it, where chance would have had many do so.
	closed bool
}

// findSorting takes the attribute of the highest nominal assortativity (Newman 2003). Cost: O(ties × attributes).
func findSorting(s *sample.Sample) (best sorting) {
	const leastAssortativity, leastCrossings = 0.05, 20
	highest := leastAssortativity
	for _, a := range s.ModelAttributes() {
		var ends, inside, byChance float64
		volumes := make([]float64, len(a.Levels))
		for tie := range s.Graph.All() {
			if from, to := a.Level(tie.U), a.Level(tie.V); from != graph.Missing && to != graph.Missing {
				volumes[from]++
				volumes[to]++
				if ends += 2; from == to {
					inside += 2
				}
			}
		}
		for _, volume := range volumes {
			byChance += volume * volume / ends
		}
		all := 2 * float64(s.Graph.Ties())
		if r := (inside - byChance) / (all - byChance); r > highest {
			highest, best = r, sorting{a, inside == all && (ends-byChance)/2 >= leastCrossings}
		}
	}
	return best
}

// level returns v's level, counted from 1, or 0 if it has none.
func (a *sorting) level(v graph.Node) int32 { return a.Level(v) + 1 }

// findRegions numbers the parts of the network that the sample shows to be apart, and that no draw may join:
// the levels of a closed attribute, or the large components if they hold nearly all the ties seen.
// Region 0 is that of the nodes which may lie anywhere.
func findRegions(g *graph.Graph, by *sorting) (region []int32, regions int) {
	region = make([]int32, g.Nodes())
	if by.closed {
		for v := range region {
			region[v] = by.level(graph.Node(v))
		}
		return region, len(by.Levels) + 1
	}
	const leastTies, leastShare = 100, 0.8
	components, ties := graph.NewComponents(g.Nodes()), make([]int32, g.Nodes())
	for tie := range g.All() {
		components.Join(tie.U, tie.V)
	}
	for tie := range g.All() {
		ties[components.Root(tie.U)]++
	}
	var roots []graph.Node
	held := 0.0
	for root, count := range ties {
		if count >= leastTies {
			roots, held = append(roots, graph.Node(root)), held+float64(count)
		}
	}
	if len(roots) < 2 || held < leastShare*float64(g.Ties()) {
		return region, 1
	}
	for v := range region {
		if at, found := slices.BinarySearch(roots, components.Root(graph.Node(v))); found {
			region[v] = int32(at + 1)
		}
	}
	return region, len(roots) + 1
}
