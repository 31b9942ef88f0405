// Package auto is the default link predictor.
package auto

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/features"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Method is the default method: boosted trees over a linear logit, trained on the
// task itself. It hides a few of the egos at a time, describes their pairs
// from the other egos' rows, and learns from what the hidden egos reported.
// Its scores are calibrated probabilities. Cost: about linear in the ties.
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

// Plan implements link.Method.
func (m Method) Plan(s *sample.Sample) (link.Cost, error) {
	return link.Cost{Bytes: m.PlanGroups([]*sample.Sample{s}) - s.Bytes(), Cheaper: "use `method=ra`"}, nil
}

// PlanGroups implements link.Pooler.
func (Method) PlanGroups(samples []*sample.Sample) int64 {
	var held, described, examples int64
	for _, s := range samples {
		held, described, examples = held+2*s.Bytes(), described+features.Bytes(s), examples+18*int64(s.Graph.Ties())
	}
	examples = min(examples, 18*enoughTies)
	return held + max(described, 300*examples) + 60*examples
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
	samples    []*sample.Sample
	attributes [][]*features.Attribute
	// typical is the group of median size.
	typical *sample.Sample
	rivals  []Contender
}

// view describes group i by the egos of s, which is that group or a fold of it.
func (v *survey) view(ctx context.Context, i int, s *sample.Sample, env run.Env) (*features.View, error) {
	// Two nodes of given degrees are the less likely to be tied, the more ties their network has.
	ties := func(s *sample.Sample) float64 { return float64(s.Graph.Ties()+1) / (s.Rate() * (2 - s.Rate())) }
	return features.NewView(ctx, s, v.attributes[i], v.samples[i].Rate(), ties(v.samples[i])/ties(v.typical), env)
}

// FitGroups implements link.Pooler.
func (m Method) FitGroups(ctx context.Context, samples []*sample.Sample, env run.Env) ([]link.Scorer, link.Info, error) {
	v := &survey{samples: samples, attributes: make([][]*features.Attribute, len(samples))}
	v.typical = slices.SortedStableFunc(slices.Values(samples), func(a, b *sample.Sample) int { return cmp.Compare(a.Graph.Ties(), b.Graph.Ties()) })[len(samples)/2]
	if !m.IgnoreAttributes {
		v.attributes = features.Useful(samples)
	}
	if m.Rivals != nil {
		var err error
		if v.rivals, err = m.Rivals.Choose(ctx, samples, env); err != nil {
			return nil, link.Info{}, err
		}
	}
	e, err := collectExamples(ctx, v, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	trained, err := train(ctx, v.typical, e, features.List(v.attributes[0]), env)
	if err != nil {
		return nil, link.Info{}, err
	}
	views, err := sample.MapGroups(ctx, samples, "describing the nodes", env, func(i int, env run.Env) (*features.View, error) {
		defer env.Start("describing the nodes", 0).Done()
		return v.view(ctx, i, samples[i], env)
	})
	if err != nil {
		return nil, link.Info{}, err
	}
	shift, err := level(ctx, trained.blend([members]float32{}), e.gauges, views, env.Cores())
	if err != nil {
		return nil, link.Info{}, err
	}
	trained.shift, e.gauges = trained.shift+shift, nil
	model, typical, offsets := trained.blend([members]float32{}), typicalFeatures(e), trained.offsets(e, len(samples))
	scorers := make([]link.Scorer, len(samples))
	for i, view := range views {
		scorer := newScorer(view, features.List(v.attributes[i]), model)
		scorer.examples, scorer.trained, scorer.typical = e, trained, typical
		scorer.offset, scorer.completion = offsets[i], completion(samples[i])
		scorers[i] = scorer
	}
	details := Details{TrainingTies: e.ties, Expected: expect(e, trained), Importance: scorers[0].(*scorer).importance()}
	if details.Expected != nil {
		details.Rivals = e.rankRivals(v.rivals)
	}
	for _, a := range v.attributes[0] {
		details.Attributes = append(details.Attributes, a.Name)
	}
	return scorers, link.Info{Scale: link.Calibrated, Summary: details.describe(samples[0], m.IgnoreAttributes), Details: details}, nil
}

// completion returns the number of ties for each one that an ego names. The model learns only of those.
func completion(s *sample.Sample) float64 {
	if !design.ReportsOf(s).Incomplete() {
		return 1
	}
	if scale, _ := design.ReportsOf(s).Scale(); design.ReportsOf(s).Mutual {
		return scale
	}
	var expected, named float64
	degrees, _ := design.ExpectedDegrees(s)
	for i, ego := range s.Sampled() {
		expected, named = expected+degrees[i], named+math.Min(design.ReportsOf(s).Counts[i], float64(s.Graph.Degree(ego)))
	}
	return (expected + 1) / (named + 1)
}
