package method

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

const (
	// maxTunedRank caps the search: the stable rank of a large sparse graph runs to thousands.
	maxTunedRank    = 64
	tuningRepeats   = 20
	tuningQuantile  = 0.8
	tuningTolerance = 5e-3
	// tuningPairs caps the ties, and the non-ties, that one repeat scores.
	tuningPairs = 10000
)

// RankTuning records how cross-validation chose a rank.
type RankTuning struct {
	Rank int `json:"rank"`
	// Highest is the highest rank tried.
	Highest int `json:"highest"`
	// Capped says that Li's range, up to the stable rank plus 10, was cut short at Highest.
	Capped bool `json:"capped"`
	// Picks holds the best rank of each repeat whose hidden egos had both ties and non-ties.
	Picks []int `json:"picks"`
}

func (t *RankTuning) describe() string {
	switch {
	case len(t.Picks) == 0:
		return " (the sample is too small to cross-validate)"
	case t.Capped:
		return fmt.Sprintf(", chosen by cross-validation (the search was capped at %d; `rank` can go higher)", t.Highest)
	}
	return fmt.Sprintf(", chosen by cross-validation among ranks up to %d", t.Highest)
}

// tuningBytes returns about how much memory one repeat holds.
func tuningBytes(s *sample.Sample, rank int) int64 {
	return egos.Bytes(s, rank) + 5*kernel.MatrixBytes(min(s.Population(), 4*tuningPairs), rank) + 8*tuningPairs*int64(rank)
}

// tuneRank is the cross-validation of Li et al., Section 2.3: hide a tenth of
// the egos, take the rank with the best AUC on their rows, repeat, and keep the
// 80% quantile. It also returns the singular vectors of all egos, which start
// every repeat and can start the final fit.
func tuneRank(ctx context.Context, rows egos.Rows, gram *lowrank.Gram, env run.Env) (*RankTuning, kernel.Matrix, error) {
	progress := env.Start("choosing the rank", tuningRepeats+1)
	defer progress.Done()
	n := len(rows.Sampled())
	options := lowrank.Options{Rank: 1, Tolerance: tuningTolerance, Rand: env.Rand("tuning start", 0), Workers: env.Cores()}
	all, err := lowrank.Leading(ctx, gram, options)
	if err != nil {
		return nil, kernel.Matrix{}, err
	}
	wanted := min(int(float64(len(rows.Namers.Index))/all.Values[0])+10, max(1, 4*n/5))
	tuning := &RankTuning{Rank: min(2, wanted), Highest: min(wanted, maxTunedRank), Capped: wanted > maxTunedRank}
	options.Rank, options.Start = tuning.Highest, all.Block
	if all, err = lowrank.Leading(ctx, gram, options); err != nil || tuning.Highest <= 2 {
		return tuning, all.Block, err
	}
	progress.Add(1)

	picks := make([]int, tuningRepeats)
	held := rows.Bytes() + seBytes(rows.Sample, tuning.Highest)
	atOnce, each := env.Split(tuningRepeats, held, tuningBytes(rows.Sample, tuning.Highest))
	err = par.Try(ctx, atOnce, tuningRepeats, func(_, repeat int) (err error) {
		defer progress.Add(1)
		options := options
		options.Rand, options.Workers, options.Start = env.Rand("tuning", repeat), each.Cores(), all.Block
		picks[repeat], err = bestRank(ctx, rows, gram, options)
		return err
	})
	if tuning.Picks = slices.DeleteFunc(picks, func(rank int) bool { return rank == 0 }); len(tuning.Picks) > 0 {
		sorted := slices.Sorted(slices.Values(tuning.Picks))
		tuning.Rank = sorted[int(math.Ceil(tuningQuantile*float64(len(sorted))))-1]
	}
	return tuning, all.Block, err
}

// bestRank runs one repeat. It returns 0 if the hidden egos cannot tell ranks apart.
func bestRank(ctx context.Context, rows egos.Rows, gram *lowrank.Gram, options lowrank.Options) (int, error) {
	n := len(rows.Sampled())
	isKept := make([]bool, rows.Population())
	for _, place := range options.Rand.Perm(n)[max(1, n/10):] {
		isKept[rows.Sampled()[place]] = true
	}
	var places []int32
	var kept, hidden []graph.Node
	for place, ego := range rows.Sampled() {
		if isKept[ego] {
			places, kept = append(places, int32(place)), append(kept, ego)
		} else {
			hidden = append(hidden, ego)
		}
	}
	pairs, ties := tuningSet(rows.Graph, hidden, isKept, options.Rand)
	if ties == 0 || ties == len(pairs) {
		return 0, nil
	}

	var start kernel.Matrix
	start.Pick(options.Start, places)
	options.Start = start
	eigen, err := lowrank.Leading(ctx, gram.Keep(places), options)
	if err != nil || len(eigen.Values) < 2 {
		return 0, err
	}
	u := kernel.NewMatrix(n, len(eigen.Values))
	u.Place(eigen.Vectors(), places)
	v1 := rows.RightVectors(options.Workers, kept, u, eigen.Values)
	uv, vv := kernel.Cross(options.Workers, eigen.Vectors(), v1), kernel.Cross(options.Workers, v1, v1)
	steps := rankSteps(uv, vv, eigen.Values)

	v := rows.RightVectors(options.Workers, renumber(pairs, rows.Population()), u, eigen.Values)
	scores := scoresByRank(options.Workers, pairs, v, steps)
	aucs := make([]float64, len(scores))
	var counter aucCounter
	for rank := 1; rank < len(scores); rank++ {
		aucs[rank] = counter.auc(scores[rank][:ties], scores[rank][ties:])
	}
	return max(2, floats.MaxIdx(aucs)+1), nil
}

// tuningSet returns ties and then non-ties between the hidden egos and the nodes
// that are not kept egos, whose columns the fit has seen.
func tuningSet(g *graph.Graph, hidden []graph.Node, isKept []bool, rng *rand.Rand) (pairs []graph.Pair, ties int) {
	for _, u := range hidden {
		for _, v := range g.Neighbors(u) {
			if !isKept[v] {
				pairs = append(pairs, graph.Pair{U: u, V: v})
			}
		}
	}
	if len(pairs) > tuningPairs {
		rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		pairs = pairs[:tuningPairs]
	}
	ties = len(pairs)
	var others []graph.Node
	for v, kept := range isKept {
		if !kept {
			others = append(others, graph.Node(v))
		}
	}
	all := len(hidden) * len(others)
	for i := range min(all, tuningPairs) {
		if all > tuningPairs {
			i = rng.IntN(all)
		}
		if u, v := hidden[i/len(others)], others[i%len(others)]; u != v && !g.Has(u, v) {
			pairs = append(pairs, graph.Pair{U: u, V: v})
		}
	}
	return pairs, ties
}

// renumber replaces the nodes of pairs by their places in the list that it returns.
func renumber(pairs []graph.Pair, population int) (nodes []graph.Node) {
	places := make([]graph.Node, population)
	place := func(v graph.Node) graph.Node {
		if places[v] == 0 {
			nodes = append(nodes, v)
			places[v] = graph.Node(len(nodes))
		}
		return places[v] - 1
	}
	for i, p := range pairs {
		pairs[i] = graph.Pair{U: place(p.U), V: place(p.V)}
	}
	return nodes
}

// rankSteps lets one decomposition serve every rank. With T the triangular
// whitener of V₁ and M = D UᵀV₁ T, the core at rank r is the leading r × r
// corner of M times that of Tᵀ. So going to rank r adds to the score of (i, j)
//
//	v_i[r]·(v_j T Lᵀ)[r] + (v_i R)[r]·(v_j T)[r]
//
// and the same with i and j exchanged, where L is the lower triangle of M and R
// the rest. It returns T Lᵀ, R and T.
func rankSteps(uv, vv *mat.Dense, squares []float64) [3]kernel.Matrix {
	const floor = unseenByEgos * unseenByEgos
	t, left := lowrank.Whitener(vv, func(int) float64 { return floor })
	part := func(m *mat.Dense, scale func(i, j int) float64) *mat.Dense {
		var scaled mat.Dense
		scaled.Apply(func(i, j int, x float64) float64 { return x * scale(i, j) }, m)
		return &scaled
	}
	t = part(t, func(_, j int) float64 { return indicator(left[j] > floor) })
	var m, tl mat.Dense
	m.Mul(uv, t)
	tl.Mul(t, part(&m, func(i, j int) float64 { return math.Sqrt(squares[i]) * indicator(j <= i) }).T())
	rest := part(&m, func(i, j int) float64 { return math.Sqrt(squares[i]) * indicator(j > i) })
	return [3]kernel.Matrix{kernel.FromDense(&tl), kernel.FromDense(rest), kernel.FromDense(t)}
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// scoresByRank returns twice the score of each pair at rank 1, 2 and so on, in O(rank) a pair.
func scoresByRank(workers int, pairs []graph.Pair, v kernel.Matrix, steps [3]kernel.Matrix) [][]float32 {
	var images [3]kernel.Matrix
	for i, step := range steps {
		images[i] = kernel.NewMatrix(v.Rows, v.Cols)
		kernel.Mul(workers, images[i], v, step)
	}
	scores := make([][]float32, v.Cols)
	for rank := range scores {
		scores[rank] = make([]float32, len(pairs))
	}
	n := len(scores)
	for at, p := range pairs {
		i, j := int(p.U), int(p.V)
		vi, li, ri, ti := v.Row(i)[:n], images[0].Row(i)[:n], images[1].Row(i)[:n], images[2].Row(i)[:n]
		vj, lj, rj, tj := v.Row(j)[:n], images[0].Row(j)[:n], images[1].Row(j)[:n], images[2].Row(j)[:n]
		var score float32
		for r := range scores {
			score += (vi[r]*lj[r] + ri[r]*tj[r]) + (vj[r]*li[r] + rj[r]*ti[r])
			scores[r][at] = score
		}
	}
	return scores
}

// aucCounter finds an AUC in linear time by treating scores within 1% of each other as equal.
type aucCounter struct{ below [2*aucSteps + 2]int32 }

// aucSteps covers magnitudes from 2⁻⁴⁰ to 2⁸ with 128 steps to a doubling.
const aucSteps = 48 << 7

func aucBucket(score float32) int32 {
	bits := math.Float32bits(score)
	step, sign := min(max(int32(bits<<1>>17)-(127-40)<<7, 0), aucSteps), int32(bits)>>31
	return aucSteps + (step ^ sign) - sign
}

func (c *aucCounter) auc(ties, nonTies []float32) float64 {
	clear(c.below[:])
	for _, score := range nonTies {
		c.below[aucBucket(score)+1]++
	}
	var sum int32
	for i, count := range c.below {
		sum += count
		c.below[i] = sum
	}
	twiceWins := 0
	for _, score := range ties {
		bucket := aucBucket(score)
		twiceWins += int(c.below[bucket] + c.below[bucket+1])
	}
	return float64(twiceWins) / float64(2*len(ties)*len(nonTies))
}
