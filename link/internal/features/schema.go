package features

import (
	"cmp"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Schema says what the features of one group of a survey are made from. All its groups have the same columns.
type Schema struct {
	// Ordered says that ties are directed, and that a pair starts with the one who would name.
	Ordered    bool
	Layers     []*Layer
	Attributes []*Attribute
	// Reciprocity is the share of nominations that respondents return, over all groups.
	Reciprocity float64

	sample  *sample.Sample
	mode    *graph.Attribute
	density float64
	// size is the group's number of ties over that of the Typical one.
	size float64
}

// NewSchemas chooses what to describe the pairs of a survey's padded samples by.
func NewSchemas(samples []*sample.Sample, withAttributes bool) []*Schema {
	attributes := make([][]*Attribute, len(samples))
	if withAttributes {
		attributes = usefulAttributes(samples)
	}
	var returns sample.Returns
	for _, s := range samples {
		for i := 0; i < len(s.Sampled()) && s.Arcs != nil; i++ {
			returns = returns.Plus(s.Received(s.Sampled()[i]))
		}
	}
	// Two nodes of given degrees are the less likely to be tied, the more ties their network has.
	ties := func(s *sample.Sample) float64 { return float64(s.Ties()+1) / (s.Rate() * (2 - s.Rate())) }
	layers, typical := chooseLayers(samples), samples[Typical(samples)]
	schemas := make([]*Schema, len(samples))
	for g, s := range samples {
		schemas[g] = &Schema{
			Ordered: s.Arcs != nil, Layers: layers, Attributes: attributes[g],
			Reciprocity: returns.Plus(sample.Returns{Returned: 2, OneWay: 2}).Reciprocity(),
			sample:      s, mode: s.Mode, density: observedDensity(s), size: ties(s) / ties(typical),
		}
	}
	return schemas
}

// Typical returns the place of the group with the median number of ties.
func Typical(samples []*sample.Sample) int {
	bySize := slices.SortedStableFunc(slices.Values(samples), func(a, b *sample.Sample) int { return cmp.Compare(a.Ties(), b.Ties()) })
	return slices.Index(samples, bySize[len(samples)/2])
}

// observedDensity returns the share of the observed pairs that are ties, kept off 0 and 1.
func observedDensity(s *sample.Sample) float64 {
	dyads := s.Dyads()
	observed := dyads.Count(s.Population()) - dyads.Without(s.Population(), s.Sampled())
	if dyads.Directed {
		observed = sample.ArcsFrom(dyads, s.Population(), s.Sampled())
	}
	return (float64(s.Ties()) + 0.5) / (observed + 1)
}

// structureOf returns the sample whose graph gives the structural features of a fold: its own ties,
// with those of the other relations that go with them.
func (s *Schema) structureOf(fold *sample.Sample) *sample.Sample {
	var ties []graph.Pair
	for _, layer := range s.Layers {
		if !layer.merged {
			continue
		}
		for arc := range layer.relation(fold).Arcs.All() {
			if (fold.IsSampled(arc.U) || fold.IsSampled(arc.V)) && fold.Dyads().Allows(arc.U, arc.V) {
				ties = append(ties, arc)
			}
		}
	}
	if ties == nil {
		return fold
	}
	merged := graph.New(fold.Population(), slices.AppendSeq(ties, fold.Graph.All()))
	network := graph.Network{Graph: merged, Mode: fold.Mode, IDs: fold.IDs}
	return sample.Assemble(network, sample.Spec{Design: fold.Design(), Population: fold.Population(),
		Sampled: fold.Sampled()})
}
