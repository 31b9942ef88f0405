package main

import "slices"

// The halves into which a list of networks is dealt, in turn. Constants are fitted on one, and figures published from the other.
const (
	tuningHalf  = "tuning"
	heldOutHalf = "held-out"
)

// halved returns the wanted names of the half that -half asks for. The list must be whole and in its index's order.
func (l *lab) halved(names []string) (kept []string) {
	for i, name := range names {
		if l.half == "" || l.half == []string{tuningHalf, heldOutHalf}[i%2] {
			kept = append(kept, name)
		}
	}
	return slices.DeleteFunc(kept, func(name string) bool { return !l.wants(name) })
}
