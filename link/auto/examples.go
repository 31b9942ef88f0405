package auto

import (
	"cmp"
	"context"
	"math"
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
	*trees.Table
	// pairs have the hidden ego first.
	pairs []graph.Pair
	ties  int
	// group gives each example's place among the survey's groups, and member the model that does not learn from it.
	group  []int32
	member []uint8
	// gauges hold each group's unobserved pairs, weighted to stand for all, as the folds describe them. See level.
	gauges []*examples
	// rivals holds other methods' scores of the pairs, if they are wanted.
	rivals [][]float32
}

const (
	// enoughTies is the most hidden ties to learn from; more add little.
	enoughTies = 30000
	fewEgos    = 250
)

// fold is some egos of one group, to be hidden together.
type fold struct {
	group, index int
	egos         []graph.Node
}

// planFolds returns the folds to hide in turn.
func planFolds(samples []*sample.Sample, env run.Env) (folds []fold) {
	const mostFolds = 1000
	ties := 0.0
	for group, s := range samples {
		if len(s.Sampled()) < 2 {
			continue
		}
		ends := 0
		for _, ego := range s.Sampled() {
			ends += s.Graph.Degree(ego)
		}
		// Smaller folds are more like the whole sample, but each needs its own features.
		count := 10
		if len(s.Sampled()) <= fewEgos && len(samples) < 4 {
			count = 20
		}
		hidden := float64(ends) * (1 - s.Rate()*(1-0.5/float64(count)))
		for index, egos := range s.Folds(max(count, int(hidden/enoughTies)), env.ForGroup(group).Rand("folds", 0)) {
			folds = append(folds, fold{group, index, egos})
		}
		ties += hidden
	}
	if len(samples) > 1 {
		env.Rand("folds", 1).Shuffle(len(folds), func(i, j int) { folds[i], folds[j] = folds[j], folds[i] })
	}
	return folds[:int(min(float64(min(len(folds), mostFolds)), math.Ceil(enoughTies/max(ties, 1)*float64(len(folds))-0.25)))]
}

// membersOf deals a group's egos out to the members.
func membersOf(s *sample.Sample, env run.Env) []uint8 {
	dealt := make([]uint8, s.Population())
	for member, egos := range s.Folds(members, env.Rand("groups", 0)) {
		for _, ego := range egos {
			dealt[ego] = uint8(member)
		}
	}
	return dealt
}

func collectExamples(ctx context.Context, v *survey, env run.Env) (*examples, error) {
	folds, columns := planFolds(v.samples, env), len(features.List(v.attributes[0]))
	progress := env.Start("hiding egos", len(folds))
	defer progress.Done()
	unobserved, dealt := make([]*sample.NonTies, len(v.samples)), make([][]uint8, len(v.samples))
	var ties int
	var held, bytesEach int64
	for i, s := range v.samples {
		if dealt[i] = membersOf(s, env.ForGroup(i)); s.Population()-len(s.Sampled()) > 1 {
			unobserved[i] = s.Against(s.Graph).NonTies()
		}
		ties, held, bytesEach = ties+s.Graph.Ties(), held+s.Bytes(), max(bytesEach, 2*s.Bytes()+features.Bytes(s))
	}
	parts, gauges := make([]*examples, len(folds)), make([]*examples, len(folds))
	draws, leastDraws := min(20000, 2000+2*ties)/max(1, len(folds))+1, max(30, 5000/max(20, len(folds)))
	atOnce, each := env.Split(len(folds), held+trainingBytes, bytesEach)
	if err := par.Try(ctx, atOnce, len(folds), func(_, i int) error {
		defer progress.Add(1)
		f := folds[i]
		h, env := v.samples[f.group].Hide(f.egos), each.ForGroup(f.group).Child("fold", f.index)
		view, err := v.view(ctx, f.group, h.Train, env)
		if err != nil {
			return err
		}
		var gauge drawn
		if unobserved[f.group] != nil {
			unobserved[f.group].Draw(env.Rand("gauge", 0), draws, draws, gauge.addNonTie)
		}
		parts[i], gauges[i] = label(h, leastDraws, env).examples(columns), gauge.examples(columns)
		err = parts[i].scoreByRivals(ctx, h.Train, v.rivals, env)
		return cmp.Or(err, parts[i].describe(ctx, view, env.Cores()), gauges[i].describe(ctx, view, env.Cores()))
	}); err != nil {
		return nil, err
	}
	all := &examples{Table: trees.NewTable(columns), gauges: make([]*examples, len(v.samples)), rivals: make([][]float32, len(v.rivals))}
	for i, f := range folds {
		all.join(parts[i])
		for _, p := range parts[i].pairs {
			all.group, all.member = append(all.group, int32(f.group)), append(all.member, dealt[f.group][p.U])
		}
		if all.gauges[f.group] == nil {
			all.gauges[f.group] = gauges[i]
		} else {
			all.gauges[f.group].join(gauges[i])
		}
	}
	return all, nil
}

func (e *examples) join(part *examples) {
	e.Append(part.Table)
	e.pairs, e.ties = append(e.pairs, part.pairs...), e.ties+part.ties
	for r := range part.rivals {
		e.rivals[r] = append(e.rivals[r], part.rivals[r]...)
	}
}

// drawn gathers weighted pairs.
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
	draws := perTie*len(d) + leastDraws
	h.NonTies().Draw(rng, draws, draws, d.addNonTie)
	return d
}

// examples sorts the pairs, so that those of one node are described together, and merges repeats.
func (d drawn) examples(columns int) *examples {
	e := &examples{Table: trees.NewTable(columns)}
	slices.SortFunc(d, func(a, b drawnPair) int { return a.Compare(b.Pair) })
	for i, x := range d {
		if i > 0 && x.Pair == d[i-1].Pair {
			e.Weights[len(e.Weights)-1] += x.weight
			continue
		}
		e.pairs, e.Labels, e.Weights = append(e.pairs, x.Pair), append(e.Labels, x.tied), append(e.Weights, x.weight)
		e.ties += int(indicator(x.tied))
	}
	return e
}

// describe fills in the features of the pairs.
func (e *examples) describe(ctx context.Context, view *features.View, workers int) error {
	for f := range e.Columns {
		e.Columns[f] = make([]uint8, len(e.pairs))
	}
	fillers := par.NewLocal(workers, view.NewFiller)
	return par.Spans(ctx, workers, len(e.pairs), 8*trees.BlockRows, func(worker, lo, hi int) {
		block := trees.NewBlock(len(e.Columns))
		for ; lo < hi; lo += trees.BlockRows {
			end := min(hi, lo+trees.BlockRows)
			fillers.Get(worker).Fill(block, e.pairs[lo:end])
			for f, column := range e.Columns {
				copy(column[lo:end], block.Column(f))
			}
		}
	})
}
