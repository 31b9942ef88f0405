// Package regress fits linear models in which some regressors are terms of a network that was only partly seen.
//
// It regresses the outcome on each term's expectation given the sample, which is its mean over completed networks.
// What is then left of the term is uncorrelated with that mean, so the coefficients keep their size (regression
// calibration; Carroll et al. 2006). This holds only if the networks were completed without the outcome.
package regress

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Model says what to regress on what.
type Model struct {
	// Formula is such as "y ~ age + degree + peer_mean(treated)". Its rows are groups if the outcome is a column of
	// ByGroup or a mean(COLUMN), and else nodes. peer_mean or peer_sum of the outcome makes it a model of peer effects.
	Formula string
	// ByNode has further columns for each group, with a code for each of its nodes. They replace any roster column
	// of the same name. ByGroup has columns with a code for each group. Either may be nil.
	ByNode  [][]graph.Attribute
	ByGroup []graph.Attribute
	// Attributes names the columns that the link model may use besides those on the formula's right side.
	// It never uses the outcome.
	Attributes []string
	// NoGroupEffects gives all groups one intercept.
	NoGroupEffects bool
	// Transmissibility is for the term outbreak_size.
	Transmissibility float64
	// Draws is the number of completed networks; 0 means up to 48, and fewer for a large network.
	Draws int
}

// AddColumns adds to ByNode and ByGroup; either argument may be nil. A name that came before is an error.
func (m *Model) AddColumns(byNode [][]graph.Attribute, byGroup []graph.Attribute) error {
	first := func(groups [][]graph.Attribute) []graph.Attribute {
		return slices.Concat(groups[:min(1, len(groups))]...)
	}
	before := graph.Network{Attributes: slices.Concat(first(m.ByNode), m.ByGroup)}
	for _, a := range slices.Concat(first(byNode), byGroup) {
		if before.Attribute(a.Name) != nil {
			return run.OptionErrorf("data", "an earlier table of `data` also has a column %q; rename one", a.Name)
		}
	}
	m.ByGroup = slices.Concat(m.ByGroup, byGroup)
	joined := make([][]graph.Attribute, max(len(m.ByNode), len(byNode)))
	for _, table := range [][][]graph.Attribute{m.ByNode, byNode} {
		for g, columns := range table {
			joined[g] = append(joined[g], columns...)
		}
	}
	m.ByNode = joined
	return nil
}

// Intercept is the name of the constant term.
const Intercept = "intercept"

// Coefficient is the estimate for one term.
type Coefficient struct {
	Term string
	interval.Estimate
	// StandardError includes what was not seen of the network.
	StandardError float64
	// Naive is the estimate on the network as seen, with unobserved pairs taken as non-ties.
	Naive interval.Estimate
}

// Result is a fitted Model.
type Result struct {
	// Formula is the Model's, with each term written in its standard form.
	Formula      string
	Coefficients []Coefficient
	// Unit is "node" or "group". Rows counts those that were used, of RowsInAll.
	Unit            string
	Rows, RowsInAll int
	// GroupEffects says that each group has its own intercept.
	GroupEffects bool
	// Clusters counts the groups by which errors are clustered; it is 0 if they are only robust.
	Clusters int
	// Draws counts the networks used.
	Draws int
	// InstrumentF is the first stage's F statistic in a model of peer effects, and else NaN.
	InstrumentF float64
	Warnings    []string
}

// Get returns the coefficient of a term, which is undefined if the model has no such term.
func (r *Result) Get(term string) Coefficient {
	if at := slices.IndexFunc(r.Coefficients, func(c Coefficient) bool { return c.Term == term }); at >= 0 {
		return r.Coefficients[at]
	}
	none := interval.Undefined("the model has no such term")
	return Coefficient{term, none, math.NaN(), none}
}

// A Completer completes the networks of one survey, as unsample.Analysis does.
type Completer interface {
	Samples(context.Context) ([]*sample.Sample, error)
	Draws(ctx context.Context, lo, hi int, visit func(draw int, groups []graph.Network) error) error
}

// Analyzer returns the Completer of a survey.
type Analyzer func(*sample.Survey, run.Env) Completer

// Fit estimates a model, with intervals at the level. Faults of the formula are *run.OptionError.
// Cost: that of the draws, and O(draws × rows × terms²).
func Fit(ctx context.Context, survey *sample.Survey, m Model, analyze Analyzer, level float64, env run.Env,
) (*Result, error) {
	env, warnings := env.Collect()
	f, err := newFrame(ctx, survey.Samples, m, env)
	if err != nil {
		return nil, err
	}
	completer := analyze(f.surveyForModels(m.Attributes), env)
	if f.samples, err = completer.Samples(ctx); err != nil {
		return nil, err
	}
	seen, err := f.measureSeen(ctx, env)
	if err != nil {
		return nil, err
	}
	completed, err := f.measureCompleted(ctx, completer, seen, m.Draws, env)
	if err != nil {
		return nil, err
	}
	if err := f.settleRows(completed, m, env); err != nil {
		return nil, err
	}
	if completed.repeats, err = f.repeatSurvey(ctx, completed, analyze, env); err != nil {
		return nil, err
	}
	fitted, err := f.fit(ctx, completed, env)
	if err != nil {
		return nil, err
	}
	r := f.result(fitted, level)
	r.Draws = len(completed.draws)
	// The seen network may well leave a term constant or undefined, and then has no estimate.
	if naive, err := f.fit(ctx, seen, env.Quiet()); err == nil {
		for i, c := range f.result(naive, level).Coefficients {
			r.Coefficients[i].Naive = c.Estimate
		}
	}
	r.Warnings = warnings.List()
	return r, ctx.Err()
}

func (f *frame) result(s *solution, level float64) *Result {
	r := &Result{
		Formula: f.formula, Unit: f.unit(), Rows: f.rowsUsed(), RowsInAll: len(f.used),
		GroupEffects: f.groupEffects, InstrumentF: s.instrumentF,
	}
	if f.clustered {
		r.Clusters = f.groupsUsed()
	}
	errors := f.standardErrors(s)
	for j, x := range f.regressors {
		halfWidth := interval.Critical(level, errors[j].freedom) * errors[j].value
		r.Coefficients = append(r.Coefficients, Coefficient{
			Term: x.name, Estimate: interval.Around(s.coefficients[j], halfWidth), StandardError: errors[j].value,
			Naive: interval.Undefined("the network as seen does not identify the model"),
		})
	}
	return r
}
