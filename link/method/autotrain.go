package method

import (
	"context"
	"math"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link/internal/features"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// members is the number of models in the ensemble. Each leaves out the labels of one group of egos.
const members = 4

// ensemble is the trained predictor.
type ensemble struct {
	members []*trees.Boosted
	// group gives the member that did not learn from each example.
	group []uint8
	// unseen holds that member's logit for each example.
	unseen []float32
	// The members' mean logit is multiplied by scale, and shift is added.
	scale, shift float32
}

// blend returns the members' mean, with their weights moved by noise less its mean.
func (e *ensemble) blend(noise [members]float32) *trees.Boosted {
	weights, mean := make([]float32, members), float32(0)
	for _, x := range noise {
		mean += x / members
	}
	for m, x := range noise {
		weights[m] = e.scale * (1.0/members + x - mean)
	}
	model := trees.Blend(e.members, weights)
	model.Linear.Intercept += e.shift
	return model
}

// priorLogit is the model before any label: ties go with the degrees and with
// shared egos, and are as common as among the observed pairs.
func priorLogit(s *sample.Sample, floors []float32) trees.Linear {
	const perByte = math.Ln2 / 8
	prior := trees.Linear{Floors: floors, Slopes: make([]float32, len(floors))}
	n, population := float64(len(s.Sampled)), float64(s.Population)
	density := (float64(s.Graph.Ties()) + 0.5) / (n*(population-n) + n*(n-1)/2 + 1)
	prior.Floors[features.DegreeProduct], prior.Slopes[features.DegreeProduct] = 0, perByte
	prior.Floors[features.Allocation] = min(prior.Floors[features.Allocation], float32(features.Byte(0.25)))
	prior.Slopes[features.Allocation] = 0.3 * perByte
	typical := float64(features.Byte(density*population + 0.5/s.Rate()))
	prior.Intercept = float32(math.Log(density/(1-density)) - perByte*typical - 0.3)
	return prior
}

func train(ctx context.Context, s *sample.Sample, e *examples, list []features.Feature, env run.Env) (*ensemble, error) {
	progress := env.Start("training", members)
	defer progress.Done()
	groups := make([]uint8, s.Population)
	for g, fold := range s.Folds(members, env.Rand("groups", 0)) {
		for _, ego := range fold {
			groups[ego] = uint8(g)
		}
	}
	result := &ensemble{members: make([]*trees.Boosted, members), group: make([]uint8, e.Rows()), unseen: make([]float32, e.Rows())}
	for row, p := range e.pairs {
		result.group[row] = groups[p.U]
	}
	// The model grows with the evidence: without ties it is the prior, and with few it is nearly linear.
	ties := float64(e.ties)
	regression := trees.Regression{Prior: priorLogit(s, e.Floors()), Ridge: 100}
	boosting := trees.Boosting{
		Trees: int(min(120, 60*min(1, ties/200)+ties/300)), Leaves: int(min(16, max(4, math.Sqrt(ties)/5))), Rate: 0.1,
		Ridge: 10, LeastCurvature: 2, Features: 12, RandomThresholds: true,
	}
	for _, feature := range list {
		boosting.Rising = append(boosting.Rising, feature.Rising)
	}
	regression.Rising = boosting.Rising
	atOnce, each := env.Split(members, 0, 0)
	err := par.Try(ctx, atOnce, members, func(_, m int) error {
		defer progress.Add(1)
		table := e.Select(func(row int) bool { return int(result.group[row]) != m })
		base, err := regression.Fit(ctx, table, each.Cores())
		if err != nil {
			return err
		}
		if result.members[m], err = boosting.Fit(ctx, table, base, env.Rand("boosting", m)); err != nil {
			return err
		}
		for row, logit := range e.Apply(result.members[m]) {
			if int(result.group[row]) == m {
				result.unseen[row] = logit
			}
		}
		return nil
	})
	// Platt scaling on the unseen examples takes out any overconfidence.
	shift, scale := trees.FitLine(result.unseen, e.Labels, e.Weights, 0, 1, 30)
	result.shift, result.scale = float32(shift), float32(max(scale, 0.3))
	return result, err
}

// level returns the change of intercept that suits a model to the whole sample.
// The model learnt from folds, whose counts are a little lower. More egos move
// probability between pairs, but should leave its total as it was.
func level(ctx context.Context, model *trees.Boosted, gauge *examples, view *features.View, workers int) (float32, error) {
	total := func(logits []float32, shift float32) (sum, slope float64) {
		for row, logit := range logits {
			p := probability(logit + shift)
			sum, slope = sum+float64(gauge.Weights[row])*p, slope+float64(gauge.Weights[row])*p*(1-p)
		}
		return sum, slope
	}
	want, _ := total(gauge.Apply(model), 0)
	if err := gauge.describe(ctx, view, workers); err != nil || want == 0 {
		return 0, err
	}
	logits, shift := gauge.Apply(model), 0.0
	for range 3 {
		got, slope := total(logits, float32(shift))
		shift = min(max(shift+math.Log(want/got)*got/slope, -0.5), 0.5)
	}
	return float32(shift), nil
}
