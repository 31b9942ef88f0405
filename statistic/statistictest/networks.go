package statistictest

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
)

// Networks returns small networks of odd shapes, without direction, directed and of two modes, by name.
// Each has the attributes "x", a number that is missing for some nodes, and "flag", which is 0 or 1.
func Networks() map[string]graph.Network {
	rng := rand.New(rand.NewPCG(1, 2))
	chance := func(p float64) func(u, v int) bool { return func(int, int) bool { return rng.Float64() < p } }
	shapes := []struct {
		name  string
		nodes int
		tied  func(u, v int) bool
	}{
		{"one node", 1, chance(0)},
		{"one tie", 2, func(u, v int) bool { return u < v }},
		{"no ties", 6, chance(0)},
		{"clique", 7, chance(1)},
		{"star", 9, func(u, _ int) bool { return u == 0 }},
		{"path", 12, func(u, v int) bool { return v == u+1 }},
		{"ring", 10, func(u, v int) bool { return v == (u+1)%10 }},
		{"cliques and isolates", 14, func(u, v int) bool { return max(u, v) < 4 || min(u, v) > 6 }},
		{"sparse", 90, chance(0.025)},
		{"dense", 70, chance(0.2)},
	}
	networks := map[string]graph.Network{}
	for _, shape := range shapes {
		for kind, empty := range kinds(shape.nodes, rng) {
			var ties []graph.Pair
			for _, p := range dyadsOf(empty) {
				if shape.tied(int(p.U), int(p.V)) {
					ties = append(ties, p)
				}
			}
			networks[[]string{"", "directed ", "two-mode "}[kind]+shape.name] = empty.WithTies(1, ties)
		}
	}
	return networks
}

// kinds returns the networks without ties of each kind of dyads.
func kinds(nodes int, rng *rand.Rand) []graph.Network {
	x := graph.Attribute{Name: "x", Levels: []string{"-1", "0.5", "4"}, Numbers: []float64{-1, 0.5, 4}}
	flag := graph.Attribute{Name: "flag", Levels: []string{"0", "1"}, Numbers: []float64{0, 1}}
	mode := graph.Attribute{Name: "mode", Levels: []string{"a", "b"}}
	for v := range nodes {
		x.Codes = append(x.Codes, rng.Int32N(4)-1)
		flag.Codes = append(flag.Codes, rng.Int32N(2))
		mode.Codes = append(mode.Codes, int32(v%2))
	}
	plain := graph.Numbered(graph.New(nodes), x, flag)
	twoMode := plain
	twoMode.Mode = &mode
	return []graph.Network{plain, plain.WithArcs(graph.NewDigraph(1, nodes)), twoMode}
}

func dyadsOf(n graph.Network) (dyads []graph.Pair) {
	for u := range graph.Node(n.Graph.Nodes()) {
		for v := range graph.Node(n.Graph.Nodes()) {
			if p := (graph.Pair{U: u, V: v}); n.Dyads().Allows(u, v) && n.Dyads().Canonical(p) == p {
				dyads = append(dyads, p)
			}
		}
	}
	return dyads
}
