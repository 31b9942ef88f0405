package estimate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// amend turns a network completed as it was reported into one as it is: it has the known
// ties, and where reports are incomplete it has the unreported ones too. Cost: linear in its ties.
func amend(s *sample.Sample, g *graph.Graph, clustering float64, env run.Env) *graph.Graph {
	if s.Known() == nil && !design.ReportsOf(s).Incomplete() {
		return g
	}
	rng, ties := env.Rand("amend", 0), slices.Collect(g.All())
	if r := design.ReportsOf(s); r.Incomplete() && r.Mutual {
		returned, logError := r.Scale()
		returned *= math.Exp(logError * rng.NormFloat64())
		ties = slices.DeleteFunc(ties, func(p graph.Pair) bool { return (!s.IsSampled(p.U) || !s.IsSampled(p.V)) && rng.Float64() > returned })
	} else if r.Incomplete() {
		ties = append(ties, unreported(s, g, clustering, rng)...)
	}
	if s.Known() != nil { // each takes the place of a tie that was drawn
		spare := 0
		for tie := range s.Known().All() {
			if !g.Has(tie.U, tie.V) {
				spare++
			}
		}
		rng.Shuffle(len(ties), func(i, j int) { ties[i], ties[j] = ties[j], ties[i] })
		ties = slices.AppendSeq(slices.DeleteFunc(ties, func(p graph.Pair) bool {
			if spare == 0 || s.Observed(p.U, p.V) || s.IsKnown(p.U, p.V) {
				return false
			}
			spare--
			return true
		}), s.Known().All())
	}
	return graph.Build(env.Cores(), s.Population(), ties)
}

// unreported draws the ties that bring each ego to the degree expected of it, and the others
// to the same mean. It joins nodes that share a neighbour as often as keeps the clustering up.
func unreported(s *sample.Sample, g *graph.Graph, clustering float64, rng *rand.Rand) (ties []graph.Pair) {
	expected, logError := design.ExpectedDegrees(s)
	factor := math.Exp(logError * (rng.NormFloat64() - logError/2))
	owed, others := make([]float64, s.Population()), s.Unsampled(s.Population())
	var meanOfOthers, owedByEgos, seenOfEgos float64
	for _, v := range others {
		meanOfOthers += float64(g.Degree(v)) / float64(len(others))
	}
	for i, ego := range s.Sampled() {
		owed[ego] = max(0, expected[i]-float64(g.Degree(ego)))
		owedByEgos, seenOfEgos = owedByEgos+owed[ego], seenOfEgos+float64(g.Degree(ego))
	}
	for _, ego := range s.Sampled() {
		owed[ego] *= max(0, factor*(seenOfEgos+owedByEgos)-seenOfEgos) / max(owedByEgos, 1e-9)
	}
	lacking := max(0, factor*stat.Mean(expected, nil)-meanOfOthers)
	for _, v := range others {
		owed[v] = lacking * float64(g.Degree(v)+1) / (meanOfOthers + 1)
	}
	var ends []graph.Node
	left := make([]int, s.Population())
	for v, mean := range owed {
		if mean > 0 {
			left[v] = int(distuv.Poisson{Lambda: mean, Src: rng}.Rand())
			ends = append(ends, slices.Repeat([]graph.Node{graph.Node(v)}, left[v])...)
		}
	}
	rng.Shuffle(len(ends), func(i, j int) { ends[i], ends[j] = ends[j], ends[i] })
	step := func(v graph.Node) graph.Node { return g.Neighbors(v)[rng.IntN(g.Degree(v))] }
	added, closing := map[graph.Pair]bool{}, min(1, 3*clustering)
	for _, u := range ends {
		const tries = 24
		near := g.Degree(u) > 0 && rng.Float64() < closing
		for try := 0; try < tries && left[u] > 0; try++ {
			v := ends[rng.IntN(len(ends))]
			if near && try < tries/2 {
				v = step(step(u))
			}
			if pair := (graph.Pair{U: u, V: v}).Sorted(); u != v && left[v] > 0 && !added[pair] && !g.Has(u, v) {
				ties, added[pair], left[u], left[v] = append(ties, pair), true, left[u]-1, left[v]-1
				break
			}
		}
	}
	return ties
}
