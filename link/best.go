package link

import (
	"math"
	"slices"
	"sync"
)

// best keeps the k best links offered to it, in a heap with the worst on top.
type best struct {
	k    int
	heap []Link
}

// floor returns the link that a newcomer must beat.
func (b *best) floor() Link {
	if len(b.heap) < b.k {
		return Link{Score: math.Inf(-1)}
	}
	return b.heap[0]
}

// offer costs O(log k).
func (b *best) offer(l Link) {
	if len(b.heap) < b.k {
		at := len(b.heap)
		b.heap = append(b.heap, l)
		for ; at > 0 && b.heap[(at-1)/2].Compare(l) < 0; at = (at - 1) / 2 {
			b.heap[at] = b.heap[(at-1)/2]
		}
		b.heap[at] = l
		return
	}
	if l.Compare(b.heap[0]) >= 0 {
		return
	}
	at := 0
	for child := 1; child < len(b.heap); at, child = child, 2*child+1 {
		if child+1 < len(b.heap) && b.heap[child].Compare(b.heap[child+1]) < 0 {
			child++
		}
		if l.Compare(b.heap[child]) >= 0 {
			break
		}
		b.heap[at] = b.heap[child]
	}
	b.heap[at] = l
}

// sharedBest is a best that several workers fill.
type sharedBest struct {
	sync.Mutex
	best
	// listed are ranked links that are held elsewhere, and least, if it is set, is one that a newcomer must beat.
	listed []Link
	least  *Link
}

func newSharedBest(k int) *sharedBest { return &sharedBest{best: best{k: k, heap: make([]Link, 0, k)}} }

// merge offers links, and returns the floor after them.
func (b *sharedBest) merge(links []Link) Link {
	b.Lock()
	defer b.Unlock()
	for _, l := range links {
		if _, held := slices.BinarySearchFunc(b.listed, l, Link.Compare); !held {
			b.offer(l)
		}
	}
	if len(b.heap) < b.k && b.least != nil {
		return *b.least
	}
	return b.floor()
}

// ranked sorts links from the best down and drops repeats, in place.
func ranked(links []Link) []Link {
	slices.SortFunc(links, Link.Compare)
	return slices.Compact(links)
}

// filled drops the places that no link took.
func filled(links []Link) []Link {
	return slices.DeleteFunc(links, func(l Link) bool { return l.U == l.V })
}
