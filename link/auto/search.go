package auto

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/link/internal/features"
	"github.com/unsample/unsample/run"
)

func (s *scorer) Complete() bool { return false }

func (s *scorer) Core() []graph.Node {
	nodes := kernel.Count(s.sample.IDs.Len())
	if !s.view.Ordered {
		nodes = slices.DeleteFunc(nodes, s.sample.IsSampled)
	}
	return mostNamed(s.sample, nodes, len(nodes))
}

func (s *scorer) Shortlist(ctx context.Context, k int, perNode bool, env run.Env) (link.Shortlist, error) {
	return s.shortlist(ctx, link.OpenPairs(s.sample), k, perNode, env)
}

// shortlist sifts the open pairs that a short walk joins, with a logit on the few features
// that the walks from a node give for all its partners.
func (s *scorer) shortlist(ctx context.Context, open link.Open, k int, perNode bool, env run.Env) (link.Shortlist, error) {
	logit, err := s.quickLogit(ctx, env)
	if err != nil {
		return link.Shortlist{}, err
	}
	quick, weights := s.view.NewQuickScorer(logit), s.view.WalkWeights()
	newSifter := func() *sifter {
		return &sifter{view: s.view, open: open, quick: quick, walker: s.paths().NewWalker(weights), perNode: perNode}
	}
	if perNode {
		return link.Shortlist{NewPartners: func() func(graph.Node) []graph.Node { return newSifter().bestOfEach(4*k + 20) }}, nil
	}
	least := newSifter().barFor(ctx, link.ListedPerSought*k, s.sample.Unsampled(s.sample.IDs.Len()))
	return link.Shortlist{NewPartners: func() func(graph.Node) []graph.Node {
		f := newSifter()
		return func(u graph.Node) []graph.Node {
			f.walk(u)
			return f.atLeast(least)
		}
	}}, ctx.Err()
}

func (s *scorer) quickLogit(ctx context.Context, env run.Env) (trees.Linear, error) {
	table := &s.trained.Examples.Table
	regression := trees.Regression{Prior: s.view.Prior(table.Floors()), Ridge: 10}
	for _, feature := range s.view.List() {
		regression.Use = append(regression.Use, feature.Quick)
	}
	const enoughRows = 50_000
	stride := 1 + table.Rows()/enoughRows
	near := table.Select(func(row int) bool { return row%stride == 0 && s.view.IsNear(table, row) })
	return regression.Fit(ctx, near, env.Cores())
}

// sifter walks from one node at a time, and holds what it found with the quick scores.
type sifter struct {
	view    *features.View
	open    link.Open
	quick   *features.QuickScorer
	walker  *egos.Walker
	perNode bool

	found    []egos.Shared
	scores   []float32
	partners []graph.Node
}

// walk finds u's open pairs or, in an overall search without direction, only those that it leads.
func (f *sifter) walk(u graph.Node) {
	all, toEgos := f.perNode || f.open.Directed(), f.open.ReachesEgos()
	f.found = f.walker.From(u, !all && !toEgos && !f.view.IsHub(u))
	f.found = slices.DeleteFunc(f.found, func(shared egos.Shared) bool {
		if v := shared.Node; toEgos && f.view.IsSampled(v) {
			return !f.open.Has(u, v)
		}
		return !all && f.view.Lead(graph.Pair{U: u, V: shared.Node}.Sorted()) != u
	})
	f.scores = f.quick.Score(f.scores, u, f.found)
}

func (f *sifter) atLeast(least float32) []graph.Node {
	f.partners = f.partners[:0]
	for i, score := range f.scores {
		if score >= least {
			f.partners = append(f.partners, f.found[i].Node)
		}
	}
	return f.partners
}

func (f *sifter) offerTo(bar *egos.Bar) {
	for _, score := range f.scores {
		bar.Offer(score)
	}
}

// bestOfEach returns a function that lists a node's best partners.
func (f *sifter) bestOfEach(count int) func(graph.Node) []graph.Node {
	bar := egos.NewBar(count)
	return func(u graph.Node) []graph.Node {
		f.walk(u)
		bar.Reset()
		f.offerTo(bar)
		bar.Settle()
		return f.atLeast(bar.Height)
	}
}

// barFor returns the quick score that about count pairs reach, judging by some of the nodes.
func (f *sifter) barFor(ctx context.Context, count int, nodes []graph.Node) float32 {
	stride := int(min(64, math.Ceil(float64(len(nodes))/500)))
	bar := egos.NewBar(max(1, count/max(1, stride)))
	for i := 0; i < len(nodes) && ctx.Err() == nil; i += stride {
		f.walk(nodes[i])
		f.offerTo(bar)
	}
	bar.Settle()
	return bar.Height
}
