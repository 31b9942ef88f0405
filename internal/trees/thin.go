package trees

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// Thinning draws smaller tables from which a fit learns about as much as from the whole. A row's chance goes
// with its weighted residual under a rough first fit: local case-control sampling (Fithian and Hastie 2014).
type Thinning struct {
	// Regression is the one that was given, now starting from the rough fit.
	Regression Regression
	table      *Table
	chances    []float32
}

// NewThinning prepares to keep about a share of the rows, or all those of a small table.
func NewThinning(ctx context.Context, t *Table, r Regression, share float64, rng *rand.Rand) (*Thinning, error) {
	const roughRows, fewestRows = 6000, 10000
	rough := &Thinning{r, t, slices.Repeat([]float32{roughRows / float32(t.Rows())}, t.Rows())}
	start, err := r.Fit(ctx, rough.Draw(func(int) bool { return true }, rng), 1)
	if err != nil {
		return nil, err
	}
	r.Start = &start
	if kept := max(fewestRows, share*float64(t.Rows())); kept < float64(t.Rows()) {
		return &Thinning{r, t, t.chances(t.Apply(start), kept)}, nil
	}
	return &Thinning{r, t, slices.Repeat([]float32{1}, t.Rows())}, nil
}

func (t *Table) chances(logits []float32, kept float64) []float32 {
	residuals := make([]float32, t.Rows())
	for row, logit := range logits {
		residuals[row] = t.Weights[row] * float32(math.Abs(float64(side(t.Labels[row]))-Sigmoid(float64(logit))))
	}
	// The floor bounds the weights, which the rough fit's errors would otherwise blow up.
	chances, floor, scale := make([]float32, t.Rows()), float32(kept)/float32(t.Rows())/4, float32(1)
	for range 8 {
		total := 0.0
		for row, residual := range residuals {
			chance := floor + scale*residual
			if chance > 1 {
				chance = 1
			}
			chances[row], total = chance, total+float64(chance)
		}
		scale *= float32(kept / total)
	}
	return chances
}

// Draw returns some of the rows that keep accepts, with their weights raised to stand for them all.
func (n *Thinning) Draw(keep func(row int) bool, rng *rand.Rand) *Table {
	var weights []float32
	thinned := n.table.Select(func(row int) bool {
		drawn := keep(row) && rng.Float32() < n.chances[row]
		if drawn {
			weights = append(weights, n.table.Weights[row]/min(1, n.chances[row]))
		}
		return drawn
	})
	thinned.Weights = weights
	return thinned
}
