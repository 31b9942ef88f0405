package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// eachDigraph runs a test on small seeded digraphs, from empty to nearly complete, with the set of their arcs.
func eachDigraph(test func(d *Digraph, arcs map[Pair]bool, rng *rand.Rand)) {
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n := 1 + rng.IntN(40)
		pairs, arcs := randomPairs(rng, n, rng.IntN(1<<rng.IntN(12))), map[Pair]bool{}
		for _, p := range pairs {
			arcs[p] = p.U != p.V
		}
		test(NewDigraph(2, n, pairs[:len(pairs)/2], pairs[len(pairs)/2:]), arcs, rng)
	}
}

// pairsWhere lists in order the ordered pairs of n nodes that hold.
func pairsWhere(n int, holds func(u, v Node) bool) (pairs []Pair) {
	for u := range Node(n) {
		for v := range Node(n) {
			if holds(u, v) {
				pairs = append(pairs, Pair{u, v})
			}
		}
	}
	return pairs
}

func checkArcs(t *testing.T, what string, d *Digraph, holds func(u, v Node) bool) {
	t.Helper()
	want := pairsWhere(d.Nodes(), holds)
	var byTail, byHead []Pair
	for v := range Node(d.Nodes()) {
		for _, head := range d.Out(v) {
			byTail = append(byTail, Pair{v, head})
		}
		for _, tail := range d.In(v) {
			byHead = append(byHead, Pair{v, tail})
		}
	}
	if d.Arcs() != len(want) || !slices.Equal(byTail, want) || !slices.Equal(slices.Collect(d.All()), want) ||
		!slices.Equal(byHead, sortedPairs(want, reversed)) || !slices.Equal(pairsWhere(d.Nodes(), d.Has), want) {
		t.Fatalf("%s has the arcs %v, want %v", what, byTail, want)
	}
	for i, arc := range want {
		if index, _ := d.Index(arc.U, arc.V); index != i {
			t.Fatalf("%s: arc %v has index %d, want %d", what, arc, index, i)
		}
	}
}

func TestDigraphIsTheSetOfItsArcs(t *testing.T) {
	eachDigraph(func(d *Digraph, arcs map[Pair]bool, _ *rand.Rand) {
		has := func(u, v Node) bool { return arcs[Pair{u, v}] }
		keep := func(u, v Node) bool { return (2*u+v)%3 == 0 }
		checkArcs(t, "NewDigraph", d, has)
		checkArcs(t, "Grow", d.Grow(d.Nodes()+2), has)
		checkArcs(t, "Filter", d.Filter(keep), func(u, v Node) bool { return has(u, v) && keep(u, v) })
		checkArcs(t, "Either", d.Either().Symmetric(), func(u, v Node) bool { return has(u, v) || has(v, u) })
		checkArcs(t, "Both", d.Both().Symmetric(), func(u, v Node) bool { return has(u, v) && has(v, u) })
	})
}

func TestDyadsCountThePairsThatTheyAllow(t *testing.T) {
	eachDigraph(func(d *Digraph, _ map[Pair]bool, rng *rand.Rand) {
		n := d.Nodes()
		mode := &Attribute{Levels: []string{"people", "events"}}
		var left []Node
		for v := range Node(n) {
			if mode.Codes = append(mode.Codes, rng.Int32N(2)); rng.IntN(3) == 0 {
				left = append(left, v)
			}
		}
		for _, dyads := range []Dyads{{}, {Directed: true}, {Mode: mode}, {Directed: true, Mode: mode}} {
			allowed := pairsWhere(n, func(u, v Node) bool {
				return u != v && (dyads.Mode == nil || mode.Codes[u] != mode.Codes[v])
			})
			if !slices.Equal(pairsWhere(n, dyads.Allows), allowed) {
				t.Fatalf("%+v allows other pairs than %v", dyads, allowed)
			}
			all := sortedPairs(allowed, dyads.Canonical)
			if got := dyads.Count(n); got != float64(len(all)) {
				t.Fatalf("%+v: Count is %v, want %d", dyads, got, len(all))
			}
			rest := slices.DeleteFunc(all, func(p Pair) bool { return slices.Contains(left, p.U) || slices.Contains(left, p.V) })
			if got := dyads.Without(n, left); got != float64(len(rest)) {
				t.Fatalf("%+v: Without is %v, want %d", dyads, got, len(rest))
			}
		}
	})
}

func TestNetworkKeepsItsTiesAndArcsInStep(t *testing.T) {
	check := func(what string, n Network, holds func(u, v Node) bool) {
		t.Helper()
		nodes := n.Graph.Nodes()
		want := sortedPairs(pairsWhere(nodes, holds), n.Dyads().Canonical)
		if n.Ties() != len(want) || !slices.Equal(slices.Collect(n.All()), want) ||
			!slices.Equal(sortedPairs(pairsWhere(nodes, n.Has), n.Dyads().Canonical), want) ||
			!slices.Equal(slices.Collect(n.Graph.All()), sortedPairs(want, Pair.Sorted)) {
			t.Fatalf("%s gives %v, want %v", what, slices.Collect(n.All()), want)
		}
	}
	eachDigraph(func(d *Digraph, arcs map[Pair]bool, rng *rand.Rand) {
		has := func(u, v Node) bool { return arcs[Pair{u, v}] }
		keep := func(u, v Node) bool { return (u+v)%3 == 0 }
		other := randomPairs(rng, d.Nodes(), 30)
		for _, n := range []Network{Numbered(d.Either()), Numbered(New(d.Nodes())).WithArcs(d)} {
			check("Grow", n.Grow(d.Nodes()+3), has)
			check("Keep", n.Keep(keep), func(u, v Node) bool { return has(u, v) && keep(u, v) })
			check("WithTies", n.WithTies(2, other), func(u, v Node) bool { return slices.Contains(other, Pair{u, v}) })
			check("the network itself", n, has)
		}
	})
}

func TestPickKeepsEachNodesValue(t *testing.T) {
	age := Attribute{Name: "age", Levels: []string{"7", "8", "9"}, Numbers: []float64{7, 8, 9}, Codes: []int32{2, Missing, 1, 0}}
	picked := age.Pick([]Node{0, 9, 3, 1}) // node 9 has no name, and so no value
	if !slices.Equal(picked.Levels, []string{"7", "9"}) || !slices.Equal(picked.Numbers, []float64{7, 9}) ||
		!slices.Equal(picked.Codes, []int32{1, Missing, 0, Missing}) {
		t.Fatalf("got %+v", picked)
	}
}
