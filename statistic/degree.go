package statistic

import "github.com/unsample/unsample/graph"

// Degree is a node's number of ties. With direction it is the sum of its in-degree and its out-degree.
var Degree = &NodeTerm{
	about: about{name: "degree", scale: Count, trend: Rises, most: func(n graph.Network) float64 {
		if n.Arcs != nil {
			return 2 * others(n)
		}
		return others(n)
	}},
	values: quick(func(s *Subject) []float64 {
		degrees := make([]float64, s.Graph.Nodes())
		for v := range degrees {
			degrees[v] = float64(DegreeOf(s.Network, graph.Node(v)))
		}
		return degrees
	}),
}

// DegreeOf returns the Degree of one node.
func DegreeOf(n graph.Network, v graph.Node) int {
	if n.Arcs != nil {
		return len(n.Arcs.In(v)) + len(n.Arcs.Out(v))
	}
	return n.Graph.Degree(v)
}

// InDegree is the number of nodes that point to a node.
var InDegree = &NodeTerm{
	about: about{name: "in_degree", scale: Count, trend: Rises, most: others, unfit: needsDirection("degree")},
	values: quick(func(s *Subject) []float64 {
		_, in := s.rows()
		return in.Degrees()
	}),
}

// OutDegree is the number of nodes that a node points to.
var OutDegree = &NodeTerm{
	about: about{name: "out_degree", scale: Count, trend: Rises, most: others, unfit: needsDirection("degree")},
	values: quick(func(s *Subject) []float64 {
		out, _ := s.rows()
		return out.Degrees()
	}),
}
