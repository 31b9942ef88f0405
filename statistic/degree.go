package statistic

import (
	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
)

// Degree is a node's number of ties. With direction it is the sum of its in-degree and its out-degree.
var Degree = &NodeTerm{
	about: about{name: "degree", scale: Count, trend: Rises, most: func(n graph.Network) float64 {
		if n.Arcs != nil {
			return 2 * others(n)
		}
		return others(n)
	}},
	values: quick(func(s *Subject) []float64 {
		out, in := s.rows()
		degrees := out.Degrees()
		if s.Arcs != nil {
			floats.Add(degrees, in.Degrees())
		}
		return degrees
	}),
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
