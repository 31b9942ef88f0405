// Package kmeans clusters the rows of a matrix.
package kmeans

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/internal/kernel"
)

// Cluster labels each row with one of k clusters, by the best of several runs of
// Lloyd's algorithm from k-means++ starts (Arthur and Vassilvitskii 2007). The runs
// use at most a few thousand rows. Cost: O(rows · k · columns) a step.
func Cluster(ctx context.Context, x kernel.Matrix, k, restarts int, rng *rand.Rand) ([]int32, error) {
	const mostRows, mostSteps = 4096, 30
	some := x
	if x.Rows > mostRows {
		rows := make([]int32, mostRows)
		for i := range rows {
			rows[i] = rng.Int32N(int32(x.Rows))
		}
		some = kernel.Matrix{}
		some.Pick(x, rows)
	}
	var best, products kernel.Matrix
	labels, bestLoss := make([]int32, x.Rows), math.Inf(1)
	for range restarts {
		centres, loss := start(some, k, rng), math.Inf(1)
		for range mostSteps {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			before := loss
			if loss = assign(labels, some, centres, &products); before-loss <= 1e-4*math.Abs(loss) {
				break
			}
			recentre(centres, some, labels)
		}
		if loss < bestLoss {
			best, bestLoss = centres, loss
		}
	}
	assign(labels, x, best, &products)
	return labels, nil
}

func start(x kernel.Matrix, k int, rng *rand.Rand) kernel.Matrix {
	centres, nearest := kernel.NewMatrix(k, x.Cols), make([]float32, x.Rows)
	for c, chosen := 0, rng.IntN(x.Rows); c < k; c++ {
		centre, total := centres.Row(c), 0.0
		copy(centre, x.Row(chosen))
		for i := range nearest {
			var distance float32
			for j, value := range x.Row(i) {
				distance += (value - centre[j]) * (value - centre[j])
			}
			if c == 0 || distance < nearest[i] {
				nearest[i] = distance
			}
			total += float64(nearest[i])
		}
		target := rng.Float64() * total
		for chosen = 0; chosen < x.Rows-1 && target >= float64(nearest[chosen]); chosen++ {
			target -= float64(nearest[chosen])
		}
	}
	return centres
}

// assign labels each row with its nearest centre, and returns the loss less a constant.
func assign(labels []int32, x, centres kernel.Matrix, products *kernel.Matrix) (loss float64) {
	var transposed kernel.Matrix
	transposed.PickTransposed(centres, kernel.Count(centres.Rows))
	products.Resize(x.Rows, centres.Rows)
	kernel.Mul(1, *products, x, transposed)
	halves := make([]float32, centres.Rows)
	for c := range halves {
		halves[c] = kernel.SignedDot(centres.Row(c), centres.Row(c), x.Cols) / 2
	}
	for i := range x.Rows {
		least := float32(math.Inf(1))
		for c, product := range products.Row(i) {
			if distance := halves[c] - product; distance < least {
				least, labels[i] = distance, int32(c)
			}
		}
		loss += float64(least)
	}
	return loss
}

// recentre moves each centre that has rows to their mean.
func recentre(centres, x kernel.Matrix, labels []int32) {
	sums, sizes := kernel.NewMatrix(centres.Rows, x.Cols), make([]float32, centres.Rows)
	for i, label := range labels[:x.Rows] {
		sum := sums.Row(int(label))
		for j, value := range x.Row(i) {
			sum[j] += value
		}
		sizes[label]++
	}
	for c, size := range sizes {
		for j, sum := range sums.Row(c) {
			if size > 0 {
				centres.Row(c)[j] = sum / size
			}
		}
	}
}
