package features

import (
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/trees"
)

// Filler computes features for one worker. It is quickest when successive pairs share their first node.
type Filler struct {
	view *View
	// For the first node, byEgo holds the channels that each ego would add by
	// naming the second, and byCoordinate what each latent coordinate would.
	first               graph.Node
	byEgo, byCoordinate kernel.Matrix

	namers                kernel.Pattern
	channels, coordinates kernel.Matrix
	totals                [trees.BlockRows]int32
}

// NewFiller returns scratch space of O(egos).
func (v *View) NewFiller() *Filler {
	return &Filler{
		view: v, first: -1, namers: kernel.Pattern{Cols: len(v.Sampled)},
		byEgo: kernel.NewMatrix(len(v.Sampled), kernel.Line), byCoordinate: kernel.NewMatrix(latentWidth, kernel.Line),
		channels: kernel.NewMatrix(trees.BlockRows+8, kernel.Line), coordinates: kernel.NewMatrix(trees.BlockRows+8, latentWidth),
	}
}

func (f *Filler) load(u graph.Node) {
	if u == f.first {
		return
	}
	v := f.view
	if len(v.Sampled) <= denseEgos {
		clear(f.byEgo.Data)
	} else if f.first >= 0 {
		for _, a := range v.Namers.Row(int(f.first)) {
			for _, b := range v.kernel.related.Row(int(a)) {
				*(*[kernel.Line]float32)(f.byEgo.Data[int(b)*kernel.Line:]) = [kernel.Line]float32{}
			}
		}
	}
	f.first = u
	for _, a := range v.Namers.Row(int(u)) {
		lines, related := v.kernel.row(a)
		kernel.Scatter(f.byEgo, lines, related)
	}
	for k, x := range v.latent.coordinates.Row(int(u)) {
		f.byCoordinate.Data[k*kernel.Line+v.latent.channels[k]] = x * v.latent.weights[k]
	}
}

// sumChannels fills the channels of pairs that share their first node, from the given row on.
func (f *Filler) sumChannels(row int, pairs []graph.Pair) {
	v := f.view
	f.load(pairs[0].U)
	f.namers.Offsets, f.namers.Index = append(f.namers.Offsets[:0], 0), f.namers.Index[:0]
	for i, p := range pairs {
		f.namers.Index = append(f.namers.Index, v.Namers.Row(int(p.V))...)
		f.namers.Offsets = append(f.namers.Offsets, len(f.namers.Index))
		*(*[latentWidth]float32)(f.coordinates.Row(i)) = *(*[latentWidth]float32)(v.latent.coordinates.Row(int(p.V)))
	}
	// Whole tiles are quicker; the next pairs overwrite the spare rows.
	padded := (len(pairs) + 7) &^ 7
	kernel.Mul(1, f.channels.Span(row, row+padded), f.coordinates.Span(0, padded), f.byCoordinate)
	f.namers.MulAdd(1, f.channels.Span(row, row+len(pairs)), f.byEgo)
}

// Fill writes the features of up to trees.BlockRows pairs to block. Rounding, and
// the cut in the lists of related egos, make them depend a little on which node is first.
func (f *Filler) Fill(block trees.Block, pairs []graph.Pair) {
	for lo, hi := 0, 0; lo < len(pairs); lo = hi {
		for hi < len(pairs) && pairs[hi].U == pairs[lo].U {
			hi++
		}
		f.sumChannels(lo, pairs[lo:hi])
	}
	out := (*[structural * trees.BlockRows]uint8)(block)
	for i, p := range pairs {
		row := int(uint8(i))
		set := func(feature int, value uint8) { out[feature*trees.BlockRows+row] = value }
		both := func(feature int, a, b uint8) {
			set(feature, min(a, b))
			set(feature+1, max(a, b))
		}
		var c [kernel.Line]uint8
		line := (*[kernel.Line]float32)(f.channels.Data[i*kernel.Line:])
		for channel, x := range line[:DegreeProduct] {
			c[channel] = logByte(x)
			set(channel, c[channel])
		}
		u, v := &f.view.nodes[p.U], &f.view.nodes[p.V]
		degrees := (int32(u.degree) + int32(v.degree)) / 2
		set(DegreeProduct, uint8(degrees))
		both(degreeLow, u.degree, v.degree)
		both(namerShareLow, u.namerShare, v.namerShare)
		both(namerClusteringLow, u.namerClustering, v.namerClustering)
		both(voteLow, over(c[voteOfFirst], int32(u.votes)), over(c[voteOfSecond], int32(v.votes)))
		set(cosine, over(c[common], degrees))
		set(overlap, over(c[common], int32(min(u.degree, v.degree))))
		set(threeStepsCosine, over(c[threeSteps], degrees))
		for l, channel := range lifted {
			steadying := f.view.traits.steadying[l]
			set(liftColumns[l], logByte((line[channel]+steadying)/(u.masses[l]*v.masses[l]+steadying)))
		}
	}
	f.fillAttributes(block, pairs)
}

// over divides one logByte by another. Zero stays zero.
func over(a uint8, b int32) uint8 { return clampByte(int32(a)-b+logOne) & uint8(-int32(a)>>8) }

func (f *Filler) fillAttributes(block trees.Block, pairs []graph.Pair) {
	if len(f.view.attributes) == 0 {
		return
	}
	clear(f.totals[:])
	for n, a := range f.view.attributes {
		first := structural + n*perAttribute
		likenesses, mixings, profiles, activities := block.Column(first+likeness), block.Column(first+mixing), block.Column(first+profile), block.Column(first+activity)
		for i, p := range pairs {
			u, v := int(a.class[p.U]), int(a.class[p.V])
			rate, leaning := int32(a.mixing[u*a.classes+v]), int32(0)
			if a.profile != nil {
				leaning = int32(a.profile[int(p.U)*a.classes+v]) + int32(a.profile[int(p.V)*a.classes+u])
			}
			likenesses[i], mixings[i], profiles[i] = a.likeness(p), uint8(logOne+rate), clampByte(logOne+leaning)
			activities[i] = uint8((int(a.activity[u]) + int(a.activity[v])) / 2)
			f.totals[i] += rate + leaning
		}
	}
	total := block.Column(structural + len(f.view.attributes)*perAttribute)
	for i := range pairs {
		total[i] = clampByte(logOne + f.totals[i]/2)
	}
}

// likeness is highest for equal values, falls with the gap between numbers, and is in between where a value is missing.
func (a *Attribute) likeness(p graph.Pair) uint8 {
	switch u, v := a.level[p.U], a.level[p.V]; {
	case min(u, v) == graph.Missing:
		return 101
	case u == v:
		return 140
	case a.rank == nil:
		return 100
	}
	gap := max(a.rank[p.U], a.rank[p.V]) - min(a.rank[p.U], a.rank[p.V])
	return 130 - (logByte(float32(gap)+4)-logByte(4))&^1
}
