// Package degree estimates a network's degree distribution, its moments and its
// epidemic threshold from a sample of any design.
package degree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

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
func Methods() []Method { return []Method{Auto{}, WLS{}, Naive{}, Raw{}} }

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
	*Distribution
	// LargestEigenvalue is that of the adjacency matrix.
	LargestEigenvalue interval.Estimate
	// EpidemicThreshold is its inverse: an SIS epidemic persists when the rate of
	// infection over the rate of cure is above it (Van Mieghem, Omic and Kooij 2009).
	EpidemicThreshold interval.Estimate
	Bounds            Bounds
}

// Bounds bracket the largest eigenvalue by the estimated moments: Mean ≤ RootSecondMoment ≤ λ₁ ≤ Stanley.
type Bounds struct {
	Mean             interval.Number `json:"mean"`
	RootSecondMoment interval.Number `json:"root_second_moment"`
	// Stanley is (√(1 + 8·ties) − 1)/2.
	Stanley interval.Number `json:"stanley"`
}

func stanley(mean float64, population int) float64 {
	return (math.Sqrt(1+4*mean*float64(population)) - 1) / 2
}

// Estimate estimates the degree distribution, the largest eigenvalue and the epidemic threshold.
func Estimate(ctx context.Context, o *Observed, options Options, env run.Env) (*Result, error) {
	level := cmp.Or(options.Level, interval.DefaultLevel)
	if err := interval.CheckLevel(level); err != nil {
		return nil, err
	}
	if s := o.sample; s != nil {
		if err := env.Afford("estimating degrees", 2*s.Network.Bytes()+200*int64(s.Graph.Nodes()), "give a histogram of the degrees with --histogram"); err != nil {
			return nil, err
		}
	}
	method := cmp.Or[Method](options.Method, Auto{})
	if r := o.reports(); r != nil && method != (Auto{}) {
		switch {
		case r.Weighted():
			return nil, fmt.Errorf("method %s cannot use sampling weights; use --method auto", method.Name())
		case slices.Contains(r.Cut, true) && method != (Raw{}):
			return nil, fmt.Errorf("method %s would take degrees at the cap as exact; use --method auto", method.Name())
		case r.Incomplete():
			env.Warnf("method %s describes the ties as they were named; --method auto allows for those that were not", method.Name())
		}
	}
	d, err := method.Fit(ctx, o, level, env)
	if err != nil {
		return nil, err
	}
	r := &Result{Distribution: d, Bounds: Bounds{
		interval.Number(d.Mean.Value), interval.Number(math.Sqrt(d.SecondMoment.Value)), interval.Number(stanley(d.Mean.Value, o.Population)),
	}}
	progress := env.Start("finding the largest eigenvalue", 0)
	defer progress.Done()
	if r.LargestEigenvalue, err = largestEigenvalue(ctx, o, level, env); err != nil {
		return nil, err
	}
	e := r.LargestEigenvalue
	if r.EpidemicThreshold = (interval.Estimate{Value: 1 / e.Value, Low: 1 / e.High, High: 1 / e.Low, Note: e.Note}); !(e.Value > 0) {
		r.EpidemicThreshold = interval.Undefined("no tie was seen")
	}
	return r, nil
}

// EstimateGroups is Estimate for each of a survey's samples, given what each shows. One group
// among several in which no tie was seen gets a warning and its observed counts, not an error.
func EstimateGroups(ctx context.Context, samples []*sample.Sample, observed []*Observed, options Options, env run.Env) ([]*Result, error) {
	return sample.MapGroups(ctx, samples, "estimating degrees", env, func(g int, env run.Env) (*Result, error) {
		r, err := Estimate(ctx, observed[g], options, env)
		if errors.Is(err, errNoTies) && len(samples) > 1 {
			env.Warnf("no tie was seen, so nothing can be estimated")
			none := interval.Undefined("no tie was seen")
			r, err = &Result{Distribution: interval.NewDistribution([]float64{float64(observed[g].Population)}), LargestEigenvalue: none, EpidemicThreshold: none}, nil
			r.Mean, r.SecondMoment = none, none
		}
		return r, err
	})
}
