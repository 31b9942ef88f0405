package statistic

import (
	"context"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
)

// Transitivity is the share of the paths of two arcs, from a through b to c, that an arc from a to c closes.
// Without direction it is Clustering.
var Transitivity = &Term{
	about: about{name: "transitivity", scale: Share, undefined: "there are no paths of two ties", unfit: needsOneMode},
	value: transitivity,
	inAll: func(o Options) bool { return o.Dyads.Directed },
}

func transitivity(ctx context.Context, s *Subject) (float64, error) {
	if s.Arcs == nil {
		return Clustering.Value(ctx, s)
	}
	counts := par.NewLocal[int64](s.Env.Cores(), nil)
	err := s.Graph.EachTriangle(ctx, s.Env.Cores(), func(worker int, a, b, c graph.Node) {
		*counts.Get(worker) += transitiveTriples(s.Arcs, [3]graph.Node{a, b, c})
	})
	var closed, paths float64
	counts.Each(func(count *int64) { closed += float64(*count) })
	for v := range graph.Node(s.Arcs.Nodes()) {
		in, out := len(s.Arcs.In(v)), len(s.Arcs.Out(v))
		returning := in + out - s.Graph.Degree(v)
		paths += float64(in*out - returning)
	}
	return closed / paths, err
}

// transitiveTriples counts the orders of a triangle's corners in which each points to all the later ones.
func transitiveTriples(d *graph.Digraph, corners [3]graph.Node) (triples int64) {
	for i, a := range corners {
		b, c := corners[(i+1)%3], corners[(i+2)%3]
		if !d.Has(a, b) || !d.Has(a, c) {
			continue
		}
		if triples++; d.Has(b, c) && d.Has(c, b) {
			triples++
		}
	}
	return triples
}
