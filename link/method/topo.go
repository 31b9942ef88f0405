package method

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/internal/topology"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Topo is the topological stacking of Ghasemian et al. (2020): a random forest on
// 41 features, trained to tell a hidden fifth of the observed ties from as many
// observed non-ties. Cross-validation picks 50 or 100 trees of depth 3, 6 or 10. Cost: O(nodes · ties).
type Topo struct {
	// WithSE adds the score of subspace estimation as a feature, which makes it SeTopo.
	WithSE bool
}

// TopoDetails are the link.Info details of a Topo fit.
type TopoDetails struct {
	Trees      int               `json:"trees"`
	Depth      int               `json:"depth"`
	Importance []link.Importance `json:"importance"`
}

// Name implements link.Method.
func (m Topo) Name() string {
	if m.WithSE {
		return "setopo"
	}
	return "topo"
}

// Plan implements link.Method.
func (Topo) Plan(s *sample.Sample) (link.Cost, error) {
	cost, err := quadratic(s, 10)
	cost.Bytes += 32<<20 + seBytes(s, maxTunedRank)
	return cost, err
}

// topoScorer describes pairs on one graph. Once it has cuts and a forest, it scores them.
type topoScorer struct {
	features *topology.Features
	se       *embedding
	// cuts turn each feature into a byte.
	cuts   [][]float64
	forest *trees.Forest
}

func (m Topo) describe(ctx context.Context, s *sample.Sample, rank int, env run.Env) (*topoScorer, int, error) {
	scorer := &topoScorer{}
	if m.WithSE {
		se, info, err := SE{Rank: rank}.Fit(ctx, s, env.Quiet())
		if err != nil {
			return nil, 0, err
		}
		scorer.se, rank = se.(*embedding), info.Details.(SEDetails).Rank
	}
	var err error
	scorer.features, err = topology.New(ctx, s.Graph, env)
	return scorer, rank, err
}

func (s *topoScorer) values(dst []float64, p graph.Pair) []float64 {
	p = p.Sorted()
	if dst = s.features.Append(dst[:0], p.U, p.V); s.se != nil {
		dst = append(dst, float64(s.se.score(p.U, p.V)))
	}
	return dst
}

func (s *topoScorer) Pairs(dst []float64, pairs []graph.Pair) {
	var values []float64
	var shares [trees.BlockRows]float32
	block := trees.NewBlock(len(s.cuts))
	for lo := 0; lo < len(pairs); lo += trees.BlockRows {
		some := pairs[lo:min(len(pairs), lo+trees.BlockRows)]
		for row, p := range some {
			values = s.values(values, p)
			for f, value := range values {
				block.Column(f)[row] = uint8(sort.SearchFloat64s(s.cuts[f], value))
			}
		}
		s.forest.Predict(&shares, block)
		for row := range some {
			dst[lo+row] = float64(shares[row])
		}
	}
}

func (s *topoScorer) Block(dst []float64, rows, cols []graph.Node) {
	pairs := make([]graph.Pair, 0, len(rows)*len(cols))
	for _, u := range rows {
		for _, v := range cols {
			pairs = append(pairs, graph.Pair{U: u, V: v})
		}
	}
	s.Pairs(dst, pairs)
}

// tabulate sets the cuts at quantiles of the pairs' features, and returns their table.
// The first ties of the pairs are ties.
func (s *topoScorer) tabulate(pairs []graph.Pair, ties int) *trees.Table {
	const mostCuts = 127
	rows := make([][]float64, len(pairs))
	for i, p := range pairs {
		rows[i] = s.values(nil, p)
	}
	table := trees.NewTable(len(rows[0]))
	for f := range table.Columns {
		sorted, cuts := make([]float64, len(rows)), make([]float64, mostCuts)
		for i, row := range rows {
			sorted[i] = row[f]
		}
		slices.Sort(sorted)
		for c := range cuts {
			cuts[c] = sorted[(c+1)*(len(sorted)-1)/(mostCuts+1)]
		}
		s.cuts = append(s.cuts, slices.Compact(cuts))
		for _, row := range rows {
			table.Columns[f] = append(table.Columns[f], uint8(sort.SearchFloat64s(s.cuts[f], row[f])))
		}
	}
	for i := range rows {
		table.Labels, table.Weights = append(table.Labels, i < ties), append(table.Weights, 1)
	}
	return table
}

// hideTies returns the sample without a fifth of its ties,
// and up to 5,000 of those followed by as many observed non-ties.
func hideTies(s *sample.Sample, rng *rand.Rand) (rest *sample.Sample, pairs []graph.Pair, ties int) {
	all := slices.Collect(s.Graph.All())
	rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	hidden := (len(all) + 3) / 5
	network := s.Network
	network.Graph, ties = graph.New(s.Population(), all[hidden:]), min(max(hidden, 1), 5000)
	pairs = all[:ties]
	for tries := 0; len(pairs) < 2*ties && tries < 100*ties; tries++ {
		u, v := s.Sampled()[rng.IntN(len(s.Sampled()))], rng.Int32N(int32(s.Population()))
		if u != v && !s.Graph.Has(u, v) && (u < v || !s.IsSampled(v)) {
			pairs = append(pairs, graph.Pair{U: u, V: v})
		}
	}
	return design.Egos(network, s.Sampled()), pairs, ties
}

// tuneForest picks the size with the best AUC over three folds.
func tuneForest(ctx context.Context, table *trees.Table, env run.Env) (best TopoDetails, err error) {
	const folds = 3
	bestAUC := -1.0
	for _, depth := range []int{3, 6, 10} {
		aucs := map[int]float64{}
		for fold := range folds {
			test := table.Select(func(row int) bool { return row%folds == fold })
			rest := table.Select(func(row int) bool { return row%folds != fold })
			forest, err := trees.GrowForest(ctx, rest, 100, depth, env.Cores(),
				func(tree int) *rand.Rand { return env.Rand("tuning", 100*fold+tree) })
			if err != nil {
				return best, err
			}
			for _, count := range []int{50, 100} {
				if ranking := accuracy.RankRows(test, test.Apply(forest.First(count))); ranking != nil {
					aucs[count] += ranking.AUC()
				}
			}
		}
		for _, count := range []int{50, 100} {
			if aucs[count] > bestAUC {
				best, bestAUC = TopoDetails{Trees: count, Depth: depth}, aucs[count]
			}
		}
	}
	return best, nil
}

// Fit implements link.Method.
func (m Topo) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	defer env.Start("fitting", 0).Done()
	scorer, rank, err := m.describe(ctx, s, 0, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	rest, pairs, ties := hideTies(s, env.Rand("hide", 0))
	training, _, err := m.describe(ctx, rest, rank, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	table := training.tabulate(pairs, ties)
	details, err := run.Checkpoint(env, "size of the forest", func(env run.Env) (TopoDetails, error) {
		return tuneForest(ctx, table, env)
	})
	if err == nil {
		scorer.cuts = training.cuts
		scorer.forest, err = trees.GrowForest(ctx, table, details.Trees, details.Depth, env.Cores(),
			func(tree int) *rand.Rand { return env.Rand("forest", tree) })
	}
	if err != nil {
		return nil, link.Info{}, err
	}
	names := append(topology.Names(), "subspace estimate")
	for f, share := range scorer.forest.Importance() {
		details.Importance = append(details.Importance, link.Importance{Feature: names[f], Share: share})
	}
	slices.SortStableFunc(details.Importance, func(a, b link.Importance) int { return cmp.Compare(b.Share, a.Share) })
	return scorer, link.Info{Scale: link.Ranking, Details: details, Summary: []string{
		fmt.Sprintf("A forest of %d trees of depth %d.", details.Trees, details.Depth),
		link.DescribeImportance(details.Importance[:5]),
	}}, nil
}
