package trees

import (
	"math"
	"math/rand/v2"
	"slices"
)

// moments packs a row's or a group's gradient (high half) and curvature (low
// half) in fixed point. One integer addition then updates a histogram, and
// subtracting histograms is exact.
type moments int64

func pack(gradient, curvature float32) moments {
	return moments(int64(gradient)<<32 + int64(curvature))
}
func (m moments) gradient() float64  { return float64(m >> 32) }
func (m moments) curvature() float64 { return float64(uint32(m)) }

// fixedPoint is what gradients and curvatures may sum to in size.
const fixedPoint = 1 << 30

type histogram [bins]moments

// split moves the rows of a leaf whose feature is above the threshold to a new leaf.
type split struct {
	leaf, feature int
	threshold     uint8
	gain          float64
}

// limits say how a tree may grow. Ridge and curvature are in fixed point.
type limits struct {
	leaves, depth         int
	ridge, leastCurvature float64
	// rising marks the features that may only raise the value.
	rising []bool
	// tries is how many of its features each leaf looks at; 0 means all.
	tries int
	// randomThresholds tries one threshold for each feature (Geurts, Ernst and Wehenkel 2006).
	randomThresholds bool
}

type leaf struct {
	rows       []int32
	total      moments
	depth      int
	value      float64
	low, high  float64 // bounds on the value, which keep the tree monotone
	histograms []histogram

	// The best split: its place among the features, its last bin on the left, and the moments there.
	gain       float64
	place, bin int
	left       moments
}

// grower grows trees by splitting the best leaf first, on histograms, building
// only the smaller child's (Ke et al. 2017). A tree costs O(rows · features · depth).
type grower struct {
	binned
	limits
	rng      *rand.Rand
	moments  []moments // of every row of the table
	features []int

	spareRows []int32
	spare     [][]histogram
}

func (g *grower) histogramsOf(rows []int32) []histogram {
	var all []histogram
	if n := len(g.spare); n > 0 {
		all, g.spare = g.spare[n-1], g.spare[:n-1]
	}
	// Four features at a time, so that repeated bins do not stall on each other.
	all = slices.Grow(all[:0], len(g.features)+3)[:len(g.features)+3]
	clear(all)
	byRow := g.moments
	column := func(place int) []uint8 { return g.columns[g.features[min(place, len(g.features)-1)]] }
	for place := 0; place < len(g.features); place += 4 {
		n := len(byRow)
		c0, c1, c2, c3 := column(place)[:n], column(place + 1)[:n], column(place + 2)[:n], column(place + 3)[:n]
		h := (*[4]histogram)(all[place:])
		for _, row := range rows {
			m := byRow[row]
			h[0][c0[row]%bins] += m
			h[1][c1[row]%bins] += m
			h[2][c2[row]%bins] += m
			h[3][c3[row]%bins] += m
		}
	}
	return all[:len(g.features)]
}

// fit returns the best value for a group within bounds, and how much it lowers the loss.
func (g *grower) fit(m moments, low, high float64) (value, gain float64) {
	gradient, curvature := m.gradient(), m.curvature()+g.ridge
	if value = -gradient / curvature; value < low {
		value = low
	} else if value > high {
		value = high
	}
	return value, -value * (2*gradient + curvature*value)
}

func (g *grower) findSplit(l *leaf) {
	l.gain = 0
	_, before := g.fit(l.total, l.low, l.high)
	tries := len(g.features)
	if g.tries > 0 {
		tries = g.tries
	}
	for place, feature := range g.features {
		if rest := len(g.features) - place; tries < rest && g.rng.IntN(rest) >= tries {
			continue
		}
		tries--
		h, first, last := &l.histograms[place], 0, len(g.thresholds[feature])
		for first < last && h[first] == 0 {
			first++
		}
		for last > first && h[last] == 0 {
			last--
		}
		var left moments
		if g.randomThresholds && last > first {
			last = first + 1 + g.rng.IntN(last-first)
			for ; first < last-1; first++ {
				left += h[first]
			}
		}
		for bin := first; bin < last; bin++ {
			left += h[bin]
			right := l.total - left
			if left.curvature() < g.leastCurvature || right.curvature() < g.leastCurvature {
				continue
			}
			lower, leftGain := g.fit(left, l.low, l.high)
			upper, rightGain := g.fit(right, l.low, l.high)
			if gain := leftGain + rightGain - before; gain > l.gain && (upper > lower || g.rising == nil || !g.rising[feature]) {
				l.gain, l.place, l.bin, l.left = gain, place, bin, left
			}
		}
	}
}

// partition puts the rows at or below the bin first, keeping their order, and returns how many there are.
func (g *grower) partition(rows []int32, column []uint8, bin uint8) int {
	g.spareRows = slices.Grow(g.spareRows[:0], len(rows))[:len(rows)]
	right, kept, moved := g.spareRows, 0, 0
	for _, row := range rows {
		moves := int(uint32(int32(bin)-int32(column[row])) >> 31)
		rows[kept], right[moved] = row, row
		kept, moved = kept+1-moves, moved+moves
	}
	copy(rows[kept:], right[:moved])
	return kept
}

// grow returns the splits of a tree, and its leaves with their rows. It reorders rows.
func (g *grower) grow(rows []int32, mostValue float64) (splits []split, leaves []leaf) {
	root := leaf{rows: rows, low: -mostValue, high: mostValue, histograms: g.histogramsOf(rows)}
	for _, m := range root.histograms[0] {
		root.total += m
	}
	root.value, _ = g.fit(root.total, root.low, root.high)
	g.findSplit(&root)
	leaves = append(make([]leaf, 0, g.leaves), root)
	for len(leaves) < g.leaves {
		best := 0
		for i := range leaves {
			if leaves[i].gain > leaves[best].gain {
				best = i
			}
		}
		parent := leaves[best]
		if !(parent.gain > 1e-9*math.Abs(parent.total.gradient())) {
			break
		}
		feature := g.features[parent.place]
		splits = append(splits, split{best, feature, g.thresholds[feature][parent.bin], parent.gain})
		leaves = append(leaves, leaf{})
		g.divide(parent, &leaves[best], &leaves[len(leaves)-1], len(leaves) < g.leaves && parent.depth+1 < g.depth)
	}
	for _, l := range leaves {
		if l.histograms != nil {
			g.spare = append(g.spare, l.histograms)
		}
	}
	return splits, leaves
}

// divide makes a leaf's two children and, if they may split again, finds how.
func (g *grower) divide(parent leaf, left, right *leaf, further bool) {
	feature := g.features[parent.place]
	kept := g.partition(parent.rows, g.columns[feature], uint8(parent.bin))
	*left = leaf{rows: parent.rows[:kept], total: parent.left, depth: parent.depth + 1, low: parent.low, high: parent.high}
	*right = leaf{rows: parent.rows[kept:], total: parent.total - parent.left, depth: parent.depth + 1, low: parent.low, high: parent.high}
	left.value, _ = g.fit(left.total, left.low, left.high)
	right.value, _ = g.fit(right.total, right.low, right.high)
	if g.rising != nil && g.rising[feature] {
		left.high = (left.value + right.value) / 2
		right.low = left.high
	}
	if !further {
		g.spare = append(g.spare, parent.histograms)
		return
	}
	small, large := left, right
	if len(small.rows) > len(large.rows) {
		small, large = large, small
	}
	small.histograms, large.histograms = g.histogramsOf(small.rows), parent.histograms
	for place := range large.histograms {
		whole, part := &large.histograms[place], &small.histograms[place]
		for bin := range whole {
			whole[bin] -= part[bin]
		}
	}
	g.findSplit(left)
	g.findSplit(right)
}
