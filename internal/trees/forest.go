package trees

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/internal/par"
)

// node is a leaf if left is 0. Otherwise rows above the threshold go to the node after left.
type node struct {
	left, feature int32
	threshold     uint8
	value         float32
}

// Forest is a random forest (Breiman 2001). It predicts the weighted share of positive rows.
type Forest struct {
	trees [][]node
	gains [][]float64 // of each tree and feature
}

// GrowForest grows each tree on a bootstrap of the rows, trying the square root
// of the features at each split. On labels of 0 and 1, least squares is the Gini criterion.
func GrowForest(ctx context.Context, t *Table, count, depth, workers int, rng func(tree int) *rand.Rand) (*Forest, error) {
	f, data := &Forest{make([][]node, count), make([][]float64, count)}, t.bin()
	heaviest := float32(0)
	for _, weight := range t.Weights {
		heaviest = max(heaviest, weight)
	}
	scale := fixedPoint / (heaviest*float32(t.Rows()) + 1)
	growers := par.NewLocal(workers, func() *grower {
		g := &grower{binned: data, moments: make([]moments, t.Rows()), features: make([]int, len(t.Columns))}
		g.limits = limits{leaves: min(1<<depth, t.Rows()+1), depth: depth, leastCurvature: 1, ridge: 1e-9, tries: int(math.Sqrt(float64(len(t.Columns))))}
		for feature := range g.features {
			g.features[feature] = feature
		}
		return g
	})
	return f, par.For(ctx, workers, count, func(worker, tree int) {
		g := growers.Get(worker)
		g.rng = rng(tree)
		clear(g.moments)
		for range t.Rows() {
			row := g.rng.IntN(t.Rows())
			g.moments[row] += pack(-scale*t.Weights[row]*float32(side(t.Labels[row])), scale*t.Weights[row])
		}
		var rows []int32
		for row, m := range g.moments {
			if m != 0 {
				rows = append(rows, int32(row))
			}
		}
		splits, leaves := g.grow(rows, 1)
		nodes, nodeOf, gains := make([]node, 1, 2*len(splits)+1), make([]int, len(leaves)), make([]float64, len(t.Columns))
		for s, split := range splits {
			nodes[nodeOf[split.leaf]] = node{left: int32(len(nodes)), feature: int32(split.feature), threshold: split.threshold}
			nodeOf[split.leaf], nodeOf[s+1] = len(nodes), len(nodes)+1
			nodes, gains[split.feature] = append(nodes, node{}, node{}), gains[split.feature]+split.gain
		}
		for i, l := range leaves {
			nodes[nodeOf[i]].value = float32(l.value)
		}
		f.trees[tree], f.gains[tree] = nodes, gains
	})
}

// First returns the forest of the first trees.
func (f *Forest) First(count int) *Forest { return &Forest{f.trees[:count], f.gains[:count]} }

// Predict implements Predictor.
func (f *Forest) Predict(dst *[BlockRows]float32, block Block) {
	clear(dst[:])
	for _, nodes := range f.trees {
		// All rows go down a level together, so that their loads overlap.
		var at [BlockRows]int32
		for moving := true; moving; {
			moving = false
			for row, place := range at {
				if n := &nodes[place]; n.left != 0 {
					at[row], moving = n.left+int32(uint32(int32(n.threshold)-int32(block[int(n.feature)*BlockRows+row]))>>31), true
				}
			}
		}
		for row, place := range at {
			dst[row] += nodes[place].value / float32(len(f.trees))
		}
	}
}

// Importance returns each feature's share of the fall in impurity.
func (f *Forest) Importance() []float64 {
	shares := make([]float64, len(f.gains[0]))
	for _, gains := range f.gains {
		floats.Add(shares, gains)
	}
	floats.Scale(1/max(floats.Sum(shares), 1e-300), shares)
	return shares
}
