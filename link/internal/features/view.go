// Package features describes pairs of non-egos by a byte for each feature, from
// the egos' rows alone. Nothing of size N × N or n × N is held: a pair costs one
// vector addition for each ego that named its second node.
package features

import (
	"context"
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// logOne is the byte of 1.
const logOne = 17 * 8

// logByte is about 8·log₂(x) + logOne, read off the float's bits. It is 0 at or below 2⁻¹⁷.
func logByte(x float32) uint8 { return clampByte(int32(math.Float32bits(x))>>20 - (127*8 - logOne)) }

func clampByte(x int32) uint8 { return uint8(min(max(x, 0), 255)) }

// View is what one set of egos shows. It is safe for concurrent use.
type View struct {
	egos.Rows
	// scale turns counts of egos into counts of nodes.
	scale float32
	// sizeShift is taken off the byte of the degree product.
	sizeShift  int32
	kernel     *egoKernel
	traits     egoTraits
	latent     *latent
	nodes      []nodeTraits
	attributes []attributeView
}

// Bytes returns about how much memory making a View takes.
func Bytes(s *sample.Sample) int64 {
	n := len(s.Sampled())
	related := int64(n)*int64(min(n, 3*relatedEgos(n))) + int64(float64(2*s.Graph.Ties())*s.Rate())
	profiles := min(profileBytes, int64(s.Population())*int64(len(s.Attributes))*(mostClasses+1))
	return egos.Bytes(s, 20) + 90*related + kernel.MatrixBytes(s.Population()+n, latentWidth) + 24*int64(s.Population()) + profiles
}

// NewView prepares the features of a padded sample, which is one of the given rate or a fold of it.
// Its network has size times the ties of the typical one among those that share a model.
func NewView(ctx context.Context, s *sample.Sample, attributes []*Attribute, fullRate, size float64, env run.Env) (*View, error) {
	workers := env.Cores()
	view := &View{Rows: egos.NewRows(workers, s), nodes: make([]nodeTraits, s.Population())}
	// Hiding egos lowers counts, but says little less about a pair that still
	// shares one. Making up for most of the loss keeps probabilities in scale.
	view.scale = float32(math.Pow(fullRate/s.Rate(), 0.75) / fullRate)
	view.sizeShift = int32(math.Round(4 * math.Log2(size)))
	var err error
	if view.latent, err = newLatent(ctx, view.Rows, env); err != nil {
		return nil, err
	}
	if view.kernel, view.traits, err = newEgoKernel(ctx, workers, view.Rows, view.scale); err != nil {
		return nil, err
	}
	budget := profileBytes
	for _, a := range attributes {
		size := s.Population() * a.classes
		view.attributes = append(view.attributes, a.view(workers, view.Rows, size <= budget))
		if size <= budget {
			budget -= size
		}
	}
	fillers := par.NewLocal(workers, view.NewFiller)
	return view, par.Spans(ctx, workers, s.Population(), 4096, func(worker, lo, hi int) {
		for v := graph.Node(lo); v < graph.Node(hi); v++ {
			if !s.IsSampled(v) {
				view.nodes[v] = describeNode(view.Rows, &view.traits, v, view.scale)
				view.nodes[v].norms = fillers.Get(worker).norms(v)
			}
		}
	})
}

// Byte returns the byte that stands for a feature's value.
func Byte(value float64) uint8 { return logByte(float32(value)) }
