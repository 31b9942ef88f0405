package features

import (
	"cmp"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Layer is a set of nominations that has features of its own: those that are predicted, the same
// by their rank or strength, or the answers to another question.
type Layer struct {
	Name string
	// other is the place among the OtherRelations, or analysed.
	other int
	// graded says that a nomination weighs as its rank or strength does.
	graded bool
	// merged says that its ties also count in the structural features.
	merged  bool
	columns []layerColumn
}

// analysed stands for the relation that is predicted.
const analysed = -1

// layerColumn is a feature that a layer may give the pair of u and v.
type layerColumn int

// The first ones come in twos, which change places with the nodes.
const (
	// back is whether v named u, and forth the reverse.
	back layerColumn = iota
	forth
	// backPaths run from v to u in two steps.
	backPaths
	forthPaths
	// How often each was named, and how many it named.
	secondNamed
	firstNamed
	secondNaming
	firstNaming
	// coNamed counts those who named both, and coNaming those whom both named.
	coNamed
	coNaming
	// unreturned is whether v answered and did not name u.
	unreturned
	// What speaks for a tie says less once v is known to have named u: these repeat features for such pairs alone.
	backDegrees
	backNearness
	backFirstNamed
	backSecondNaming
	backCoNamed
	// backReturns is, for such pairs, the odds that a respondent returns a nomination of v's.
	backReturns
	layerColumns
)

// flagStep is how far a feature that is true stands above its floor.
const flagStep = 8

// IsOther reports whether the layer holds the answers to another question.
func (l *Layer) IsOther() bool { return l.other != analysed }

func (l *Layer) relation(s *sample.Sample) sample.Relation {
	if l.IsOther() {
		return s.OtherRelations()[l.other]
	}
	if r := s.Relation(); r.Arcs != nil {
		return r
	}
	return sample.Relation{Arcs: s.Graph.Symmetric()}
}

// Names reports whether u named v in the layer of a sample.
func (l *Layer) Names(s *sample.Sample, u, v graph.Node) bool { return l.relation(s).Arcs.Has(u, v) }

func (l *Layer) list() (list []Feature) {
	for _, column := range l.columns {
		f := Feature{Group: Group{Name: l.Name, Layer: l}, Loose: column <= forth || column == unreturned}
		f.Rising = column <= secondNamed || column == coNamed || column == coNaming
		switch {
		case l.IsOther() || l.graded:
		case column == back || column >= unreturned:
			f.Group, f.Quick = Returned, column == back
		case column >= secondNamed && column <= firstNaming:
			f.Group = Degrees
		default:
			f.Group = SharedEgos
		}
		list = append(list, f)
	}
	return list
}

// chooseLayers returns the layers that a survey gives reason for. If ties are directed, they are the first.
func chooseLayers(samples []*sample.Sample) (layers []*Layer) {
	ordered, others := samples[0].Arcs != nil, usefulRelations(samples)
	shared := []layerColumn{coNamed, secondNamed, firstNamed}
	if ordered {
		shared = append([]layerColumn{back, backPaths}, shared...)
		columns := append(slices.Clone(shared), secondNaming)
		for column := unreturned; column < layerColumns; column++ {
			columns = append(columns, column)
		}
		layers = append(layers, &Layer{other: analysed, columns: columns})
	} else if len(others) > 0 {
		layers = append(layers, &Layer{other: analysed, columns: shared})
	}
	if slices.ContainsFunc(samples, func(s *sample.Sample) bool { return isGraded(s.Relation()) }) {
		layers = append(layers, &Layer{Name: "rank or strength", other: analysed, graded: true, columns: shared})
	}
	for _, layer := range others {
		if layer.columns = shared; layer.answeredByOthers(samples) {
			layer.columns = []layerColumn{back, forth, backPaths, forthPaths, secondNamed, firstNamed, secondNaming,
				firstNaming, coNamed, coNaming}
		}
		layers = append(layers, layer)
	}
	return layers
}

func isGraded(r sample.Relation) bool { return r.Ranks != nil || r.Strengths != nil }

// answeredByOthers reports whether any non-respondent has a row in the layer, as from an earlier wave.
func (l *Layer) answeredByOthers(samples []*sample.Sample) bool {
	return slices.ContainsFunc(samples, func(s *sample.Sample) bool {
		arcs := l.relation(s).Arcs
		return slices.ContainsFunc(s.Unsampled(s.Population()), func(v graph.Node) bool { return len(arcs.Out(v)) > 0 })
	})
}

// usefulRelations returns the other relations whose nominations join people who are close in the one analysed, the
// strongest first. Leaving the rest out means that they cannot add noise.
func usefulRelations(samples []*sample.Sample) (layers []*Layer) {
	const mostRelations, leastZ, mostTimesDenser = 8, 3, 3
	scores := map[*Layer]float64{}
	for i, r := range samples[0].OtherRelations() {
		layer := &Layer{Name: r.Name, other: i, graded: isGraded(r)}
		var excess, variance float64
		var arcs, ties int
		for _, s := range samples {
			other := nominations(s, layer.relation(s).Arcs)
			moreExcess, moreVariance := agreement(s, other)
			excess, variance, arcs, ties = excess+moreExcess, variance+moreVariance, arcs+len(other), ties+s.Ties()
		}
		if scores[layer] = excess / math.Sqrt(variance+1); scores[layer] > leastZ {
			layer.merged, layers = arcs <= mostTimesDenser*ties, append(layers, layer)
		}
	}
	slices.SortStableFunc(layers, func(a, b *Layer) int { return cmp.Compare(scores[b], scores[a]) })
	return layers[:min(len(layers), mostRelations)]
}

// nominations returns the respondents' arcs.
func nominations(s *sample.Sample, arcs *graph.Digraph) []graph.Pair {
	return slices.DeleteFunc(slices.Collect(arcs.All()), func(arc graph.Pair) bool { return !s.IsSampled(arc.U) })
}

// agreement returns how much closer in a sample the ends of some other nominations are than they would be with their
// targets exchanged at random, which keeps the degrees, and the variance of that. A tie counts twice a shared contact.
func agreement(s *sample.Sample, other []graph.Pair) (excess, variance float64) {
	const mostArcs, exchanges = 10_000, 8
	var shared []graph.Node
	closeness := func(u, v graph.Node) float64 {
		shared = graph.Common(shared[:0], s.Graph.Neighbors(u), s.Graph.Neighbors(v))
		return 2*indicator(s.Graph.Has(u, v)) + indicator(u != v && len(shared) > 0)
	}
	rng := run.Env{}.Rand("exchanges", 0)
	for i := 0; i < len(other); i += 1 + len(other)/mostArcs {
		gap := closeness(other[i].U, other[i].V)
		for range exchanges {
			gap -= closeness(other[i].U, other[rng.IntN(len(other))].V) / exchanges
		}
		excess, variance = excess+gap, variance+gap*gap
	}
	return excess, variance
}
