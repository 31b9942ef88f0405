// Package degree estimates a network's degree distribution, its moments and its
// epidemic threshold from a sample of any design.
package degree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Method is a way to estimate a degree distribution.
type Method interface {
	// Name is the method's name on the command line.
	Name() string
	// Fit gives intervals at the level if the method has any; level 0 asks for none.
	Fit(ctx context.Context, o *Observed, level float64, env run.Env) (*Distribution, error)
}

// ErrNoEstimate marks the failure of a method on a sample that others can serve.
var ErrNoEstimate = errors.New("no estimate")

var errNoTies = fmt.Errorf("%w: the sample shows no tie; check the file, or take a larger sample", ErrNoEstimate)

// Methods returns every method with its default settings, the default method first.
func Methods() []Method {
	return []Method{Auto{}, WLS{}, Naive{}, Raw{}, Referral(design.VolzHeckathorn), Referral(design.SuccessiveSampling)}
}

// Find returns the method with the given name, in any letter case.
func Find(name string) (Method, error) {
	var names []string
	for _, method := range Methods() {
		if strings.EqualFold(method.Name(), strings.TrimSpace(name)) {
			return method, nil
		}
		names = append(names, method.Name())
	}
	return nil, fmt.Errorf("unknown method %q; use one of %s", name, strings.Join(names, ", "))
}

// Options say how to Estimate. The zero value is the default method with 95% intervals.
type Options struct {
	Method Method
	Level  float64
}

// Result is all that a sample shows about degrees.
type Result struct {
	// Distribution is that of all nodes. In a directed network it is that of their in-degrees.
	*Distribution
	// Sides is nil unless the network is directed or has two modes.
	Sides []Side
	// LargestEigenvalue is that of the adjacency matrix.
	LargestEigenvalue interval.Estimate
	// EpidemicThreshold is its inverse: an SIS epidemic persists when the rate of
	// infection over the rate of cure is above it (Van Mieghem, Omic and Kooij 2009).
	EpidemicThreshold interval.Estimate
	// Bounds is nil for a directed network.
	Bounds *Bounds
	// Observed is what the estimate was made from.
	Observed *Observed
	// Warnings are set by an Analysis.
	Warnings []string
}

// Conditioning describes the design's operator, or is nil if it has none.
func (r *Result) Conditioning() *Conditioning {
	p, err := operatorOf(r.Observed, "")
	if err != nil {
		return nil
	}
	return p.conditioning(len(r.Counts) - 1)
}

// Fit is Estimate without the eigenvalue, which takes most of its time.
func Fit(ctx context.Context, o *Observed, options Options, env run.Env) (r *Result, err error) {
	level, method, s := cmp.Or(options.Level, interval.DefaultLevel), cmp.Or[Method](options.Method, Auto{}), o.Sample
	if err := cmp.Or(interval.CheckLevel(level), checkSuited(method, s, env)); err != nil {
		return nil, err
	}
	r = &Result{Observed: o}
	if s == nil || design.Sides(s.Network) == nil {
		r.Distribution, err = method.Fit(ctx, o, level, env)
	} else if r.Sides, err = fitSides(ctx, s, level, env); err == nil {
		r.Distribution = overSides(s, r.Sides, level)
	}
	return r, err
}

// checkSuited refuses a sample that would pass the memory budget, or that a method would get wrong.
func checkSuited(method Method, s *sample.Sample, env run.Env) error {
	if s == nil {
		return nil
	}
	bytes := 2*s.Network.Bytes() + 200*int64(s.Graph.Nodes())
	if err := env.Afford("estimating degrees", bytes, "give a histogram of the degrees with `histogram`"); err != nil {
		return err
	}
	if method == (Auto{}) {
		return nil
	}
	capped := false
	for i := range s.Sampled() {
		capped = capped || s.AtCap(i)
	}
	refuse := func(why string) error { return fmt.Errorf("method %s %s; use `method=auto`", method.Name(), why) }
	switch {
	case design.Sides(s.Network) != nil:
		return refuse("has no meaning for a directed or two-mode network")
	case s.Weighted():
		return refuse("cannot use sampling weights")
	case capped && method != (Raw{}):
		return refuse("would take degrees at the cap as exact")
	case s.Traits().Egocentric && (s.AddsUnreported() || s.OneWay() && !s.IsExact()):
		env.Warnf("method %s describes the ties as they were named; `method=auto` allows for those that were not", method.Name())
	}
	return nil
}

// Estimate estimates the degree distribution, the largest eigenvalue and the epidemic threshold.
// The last two are the default method's, whatever the method.
func Estimate(ctx context.Context, o *Observed, options Options, env run.Env) (*Result, error) {
	r, err := Fit(ctx, o, options, env)
	if err != nil {
		return nil, err
	}
	level, usual := cmp.Or(options.Level, interval.DefaultLevel), r.Distribution
	if options.Method != nil && options.Method != (Auto{}) {
		if usual, err = usualMoments(ctx, o, level, env); err != nil {
			return nil, err
		}
	}
	if o.Sample == nil || o.Sample.Arcs == nil {
		r.Bounds = new(boundsOf(r.Distribution, o.Population))
	}
	none := interval.Undefined("no tie was seen")
	if r.LargestEigenvalue, r.EpidemicThreshold = none, none; usual == nil {
		return r, nil
	}
	defer env.Start("finding the largest eigenvalue", 0).Done()
	e, err := largestEigenvalue(ctx, o, usual, level, env)
	if r.LargestEigenvalue = e; e.Value > 0 {
		r.EpidemicThreshold = interval.Estimate{Value: 1 / e.Value, Low: 1 / e.High, High: 1 / e.Low, Note: e.Note}
	} else if usual.Mean.Value > 0 {
		r.EpidemicThreshold = interval.Undefined("no cycle was seen, so nothing can persist")
	}
	return r, err
}

// usualMoments returns the default's distribution, or nil if the sample shows no tie.
func usualMoments(ctx context.Context, o *Observed, level float64, env run.Env) (*Distribution, error) {
	d, err := Auto{}.Fit(ctx, o, level, env.Quiet())
	if errors.Is(err, errNoTies) {
		return nil, nil
	}
	return d, err
}

// EstimateGroups is Estimate for each of a survey's samples. One group among several
// in which no tie was seen gets a warning and no estimates, not an error.
func EstimateGroups(ctx context.Context, samples []*sample.Sample, options Options, env run.Env) ([]*Result, error) {
	return sample.MapGroups(ctx, samples, "estimating degrees", env, func(g int, env run.Env) (*Result, error) {
		o, err := Observe(samples[g])
		if err != nil {
			return nil, err
		}
		r, err := Estimate(ctx, o, options, env)
		if errors.Is(err, errNoTies) && len(samples) > 1 {
			env.Warnf("no tie was seen, so nothing can be estimated")
			none := interval.Undefined("no tie was seen")
			d := interval.NewDistribution([]float64{float64(o.Population)})
			d.Mean, d.SecondMoment = none, none
			return &Result{Distribution: d, LargestEigenvalue: none, EpidemicThreshold: none, Observed: o}, nil
		}
		return r, err
	})
}
