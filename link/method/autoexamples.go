package method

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
	// hidden lists the egos that were hidden, each once. In a large sample they are only some.
	hidden []graph.Node
	// gauge holds unobserved pairs, weighted to stand for all, as the folds describe them. See level.
	gauge *examples
}

const (
	// enoughTies is the most hidden ties to learn from; more add little.
	enoughTies = 30000
	fewEgos    = 250
)

// planFolds returns the groups of egos to hide in turn.
func planFolds(s *sample.Sample, env run.Env) (folds [][]graph.Node) {
	if len(s.Sampled) < 2 {
		return nil
	}
	ends := 0
	for _, ego := range s.Sampled {
		ends += s.Graph.Degree(ego)
	}
	// Smaller folds are more like the whole sample, but each needs its own features.
	count := 10
	if len(s.Sampled) <= fewEgos {
		count = 20
	}
	ties := float64(ends) * (1 - s.Rate()*(1-0.5/float64(count)))
	folds = s.Folds(max(count, int(ties/enoughTies)), env.Rand("folds", 0))
	return folds[:min(len(folds), int(math.Ceil(enoughTies/ties*float64(len(folds))-0.25)))]
}

func collectExamples(ctx context.Context, s *sample.Sample, attributes []*features.Attribute, env run.Env) (*examples, error) {
	folds, columns := planFolds(s, env), len(features.List(attributes))
	progress := env.Start("hiding egos", len(folds))
	defer progress.Done()
	parts, gauges := make([]*examples, len(folds)), make([]*examples, len(folds))
	unobserved, draws := s.Against(s.Graph).NonTies(), min(20000, 2000+2*s.Graph.Ties())/max(1, len(folds))+1
	atOnce, each := env.Split(len(folds), s.Bytes()+trainingBytes, 2*s.Bytes()+features.Bytes(s))
	if err := par.Try(ctx, atOnce, len(folds), func(_, fold int) error {
		defer progress.Add(1)
		h, env := s.Hide(folds[fold]), each.Child("fold", fold)
		view, err := features.NewView(ctx, h.Train, attributes, s.Rate(), env)
		if err != nil {
			return err
		}
		var gauge drawn
		unobserved.Draw(env.Rand("gauge", 0), draws, draws, gauge.addNonTie)
		parts[fold], gauges[fold] = label(h, env).examples(columns), gauge.examples(columns)
		return cmp.Or(parts[fold].describe(ctx, view, env.Cores()), gauges[fold].describe(ctx, view, env.Cores()))
	}); err != nil {
		return nil, err
	}
	all := join(parts, columns)
	all.gauge = join(gauges, columns)
	all.hidden = slices.Concat(folds...)
	return all, nil
}

func join(parts []*examples, columns int) *examples {
	all := &examples{Table: trees.NewTable(columns)}
	for _, part := range parts {
		all.Append(part.Table)
		all.pairs, all.ties = append(all.pairs, part.pairs...), all.ties+part.ties
	}
	return all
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
func label(h *sample.Holdout, env run.Env) (d drawn) {
	ties := slices.Collect(h.Ties())
	// A hub among the hidden egos must not swell the table.
	keep, rng := min(1, 2*enoughTies/float64(len(ties))), env.Rand("examples", 0)
	for _, tie := range ties {
		if keep == 1 || rng.Float64() < keep {
			d = append(d, drawnPair{tie, true, float32(1 / keep)})
		}
	}
	const perTie, least = 7, 250
	draws := perTie*len(d) + least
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
