package method

import (
	"math"
	"slices"
)

// bar tracks a value that at least k of those offered reach, in O(log k) an offer at worst.
type bar struct {
	k      int
	height float32
	above  []float32
}

func newBar(k int) *bar {
	b := &bar{k: k}
	b.reset()
	return b
}

func (b *bar) reset() { b.height, b.above = float32(math.Inf(-1)), b.above[:0] }

func (b *bar) offer(value float32) {
	if value > b.height {
		if b.above = append(b.above, value); len(b.above) >= 2*b.k {
			b.settle()
		}
	}
}

// settle raises the bar to the k-th highest value, if there are so many.
func (b *bar) settle() {
	if extra := len(b.above) - b.k; extra >= 0 {
		slices.Sort(b.above)
		b.above = slices.Delete(b.above, 0, extra)
		b.height = b.above[0]
	}
}
