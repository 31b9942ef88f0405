package graph

// Dyads says which pairs of nodes can be tied. All counting of pairs goes through it.
// The zero value allows any two nodes, without direction.
type Dyads struct {
	// Directed says that a pair has two dyads, one each way.
	Directed bool
	// Mode parts a two-mode network by its two levels, and no tie lies within one. Every node has a level.
	// It is nil for a network of one mode.
	Mode *Attribute
}

// Allows reports whether u and v can be tied.
func (d Dyads) Allows(u, v Node) bool {
	return u != v && (d.Mode == nil || d.Mode.Level(u) != d.Mode.Level(v))
}

// Canonical returns the one form in which a dyad is listed: as it is if directed, and else with its lower node first.
func (d Dyads) Canonical(p Pair) Pair {
	if d.Directed {
		return p
	}
	return p.Sorted()
}

// Count returns the number of dyads in a network of n nodes.
func (d Dyads) Count(n int) float64 { return d.Without(n, nil) }

// Without returns the number of dyads among those of n nodes that are not in a list of different nodes.
func (d Dyads) Without(n int, nodes []Node) float64 {
	if d.Mode == nil {
		return d.count(n-len(nodes), 0)
	}
	second := 0
	for _, level := range d.Mode.Codes {
		second += int(level)
	}
	for _, v := range nodes {
		second -= int(d.Mode.Level(v))
	}
	return d.count(n-len(nodes), second)
}

func (d Dyads) count(n, second int) float64 {
	pairs := float64(n) * float64(n-1) / 2
	if d.Mode != nil {
		pairs = float64(n-second) * float64(second)
	}
	if d.Directed {
		return 2 * pairs
	}
	return pairs
}
