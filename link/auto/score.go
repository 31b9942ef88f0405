package auto

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/link/internal/features"
)

// scorer turns features into probabilities, a block of pairs at a time.
type scorer struct {
	view     *features.View
	list     []features.Feature
	model    *trees.Boosted
	examples *examples
	trained  *ensemble
	// typical holds each feature's median over all pairs.
	typical []uint8
	// offset is added to this group's logits. completion is the number of ties for each that is named.
	offset     float32
	completion float64
	hubs       graph.CodeSet
	*workshop
}

// workshop holds what is made when it is first needed, and is shared with variants.
type workshop struct {
	desks sync.Pool
	once  sync.Once
	found *egos.Paths
}

func (s *scorer) paths() *egos.Paths {
	s.once.Do(func() { s.found = egos.NewPaths(1, s.view.Rows) })
	return s.found
}

func (s *scorer) desk() *desk {
	return par.Borrow(&s.desks, func() *desk { return &desk{filler: s.view.NewFiller(), block: trees.NewBlock(len(s.list))} })
}

// desk gathers pairs until they fill a block.
type desk struct {
	filler *features.Filler
	block  trees.Block
	logits [trees.BlockRows]float32
	pairs  []graph.Pair
	places []int
}

func newScorer(view *features.View, list []features.Feature, model *trees.Boosted) *scorer {
	var hubs graph.CodeSet
	for v := range graph.Node(view.Population()) {
		if view.Graph.Degree(v) > link.HubDegree {
			hubs.Add(v)
		}
	}
	return &scorer{hubs: hubs, view: view, list: list, model: model, workshop: &workshop{}}
}

// leads reports whether u comes first in its pair with v. A fixed order makes
// scores exactly symmetric. A hub leads, so that its many egos are summed once.
func (s *scorer) leads(u, v graph.Node) bool {
	if s.hubs.Has(u) || s.hubs.Has(v) {
		if du, dv := s.view.Graph.Degree(u), s.view.Graph.Degree(v); du != dv {
			return du > dv
		}
	}
	return u < v
}

func (s *scorer) queue(d *desk, dst []float64, place int, first, second graph.Node) {
	d.pairs, d.places = append(d.pairs, graph.Pair{U: first, V: second}), append(d.places, place)
	if len(d.pairs) == trees.BlockRows {
		s.flush(d, dst)
	}
}

func (s *scorer) flush(d *desk, dst []float64) {
	if len(d.pairs) == 0 {
		return
	}
	d.filler.Fill(d.block, d.pairs)
	s.model.Predict(&d.logits, d.block)
	for i, place := range d.places {
		if dst[place] = probability(d.logits[i] + s.offset); s.completion != 1 {
			dst[place] = belowOne(s.completion * dst[place])
		}
	}
	d.pairs, d.places = d.pairs[:0], d.places[:0]
}

// belowOne keeps a chance that was scaled up below 1, and in order.
func belowOne(chance float64) float64 {
	if chance < 0.9 {
		return chance
	}
	return 1 - 0.01/(chance-0.8)
}

// probability is never quite 0 or 1, even as a float32.
func probability(logit float32) float64 { return trees.Sigmoid(float64(min(max(logit, -40), 12))) }

func (s *scorer) Pairs(dst []float64, pairs []graph.Pair) {
	d := s.desk()
	defer s.desks.Put(d)
	// Sorting by the leading node spares summing its egos again.
	order := make([]uint64, len(pairs))
	for i, p := range pairs {
		if order[i] = uint64(p.V)<<32 | uint64(i); s.leads(p.U, p.V) {
			order[i] = uint64(p.U)<<32 | uint64(i)
		}
	}
	slices.Sort(order)
	for _, key := range order {
		first, i := graph.Node(key>>32), int(uint32(key))
		s.queue(d, dst, i, first, pairs[i].U^pairs[i].V^first)
	}
	s.flush(d, dst)
}

func (s *scorer) Block(dst []float64, rows, cols []graph.Node) {
	d := s.desk()
	defer s.desks.Put(d)
	left := 0
	for i, u := range rows {
		for j, v := range cols {
			if s.leads(u, v) {
				s.queue(d, dst, i*len(cols)+j, u, v)
			} else {
				left++
			}
		}
	}
	for j := 0; left > 0; j++ {
		for i, u := range rows {
			if !s.leads(u, cols[j]) {
				s.queue(d, dst, i*len(cols)+j, cols[j], u)
				left--
			}
		}
	}
	s.flush(d, dst)
}

// Variant mixes the members with random weights. Each left out a quarter of the
// labels, so their spread is a jackknife estimate of the fit's error.
func (s *scorer) Variant(rng *rand.Rand) link.Scorer {
	var noise [members]float32
	for m := range noise {
		noise[m] = float32(rng.NormFloat64() * math.Sqrt(float64(members-1)/members))
	}
	variant := *s
	variant.model = s.trained.blend(noise)
	return &variant
}
