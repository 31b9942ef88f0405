package statistic

import "github.com/unsample/unsample/graph"

// Nodes is the number of nodes.
var Nodes = &Term{
	about: about{name: "nodes", scale: Count, trend: Fixed},
	value: quick((*Subject).size),
}

// Ties is the number of ties, or of arcs if they are directed.
var Ties = &Term{
	about: about{name: "ties", scale: Count, trend: Rises, most: dyads},
	value: quick(func(s *Subject) float64 { return float64(s.Ties()) }),
}

// Density is the share of the dyads that are tied.
var Density = &Term{
	about: about{name: "density", scale: Share, trend: Rises, undefined: "there is only one node"},
	value: quick(func(s *Subject) float64 { return float64(s.Ties()) / dyads(s.Network) }),
}

// MeanDegree is twice the ties over the nodes. With direction it is the mean in-degree, which is also the mean
// out-degree: the arcs over the nodes.
var MeanDegree = &Term{
	about: about{
		name: "mean_degree", scale: Positive, trend: Rises, undefined: "there are no nodes",
		most: func(n graph.Network) float64 { return meanDegree(n, dyads(n)) },
	},
	value: quick(func(s *Subject) float64 { return meanDegree(s.Network, float64(s.Ties())) }),
}

func dyads(n graph.Network) float64 { return n.Dyads().Count(n.Graph.Nodes()) }

func meanDegree(n graph.Network, ties float64) float64 {
	if n.Arcs == nil {
		ties *= 2
	}
	return ties / float64(n.Graph.Nodes())
}
