// Package eval measures how well methods recover what a sample hid.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// LinkStudy compares link methods on the same hidden pairs.
type LinkStudy struct {
	Methods []link.Method
	// Design and Rate say how to sample a whole network; they are an ego sample and 0.2 unless given.
	// An ego sample has a tenth of its egos hidden instead, and a crawl is wound back by twentieths.
	Design sample.Design
	Rate   float64
	// Repeats is the number of samples or folds; 0 means 10.
	Repeats int
	// K is the k of precision at k; 0 means 100.
	K int
	// MaxPairs is as in accuracy.Rank.
	MaxPairs int
}

// Accuracy holds the measures of one ranking.
type Accuracy = accuracy.Measures

// LinkRun is the result of one method on one repeat.
type LinkRun struct {
	Repeat int `json:"repeat"`
	Accuracy
	// Exact says that every hidden pair was scored.
	Exact bool `json:"exact"`

	Curve []accuracy.CurvePoint `json:"-"`
}

// LinkResult is the result of one method on all repeats.
type LinkResult struct {
	Method string `json:"method"`
	K      int    `json:"k"`
	// Design and Rate say how a whole network was sampled. They are empty if egos were hidden.
	Design string  `json:"design,omitempty"`
	Rate   float64 `json:"rate,omitempty"`
	// Accuracy is the mean over runs.
	Accuracy
	// StandardError is that of the mean; it is nil for a single run.
	StandardError *Accuracy `json:"standard_error,omitempty"`
	// Curve is the mean over runs at each recall.
	Curve []accuracy.CurvePoint `json:"curve"`
	Runs  []LinkRun             `json:"runs"`
}

const (
	// CurvePoints is the number of points on a study's curves.
	CurvePoints = 100
	hiddenFolds = 10
	// runBytes is what one LinkRun holds.
	runBytes = 100 + 24*CurvePoints
)

func (study LinkStudy) withDefaults() LinkStudy {
	study.Rate, study.Repeats, study.K = cmp.Or(study.Rate, 0.2), cmp.Or(study.Repeats, 10), cmp.Or(study.K, 100)
	study.Design = cmp.Or(study.Design, design.Ego)
	return study
}

// Run runs the study on a whole network, by sampling it repeatedly, or on a sample, by hiding egos.
// The pairs of several groups are ranked together. Repeats that hide no tie are left out, with a warning.
func (study LinkStudy) Run(ctx context.Context, samples []*sample.Sample, env run.Env) ([]LinkResult, error) {
	if study = study.withDefaults(); study.Repeats < 0 || study.K < 0 || study.MaxPairs < 0 || len(study.Methods) == 0 {
		return nil, run.OptionErrorf("", "a study needs a `method`, and `repeats`, `k` and `max-pairs` must be positive")
	}
	held, bytesEach, err := study.plan(samples, env)
	if err != nil {
		return nil, err
	}
	results := make([]LinkResult, len(study.Methods))
	for i, method := range study.Methods {
		if results[i] = (LinkResult{Method: method.Name(), K: study.K}); samples[0].Traits().Census {
			results[i].Design, results[i].Rate = study.Design.Name(), study.Rate
		}
	}
	atOnce, each := env.Split(study.Repeats, held, bytesEach)
	each.Store = nil
	progress := env.Start("evaluating", study.Repeats*len(study.Methods))
	defer progress.Done()
	err = run.Shared(ctx, env, "evaluating", atOnce, study.Repeats, func(_ run.Env, _, repeat int) ([]LinkRun, error) {
		runs, err := study.repeat(ctx, samples, repeat, each, progress)
		if errors.Is(err, accuracy.ErrOneKind) || errors.Is(err, link.ErrNoTies) {
			return nil, nil
		}
		return runs, err
	}, func(_ int, runs []LinkRun) error {
		for i, r := range runs {
			results[i].Runs = append(results[i].Runs, r)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, study.summarize(results, env)
}

func (study LinkStudy) summarize(results []LinkResult, env run.Env) error {
	if done := len(results[0].Runs); done == 0 {
		return errors.New("no repeat had ties both to learn from and to find, so accuracy cannot be measured; " +
			"a larger sample is needed")
	} else if done < study.Repeats {
		env.Warnf("%d of %d repeats had no tie to learn from or none to find, and were left out", study.Repeats-done,
			study.Repeats)
	}
	for i := range results {
		results[i].summarize()
	}
	return nil
}

// plan returns the memory of the samples and of one repeat, or why the study cannot be run.
func (study LinkStudy) plan(samples []*sample.Sample, env run.Env) (held, bytes int64, err error) {
	var ties, mostEgos int
	for _, s := range samples {
		if s.Anonymous() {
			return 0, 0, link.Check(s)
		}
		held, ties, mostEgos = held+s.Bytes(), ties+s.Graph.Ties(), max(mostEgos, len(s.Sampled()))
	}
	if samples[0].Traits().Egocentric && mostEgos < 2 {
		return 0, 0, errors.New("hiding egos needs at least two of them")
	}
	if err := env.Afford("evaluating", 2*held+runBytes*int64(min(study.Repeats, 1<<40)*len(study.Methods)), ""); err != nil {
		return 0, 0, err
	}
	_, train, err := study.holdouts(samples, 0, env)
	if err != nil {
		return 0, 0, err
	}
	for _, method := range study.Methods {
		cost, err := link.PlanGroups(method, train)
		if err != nil && (ties == 0 || !errors.Is(err, link.ErrNoTies)) {
			return 0, 0, err
		}
		bytes = max(bytes, cost.Bytes+40*int64(ties))
		if err := env.Afford("evaluating method "+method.Name(), held+bytes, cost.Cheaper); err != nil {
			return 0, 0, err
		}
	}
	return held, bytes, nil
}

// holdouts returns each group's holdout, and what of it a method may see.
func (study LinkStudy) holdouts(samples []*sample.Sample, repeat int, env run.Env,
) (holdouts []*sample.Holdout, train []*sample.Sample, err error) {
	if !samples[0].Traits().Census {
		return hideEgos(samples, repeat, env)
	}
	train, err = design.DrawGroups(samples, study.Design, study.Rate, env.Child("sample", repeat))
	for g, drawn := range train {
		holdouts = append(holdouts, drawn.AgainstNetwork(samples[g].Padded().Network))
	}
	return holdouts, train, err
}

func hideEgos(samples []*sample.Sample, repeat int, env run.Env,
) (holdouts []*sample.Holdout, train []*sample.Sample, err error) {
	if !samples[0].Traits().Egocentric {
		return nil, nil, fmt.Errorf("link methods are evaluated on an ego sample, a crawl or a whole network, "+
			"and the design is %s",
			samples[0].Design().Name())
	}
	for g, s := range samples {
		if len(s.Sampled()) < 2 {
			continue
		}
		splits := s.Splits(hiddenFolds, env.ForGroup(g).Rand("folds", repeat/min(hiddenFolds, len(s.Sampled()))))
		split := splits[repeat%len(splits)]
		h := s.Hide(split.Hidden).Probing(split.Probes)
		holdouts, train = append(holdouts, h), append(train, h.Train)
	}
	return holdouts, sample.NewSurvey(train...).Samples, nil
}

func (study LinkStudy) repeat(ctx context.Context, samples []*sample.Sample, repeat int, env run.Env,
	progress run.Progress,
) ([]LinkRun, error) {
	holdouts, train, err := study.holdouts(samples, repeat, env)
	if err != nil {
		return nil, err
	}
	env = env.Child("repeat", repeat)
	var runs []LinkRun
	for _, method := range study.Methods {
		models, err := link.FitGroups(ctx, method, train, env)
		if err != nil {
			return nil, err
		}
		scorers := make([]link.Scorer, len(models))
		for g, model := range models {
			scorers[g] = model.Scorer
		}
		ranking, exact, err := accuracy.RankGroups(ctx, scorers, holdouts, study.MaxPairs, env)
		if err != nil {
			return nil, err
		}
		runs = append(runs, LinkRun{repeat + 1, ranking.Measures(study.K), exact, ranking.Curve(CurvePoints)})
		progress.Add(1)
	}
	return runs, nil
}

func measuresOf(a *Accuracy) []*float64 {
	return []*float64{&a.AUC, &a.AveragePrecision, &a.PrecisionAtK, &a.BaseRate}
}

func (result *LinkResult) summarize() {
	count := float64(len(result.Runs))
	var standardError Accuracy
	for m, mean := range measuresOf(&result.Accuracy) {
		values := make([]float64, len(result.Runs))
		for i := range values {
			values[i] = *measuresOf(&result.Runs[i].Accuracy)[m]
		}
		*mean, *measuresOf(&standardError)[m] = stat.Mean(values, nil), stat.StdDev(values, nil)/math.Sqrt(count)
	}
	if count > 1 {
		result.StandardError = &standardError
	}
	result.Curve = make([]accuracy.CurvePoint, CurvePoints)
	for _, r := range result.Runs {
		for i, point := range r.Curve {
			result.Curve[i].Recall = point.Recall
			result.Curve[i].FalsePositiveRate += point.FalsePositiveRate / count
			result.Curve[i].Precision += point.Precision / count
		}
	}
}
