package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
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
type Accuracy struct {
	AUC              float64 `json:"auc"`
	AveragePrecision float64 `json:"average_precision"`
	PrecisionAtK     float64 `json:"precision_at_k"`
	// BaseRate is the share of hidden pairs that are ties, which is the precision of guessing.
	BaseRate float64 `json:"base_rate"`
}

// Accuracy returns the ranking's measures.
func (r *Ranking) Accuracy(k int) Accuracy {
	ties, nonTies := r.Totals()
	return Accuracy{r.AUC(), r.AveragePrecision(), r.PrecisionAt(k), ties / (ties + nonTies)}
}

// LinkRun is the result of one method on one repeat.
type LinkRun struct {
	Repeat int `json:"repeat"`
	Accuracy
	// Exact says that every hidden pair was scored.
	Exact bool `json:"exact"`

	curve []CurvePoint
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
	Curve []CurvePoint `json:"curve"`
	Runs  []LinkRun    `json:"runs"`
}

const (
	curvePoints = 100
	hiddenFolds = 10
)

// Run runs the study on a whole network, by sampling it repeatedly, or on an
// ego sample, by hiding egos. Repeats that hide no tie are left out, with a warning.
func (study LinkStudy) Run(ctx context.Context, s *sample.Sample, env run.Env) ([]LinkResult, error) {
	study.Rate, study.Repeats, study.K = cmp.Or(study.Rate, 0.2), cmp.Or(study.Repeats, 10), cmp.Or(study.K, 100)
	if study.Repeats < 0 || study.K < 0 || study.MaxPairs < 0 {
		return nil, errors.New("the repeats, k and the most pairs to score must be positive")
	}
	bytesEach, err := study.plan(s, env)
	if err != nil {
		return nil, err
	}
	runs := make([][]LinkRun, study.Repeats)
	atOnce, each := env.Split(study.Repeats, s.Bytes(), bytesEach)
	progress := env.Start("evaluating", study.Repeats*len(study.Methods))
	defer progress.Done()
	if err := par.Try(ctx, atOnce, study.Repeats, func(_, repeat int) (err error) {
		runs[repeat], err = study.repeat(ctx, s, repeat, each, progress)
		if errors.Is(err, ErrOneKind) || errors.Is(err, link.ErrNoTies) {
			return nil
		}
		return err
	}); err != nil {
		return nil, err
	}

	results := make([]LinkResult, len(study.Methods))
	for i, method := range study.Methods {
		results[i] = LinkResult{Method: method.Name(), K: study.K}
		for _, ofRepeat := range runs {
			if ofRepeat != nil {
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

// plan returns the memory of one repeat, or why the study cannot be run.
func (study LinkStudy) plan(s *sample.Sample, env run.Env) (bytes int64, err error) {
	if s.Design == sample.Ego && len(s.Sampled) < 2 {
		return 0, errors.New("hiding egos needs at least two of them")
	}
	if err := env.Afford("evaluating", 2*s.Bytes(), ""); err != nil {
		return 0, err
	}
	h, err := study.holdout(s, 0, env)
	if err != nil {
		return 0, err
	}
	for _, method := range study.Methods {
		cost, err := link.Plan(method, h.Train)
		if err != nil && (s.Graph.Ties() == 0 || !errors.Is(err, link.ErrNoTies)) {
			return 0, err
		}
		bytes = max(bytes, cost.Bytes+40*int64(s.Graph.Ties()))
		if err := env.Afford("evaluating method "+method.Name(), s.Bytes()+bytes, cost.Cheaper); err != nil {
			return 0, err
		}
	}
	return bytes, nil
}

func (study LinkStudy) holdout(s *sample.Sample, repeat int, env run.Env) (*sample.Holdout, error) {
	switch s.Design {
	case sample.Whole:
		whole := s.Padded()
		drawn, err := sample.Draw(whole.Network, sample.Ego, study.Rate, env.Child("sample", repeat))
		if err != nil {
			return nil, err
		}
		return drawn.Against(whole.Graph), nil
	case sample.Ego:
		folds := min(hiddenFolds, len(s.Sampled))
		return s.Hide(s.Folds(folds, env.Rand("folds", repeat/folds))[repeat%folds]), nil
	}
	return nil, fmt.Errorf("link methods are evaluated on an ego sample or a whole network, and the design is %s", s.Design)
}

func (study LinkStudy) repeat(ctx context.Context, s *sample.Sample, repeat int, env run.Env, progress run.Progress) ([]LinkRun, error) {
	h, err := study.holdout(s, repeat, env)
	if err != nil {
		return nil, err
	}
	env = env.Child("repeat", repeat)
	var runs []LinkRun
	for _, method := range study.Methods {
		model, err := link.Fit(ctx, method, h.Train, env)
		if err != nil {
			return nil, err
		}
		ranking, exact, err := Rank(ctx, model.Scorer, h, study.MaxPairs, env)
		if err != nil {
			return nil, err
		}
		runs = append(runs, LinkRun{repeat + 1, ranking.Accuracy(study.K), exact, ranking.Curve(curvePoints)})
		progress.Add(1)
	}
	return runs, nil
}

func (a *Accuracy) measures() []*float64 {
	return []*float64{&a.AUC, &a.AveragePrecision, &a.PrecisionAtK, &a.BaseRate}
}

func (result *LinkResult) summarize() {
	count := float64(len(result.Runs))
	var standardError Accuracy
	for m, mean := range result.measures() {
		values := make([]float64, len(result.Runs))
		for i := range values {
			values[i] = *result.Runs[i].measures()[m]
		}
		*mean, *standardError.measures()[m] = stat.Mean(values, nil), stat.StdDev(values, nil)/math.Sqrt(count)
	}
	if count > 1 {
		result.StandardError = &standardError
	}
	result.Curve = make([]CurvePoint, curvePoints)
	for _, r := range result.Runs {
		for i, point := range r.curve {
			result.Curve[i].Recall = point.Recall
			result.Curve[i].FalsePositiveRate += point.FalsePositiveRate / count
			result.Curve[i].Precision += point.Precision / count
		}
	}
}
