package accuracy

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// DefaultMaxPairs is the most hidden pairs that are scored in full unless the caller says otherwise.
const DefaultMaxPairs = 20_000_000

// ErrOneKind means that accuracy is undefined, because the hidden pairs are all ties or all non-ties.
var ErrOneKind = errors.New("the hidden pairs do not include both ties and non-ties")

// Rank tallies a scorer on a holdout. It scores every hidden pair if there are
// at most maxPairs (0 means DefaultMaxPairs), and says so in exact. Otherwise it
// scores up to a tenth as many ties and as many non-ties, drawn at random and
// weighted to stand for all. The same env draws the same pairs for any scorer.
func Rank(ctx context.Context, scorer link.Scorer, h *sample.Holdout, maxPairs int, env run.Env,
) (r *Ranking, exact bool, err error) {
	return RankGroups(ctx, []link.Scorer{scorer}, []*sample.Holdout{h}, maxPairs, env)
}

// RankGroups is Rank over the hidden pairs of several groups together.
func RankGroups(ctx context.Context, scorers []link.Scorer, holdouts []*sample.Holdout, maxPairs int, env run.Env,
) (r *Ranking, exact bool, err error) {
	maxPairs = cmp.Or(maxPairs, DefaultMaxPairs)
	ties := make([][]graph.Pair, len(holdouts))
	var allTies, pairs int64
	for g, h := range holdouts {
		ties[g] = slices.Collect(h.Ties())
		allTies, pairs = allTies+int64(len(ties[g])), pairs+h.Pairs()
	}
	if allTies == 0 || allTies == pairs {
		return nil, false, ErrOneKind
	}
	exact = pairs <= int64(maxPairs)
	draws := max(100, maxPairs/10)
	var scores []float64
	for g, some := range ties {
		if !exact && allTies > int64(draws) {
			env.Rand("ties", g).Shuffle(len(some), func(i, j int) { some[i], some[j] = some[j], some[i] })
			some = some[:par.Count(len(some)*draws, int(allTies))]
			slices.SortFunc(some, graph.Pair.Compare)
		}
		found, err := link.ScorePairs(ctx, scorers[g], holdouts[g].Train.Graph, some, env.Cores())
		if err != nil {
			return nil, false, err
		}
		scores = append(scores, found...)
	}
	r = NewRanking(scores, float64(allTies)/float64(len(scores)))
	for g := 0; g < len(holdouts) && err == nil; g++ {
		if h := holdouts[g]; exact && h.Pairs() > 0 {
			err = r.addAllNonTies(ctx, scorers[g], h, env)
		} else if h.Pairs() > 0 {
			err = r.addDrawnNonTies(ctx, scorers[g], h, max(100, int(float64(draws)*float64(h.Pairs())/float64(pairs))),
				env.ForGroup(g))
		}
	}
	if _, nonTies := r.Totals(); err == nil && nonTies == 0 {
		err = ErrOneKind
	}
	return r, exact, err
}

// tallied is a batch of non-ties, located in parallel and then added in a fixed order.
type tallied struct {
	slots   []int32
	scores  []float64
	weights []float64 // nil when all are 1
}

func (r *Ranking) add(batch tallied) error {
	for i, slot := range batch.slots {
		weight := 1.0
		if batch.weights != nil {
			weight = batch.weights[i]
		}
		r.nonTies[slot] += weight
		r.note(batch.scores[i], weight, false)
	}
	return nil
}

func (r *Ranking) addAllNonTies(ctx context.Context, scorer link.Scorer, h *sample.Holdout, env run.Env) error {
	targets := h.Targets()
	band := max(1, min(64, (1<<18)/len(targets)))
	return par.Ordered(ctx, env.Cores(), par.Count(len(h.Probes), band), func(_, task int) tallied {
		rows := h.Probes[task*band : min(len(h.Probes), (task+1)*band)]
		cols := slices.DeleteFunc(slices.Clone(targets), func(v graph.Node) bool {
			return !slices.ContainsFunc(rows, func(u graph.Node) bool { return h.Counts(u, v) })
		})
		scores := make([]float64, len(rows)*len(cols))
		scorer.Block(scores, rows, cols)
		slots := make([]int32, 0, len(scores))
		for i, u := range rows {
			ties := h.TiesOf(u)
			for j, v := range cols {
				for len(ties) > 0 && ties[0] < v {
					ties = ties[1:]
				}
				if h.Counts(u, v) && (len(ties) == 0 || ties[0] != v) {
					scores[len(slots)] = scores[i*len(cols)+j]
					slots = append(slots, int32(r.slot(scores[len(slots)])))
				}
			}
		}
		return tallied{slots: slots, scores: scores}
	}, r.add)
}

func (r *Ranking) addDrawnNonTies(ctx context.Context, scorer link.Scorer, h *sample.Holdout, draws int, env run.Env) error {
	const span = 4096
	nonTies := h.NonTies()
	return par.Ordered(ctx, env.Cores(), par.Count(draws, span), func(_, task int) (batch tallied) {
		var pairs []graph.Pair
		nonTies.Draw(env.Rand("non-ties", task), min(span, draws-task*span), draws, func(p graph.Pair, weight float64) {
			pairs, batch.weights = append(pairs, p), append(batch.weights, weight)
		})
		batch.scores = make([]float64, len(pairs))
		scorer.Pairs(batch.scores, pairs)
		for _, score := range batch.scores {
			batch.slots = append(batch.slots, int32(r.slot(score)))
		}
		return batch
	}, r.add)
}
