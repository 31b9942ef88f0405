package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Errors for samples that leave nothing to learn from or nothing to predict.
var (
	ErrNoTies = errors.New("the sample has no ties, so there is nothing to learn from; check the ties file")
	// ErrUnsuited marks a method's refusal of a kind of sample.
	ErrUnsuited    = errors.New("the method does not suit this sample")
	ErrAllObserved = errors.New("every pair is observed, because everyone (or all but one) is an ego; " +
		"check the list of sampled nodes and the population")
)

// Check returns the reason why no method can be fitted to a sample, if there is one.
func Check(s *sample.Sample) error {
	switch {
	case !s.Traits().Egocentric:
		return fmt.Errorf("link prediction needs an ego sample or a crawl, and the design is %s; `unsample degrees` and "+
			"`unsample stats` take any design, and `unsample sample` draws an ego sample from a whole "+
			"network", s.Design().Name())
	case s.Anonymous():
		return errors.New("link prediction needs a column that identifies alters across respondents, " +
			"and these are numbered " +
			"within each respondent or not named; give it with `alter-id=COLUMN`, or use `unsample degrees` and " +
			"`unsample stats`, which work without")
	case s.Population() > graph.MaxNodes:
		return fmt.Errorf("link prediction handles up to %d nodes, and the population is %d", graph.MaxNodes, s.Population())
	case nothingOpen(s):
		return ErrAllObserved
	case s.Graph.Ties() == 0:
		return ErrNoTies
	}
	return nil
}

func nothingOpen(s *sample.Sample) bool {
	if s.OneWay() {
		return len(s.Sampled()) == s.Population()
	}
	return OpenPairs(s).Count(s.Population()) == 0
}

// Suits returns nil if a method has a meaning for such ties, and else an error that names one that has.
func Suits(method Method, dyads graph.Dyads) error {
	versatile, ok := method.(Versatile)
	var kind string
	switch {
	case ok && versatile.Suits(dyads) || !ok && dyads == graph.Dyads{}:
		return nil
	case dyads == graph.Dyads{}:
		kind = "ties without direction; give `ties=directed`, or use `method=auto`"
	case dyads.Directed:
		kind = "directed ties; use `method=auto`, or `method=returned` as a baseline"
	default:
		kind = "two modes; use `method=auto`, or `method=l3` as a baseline"
	}
	return run.OptionErrorf("method", "%w: %s has no meaning for %s", ErrUnsuited, method.Name(), kind)
}

// Plan returns the cost of fitting the method, the sample's own memory
// included, or the reason why it cannot be done.
func Plan(method Method, s *sample.Sample) (Cost, error) {
	if err := cmp.Or(Suits(method, s.Dyads()), Check(s)); err != nil {
		return Cost{}, err
	}
	cost, err := method.Plan(s)
	cost.Bytes += s.Bytes()
	return cost, err
}

// SharesFit reports whether a method makes one fit, and so one summary, for a survey of so many groups.
func SharesFit(method Method, groups int) bool {
	_, pools := method.(Pooler)
	return pools || groups == 1
}

// IsIdle reports whether an error says that a sample leaves nothing to learn from or nothing to predict.
func IsIdle(err error) bool { return errors.Is(err, ErrAllObserved) || errors.Is(err, ErrNoTies) }

// PlanGroups is Plan for a survey's groups. Some of them may have nothing to learn from or to predict.
func PlanGroups(method Method, samples []*sample.Sample) (total Cost, err error) {
	idle := 0
	for _, s := range samples {
		cost, err := Plan(method, s)
		if IsIdle(err) {
			if idle++; idle == len(samples) {
				return total, err
			}
		} else if err != nil {
			return total, s.InGroup(err)
		}
		total = Cost{min(total.Bytes+max(cost.Bytes, s.Bytes()), 1<<61), cost.Cheaper}
	}
	if pooler, ok := method.(Pooler); ok {
		total.Bytes = pooler.PlanGroups(samples)
	}
	return total, nil
}

func affordFit(method Method, samples []*sample.Sample, env run.Env) (Cost, error) {
	cost, err := PlanGroups(method, samples)
	return cost, cmp.Or(err, env.Afford("method "+method.Name(), cost.Bytes, cost.Cheaper))
}

// Fit fits a method to an ego sample. It refuses work that would pass the memory budget.
func Fit(ctx context.Context, method Method, s *sample.Sample, env run.Env) (*Model, error) {
	models, err := FitGroups(ctx, method, []*sample.Sample{s}, env)
	if err != nil {
		return nil, err
	}
	return models[0], nil
}

// FitGroups returns a model for each of a survey's groups. A Pooler is trained once on all of them, and any other method on each.
func FitGroups(ctx context.Context, method Method, samples []*sample.Sample, env run.Env) ([]*Model, error) {
	cost, err := affordFit(method, samples, env)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	samples = slices.Clone(samples)
	for i, s := range samples {
		samples[i] = s.Padded()
	}
	var scorers []Scorer
	var shared Info
	if pooler, ok := method.(Pooler); ok {
		if scorers, shared, err = pooler.FitGroups(ctx, samples, env.Child("fit", 0)); err != nil {
			return nil, err
		}
	}
	models, err := sample.MapGroups(ctx, samples, "fitting", env, func(i int, env run.Env) (m *Model, err error) {
		s := samples[i]
		m = &Model{Sample: s, Open: OpenPairs(s), Info: shared, env: env, held: cost.Bytes / int64(len(samples)),
			listed: s.IDs.Len()}
		switch {
		case scorers != nil:
			m.Scorer = scorers[i]
		case Check(s) != nil:
			m.Scorer = noEvidence{}
		default:
			m.Scorer, m.Info, err = method.Fit(ctx, s, env.Child("fit", 0))
			m.explainStop(method.Name())
		}
		if _, ok := m.Scorer.(Nominator); ok {
			m.Open = UndecidedPairs(s)
		}
		return m, err
	})
	if err != nil {
		return nil, err
	}
	fitted := models[slices.IndexFunc(samples, func(s *sample.Sample) bool { return Check(s) == nil })]
	for _, m := range models {
		m.Info.Scale = fitted.Info.Scale
	}
	return models, nil
}

func (m *Model) explainStop(name string) {
	switch m.Info.Stop {
	case Converged:
		m.Info.Summary = append(m.Info.Summary, "The fit converged.")
	case OutOfTime:
		m.env.Warnf("the fit of method %s ran out of time, so its scores are unfinished; raise `time-limit`", name)
	case NotConverged, Degenerate:
		m.env.Warnf("the fit of method %s %s, so its scores are those of its soundest state", name, m.Info.Stop)
	}
}

// noEvidence scores the pairs of a group that shows no tie.
type noEvidence struct{}

func (noEvidence) Pairs(dst []float64, _ []graph.Pair)    { clear(dst) }
func (noEvidence) Block(dst []float64, _, _ []graph.Node) { clear(dst) }
