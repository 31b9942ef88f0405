package statistic

// terms is the table of the network's terms, in the order of "all".
var terms = []*Term{
	Ties, Density, Triangles, Clustering, Eigencentralization, Assortativity,
	Nodes, MeanDegree, LargestEigenvalue, LocalClustering, PathLength, GiantComponent, Isolates, Modularity, Support,
	Reciprocity, Transitivity, FourCycleClosure, outbreakSize, mean,
}

// nodeTerms is the table of the terms of a node.
var nodeTerms = []*NodeTerm{
	Degree, InDegree, OutDegree, Centrality, NodeClustering, Betweenness, Closeness, PageRank, Diffusion,
	peerMean, peerSum,
}

// Default returns the statistics that are given when none is asked for.
func Default(o Options) []Statistic {
	statistics := []Statistic{Ties, Density, Triangles, Clustering, Eigencentralization, Assortativity}
	if o.Dyads.Directed {
		statistics = append(statistics, Reciprocity)
	}
	if o.WithSize {
		statistics = append([]Statistic{Nodes, MeanDegree}, statistics...)
	}
	return statistics
}

// DefaultMeasures returns the measures that are given when none is asked for.
func DefaultMeasures(o Options) []Measure {
	measures := []Measure{Degree, Centrality, NodeClustering}
	if o.Dyads.Directed {
		measures = append(measures, InDegree, OutDegree)
	}
	return measures
}
