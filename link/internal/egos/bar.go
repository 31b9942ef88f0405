package egos

import (
	"math"
	"slices"
)

// Bar tracks a value that at least k of those offered reach, in O(log k) an offer at worst.
type Bar struct {
	k      int
	Height float32
	above  []float32
}

// NewBar returns a bar that anything clears.
func NewBar(k int) *Bar {
	b := &Bar{k: k}
	b.Reset()
	return b
}

// Reset forgets what was offered.
func (b *Bar) Reset() { b.Height, b.above = float32(math.Inf(-1)), b.above[:0] }

// Offer may raise the bar.
func (b *Bar) Offer(value float32) {
	if value > b.Height {
		if b.above = append(b.above, value); len(b.above) >= 2*b.k {
			b.Settle()
		}
	}
}

// Settle raises the bar to the k-th highest value, if there are so many.
func (b *Bar) Settle() {
	if extra := len(b.above) - b.k; extra >= 0 {
		slices.Sort(b.above)
		b.above = slices.Delete(b.above, 0, extra)
		b.Height = b.above[0]
	}
}
