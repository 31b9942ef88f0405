package degree

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// smoothCounts applies an Epanechnikov kernel, renormalised at the ends, with
// its bandwidth chosen by least-squares cross-validation. Running sums make each
// bandwidth cost O(len(counts)).
func smoothCounts(counts []float64) []float64 {
	const bandwidths = 20
	n, size := floats.Sum(counts), len(counts)
	best, bestScore := counts, math.Inf(1)
	for i, last := 0, 0; i < bandwidths && n > 0; i++ {
		h := int(math.RoundToEven(math.Pow(max(2, float64(size)/4), float64(i)/(bandwidths-1))))
		if h == last {
			continue
		}
		last = h
		smooth, score := make([]float64, size), 0.0
		var data, ones window
		for k := 1 - h; k < size; k++ {
			data.slide()
			ones.slide()
			if entering := k + h - 1; entering < size {
				data.add(counts[entering], h-1)
				ones.add(1, h-1)
			}
			if leaving := k - h; leaving >= 0 {
				data.add(-counts[leaving], -h)
				ones.add(-1, -h)
			}
			if k >= 0 {
				norm := ones.weighted(h)
				smooth[k] = max(0, data.weighted(h)/norm)
				score += smooth[k]*smooth[k]/(n*n) - 2*counts[k]*(smooth[k]-1/norm)/(n*max(n-1, 1))
			}
		}
		if score < bestScore {
			best, bestScore = smooth, score
		}
	}
	return best
}

// window holds the sums of some values times their offset from its centre to the powers 0, 1 and 2.
type window struct{ sum, first, second float64 }

func (w *window) add(value float64, offset int) {
	d := float64(offset)
	w.sum, w.first, w.second = w.sum+value, w.first+value*d, w.second+value*d*d
}

// slide moves the centre one place up.
func (w *window) slide() { w.first, w.second = w.first-w.sum, w.second-2*w.first+w.sum }

func (w *window) weighted(h int) float64 { return w.sum - w.second/(float64(h)*float64(h)) }
