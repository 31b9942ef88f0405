package features

import (
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/trees"
)

// Filler computes features for one worker. It is quickest when successive pairs share their Lead.
type Filler struct {
	view *View
	// For the first node of some pairs, byEgo holds the channels that each ego would
	// add by naming the second, and byCoordinate what each latent coordinate would.
	byEgo, byCoordinate kernel.Matrix
	// loaded is the node for which byEgo has a row for every ego, or -1.
	loaded graph.Node
	// Otherwise it has rows only for the egos wanted, at their places.
	wanted  []uint64
	places  []int32
	present []int32
	matches []match
	// The kernel's lines from wait to be fetched, and added to the rows to of byEgo.
	from, to []int32
	fetched  kernel.Matrix
	// readAhead keeps the compiler from dropping reads that only fill the cache.
	readAhead int32

	seconds               []graph.Node
	namers                kernel.Pattern
	channels, coordinates kernel.Matrix
	totals                [trees.BlockRows]int32
	layers                []*layerFiller
	// arranged are the pairs of a block with their Lead first, and turned marks those whose features start at the other.
	arranged []graph.Pair
	turned   [trees.BlockRows]bool
}

// match is a wanted ego, and its place in a row of the kernel.
type match struct{ place, ego int32 }

// NewFiller returns scratch space of O(egos).
func (v *View) NewFiller() *Filler {
	var layers []*layerFiller
	for _, layer := range v.layers {
		layers = append(layers, layer.newFiller())
	}
	return &Filler{
		view: v, layers: layers, loaded: -1, wanted: make([]uint64, len(v.Sampled())/64+1), places: make([]int32, len(v.Sampled())),
		byCoordinate: kernel.NewMatrix(latentWidth, kernel.Line),
		channels:     kernel.NewMatrix(trees.BlockRows+8, kernel.Line), coordinates: kernel.NewMatrix(trees.BlockRows+8, latentWidth),
	}
}

func (f *Filler) resetRows(rows int) {
	f.byEgo.Resize(rows, kernel.Line)
	clear(f.byEgo.Data)
}

func (f *Filler) loadAll(u graph.Node) {
	f.resetRows(len(f.view.Sampled()))
	for _, a := range f.view.sources.Row(int(u)) {
		lines, related := f.view.kernel.row(a)
		kernel.Scatter(f.byEgo, lines, related)
	}
	f.loaded = u
}

// loadWanted sums the same lines in the same order as loadAll, but reads only
// those of the egos in namers, which it renumbers.
func (f *Filler) loadWanted(u graph.Node) {
	f.present, f.loaded = f.present[:0], -1
	for i, b := range f.namers.Index {
		if bit := uint64(1) << (b & 63); f.wanted[b>>6]&bit == 0 {
			f.wanted[b>>6] |= bit
			f.places[b], f.present = int32(len(f.present)), append(f.present, b)
		}
		f.namers.Index[i] = f.places[b]
	}
	f.resetRows(len(f.present))
	f.matches = slices.Grow(f.matches[:0], len(f.present)+1)
	k, wanted, matches := f.view.kernel, f.wanted, f.matches[:len(f.present)+1]
	namers, ahead := f.view.sources.Row(int(u)), int32(0)
	for _, a := range namers { // in a large network each row is a cache miss, and this plain loop lets them overlap
		related := k.related.Row(int(a)) // never empty: an ego is related to itself
		ahead += related[0] + related[len(related)/2] + related[len(related)-1]
	}
	f.readAhead = ahead
	for _, a := range namers {
		// Matches are gathered without a branch, so that the reads of their lines overlap.
		related, count := k.related.Row(int(a)), 0
		if len(related) > max(2*len(f.present), k.longRow) {
			for _, b := range f.present {
				place, listed := k.directories[a].find(b)
				matches[count], count = match{int32(place), b}, count+listed
			}
		} else {
			for place, b := range related {
				matches[count], count = match{int32(place), b}, count+int(wanted[b>>6]>>(b&63)&1)
			}
		}
		start := k.related.Offsets[a]
		for _, m := range matches[:count] {
			f.from, f.to = append(f.from, int32(start)+m.place), append(f.to, f.places[m.ego])
		}
		if len(f.from) >= mostFetched {
			f.addFetched()
		}
	}
	f.addFetched()
	for _, b := range f.present {
		wanted[b>>6] = 0
	}
}

// mostFetched is about how many of the kernel's lines are read at once, so that their cache misses overlap.
const mostFetched = 256

func (f *Filler) addFetched() {
	f.fetched.Pick(f.view.kernel.lines, f.from)
	kernel.Scatter(f.byEgo, f.fetched, f.to)
	f.from, f.to = f.from[:0], f.to[:0]
}

// addEgoChannels adds the sums over egos to dst, for pairs that share their first node.
func (f *Filler) addEgoChannels(dst kernel.Matrix, pairs []graph.Pair) {
	f.namers.Offsets, f.namers.Index = append(f.namers.Offsets[:0], 0), f.namers.Index[:0]
	for _, p := range pairs {
		f.namers.Index = append(f.namers.Index, f.view.sources.Row(int(p.V))...)
		f.namers.Offsets = append(f.namers.Offsets, len(f.namers.Index))
	}
	switch u := pairs[0].U; {
	case u == f.loaded:
	case 12*len(f.namers.Index) < len(f.view.Sampled()):
		f.loadWanted(u)
	default:
		f.loadAll(u)
	}
	f.namers.Cols = f.byEgo.Rows
	f.namers.MulAdd(1, dst, f.byEgo)
}

// norms returns the roots of a node's diffusion channels with itself.
func (f *Filler) norms(u graph.Node) (norms [diffusions]uint8) {
	clear(f.channels.Row(0))
	f.addEgoChannels(f.channels.Span(0, 1), []graph.Pair{{U: u, V: u}})
	for power := range norms {
		norms[power] = logByte(float32(math.Sqrt(float64(f.channels.Data[diffusion2+power]))))
	}
	return norms
}

// sumChannels fills the channels of pairs that share their first node, from the given row on.
func (f *Filler) sumChannels(row int, pairs []graph.Pair) {
	latent := f.view.latent
	for k, x := range latent.coordinates.Row(int(pairs[0].U)) {
		f.byCoordinate.Data[k*kernel.Line+latent.channels[k]] = x * latent.weights[k]
	}
	f.seconds = f.seconds[:0]
	for _, p := range pairs {
		f.seconds = append(f.seconds, p.V)
	}
	f.coordinates.Take(latent.coordinates, f.seconds)
	// Whole tiles are quicker; the next pairs overwrite the spare rows.
	padded := (len(pairs) + 7) &^ 7
	kernel.Mul(1, f.channels.Span(row, row+padded), f.coordinates.Span(0, padded), f.byCoordinate)
	f.addEgoChannels(f.channels.Span(row, row+len(pairs)), pairs)
}

// Fill writes the features of up to trees.BlockRows pairs to block. Rounding, and
// the cut in the lists of related egos, make them depend a little on which node leads.
func (f *Filler) Fill(block trees.Block, pairs []graph.Pair) {
	f.arrange(pairs)
	for lo, hi := 0, 0; lo < len(pairs); lo = hi {
		for hi < len(pairs) && f.arranged[hi].U == f.arranged[lo].U {
			hi++
		}
		f.sumChannels(lo, f.arranged[lo:hi])
	}
	f.fillStructure(block)
	f.fillLayers(block)
	f.fillAttributes(block, pairs)
}

func (f *Filler) arrange(pairs []graph.Pair) {
	f.arranged = f.arranged[:0]
	for row, p := range pairs {
		lead := f.view.Lead(p)
		f.arranged = append(f.arranged, graph.Pair{U: lead, V: p.U ^ p.V ^ lead})
		if f.view.Ordered {
			f.turned[row] = lead != p.U
		} else if f.view.mode != nil {
			f.turned[row] = f.view.mode.Level(lead) == 1
		}
	}
}

func (f *Filler) fillStructure(block trees.Block) {
	out, sorts := (*[structural * trees.BlockRows]uint8)(block), f.view.sortsNodes()
	for i, p := range f.arranged {
		row := int(uint8(i))
		set := func(feature int, value uint8) { out[feature*trees.BlockRows+row] = value }
		both := func(feature int, a, b uint8) {
			if sorts {
				a, b = min(a, b), max(a, b)
			} else if f.turned[row] {
				a, b = b, a
			}
			set(feature, a)
			set(feature+1, b)
		}
		var c [kernel.Line]uint8
		line := (*[kernel.Line]float32)(f.channels.Data[i*kernel.Line:])
		for channel, x := range line[:degreeProduct] {
			c[channel] = logByte(x)
			set(channel, c[channel])
		}
		u, v := &f.view.nodes[p.U], &f.view.nodes[p.V]
		degrees := (int32(u.degree) + int32(v.degree)) / 2
		set(degreeProduct, clampByte(degrees-f.view.sizeShift))
		both(firstDegree, u.degree, v.degree)
		both(firstNamerShare, u.namerShare, v.namerShare)
		both(firstNamerClustering, u.namerClustering, v.namerClustering)
		both(voteOfFirst, over(c[voteOfFirst], int32(u.votes)), over(c[voteOfSecond], int32(v.votes)))
		set(cosine, over(c[common], degrees))
		set(overlap, over(c[common], int32(min(u.degree, v.degree))))
		set(threeStepsCosine, over(c[threeSteps], degrees))
		for power := range diffusions {
			set(firstDiffusionCosine+power, over(c[diffusion2+power], int32(u.norms[power])+int32(v.norms[power])-logOne))
		}
		for l, channel := range lifted {
			steadying := f.view.traits.steadying[l]
			set(liftColumns[l], logByte((line[channel]+steadying)/(u.masses[l]*v.masses[l]+steadying)))
		}
	}
}

// over divides one logByte by another. Zero stays zero.
func over(a uint8, b int32) uint8 { return clampByte(int32(a)-b+logOne) & uint8(-int32(a)>>8) }

func (f *Filler) fillAttributes(block trees.Block, pairs []graph.Pair) {
	if len(f.view.attributes) == 0 {
		return
	}
	clear(f.totals[:])
	firstAttribute := f.view.firstAttribute()
	for n, a := range f.view.attributes {
		first := firstAttribute + n*perAttribute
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
	total := block.Column(firstAttribute + len(f.view.attributes)*perAttribute)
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
