// Package auto is the default link predictor.
package auto

import (
	"context"
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/features"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Method is boosted trees over a linear logit, trained on the task itself. It hides a few of the egos at a time,
// describes their pairs from the other egos' rows, and learns from what the hidden egos reported. Its scores are
// calibrated probabilities, which sum to the ties that the design leaves unseen. Cost: about linear in the ties.
type Method struct {
	// IgnoreAttributes leaves the roster's attributes out.
	IgnoreAttributes bool
	// Rivals, if it is set, has the hidden egos scored by other methods too, for Details.Rivals.
	Rivals RivalChooser
}

// trainingBytes covers the table of examples and the members' copies of it, whose size is capped.
const trainingBytes = 16 << 20

// Name implements link.Method.
func (Method) Name() string { return "auto" }

// Suits implements link.Versatile.
func (Method) Suits(graph.Dyads) bool { return true }

// Plan implements link.Method.
func (m Method) Plan(s *sample.Sample) (link.Cost, error) {
	cost := link.Cost{Bytes: m.PlanGroups([]*sample.Sample{s}) - s.Bytes()}
	if s.Dyads() == (graph.Dyads{}) {
		cost.Cheaper = "use `method=ra`"
	}
	return cost, nil
}

// PlanGroups implements link.Pooler.
func (Method) PlanGroups(samples []*sample.Sample) int64 {
	var held, described, examples int64
	for _, s := range samples {
		held, described, examples = held+2*s.Bytes(), described+features.Bytes(s), examples+18*int64(s.Graph.Ties())
	}
	examples = min(examples, 18*enoughTies)
	return held + max(described, 110*examples) + 60*examples
}

// Fit implements link.Method.
func (m Method) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	scorers, info, err := m.FitGroups(ctx, []*sample.Sample{s}, env)
	if err != nil {
		return nil, info, err
	}
	return scorers[0], info, nil
}

// survey is the groups that one model is trained on.
type survey struct {
	// asked are the samples whose ties are wanted, and samples those that are learnt from:
	// the same, or their nominations if the ties are made of one-way ones.
	asked, samples []*sample.Sample
	schemas        []*features.Schema
	rivals         []Contender
}

func (m Method) newSurvey(ctx context.Context, samples []*sample.Sample, env run.Env) (v *survey, err error) {
	v = &survey{asked: samples, samples: slices.Clone(samples)}
	if !slices.ContainsFunc(samples, func(s *sample.Sample) bool { return !s.OneWay() }) {
		for g, s := range samples {
			v.samples[g] = s.AsDirected()
		}
	}
	v.schemas = features.NewSchemas(v.samples, !m.IgnoreAttributes)
	if m.Rivals != nil {
		v.rivals, err = m.Rivals.Choose(ctx, v.samples, env)
	}
	return v, err
}

// merges reports whether the model is one of nominations, which are then merged into ties.
func (v *survey) merges() bool { return v.asked[0] != v.samples[0] }

// String tells apart the fits that one job may make from one seed.
func (v *survey) String() string {
	var egos, ties int
	for _, s := range v.samples {
		egos, ties = egos+len(s.Sampled()), ties+s.Ties()
	}
	return fmt.Sprint(egos, ties, len(v.rivals), v.attributeNames())
}

func (v *survey) attributeNames() (names []string) {
	for _, a := range v.schemas[0].Attributes {
		names = append(names, a.Name)
	}
	return names
}

// FitGroups implements link.Pooler.
func (m Method) FitGroups(ctx context.Context, samples []*sample.Sample, env run.Env) ([]link.Scorer, link.Info, error) {
	v, err := m.newSurvey(ctx, samples, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	trained, err := run.Checkpoint(env, fmt.Sprint("training ", v), func(env run.Env) (ensemble, error) { return v.train(ctx, env) })
	if err != nil {
		return nil, link.Info{}, err
	}
	shared := newPredictor(&trained)
	scorers, err := sample.MapGroups(ctx, samples, "describing the nodes", env, func(g int, env run.Env) (link.Scorer, error) {
		defer env.Start("describing the nodes", 0).Done()
		return v.scorer(ctx, g, shared, env)
	})
	details := v.details(shared)
	return scorers, link.Info{Scale: link.Calibrated, Summary: details.describe(v, m.IgnoreAttributes), Details: details}, err
}

// scorer applies the trained model to one group.
func (v *survey) scorer(ctx context.Context, g int, shared *predictor, env run.Env) (link.Scorer, error) {
	view, err := v.schemas[g].NewView(ctx, v.samples[g], env)
	if err != nil {
		return nil, err
	}
	if err := view.Describe(ctx, nil, env.Cores()); err != nil {
		return nil, err
	}
	s := newScorer(shared, v.samples[g], view)
	if !v.merges() {
		return s, s.level(ctx, nil, len(v.samples), env)
	}
	merged := &mergedScorer{nominations: s, sample: v.asked[g], open: link.UndecidedPairs(v.asked[g])}
	return merged, s.level(ctx, merged, len(v.samples), env)
}
