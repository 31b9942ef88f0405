package design

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// respondents is an ego sample laid out for estimation. Its slices follow Sampled, unless they say otherwise.
type respondents struct {
	*sample.Sample
	egos []graph.Node
	// place and named are by node: its place among the egos or -1, and how many egos named it.
	place, named []int32
	// links are the pairs of egos in which either named the other.
	links []link
	// cell numbers each ego's part of the population, in which those who were not asked are counted in unasked.
	cell    []int32
	unasked []float64
	// parting is the attribute whose levels are the cells, or nil if there is just one.
	parting *graph.Attribute
	// stratum and cluster number those of each ego. cluster is nil if egos were drawn one by one.
	stratum, cluster []int32
}

// link joins two egos, by their places. a named b, and mutual says that b named a too.
type link struct {
	a, b   int32
	mutual bool
}

// respondentsOf costs O(nodes + ties), once.
func respondentsOf(s *sample.Sample) *respondents {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *respondents {
		nodes := s.Graph.Nodes()
		r := &respondents{Sample: s, egos: s.Sampled(), place: slices.Repeat([]int32{-1}, nodes), named: make([]int32, nodes)}
		for i, ego := range r.egos {
			r.place[ego] = int32(i)
		}
		for _, ego := range r.egos {
			for _, v := range r.list(ego) {
				if r.named[v]++; !s.IsSampled(v) {
					continue
				}
				if mutual := s.Nominations() == nil || s.Nominations().Has(v, ego); !mutual || ego < v {
					r.links = append(r.links, link{r.place[ego], r.place[v], mutual})
				}
			}
		}
		r.stratum = r.numbered(func(a sample.Answer) string { return a.Stratum })
		if s.Clustered() {
			r.cluster = r.numbered(func(a sample.Answer) string { return a.Stratum + "\x00" + a.Cluster })
		}
		r.countCells()
		return r
	})
}

// list returns the alters that an ego named.
func (r *respondents) list(ego graph.Node) []graph.Node {
	if nominations := r.Nominations(); nominations != nil {
		return nominations.Out(ego)
	}
	return r.Graph.Neighbors(ego)
}

// numbered numbers the egos' labels from 0, in the order in which they come.
func (r *respondents) numbered(label func(sample.Answer) string) []int32 {
	numbers, of := map[string]int32{}, make([]int32, len(r.egos))
	if label(r.Answer(0)) == "" {
		return of
	}
	for i := range r.egos {
		name := label(r.Answer(i))
		if _, found := numbers[name]; !found {
			numbers[name] = int32(len(numbers))
		}
		of[i] = numbers[name]
	}
	return of
}

// countCells parts the population by mode, or else by stratum where the roster has everyone's.
func (r *respondents) countCells() {
	r.cell, r.unasked = make([]int32, len(r.egos)), []float64{float64(r.Population() - len(r.egos))}
	parting := cmp.Or(r.Mode, r.stratumAttribute())
	if r.parting = parting; parting == nil {
		return
	}
	r.unasked = make([]float64, len(parting.Levels))
	for v, level := range parting.Codes {
		if i := r.place[v]; i >= 0 {
			r.cell[i] = level
		} else {
			r.unasked[level]++
		}
	}
}

// stratumAttribute returns the attribute that gives the stratum of every node, if there is one with egos in each.
func (r *respondents) stratumAttribute() *graph.Attribute {
	a := r.attributeOf(func(a sample.Answer) string { return a.Stratum })
	if a == nil || len(a.Levels) != int(slices.Max(r.stratum))+1 {
		return nil
	}
	return a
}

// attributeOf returns the attribute that every node has and that gives the egos' labels, or nil.
func (r *respondents) attributeOf(label func(sample.Answer) string) *graph.Attribute {
	for at := 0; at < len(r.Attributes) && label(r.Answer(0)) != ""; at++ {
		a := &r.Attributes[at]
		fits := len(a.Codes) == r.Population() && !slices.Contains(a.Codes, graph.Missing)
		for i := 0; i < len(r.egos) && fits; i++ {
			fits = strings.EqualFold(a.Levels[a.Level(r.egos[i])], label(r.Answer(i)))
		}
		if fits {
			return a
		}
	}
	return nil
}

// designOdds returns, for each ego, the odds against its being drawn under the declared design.
// They sum to the number who were not asked.
func (r *respondents) designOdds() []float64 {
	odds := slices.Repeat([]float64{1}, len(r.egos))
	if !r.Weighted() {
		return r.normalised(odds)
	}
	sizes, sums := slices.Clone(r.unasked), make([]float64, len(r.unasked))
	for i, cell := range r.cell {
		sizes[cell]++
		sums[cell] += r.Answer(i).Weight
	}
	for i, cell := range r.cell {
		odds[i] = max(r.Answer(i).Weight*sizes[cell]/sums[cell]-1, 1e-9)
	}
	return r.normalised(odds)
}

// normalised scales odds, in place, to sum in each cell to the number who were not asked.
func (r *respondents) normalised(odds []float64) []float64 {
	sums := make([]float64, len(r.unasked))
	for i, cell := range r.cell {
		sums[cell] += odds[i]
	}
	for i, cell := range r.cell {
		odds[i] *= r.unasked[cell] / max(sums[cell], 1e-300)
	}
	return odds
}

// represents reports whether some ego stands for a node that was not asked. None does if its mode was never asked.
func (r *respondents) represents() func(graph.Node) bool {
	if r.Mode == nil || slices.Min(r.cell) != slices.Max(r.cell) {
		return func(graph.Node) bool { return true }
	}
	return func(v graph.Node) bool { return r.Mode.Level(v) == r.cell[0] }
}

// shares returns the egos' weights, scaled to sum to 1.
func shares(odds []float64) []float64 {
	weights := slices.Clone(odds)
	floats.AddConst(1, weights)
	floats.Scale(1/floats.Sum(weights), weights)
	return weights
}
