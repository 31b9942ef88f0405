package method

import (
	"context"

	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/features"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Auto is the default method: boosted trees over a linear logit, trained on the
// task itself. It hides a few of the egos at a time, describes their pairs
// from the other egos' rows, and learns from what the hidden egos reported.
// Its scores are calibrated probabilities. Cost: about linear in the ties.
type Auto struct {
	// IgnoreAttributes leaves the roster's attributes out.
	IgnoreAttributes bool
}

// trainingBytes covers the table of examples and the members' copies of it, whose size is capped.
const trainingBytes = 16 << 20

// Name implements link.Method.
func (Auto) Name() string { return "auto" }

// Plan implements link.Method.
func (Auto) Plan(s *sample.Sample) (link.Cost, error) {
	examples := 9 * int64(min(2*s.Graph.Ties(), 2*enoughTies))
	return link.Cost{Bytes: s.Bytes() + max(features.Bytes(s), 600*examples) + 60*examples, Cheaper: "use --method ra"}, nil
}

// Fit implements link.Method.
func (m Auto) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	var attributes []*features.Attribute
	if !m.IgnoreAttributes {
		attributes = features.Useful(s)
	}
	list := features.List(attributes)
	e, err := collectExamples(ctx, s, attributes, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	trained, err := train(ctx, s, e, list, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	progress := env.Start("describing the nodes", 0)
	defer progress.Done()
	view, err := features.NewView(ctx, s, attributes, s.Rate(), env)
	if err != nil {
		return nil, link.Info{}, err
	}
	shift, err := level(ctx, trained.blend([members]float32{}), e.gauge, view, env.Cores())
	if err != nil {
		return nil, link.Info{}, err
	}
	trained.shift += shift
	scorer := newAutoScorer(view, list, trained.blend([members]float32{}))
	scorer.examples, scorer.trained, scorer.typical = e, trained, typicalFeatures(e)
	details := AutoDetails{TrainingTies: e.ties, Expected: expect(e, trained), Importance: scorer.importance()}
	for _, a := range attributes {
		details.Attributes = append(details.Attributes, a.Name)
	}
	return scorer, link.Info{Scale: link.Calibrated, Summary: details.describe(s, m.IgnoreAttributes), Details: details}, nil
}
