package auto

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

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
	// unseen holds, for each example, the logit of the member that did not learn from it.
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
	n, population := float64(len(s.Sampled())), float64(s.Population())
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
	result := &ensemble{members: make([]*trees.Boosted, members), unseen: make([]float32, e.Rows())}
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
		table := e.Select(func(row int) bool { return int(e.member[row]) != m })
		base, err := regression.Fit(ctx, table, each.Cores())
		if err != nil {
			return err
		}
		if result.members[m], err = boosting.Fit(ctx, table, base, env.Rand("boosting", m)); err != nil {
			return err
		}
		for row, logit := range e.Apply(result.members[m]) {
			if int(e.member[row]) == m {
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

// offsets returns how far each group's logits should move to fit its own hidden ties: one step of Newton's method, shrunk towards none.
func (e *ensemble) offsets(x *examples, groups int) []float32 {
	const shrinkage = 60
	misses, curvatures, offsets := make([]float64, groups), make([]float64, groups), make([]float32, groups)
	for row := 0; row < x.Rows() && groups > 1; row++ {
		p, w := probability(e.unseen[row]), float64(x.Weights[row])
		misses[x.group[row]] += w * (indicator(x.Labels[row]) - p)
		curvatures[x.group[row]] += w * p * (1 - p)
	}
	overall := floats.Sum(misses) / (floats.Sum(curvatures) + 1)
	for g := range offsets {
		offsets[g] = float32((misses[g] - overall*curvatures[g]) / (curvatures[g] + shrinkage))
	}
	return offsets
}

// level returns the change of intercept that suits a model to the whole sample.
// The model learnt from folds, whose counts are a little lower. More egos move
// probability between pairs, but should leave its total as it was.
func level(ctx context.Context, model *trees.Boosted, gauges []*examples, views []*features.View, workers int) (float32, error) {
	var weights, before, logits []float32
	for i, gauge := range gauges {
		if gauge == nil {
			continue
		}
		weights, before = append(weights, gauge.Weights...), append(before, gauge.Apply(model)...)
		if err := gauge.describe(ctx, views[i], workers); err != nil {
			return 0, err
		}
		logits = append(logits, gauge.Apply(model)...)
	}
	total := func(logits []float32, shift float32) (sum, slope float64) {
		for row, logit := range logits {
			p := probability(logit + shift)
			sum, slope = sum+float64(weights[row])*p, slope+float64(weights[row])*p*(1-p)
		}
		return sum, slope
	}
	want, _ := total(before, 0)
	if want == 0 {
		return 0, nil
	}
	shift := 0.0
	for range 3 {
		got, slope := total(logits, float32(shift))
		shift = min(max(shift+math.Log(want/got)*got/slope, -0.5), 0.5)
	}
	return float32(shift), nil
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
