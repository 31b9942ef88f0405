package statistic

import "github.com/unsample/unsample/graph"

// Reciprocity is the share of the arcs that are returned.
var Reciprocity = &Term{
	about: about{name: "reciprocity", scale: Share, undefined: "there are no ties", unfit: needsDirection("density")},
	value: quick(func(s *Subject) float64 {
		mutualPairs := s.Arcs.Arcs() - s.Graph.Ties()
		return 2 * float64(mutualPairs) / float64(s.Arcs.Arcs())
	}),
}

func needsDirection(instead string) func(graph.Dyads) string {
	return func(d graph.Dyads) string {
		if d.Directed {
			return ""
		}
		return "these ties have no direction; give `ties=directed`, or use " + instead
	}
}
