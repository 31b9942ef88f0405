package graph

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestGraphIsTheSetOfItsTies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int32Range(1, 60).Draw(t, "nodes")
		ends := rapid.SliceOf(rapid.Int32Range(0, n-1)).Draw(t, "ends")
		var pairs []Pair
		set := map[Pair]bool{}
		for i := 1; i < len(ends); i++ {
			pair := Pair{ends[i-1], ends[i]}
			if pairs = append(pairs, pair); pair.U != pair.V {
				set[pair.Sorted()] = true
			}
		}
		g := Build(2, int(n), pairs[:len(pairs)/2], pairs[len(pairs)/2:]).Grow(int(n) + 2)
		if got := slices.Collect(g.All()); !slices.Equal(got, slices.SortedFunc(maps.Keys(set), Pair.Compare)) || g.Ties() != len(set) {
			t.Fatalf("got ties %v", got)
		}
		for u := range n + 2 {
			var common []Node
			for v := range n + 2 {
				if g.Has(u, v) != set[Pair{u, v}.Sorted()] {
					t.Fatalf("Has(%d, %d) is wrong", u, v)
				}
				if g.Has(0, v) && g.Has(u, v) {
					common = append(common, v)
				}
			}
			if got := Common(nil, g.Neighbors(0), g.Neighbors(u)); !slices.Equal(got, common) {
				t.Fatalf("Common is %v, want %v", got, common)
			}
		}
	})
}

func TestIDsComeBackAsTheyWent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.StringMatching(`[0-9]{1,3}|0?9{8,9}|(longprefix)?[ab\x00]{1,9}`), 1, 400).Draw(t, "ids")
		var interner Interner
		var set CodeSet
		for _, name := range names {
			set.Add(interner.Code([]byte(name)))
		}
		numbering := interner.Number(&set)
		if distinct := len(slices.Compact(slices.Sorted(slices.Values(names)))); numbering.IDs.Len() != distinct {
			t.Fatalf("got %d ids, want %d", numbering.IDs.Len(), distinct)
		}
		for _, name := range names {
			node := numbering.Node(interner.Code([]byte(name)))
			if found, ok := numbering.IDs.Lookup(name); numbering.IDs.Name(node) != name || !ok || found != node {
				t.Fatalf("%q came back as %q", name, numbering.IDs.Name(node))
			}
		}
	})
}

func TestBuildIsTheSameOnAnyNumberOfCores(t *testing.T) {
	const nodes = 3000
	rng, want := rand.New(rand.NewPCG(3, 4)), map[Pair]bool{}
	batches := [][]Pair{make([]Pair, 100_001), nil, make([]Pair, 7), make([]Pair, 170_000)}
	for _, batch := range batches {
		for i := range batch {
			if batch[i] = (Pair{rng.Int32N(nodes), rng.Int32N(nodes)}); batch[i].U != batch[i].V {
				want[batch[i].Sorted()] = true
			}
		}
	}
	sorted := slices.SortedFunc(maps.Keys(want), Pair.Compare)
	for workers := 1; workers <= 5; workers++ {
		if g := Build(workers, nodes, batches...); g.Ties() != len(sorted) || !slices.Equal(slices.Collect(g.All()), sorted) {
			t.Errorf("%d workers: the ties differ", workers)
		}
	}
}
