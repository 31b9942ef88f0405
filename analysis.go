package unsample

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Options say how to analyse a survey. The zero value is the defaults.
type Options struct {
	// Level is that of all intervals; 0 means 95%.
	Level float64
	// Method predicts the unobserved ties; nil means the default.
	Method link.Method
	// DesignMethod names one of design.Methods, in place of the design's default estimator.
	DesignMethod string
}

// Analysis answers every question about one survey. It fits what a question needs the first time that it is
// needed, so each quantity has one answer. Results come for each group, in order. It is safe for concurrent use.
type Analysis struct {
	survey   *sample.Survey
	options  Options
	env      Env
	warnings *run.Warnings
	// checked says that the survey derives from one that passed the checks of its design.
	checked bool
	// fitted maps the keys of once to their results.
	fitted sync.Map
}

// Analyze starts the analysis of a survey. It does no work yet.
func Analyze(survey *sample.Survey, options Options, env Env) *Analysis {
	options.Level = cmp.Or(options.Level, interval.DefaultLevel)
	options.Method = cmp.Or[link.Method](options.Method, method.Auto{})
	a := &Analysis{survey: survey, options: options}
	a.env, a.warnings = env.Collect()
	return a
}

// Options returns the options, with the defaults filled in.
func (a *Analysis) Options() Options { return a.options }

// Warnings returns those from reading the survey, and from all the work so far.
func (a *Analysis) Warnings() []string {
	return append(append([]string{}, a.survey.Warnings...), a.warnings.List()...)
}

// Withholding returns a new analysis whose models may not use the named attributes, such as an outcome.
func (a *Analysis) Withholding(attributes ...string) *Analysis {
	return Analyze(a.survey.Withholding(attributes...), a.options, a.env)
}

// Samples returns the survey's groups, once they have passed the checks of their design.
// Every question starts here.
func (a *Analysis) Samples(ctx context.Context) ([]*Sample, error) {
	type key struct{}
	samples, err := once(a, key{}, func() ([]*Sample, error) {
		if err := interval.CheckLevel(a.options.Level); err != nil {
			return nil, err
		}
		samples := a.survey.Samples
		if err := a.stopAtFindings(); err != nil {
			return nil, err
		}
		return sample.MapGroups(ctx, samples, "checking", a.env, func(g int, env Env) (s *Sample, err error) {
			if s = samples[g]; a.options.DesignMethod != "" {
				if s, err = design.WithMethod(s, a.options.DesignMethod); err != nil {
					return nil, err
				}
			}
			return design.Settle(s, env), nil
		})
	})
	return slices.Clone(samples), err
}

// once returns compute's result for a key of a type of the caller's own, which it keeps unless there is an error.
func once[T any](a *Analysis, key any, compute func() (T, error)) (_ T, err error) {
	type result struct {
		sync.Mutex
		value T
		done  bool
	}
	held, _ := a.fitted.LoadOrStore(key, &result{})
	r := held.(*result)
	r.Lock()
	defer r.Unlock()
	if !r.done {
		r.value, err = compute()
		r.done = err == nil
	}
	return r.value, err
}
