package auto

import (
	"cmp"
	"context"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link/internal/features"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// examples are labelled pairs, each described without its hidden ego's row.
type examples struct {
	Table trees.Table
	Ties  int
	// Member gives the model that does not learn from each.
	Member []uint8
	// Rivals holds other methods' scores of the pairs, if they are wanted.
	Rivals [][]float32
}

func (v *survey) collectExamples(ctx context.Context, env run.Env) (all examples, err error) {
	folds := planFolds(v.samples, env)
	progress := env.Start("hiding egos", len(folds))
	defer progress.Done()
	roles := make([][]role, len(v.samples))
	var held, bytesEach int64
	for g, s := range v.samples {
		roles[g] = rolesOf(v.asked[g], env.ForGroup(g))
		held, bytesEach = held+s.Bytes(), max(bytesEach, 2*s.Bytes()+features.Bytes(s))
	}
	parts, leastDraws := make([]examples, len(folds)), max(30, 5000/max(20, len(folds)))
	atOnce, each := env.Split(len(folds), held+trainingBytes, bytesEach)
	err = par.Try(ctx, atOnce, len(folds), func(_, i int) (err error) {
		defer progress.Add(1)
		f := folds[i]
		parts[i], err = v.examplesOf(ctx, f, roles[f.group], leastDraws, each.ForGroup(f.group).Child("fold", f.index))
		return err
	})
	all = examples{Table: *trees.NewTable(len(v.schemas[0].List())), Rivals: make([][]float32, len(v.rivals))}
	for i := 0; i < len(parts) && err == nil; i++ {
		all.join(&parts[i])
	}
	return all, err
}

func (e *examples) join(part *examples) {
	e.Table.Append(&part.Table)
	e.Member, e.Ties = append(e.Member, part.Member...), e.Ties+part.Ties
	for r := range part.Rivals {
		e.Rivals[r] = append(e.Rivals[r], part.Rivals[r]...)
	}
}

// examplesOf hides the egos of one fold.
func (v *survey) examplesOf(ctx context.Context, f fold, roles []role, leastDraws int, env run.Env) (e examples, err error) {
	h := f.hide()
	view, err := v.schemas[f.group].NewView(ctx, h.Train, env)
	if err != nil {
		return e, err
	}
	var pairs []graph.Pair
	for _, x := range label(h, leastDraws, env).merged(view) {
		place, _ := slices.BinarySearch(v.samples[f.group].Sampled(), x.U)
		pairs, e.Member, e.Ties = append(pairs, x.Pair), append(e.Member, roles[place].member), e.Ties+int(indicator(x.tied))
		e.Table.Labels, e.Table.Weights = append(e.Table.Labels, x.tied), append(e.Table.Weights, x.weight*roles[place].weight)
	}
	if e.Rivals, err = scoreByRivals(ctx, h.Train, pairs, v.rivals, env); err != nil {
		return e, err
	}
	e.Table.Columns, err = describe(ctx, view, pairs, env.Cores())
	return e, err
}

// drawn gathers weighted pairs, which have the hidden ego first.
type drawn []drawnPair

type drawnPair struct {
	graph.Pair
	tied   bool
	weight float32
}

func (d *drawn) addNonTie(p graph.Pair, weight float64) {
	*d = append(*d, drawnPair{p, false, float32(weight)})
}

// label takes a holdout's ties and a weighted sample of its non-ties.
func label(h *sample.Holdout, leastDraws int, env run.Env) (d drawn) {
	ties := slices.Collect(h.Ties())
	// A hub among the hidden egos must not swell the table.
	keep, rng := min(1, 2*enoughTies/float64(len(ties))), env.Rand("examples", 0)
	for _, tie := range ties {
		if keep == 1 || rng.Float64() < keep {
			d = append(d, drawnPair{tie, true, float32(1 / keep)})
		}
	}
	const perTie = 7
	h.NonTies().Visit(rng, perTie*len(d)+leastDraws, d.addNonTie)
	return d
}

// merged sorts the pairs, so that those of one lead are described together, and merges repeats.
func (d drawn) merged(view *features.View) (different drawn) {
	slices.SortFunc(d, func(a, b drawnPair) int {
		return cmp.Or(int(view.Lead(a.Pair)-view.Lead(b.Pair)), a.Compare(b.Pair))
	})
	different = d[:0]
	for _, x := range d {
		if last := len(different) - 1; last >= 0 && x.Pair == different[last].Pair {
			different[last].weight += x.weight
		} else {
			different = append(different, x)
		}
	}
	return different
}

// describe returns the columns of the pairs' features.
func describe(ctx context.Context, view *features.View, pairs []graph.Pair, workers int) ([][]uint8, error) {
	if err := view.Describe(ctx, pairs, workers); err != nil {
		return nil, err
	}
	columns := make([][]uint8, len(view.List()))
	for f := range columns {
		columns[f] = make([]uint8, len(pairs))
	}
	fillers := par.NewLocal(workers, view.NewFiller)
	return columns, par.Spans(ctx, workers, len(pairs), 8*trees.BlockRows, func(worker, lo, hi int) {
		block := trees.NewBlock(len(columns))
		for ; lo < hi; lo += trees.BlockRows {
			end := min(hi, lo+trees.BlockRows)
			fillers.Get(worker).Fill(block, pairs[lo:end])
			for f, column := range columns {
				copy(column[lo:end], block.Column(f))
			}
		}
	})
}
