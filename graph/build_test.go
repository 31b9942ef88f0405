package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomPairs(rng *rand.Rand, nodes, count int) []Pair {
	pairs := make([]Pair, count)
	for i := range pairs {
		pairs[i] = Pair{rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes))}
	}
	return pairs
}

func BenchmarkBuild(b *testing.B) {
	for _, size := range []struct{ nodes, ties int }{{200, 900}, {2000, 90_000}, {200_000, 1e6}, {1e6, 5e6}, {1e7, 5e7}} {
		for _, order := range []string{"shuffled", "sorted"} {
			b.Run(fmt.Sprint(size.nodes, "/", order), func(b *testing.B) {
				pairs := randomPairs(rand.New(rand.NewPCG(1, 1)), size.nodes, size.ties)
				if order == "sorted" {
					pairs = slices.AppendSeq(pairs[:0], New(size.nodes, pairs).All())
				}
				for b.Loop() {
					New(size.nodes, pairs)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(pairs)), "ns/tie")
			})
		}
	}
}

// sortedPairs is the brute force: the different pairs, without loops, in order.
func sortedPairs(pairs []Pair, form func(Pair) Pair) (sorted []Pair) {
	for _, p := range pairs {
		if p.U != p.V {
			sorted = append(sorted, form(p))
		}
	}
	slices.SortFunc(sorted, Pair.Compare)
	return slices.Compact(sorted)
}

func asGiven(p Pair) Pair  { return p }
func reversed(p Pair) Pair { return Pair{p.V, p.U} }

// The sizes give one block and many, and one, two and three digits. Some rows are hubs, and some pairs repeat.
func TestBuildInBlocksEqualsASort(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, size := range []struct{ nodes, pairs int }{{0, 0}, {1, 3}, {4097, 30_000}, {70_000, 140_000}, {1<<24 + 1, 999}} {
		pairs := randomPairs(rng, size.nodes, size.pairs)
		for i := 0; i+2 < len(pairs); i += 7 {
			pairs[i].U, pairs[i+1], pairs[i+2] = Node(size.nodes-1), pairs[i/2], reversed(pairs[i/3])
		}
		want := sortedPairs(slices.Concat(pairs, sortedPairs(pairs, reversed)), asGiven)
		for _, order := range []string{"shuffled", "sorted"} {
			if order == "sorted" {
				slices.SortFunc(pairs, Pair.Compare)
			}
			g := Build(3, size.nodes, pairs[:len(pairs)/3], nil, pairs[len(pairs)/3:])
			if !slices.Equal(slices.Collect(g.Symmetric().All()), want) {
				t.Errorf("%d nodes, %s: the ties differ", size.nodes, order)
			}
			if size.nodes > 1e6 {
				break
			}
			d := NewDigraph(3, size.nodes, pairs)
			_, in := d.Rows()
			if !slices.Equal(slices.Collect(d.All()), sortedPairs(pairs, asGiven)) ||
				!slices.Equal(slices.Collect(in.Symmetric().All()), sortedPairs(pairs, reversed)) {
				t.Errorf("%d nodes, %s: the arcs differ", size.nodes, order)
			}
		}
	}
}

func TestBuildPanicsAtANodeOutside(t *testing.T) {
	for _, pair := range []Pair{{0, 5}, {-1, 2}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%v was accepted among 5 nodes", pair)
				}
			}()
			New(5, []Pair{pair})
		}()
	}
}
