package trees

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/internal/kernel"
)

// Boosted predicts a logit: a linear part plus small trees.
type Boosted struct {
	Linear Linear
	Trees  []kernel.SmallTree
}

// Predict implements Predictor.
func (b *Boosted) Predict(dst *[BlockRows]float32, block Block) {
	b.Linear.Predict(dst, block)
	kernel.AddTrees(dst, block, b.Trees)
}

// Blend returns the weighted sum of models whose linear parts share their floors.
func Blend(models []Boosted, weights []float32) *Boosted {
	sum := &Boosted{Linear: Linear{Floors: models[0].Linear.Floors, Slopes: make([]float32, len(models[0].Linear.Slopes))}}
	for m, model := range models {
		sum.Linear.Intercept += weights[m] * model.Linear.Intercept
		for f, slope := range model.Linear.Slopes {
			sum.Linear.Slopes[f] += weights[m] * slope
		}
		for _, tree := range model.Trees {
			for leaf := range tree.Values {
				tree.Values[leaf] *= weights[m]
			}
			sum.Trees = append(sum.Trees, tree)
		}
	}
	return sum
}

// Boosting says how to boost trees under logistic loss (Friedman 2001), by Newton steps.
type Boosting struct {
	Trees, Leaves int
	Rate          float64
	// Ridge and LeastCurvature are in units of the loss's curvature, to which a rare positive row adds about 1.
	Ridge, LeastCurvature float64
	// Features is how many features each tree may use.
	Features int
	// Rising marks the features that may only raise the logit.
	Rising           []bool
	RandomThresholds bool
}

// Fit boosts trees on top of a linear logit.
func (o Boosting) Fit(ctx context.Context, t *Table, base Linear, rng *rand.Rand) (*Boosted, error) {
	model := &Boosted{Linear: base}
	if o.Trees == 0 || t.Rows() == 0 {
		return model, nil
	}
	g := &grower{binned: t.bin(), rng: rng, moments: make([]moments, t.Rows())}
	g.limits = limits{leaves: min(o.Leaves, kernel.SmallTreeLeaves), depth: o.Leaves, rising: o.Rising, randomThresholds: o.RandomThresholds}
	// Keeping the odds, not the logit, spares an exponential for each row and tree.
	odds, rows, targets := t.Apply(base), make([]int32, t.Rows()), make([]float32, t.Rows())
	size := float32(0)
	for row, logit := range odds {
		odds[row], targets[row] = float32(math.Exp(min(max(float64(logit), -40), 15))), float32(side(t.Labels[row]))
		size += t.Weights[row] * (targets[row] + odds[row]/(1+odds[row]))
	}
	for range o.Trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// size bounds the sums of gradients and curvatures; it changes little from tree to tree.
		scale := fixedPoint / (2*size + 1)
		size = 0
		for row, x := range odds {
			weight, unlikely := t.Weights[row], 1/(1+x)
			p := x * unlikely
			g.moments[row], rows[row] = pack(scale*weight*(p-targets[row]), scale*weight*p*unlikely), int32(row)
			size += weight * (p + targets[row])
		}
		g.ridge, g.leastCurvature = o.Ridge*float64(scale), o.LeastCurvature*float64(scale)
		g.features = rng.Perm(len(t.Columns))[:min(o.Features, len(t.Columns))]

		const mostStep = 2
		splits, leaves := g.grow(rows, mostStep)
		tree := kernel.SmallTree{Count: int64(len(splits))}
		for s, split := range splits {
			tree.Splits[s] = kernel.Split{Offset: int32(split.feature * BlockRows), Leaf: uint8(split.leaf), Threshold: split.threshold}
		}
		for i, l := range leaves {
			tree.Values[i] = float32(o.Rate * l.value)
			factor := float32(math.Exp(o.Rate * l.value))
			for _, row := range l.rows {
				odds[row] *= factor
			}
		}
		model.Trees = append(model.Trees, tree)
	}
	return model, nil
}
