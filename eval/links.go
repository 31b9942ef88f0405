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
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// LinkStudy compares link methods on the same hidden pairs.
type LinkStudy struct {
	Methods []link.Method
	// Rate is the share of a whole network's nodes to sample; 0 means 0.2.
	// An ego sample has a tenth of its egos hidden instead.
	Rate float64
	// Repeats is the number of samples or folds; 0 means 10.
	Repeats int
	// K is the k of precision at k; 0 means 100.
	K int
	// MaxPairs is as in Rank.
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
)

func (study LinkStudy) withDefaults() LinkStudy {
	study.Rate, study.Repeats, study.K = cmp.Or(study.Rate, 0.2), cmp.Or(study.Repeats, 10), cmp.Or(study.K, 100)
	return study
}

// Run runs the study on a whole network, by sampling it repeatedly, or on an ego sample, by hiding
// egos. The pairs of several groups are ranked together. Repeats that hide no tie are left out, with a warning.
func (study LinkStudy) Run(ctx context.Context, samples []*sample.Sample, env run.Env) ([]LinkResult, error) {
	runs, err := study.Repeat(ctx, samples, run.Share{}, env)
	if err != nil {
		return nil, err
	}
	return study.Summarize(runs, env)
}

// Repeat runs a share of the repeats, and returns the runs of each, which are none if it hides no tie.
func (study LinkStudy) Repeat(ctx context.Context, samples []*sample.Sample, share run.Share, env run.Env) ([][]LinkRun, error) {
	if study = study.withDefaults(); study.Repeats < 0 || study.K < 0 || study.MaxPairs < 0 {
		return nil, errors.New("the repeats, k and the most pairs to score must be positive")
	}
	held, bytesEach, err := study.plan(samples, env)
	if err != nil {
		return nil, err
	}
	lo, hi := share.Span(study.Repeats)
	runs := make([][]LinkRun, hi-lo)
	atOnce, each := env.Split(len(runs), held, bytesEach)
	progress := env.Start("evaluating", len(runs)*len(study.Methods))
	defer progress.Done()
	return runs, par.Try(ctx, atOnce, len(runs), func(_, i int) (err error) {
		runs[i], err = study.repeat(ctx, samples, lo+i, each, progress)
		if errors.Is(err, accuracy.ErrOneKind) || errors.Is(err, link.ErrNoTies) {
			return nil
		}
		return err
	})
}

// Summarize makes the results from all repeats, in order.
func (study LinkStudy) Summarize(runs [][]LinkRun, env run.Env) ([]LinkResult, error) {
	study = study.withDefaults()
	results := make([]LinkResult, len(study.Methods))
	for i, method := range study.Methods {
		results[i] = LinkResult{Method: method.Name(), K: study.K}
		for _, ofRepeat := range runs {
			if len(ofRepeat) > 0 {
				results[i].Runs = append(results[i].Runs, ofRepeat[i])
			}
		}
		switch done := len(results[i].Runs); {
		case done == 0:
			return nil, errors.New("no repeat had ties both to learn from and to find, so accuracy cannot be measured; a larger sample is needed")
		case done < study.Repeats && i == 0:
			env.Warnf("%d of %d repeats had no tie to learn from or none to find, and were left out", study.Repeats-done, study.Repeats)
		}
		results[i].summarize()
	}
	return results, nil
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
	if err := env.Afford("evaluating", 2*held, ""); err != nil {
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
func (study LinkStudy) holdouts(samples []*sample.Sample, repeat int, env run.Env) (holdouts []*sample.Holdout, train []*sample.Sample, err error) {
	switch traits := samples[0].Traits(); {
	case traits.Census:
		if train, err = design.DrawGroups(samples, design.Ego, study.Rate, env.Child("sample", repeat)); err != nil {
			return nil, nil, err
		}
		for g, drawn := range train {
			holdouts = append(holdouts, drawn.AgainstNetwork(samples[g].Padded().Network))
		}
	case traits.Egocentric:
		for g, s := range samples {
			if folds := min(hiddenFolds, len(s.Sampled())); folds > 1 {
				h := s.Hide(s.Folds(folds, env.ForGroup(g).Rand("folds", repeat/folds))[repeat%folds])
				holdouts, train = append(holdouts, h), append(train, h.Train)
			}
		}
	default:
		err = fmt.Errorf("link methods are evaluated on an ego sample or a whole network, and the design is %s", samples[0].Design().Name())
	}
	return holdouts, train, err
}

func (study LinkStudy) repeat(ctx context.Context, samples []*sample.Sample, repeat int, env run.Env, progress run.Progress) ([]LinkRun, error) {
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
