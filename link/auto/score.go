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
	"github.com/unsample/unsample/sample"
)

// predictor turns features into logits. All the groups of a survey share one.
type predictor struct {
	trained *ensemble
	model   *trees.Boosted
	// typical holds each feature's median over all pairs.
	typical []uint8
}

func newPredictor(trained *ensemble) *predictor {
	return &predictor{trained, trained.blend([members]float32{}), typicalFeatures(&trained.Examples.Table)}
}

// scorer gives the probabilities of one group's pairs, a block at a time.
type scorer struct {
	predictor
	sample *sample.Sample
	view   *features.View
	// offset is added to the logits. completion is the number of ties for each that is named.
	offset     float32
	completion float64
	// correlation is that of the two nominations between non-respondents, given the chance of each.
	correlation float64

	batches *sync.Pool
	paths   func() *egos.Paths
}

func newScorer(p *predictor, s *sample.Sample, view *features.View) *scorer {
	paths := egos.NewPaths
	if view.Ordered {
		paths = egos.NewPathsToAll
	}
	return &scorer{
		predictor: *p, sample: s, view: view, completion: 1,
		batches: new(sync.Pool), paths: sync.OnceValue(func() *egos.Paths { return paths(1, view.Rows) }),
	}
}

// batch gathers pairs until they fill a block.
type batch struct {
	filler *features.Filler
	block  trees.Block
	logits [trees.BlockRows]float32
	pairs  []graph.Pair
	places []int
}

func (s *scorer) batch() *batch {
	return par.Borrow(s.batches, func() *batch {
		return &batch{filler: s.view.NewFiller(), block: trees.NewBlock(len(s.typical))}
	})
}

// arranged puts a pair without direction in a fixed order, which makes scores exactly symmetric.
func (s *scorer) arranged(u, v graph.Node) graph.Pair {
	if s.view.Ordered || u < v {
		return graph.Pair{U: u, V: v}
	}
	return graph.Pair{U: v, V: u}
}

func (s *scorer) queue(b *batch, dst []float64, place int, p graph.Pair) {
	b.pairs, b.places = append(b.pairs, p), append(b.places, place)
	if len(b.pairs) == trees.BlockRows {
		s.flush(b, dst)
	}
}

// flush writes the logits of the pairs that are queued.
func (s *scorer) flush(b *batch, dst []float64) {
	if len(b.pairs) == 0 {
		return
	}
	b.filler.Fill(b.block, b.pairs)
	s.model.Predict(&b.logits, b.block)
	for i, place := range b.places {
		dst[place] = s.trained.Tail.bend(float64(b.logits[i]))
	}
	b.pairs, b.places = b.pairs[:0], b.places[:0]
}

// chance returns the probability of a pair with the given logit.
func (s *scorer) chance(logit float64) float64 {
	chance := probability(float32(logit) + s.offset)
	if s.completion == 1 {
		return chance
	}
	// A chance that is scaled up stays below 1, and in order.
	if chance *= s.completion; chance < 0.9 {
		return chance
	}
	return 1 - 0.01/(chance-0.8)
}

// probability is never quite 0 or 1, even as a float32.
// Above a logit of 10 it closes in slowly, so that the likeliest pairs stay in order.
func probability(logit float32) float64 {
	const knee, room = 10, 4
	if excess := logit - knee; excess > 0 {
		logit = knee + room*excess/(room+excess)
	}
	return trees.Sigmoid(float64(max(logit, -40)))
}

func (s *scorer) toChances(logits []float64) {
	for i, logit := range logits {
		logits[i] = s.chance(logit)
	}
}

func (s *scorer) Pairs(dst []float64, pairs []graph.Pair) {
	s.logits(dst, pairs)
	s.toChances(dst[:len(pairs)])
}

func (s *scorer) logits(dst []float64, pairs []graph.Pair) {
	b := s.batch()
	defer s.batches.Put(b)
	// Sorting by the lead spares summing its egos again.
	order := make([]uint64, len(pairs))
	for i, p := range pairs {
		order[i] = uint64(s.view.Lead(s.arranged(p.U, p.V)))<<32 | uint64(i)
	}
	slices.Sort(order)
	for _, key := range order {
		i := int(uint32(key))
		s.queue(b, dst, i, s.arranged(pairs[i].U, pairs[i].V))
	}
	s.flush(b, dst)
}

// Block goes along the rows for the pairs that they lead, and then down the columns for the rest.
func (s *scorer) Block(dst []float64, rows, cols []graph.Node) {
	b := s.batch()
	defer s.batches.Put(b)
	left := 0
	for i, u := range rows {
		for j, v := range cols {
			if p := s.arranged(u, v); s.view.Lead(p) == u {
				s.queue(b, dst, i*len(cols)+j, p)
			} else {
				left++
			}
		}
	}
	for j := 0; left > 0; j++ {
		for i, u := range rows {
			if p := s.arranged(u, cols[j]); s.view.Lead(p) != u {
				s.queue(b, dst, i*len(cols)+j, p)
				left--
			}
		}
	}
	s.flush(b, dst)
	s.toChances(dst[:len(rows)*len(cols)])
}

// Mutual implements link.Reciprocator.
func (s *scorer) Mutual(p, q float64) float64 {
	p, q = min(p, q), max(p, q)
	return min(p, p*q+s.correlation*math.Sqrt(p*(1-p)*q*(1-q)))
}

// Variant mixes the members with random weights. Each left out a quarter of the
// labels, so their spread is a jackknife estimate of the fit's error.
func (s *scorer) Variant(rng *rand.Rand) link.Scorer { return s.variant(rng) }

func (s *scorer) variant(rng *rand.Rand) *scorer {
	var noise [members]float32
	for m := range noise {
		noise[m] = float32(rng.NormFloat64() * math.Sqrt(float64(members-1)/members))
	}
	variant := *s
	variant.model = s.trained.blend(noise)
	return &variant
}
