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
	// Ego numbers each one's hidden ego, and Member gives the model that does not learn from it.
	Ego    []int32
	Member []uint8
	// Rivals holds other methods' scores of the pairs, if they are wanted.
	Rivals [][]float32
}

// collectExamples returns those to learn from, and those of hubs.
func (v *survey) collectExamples(ctx context.Context, env run.Env) (all, hubs examples, err error) {
	folds := planFolds(v.samples, env)
	progress := env.Start("hiding egos", len(folds))
	defer progress.Done()
	roles, egos := make([][]role, len(v.samples)), 0
	var held, bytesEach int64
	for g, s := range v.samples {
		roles[g], egos = rolesOf(v.asked[g], egos, env.ForGroup(g)), egos+len(s.Sampled())
		held, bytesEach = held+s.Bytes(), max(bytesEach, 2*s.Bytes()+features.Bytes(s))
	}
	parts, leastDraws := make([]examples, len(folds)), max(30, 5000/max(20, len(folds)))
	atOnce, each := env.Split(len(folds), held+trainingBytes, bytesEach)
	err = par.Try(ctx, atOnce, len(folds), func(_, i int) (err error) {
		defer progress.Add(1)
		f := folds[i]
		env, s := each.ForGroup(f.group).Child("fold", f.index), v.samples[f.group]
		h, d := s.Hide(f.Hidden), describer{egos: s.Sampled(), roles: roles[f.group], env: env}
		if d.view, err = v.schemas[f.group].NewView(ctx, h.Train, env); err != nil {
			return err
		}
		if f.hubs != nil {
			hubs, err = d.examples(ctx, h.Train, labelHubs(h.Probing(f.hubs)), nil)
		}
		if err == nil {
			parts[i], err = d.examples(ctx, h.Train, label(h.Probing(f.Probes), leastDraws, env), v.rivals)
		}
		return err
	})
	all = examples{Table: *trees.NewTable(len(v.schemas[0].List())), Rivals: make([][]float32, len(v.rivals))}
	for i := 0; i < len(parts) && err == nil; i++ {
		all.join(&parts[i])
	}
	return all, hubs, err
}

func (e *examples) join(part *examples) {
	e.Table.Append(&part.Table)
	e.Ego, e.Member, e.Ties = append(e.Ego, part.Ego...), append(e.Member, part.Member...), e.Ties+part.Ties
	for r := range part.Rivals {
		e.Rivals[r] = append(e.Rivals[r], part.Rivals[r]...)
	}
}

// describer makes examples of the labelled pairs of one fold.
type describer struct {
	view *features.View
	// egos are those of the whole group, and roles theirs.
	egos  []graph.Node
	roles []role
	env   run.Env
}

func (d describer) examples(ctx context.Context, train *sample.Sample, labelled drawn, rivals []Contender,
) (e examples, err error) {
	var pairs []graph.Pair
	for _, x := range labelled.merged(d.view) {
		place, _ := slices.BinarySearch(d.egos, x.U)
		r := d.roles[place]
		pairs, e.Ego, e.Member = append(pairs, x.Pair), append(e.Ego, r.id), append(e.Member, r.member)
		e.Table.Labels, e.Table.Weights = append(e.Table.Labels, x.tied), append(e.Table.Weights, x.weight*r.weight)
		e.Ties += int(indicator(x.tied))
	}
	if e.Rivals, err = scoreByRivals(ctx, train, pairs, rivals, d.env); err != nil {
		return e, err
	}
	e.Table.Columns, err = describe(ctx, d.view, pairs, d.env.Cores())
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

// labelHubs takes all the pairs of a holdout's probes with the nodes that are named most.
func labelHubs(h *sample.Holdout) (d drawn) {
	const targets = 300
	most := mostNamed(h.Train, h.Targets(), targets)
	for _, u := range h.Probes {
		for _, v := range most {
			if h.Counts(u, v) {
				d = append(d, drawnPair{graph.Pair{U: u, V: v}, h.Tied(u, v), 1})
			}
		}
	}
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
