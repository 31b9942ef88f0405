// Package features describes open pairs by a byte for each feature, from
// the egos' rows alone. Nothing of size N × N or n × N is held: a pair costs one
// vector addition for each ego that named its second node.
package features

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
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
	*Schema
	// sources lists the egos that speak for each node: its Namers and, where it can be named, an ego itself.
	sources kernel.Pattern
	hubs    graph.CodeSet
	// scale turns counts of egos into counts of nodes.
	scale float32
	// sizeShift is taken off the byte of the degree product.
	sizeShift int32
	kernel    *egoKernel
	traits    egoTraits
	latent    *latent
	nodes     []nodeTraits
	layers    []*layerView
	// returnOdds holds, if ties are directed, the logByte of the odds that a respondent returns each ego's nominations.
	returnOdds []uint8
	attributes []attributeView
}

// Bytes returns about how much memory making a View takes.
func Bytes(s *sample.Sample) int64 {
	n := len(s.Sampled())
	related := int64(n)*int64(min(n, 3*relatedEgos(n))) + int64(float64(2*s.Graph.Ties())*s.Rate())
	profiles := min(profileBytes, int64(s.Population())*int64(len(s.Attributes))*(mostClasses+1))
	layers := int64(0)
	if s.Arcs != nil || s.Relation().Arcs != nil || len(s.OtherRelations()) > 0 {
		layers = 2*s.Bytes() + 26*int64(s.Population())*int64(2+len(s.OtherRelations()))
	}
	return egos.Bytes(s, 20) + 90*related + kernel.MatrixBytes(s.Population()+n, latentWidth) +
		24*int64(s.Population()) + profiles + layers
}

// NewView prepares the features of the schema's sample, or of a fold of it.
func (s *Schema) NewView(ctx context.Context, fold *sample.Sample, env run.Env) (_ *View, err error) {
	workers := env.Cores()
	view := &View{Rows: egos.NewRows(workers, s.structureOf(fold)), Schema: s, nodes: make([]nodeTraits, fold.Population())}
	// Hiding egos lowers counts, but says little less about a pair that still
	// shares one. Making up for most of the loss keeps probabilities in scale.
	fullRate := s.sample.Rate()
	view.scale = float32(math.Pow(fullRate/fold.Rate(), 0.75) / fullRate)
	view.sizeShift = int32(math.Round(4 * math.Log2(s.size)))
	view.findSources(workers)
	if view.latent, err = newLatent(ctx, view.Rows, view.sources, env); err != nil {
		return nil, err
	}
	if view.kernel, view.traits, err = newEgoKernel(ctx, workers, view.Rows, view.scale); err != nil {
		return nil, err
	}
	for _, layer := range s.Layers {
		view.layers = append(view.layers, layer.view(fold, view.scale))
	}
	if s.Ordered {
		view.returnOdds = returnOdds(fold, s.Reciprocity)
	}
	budget := profileBytes
	for _, a := range s.Attributes {
		size := fold.Population() * a.classes
		view.attributes = append(view.attributes, a.view(workers, view.Rows, view.sources, size <= budget))
		if size <= budget {
			budget -= size
		}
	}
	return view, nil
}

// Describe prepares the nodes of some pairs for Fill, or all nodes if pairs is nil. It comes before any other use.
func (v *View) Describe(ctx context.Context, pairs []graph.Pair, workers int) error {
	var wanted graph.CodeSet
	for _, p := range pairs {
		wanted.Add(p.U)
		wanted.Add(p.V)
	}
	fillers := par.NewLocal(workers, v.NewFiller)
	return par.Spans(ctx, workers, v.Population(), 4096, func(worker, lo, hi int) {
		for node := graph.Node(lo); node < graph.Node(hi); node++ {
			if pairs != nil && !wanted.Has(node) || !v.Ordered && v.IsSampled(node) {
				continue
			}
			if v.nodes[node] = v.describeNode(node); len(v.sources.Row(int(node))) > 0 {
				v.nodes[node].norms = fillers.Get(worker).norms(node)
			}
		}
	})
}

func (v *View) findSources(workers int) {
	if v.sources = v.Namers; v.Ordered {
		v.sources = kernel.NewPattern(workers, v.Population(), v.Namers.Cols, func(node int) int {
			return len(v.Namers.Row(node)) + int(indicator(v.IsSampled(graph.Node(node))))
		}, func(dst []int32, node int) {
			if copy(dst, v.Namers.Row(node)) < len(dst) {
				place, _ := slices.BinarySearch(v.Sampled(), graph.Node(node))
				dst[len(dst)-1] = int32(place)
			}
		})
	}
	for node := range graph.Node(v.Population()) {
		if v.Graph.Degree(node) > link.HubDegree {
			v.hubs.Add(node)
		}
	}
}

// Lead returns the node of a pair from which its features are summed: the first, unless the second is
// a greater hub, whose many egos are then summed once for all its pairs.
func (v *View) Lead(p graph.Pair) graph.Node {
	if v.hubs.Has(p.V) && v.Graph.Degree(p.V) > v.Graph.Degree(p.U) {
		return p.V
	}
	return p.U
}

// IsHub reports whether a node may Lead a pair in which it is second.
func (v *View) IsHub(node graph.Node) bool { return v.hubs.Has(node) }

// sortsNodes reports whether nothing tells the two nodes of a pair apart.
func (s *Schema) sortsNodes() bool { return !s.Ordered && s.mode == nil }
