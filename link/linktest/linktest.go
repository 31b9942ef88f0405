// Package linktest is the conformance suite that every link.Method must pass.
package linktest

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Run checks a method on each kind of ties that it suits: its scores are finite and, without direction, symmetric;
// pairs agree with blocks; lists equal brute force; the number of workers changes nothing; hidden ties cannot affect
// a fit; awkward samples work; and cancellation is prompt. On the other kinds it must refuse.
func Run(t *testing.T, method link.Method) {
	t.Helper()
	oriented := func(whole graph.Network) graph.Network { return Oriented(whole, 0.4) }
	for name, kind := range map[string]func(graph.Network) graph.Network{
		"undirected": func(whole graph.Network) graph.Network { return whole }, "directed": oriented, "two modes": TwoMode,
		"directed, two modes": func(whole graph.Network) graph.Network { return oriented(TwoMode(whole)) },
	} {
		t.Run(name, func(t *testing.T) {
			whole := kind(generate(t, 150))
			if link.Suits(method, whole.Dyads()) == nil {
				runOn(t, method, whole, kind)
			} else if _, err := link.Fit(t.Context(), method, draw(t, whole), run.Env{}); !errors.Is(err, link.ErrUnsuited) {
				t.Errorf("got %v, want a refusal", err)
			}
		})
	}
}

func runOn(t *testing.T, method link.Method, whole graph.Network, kind func(graph.Network) graph.Network) {
	t.Helper()
	s := draw(t, whole)
	model := fit(t, method, s, 1)
	scores := all(t, model)

	t.Run("lists equal brute force", func(t *testing.T) { CheckLists(t, model) })
	t.Run("workers change nothing", func(t *testing.T) {
		if !slices.Equal(scores, all(t, fit(t, method, s, 3))) {
			t.Error("scores differ between 1 and 3 workers")
		}
	})
	t.Run("shares merge into the whole", func(t *testing.T) { CheckShares(t, model) })
	t.Run("checkpoints change nothing", func(t *testing.T) { CheckStore(t, method, s) })
	t.Run("hidden ties change nothing", func(t *testing.T) {
		unsampled, ties := s.Unsampled(s.Population()), slices.Collect(s.All())
		for i := 1; i < len(unsampled); i++ {
			ties = append(ties, graph.Pair{U: unsampled[i/2], V: unsampled[i]})
		}
		if !slices.Equal(scores, all(t, fit(t, method, design.Egos(whole.WithTies(1, ties), s.Sampled()), 1))) {
			t.Error("scores depend on ties between non-egos")
		}
	})
	t.Run("awkward samples", func(t *testing.T) {
		for name, s := range awkward(t, kind) {
			t.Run(name, func(t *testing.T) {
				if _, err := link.Plan(method, s); errors.Is(err, link.ErrUnsuited) || link.IsIdle(err) && s.Mode != nil {
					t.Skip(err)
				}
				CheckLists(t, fit(t, method, s, 2))
			})
		}
	})
	t.Run("a small budget is refused", func(t *testing.T) {
		if _, err := link.Fit(t.Context(), method, s, run.Env{MaxMemory: 100}); !errors.As(err, new(*run.MemoryError)) {
			t.Errorf("got %v, want a MemoryError", err)
		}
	})
	t.Run("cancellation is prompt", func(t *testing.T) { checkCancellation(t, method, draw(t, kind(generate(t, 1500)))) })
}

func generate(t *testing.T, nodes int) graph.Network {
	t.Helper()
	network, err := gen.Generate(t.Context(), gen.Spec{Model: "dcsbm", Nodes: nodes, Degree: 10, Blocks: 3}, run.Env{})
	if err != nil {
		t.Fatal(err)
	}
	return network.Network
}

func draw(t *testing.T, whole graph.Network) *sample.Sample {
	t.Helper()
	s, err := design.Draw(whole, design.Ego, 0.3, run.Env{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func fit(t *testing.T, method link.Method, s *sample.Sample, workers int) *link.Model {
	t.Helper()
	model, err := link.Fit(t.Context(), method, s, run.Env{Seed: 1, Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func all(t *testing.T, model *link.Model) (links []link.Link) {
	t.Helper()
	if err := model.All(t.Context(), func(batch []link.Link) error {
		links = append(links, batch...)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	if int64(len(links)) != model.Listable() {
		t.Fatalf("All gave %d pairs, want %d", len(links), model.Listable())
	}
	return links
}

func awkward(t *testing.T, kind func(graph.Network) graph.Network) map[string]*sample.Sample {
	t.Helper()
	build := func(nodes int, egos []graph.Node, tied func(u, v graph.Node) bool) *sample.Sample {
		var ties []graph.Pair
		for v := range graph.Node(nodes) {
			for u := range v {
				if tied(u, v) {
					ties = append(ties, graph.Pair{U: u, V: v})
				}
			}
		}
		return design.Egos(kind(graph.Numbered(graph.New(nodes, ties))), egos)
	}
	evens := []graph.Node{0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22}
	listed := build(24, evens, func(u, v graph.Node) bool { return v-u < 3 })
	population := 60
	if listed.Mode != nil { // everyone then needs a mode
		population = 24
	}
	nameless, err := sample.New(listed.Network, sample.Spec{Design: design.Ego, Population: population, Sampled: evens})
	if err != nil {
		t.Fatal(err)
	}
	return map[string]*sample.Sample{
		"one ego":        build(6, []graph.Node{0}, func(u, v graph.Node) bool { return u == 0 && v < 4 }),
		"one tie":        build(24, evens, func(u, v graph.Node) bool { return u == 0 && v == 1 }),
		"complete":       build(24, evens, func(_, _ graph.Node) bool { return true }),
		"equal cliques":  build(24, evens, func(u, v graph.Node) bool { return u/6 == v/6 }),
		"bipartite":      build(24, evens, func(u, v graph.Node) bool { return (u+v)%2 == 1 }),
		"two non-egos":   build(6, []graph.Node{0, 1, 2, 3}, func(u, v graph.Node) bool { return v-u < 3 }),
		"nameless nodes": nameless,
	}
}

func checkScores(t *testing.T, model *link.Model, links []link.Link) {
	t.Helper()
	var pairs []graph.Pair
	for _, l := range links {
		pairs = append(pairs, l.Pair, graph.Pair{U: l.V, V: l.U})
	}
	scores := make([]float64, len(pairs))
	model.Scorer.Pairs(scores, pairs)
	for i, l := range links {
		switch {
		case !model.Open.Has(l.U, l.V):
			t.Fatalf("%v is listed, but is not open", l)
		case math.IsNaN(l.Score) || math.IsInf(l.Score, 0):
			t.Fatalf("%v is not finite", l)
		case model.Info.Scale == link.Calibrated && (l.Score < 0 || l.Score > 1):
			t.Fatalf("%v is not a probability", l)
		case scores[2*i] != l.Score || scores[2*i+1] != l.Score && !model.Open.Directed():
			t.Fatalf("%v in a block, but %v and %v as a pair", l, scores[2*i], scores[2*i+1])
		}
	}
}

// CheckLists checks that Top and PerNode equal a sort of all pairs, and that those score alike in a list.
func CheckLists(t *testing.T, model *link.Model) {
	t.Helper()
	sorted := all(t, model)
	checkScores(t, model, sorted)
	slices.SortFunc(sorted, link.Link.Compare)
	for _, k := range []int{1, 25, len(sorted) / 2, len(sorted) + 5} {
		if top, err := model.Top(t.Context(), k); err != nil || !slices.Equal(top, sorted[:min(k, len(sorted))]) {
			t.Errorf("Top(%d) differs from brute force (error %v)", k, err)
		}
	}
	for _, k := range []int{1, 4} {
		var want []link.Link
		seen := make([]int, model.Sample.Population())
		for _, l := range sorted {
			lists := func(v graph.Node) bool {
				seen[v]++
				return seen[v] <= k && !model.Sample.IsSampled(v)
			}
			if first, second := lists(l.U), !model.Open.Directed() && lists(l.V); first || second {
				want = append(want, l)
			}
		}
		if got, err := model.PerNode(t.Context(), k); err != nil || !slices.Equal(got, want) {
			t.Errorf("PerNode(%d) differs from brute force (error %v)", k, err)
		}
	}
}

// CheckShares checks that searching in shares gives what one search does.
func CheckShares(t *testing.T, model *link.Model) {
	t.Helper()
	for _, q := range []link.Query{{Top: 40}, {PerNode: 2}, {All: true}} {
		if q.All && model.Listable() > 1e6 {
			continue
		}
		var whole, shared []link.Link
		gather := func(into *[]link.Link) func([]link.Link) error {
			return func(links []link.Link) error {
				*into = append(*into, links...)
				return nil
			}
		}
		err := model.Run(t.Context(), q, gather(&whole))
		for i := range 3 {
			err = errors.Join(err, model.Search(t.Context(), q, run.Share{Index: i, Of: 3}, gather(&shared)))
		}
		if err == nil && !q.Streams() {
			shared, err = model.Merge(t.Context(), q, shared)
		}
		if err != nil || !slices.Equal(whole, shared) {
			t.Errorf("%+v differs in shares (error %v)", q, err)
		}
	}
}

// canceller cancels a fit at its first sign of work.
type canceller struct{ cancel context.CancelFunc }

func (c canceller) Start(string, int64) run.Progress {
	c.cancel()
	return c
}
func (canceller) Warn(string) {}
func (canceller) Add(int64)   {}
func (canceller) Done()       {}

func checkCancellation(t *testing.T, method link.Method, s *sample.Sample) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	finished := make(chan error, 1)
	go func() {
		model, err := link.Fit(ctx, method, s, run.Env{Observer: canceller{cancel}})
		if err == nil {
			_, err = model.Top(ctx, 10)
		}
		finished <- err
	}()
	select {
	case err := <-finished:
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
	case <-time.After(time.Minute): // a hang, on any machine
		t.Error("the fit went on after cancellation")
	}
}
