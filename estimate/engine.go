package estimate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

// columns holds the values of some statistics over several networks, a column for each. It leaves out NaN.
type columns [][]float64

func (c columns) add(row []float64) {
	for i, value := range row {
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			c[i] = append(c[i], value)
		}
	}
}

func (c columns) vary() bool { return slices.ContainsFunc(c, varies) }

func varies(values []float64) bool { return len(values) > 0 && slices.Min(values) < slices.Max(values) }

// rough returns the Subject of one draw among many.
func rough(n graph.Network, env run.Env) *statistic.Subject {
	subject := statistic.NewSubject(n, env)
	subject.Rough = true
	return subject
}

// evaluation holds the values on one completed network, and on what a repeat of the design saw of it.
type evaluation struct{ Whole, Repeat []float64 }

var errSteady = errors.New("the intervals are steady")

// overDraws estimates statistics over completed networks, until their intervals are steady.
func (e *estimator) overDraws(ctx context.Context, statistics []statistic.Statistic) ([]interval.Estimate, error) {
	if len(statistics) == 0 {
		return nil, nil
	}
	values, err := e.describe(ctx, statistics)
	if err != nil {
		return nil, err
	}
	wholes, repeats, draws := make(columns, len(values)), make(columns, len(values)), 0
	estimates, steady := make([]interval.Estimate, len(values)), make([]bool, len(values))
	names, most := statistic.Names(statistics...), e.imputer.DrawsFor(8e5, e.imputer.DrawsFor(1e7, 4, 6), 40)
	// Each value is settled when it is steady itself, so that it does not depend on what else was asked for.
	update := func() {
		const leastDraws = 20
		for i, v := range values {
			if steady[i] {
				continue
			}
			now := v.estimate(wholes[i], repeats[i], draws, e.level)
			estimates[i], steady[i] = now, draws == most || draws >= leastDraws && isSteady(estimates[i], now)
			if steady[i] && v.contradicts(repeats[i]) {
				e.env.Warnf("the completed networks do not reproduce the sample's %s, so its estimate is less sure", names[i])
			}
		}
	}
	err = impute.Measure(ctx, e.imputer, most, e.env,
		func(whole graph.Network, env run.Env) (evaluation, error) {
			return e.evaluate(ctx, whole, env, statistics)
		},
		func(r evaluation) error {
			wholes.add(r.Whole)
			repeats.add(r.Repeat)
			if draws++; draws%4 == 0 || draws == most {
				update()
			}
			if !slices.Contains(steady, false) {
				return errSteady
			}
			return nil
		})
	if err != nil && !errors.Is(err, errSteady) {
		return nil, err
	}
	return estimates, nil
}

// isSteady reports whether the ends of an interval have moved by less than a twentieth of its length.
func isSteady(before, now interval.Estimate) bool {
	return !(math.Abs(now.Low-before.Low)+math.Abs(now.High-before.High) > (now.High-now.Low)/20)
}

func (e *estimator) evaluate(ctx context.Context, whole graph.Network, env run.Env, statistics []statistic.Statistic,
) (r evaluation, err error) {
	if r.Whole, err = rough(whole, env).Evaluate(ctx, statistics...); err != nil {
		return r, err
	}
	repeat, err := design.Repeat(e.imputer.Sample(), whole, env.Rand("repeat", 0))
	if err != nil {
		return r, err
	}
	r.Repeat, err = evaluateSeen(ctx, repeat.Padded().Network, env, statistics)
	return r, err
}

// byHubs reports whether a statistic hinges on single nodes. What a sample shows of it is then luck,
// and its draws are skewed.
func byHubs(s statistic.Statistic) bool {
	term, _ := s.(*statistic.Term)
	return term == statistic.Eigencentralization
}

// evaluateSeen evaluates the statistics on the ties of a sample. Those that go byHubs are NaN.
func evaluateSeen(ctx context.Context, seen graph.Network, env run.Env, statistics []statistic.Statistic) ([]float64, error) {
	statistics = slices.Clone(statistics)
	for i, s := range statistics {
		if byHubs(s) {
			statistics[i] = statistic.Func(s.Names()[0], func(graph.Network) float64 { return math.NaN() })
		}
	}
	return rough(seen, env).Evaluate(ctx, statistics...)
}

// value is what is known of one value of a statistic before any draw.
type value struct {
	statistic.Traits
	// seen is that of the sample's own ties.
	seen float64
	// unit is about the least by which it could differ, or 0 if that is not known.
	unit   float64
	byHubs bool
}

// describe evaluates the statistics on the ties seen. That bounds a value which moves one way with the ties.
func (e *estimator) describe(ctx context.Context, statistics []statistic.Statistic) (values []value, _ error) {
	network := e.imputer.Sample().Network
	seen, err := evaluateSeen(ctx, network, e.env, statistics)
	bounds := seen
	if certain := e.imputer.Certain(); certain.Graph != network.Graph && err == nil {
		bounds, err = evaluateSeen(ctx, certain, e.env, statistics)
	}
	if err != nil {
		return nil, err
	}
	for _, s := range statistics {
		for _, traits := range statistic.Describe(network, s) {
			v := value{Traits: traits, seen: seen[len(values)], byHubs: byHubs(s)}
			bound := bounds[len(values)]
			switch v.Scale {
			case statistic.Count:
				v.unit = 1
			case statistic.Share, statistic.Signed, statistic.Positive:
				v.unit = 1 / float64(e.Population())
			}
			if known := e.PopulationKnown() && !math.IsNaN(bound); known && v.Trend == statistic.Rises {
				v.Least = bound
			} else if known && v.Trend == statistic.Falls {
				v.Most = bound
			}
			values = append(values, v)
		}
	}
	return values, nil
}

// estimate is the mean over the draws, corrected by indirect inference (Gouriéroux, Monfort and Renault 1993): the
// draws are off by about as much as repeats of the design on them differ from the sample. That difference is noisy,
// so it updates a normal prior on their error, and what remains of the prior enters the interval.
func (v value) estimate(wholes, repeats []float64, draws int, level float64) interval.Estimate {
	if len(wholes) < 2 || 2*len(wholes) < draws {
		return interval.Undefined(v.Undefined)
	}
	all := slices.Concat(wholes, repeats, []float64{v.seen})
	positive := v.Scale != statistic.Signed && !slices.ContainsFunc(all, func(x float64) bool { return x <= 0 })
	centre, count := stat.Mean(wholes, nil), float64(len(wholes))
	if !varies(wholes) {
		halfWidth := v.unit
		if !math.IsNaN(v.seen) && v.unit == 0 { // the ties drawn have a bearing on it
			halfWidth = math.Abs(wholes[0]-v.seen) / count
		}
		return interval.Around(wholes[0], halfWidth).Clamped(v.Least, v.Most)
	}
	if positive {
		centre, wholes, repeats, v.seen = math.Log(centre), logs(wholes), logs(repeats), math.Log(v.seen)
	}
	variance := stat.Variance(wholes, nil)
	prior := math.Pow(fitted.ModelError.Value, 2) * variance
	var trust, correction float64
	if gap, noise := v.gap(repeats); !math.IsNaN(gap) {
		trust = prior / (prior + noise)
		correction = trust * gap
	}
	// A large correction shows that the prior was too narrow, so its own size is a further error.
	halfWidth := interval.Critical(level, count-1) * math.Sqrt(variance*(1+1/count)+prior*(1-trust)+correction*correction)
	limit := 3 * math.Sqrt(prior)
	e := interval.Around(centre+min(max(correction, -limit), limit), halfWidth)
	if positive {
		if v.byHubs { // the value of least mean relative error, for a log-normal
			e.Value = max(e.Low, stat.Mean(wholes, nil)-variance)
		}
		e = interval.Estimate{Value: math.Exp(e.Value), Low: math.Exp(e.Low), High: math.Exp(e.High)}
	}
	return e.Clamped(v.Least, v.Most)
}

// gap returns by how much the sample's value exceeds the mean of the repeats, and the variance of that by chance.
func (v value) gap(repeats []float64) (gap, noise float64) {
	if len(repeats) < 4 || !varies(repeats) {
		return math.NaN(), 0
	}
	mean, variance := stat.MeanVariance(repeats, nil)
	return v.seen - mean, variance * (1 + 1/float64(len(repeats)))
}

// contradicts reports whether the sample lies further from the repeats than chance would put one in 10,000.
func (v value) contradicts(repeats []float64) bool {
	gap, noise := v.gap(repeats)
	far := math.Abs(gap) > interval.Critical(0.9999, float64(len(repeats)-1))*math.Sqrt(noise)
	return far && math.Abs(gap) > max(cmp.Or(v.unit, 0.01), 0.05*math.Abs(v.seen))
}

func logs(values []float64) []float64 {
	values = slices.Clone(values)
	for i, x := range values {
		values[i] = math.Log(x)
	}
	return values
}
