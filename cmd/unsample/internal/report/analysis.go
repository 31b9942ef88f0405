package report

import (
	"context"
	"errors"
	"slices"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/diagnose"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// Provenance says how a page was made.
type Provenance struct {
	Version, Command string
	Seed             uint64
}

// Options say what a report holds.
type Options struct {
	Provenance
	// Title may be "" for the usual one.
	Title, Subtitle string
	Level           float64
	// Top is the most likely ties to list.
	Top              int
	IgnoreAttributes bool
	// Anonymize leaves out ids, the names of groups and the attributes of single nodes.
	Anonymize bool
	// Spell rewrites the options that a message of the library names.
	Spell func(message string) string
}

// These limits keep a page small and quick to make.
const (
	// Everyone can be looked up if no network, nor all groups together, has more people.
	mostInNetwork, mostInSurvey = 20_000, 100_000
	// mostListed bounds the likeliest ties of all groups, and mostOwn those of all people, but for a few each.
	mostListed, mostOwn = 8000, 100_000
	// mostCharted is the most groups that each get charts.
	mostCharted = 300
)

// results are all that a report shows of a survey.
type results struct {
	Options
	found netio.Findings
	// groups are in the page's order.
	groups      []*group
	warnings    []string
	checks      []diagnose.Finding
	assumptions []string
	// respondents is nil unless the sample is a survey of some of a population.
	respondents *diagnose.Respondents
	// everyone says that the page has room for all people. thorough says that whole networks are small enough
	// to measure them all, to take the costlier statistics and to check the draws.
	everyone, thorough bool
	// perPerson is how many likely ties of their own people get.
	perPerson int
	// fit is nil unless ties were predicted; whyNoLinks then says why.
	fit        *auto.Details
	whyNoLinks string
}

// group holds the results for one network.
type group struct {
	*sample.Sample
	// name is "" if the survey has no groups.
	name   string
	counts netio.Counts
	// rank gives each node's place in an anonymous page. It is nil in any other.
	rank       []int
	degrees    *degree.Result
	statistics []namedEstimate
	// means are those of attributes.
	means []namedEstimate
	// These may be nil.
	nodes       *estimate.Nodes
	model       *link.Model
	top, ownTop []link.Link
	reproduced  []estimate.Reproduction
}

// statistic returns the estimate of a term, which is undefined if it was not asked for.
func (g *group) statistic(term *statistic.Term) interval.Estimate {
	if at := slices.IndexFunc(g.statistics, func(e namedEstimate) bool { return e.term == term.Name() }); at >= 0 {
		return g.statistics[at].Estimate
	}
	return interval.Undefined("")
}

// Analyse puts all of a report's questions to one analysis of a survey, and lays out the answers.
func Analyse(ctx context.Context, survey *netio.Survey, options Options, env run.Env) (*Page, error) {
	predictor := auto.Method{IgnoreAttributes: options.IgnoreAttributes, Rivals: method.Rivals{}}
	analysis := unsample.Analyze(survey.Survey, unsample.Options{Level: options.Level, Method: predictor}, env)
	samples, err := analysis.Samples(ctx)
	if err != nil {
		return nil, err
	}
	r := newResults(samples, survey.Findings, options)
	if err := r.predict(ctx, analysis, env); err != nil {
		return nil, err
	}
	type question func(context.Context, *unsample.Analysis) error
	for _, ask := range []question{r.estimate, r.estimateMeans, r.measureNodes, r.checkDraws} {
		if err := ask(ctx, analysis); err != nil {
			return nil, err
		}
	}
	r.warnings, r.checks = analysis.Warnings(), analysis.Findings()
	r.assumptions, r.respondents = analysis.Assumptions(), analysis.WhoAnswered()
	if r.Anonymize {
		r.anonymize()
	}
	return r.page(), nil
}

func newResults(samples []*sample.Sample, found netio.Findings, options Options) *results {
	r := &results{Options: options, found: found, everyone: found.IDs <= mostInSurvey}
	population := 0
	for i, s := range samples {
		population += s.Population()
		g := &group{Sample: s, counts: found.Counts}
		if len(samples) > 1 {
			g.name, g.counts = s.Group(), found.Groups[i].Counts
		}
		r.groups, r.everyone = append(r.groups, g), r.everyone && s.IDs.Len() <= mostInNetwork
	}
	r.thorough = r.everyone && population <= mostInSurvey
	r.perPerson = min(max(mostOwn/max(found.IDs, 1), 3), 10)
	return r
}

// first returns a sample that stands for all in how it was drawn.
func (r *results) first() *sample.Sample { return r.groups[0].Sample }

func (r *results) predict(ctx context.Context, analysis *unsample.Analysis, env run.Env) (err error) {
	var models []*link.Model
	switch s := r.first(); {
	case s.Traits().Census:
		err = link.ErrAllObserved
	case !s.Traits().Egocentric:
		r.whyNoLinks = "Single ties can be predicted only where some people list all their ties."
	case s.Anonymous():
		r.whyNoLinks = "Single ties cannot be predicted, because the people named cannot be matched across respondents."
	case s.Population() > graph.MaxNodes:
		r.whyNoLinks = "The population is too large for single ties to be predicted."
	default:
		models, err = analysis.Models(ctx)
	}
	switch {
	case errors.Is(err, link.ErrAllObserved):
		r.whyNoLinks = "Every pair was observed, so there are no ties to predict."
	case errors.Is(err, link.ErrNoTies):
		r.whyNoLinks = "No tie was seen, so none can be predicted."
	case err != nil:
		return err
	}
	if r.whyNoLinks != "" {
		return nil
	}
	r.fit = new(models[0].Info.Details.(auto.Details))
	listed := min(r.Top, max(mostListed/len(models), 5))
	err = r.list(ctx, analysis, link.Query{Top: listed}, env, func(g int, links []link.Link) {
		r.groups[g].model, r.groups[g].top = models[g], links
	})
	if err != nil || !r.everyone {
		return err
	}
	return r.list(ctx, analysis, link.Query{PerNode: r.perPerson}, env, func(g int, links []link.Link) {
		r.groups[g].ownTop = links
	})
}

// list passes keep each group's answer to a query for the Top or PerNode.
func (r *results) list(ctx context.Context, analysis *unsample.Analysis, q link.Query, env run.Env,
	keep func(group int, links []link.Link),
) error {
	asked := q
	if r.Anonymize {
		asked = withOneMore(q)
	}
	prediction, err := analysis.Predict(ctx, asked)
	if err != nil {
		return err
	}
	return prediction.Run(ctx, env, func(g int, links []link.Link) error {
		if r.Anonymize {
			links = aboveCutOff(prediction.Models[g].Sample, links, q)
		}
		keep(g, links)
		return nil
	})
}

func (r *results) terms() statistic.Options { return statistic.Options{Dyads: r.first().Dyads()} }

func (r *results) estimate(ctx context.Context, analysis *unsample.Analysis) (err error) {
	statistics := append(statistic.Default(r.terms()), statistic.Nodes)
	if r.thorough {
		if statistics, err = statistic.Parse("all", r.terms()); err != nil {
			return err
		}
	}
	statistics = slices.DeleteFunc(statistics, func(s statistic.Statistic) bool {
		return statistic.Describe(r.first().Network, s)[0].Meaningless
	})
	table, err := analysis.Estimate(ctx, statistics...)
	if err != nil {
		return err
	}
	degrees, err := analysis.Degrees(ctx, nil)
	if err != nil {
		return err
	}
	for i, g := range r.groups {
		g.degrees = degrees[i]
		for j, name := range table.Names {
			g.statistics = append(g.statistics, namedEstimate{name, table.Groups[i][j]})
		}
	}
	return nil
}

func (r *results) measureNodes(ctx context.Context, analysis *unsample.Analysis) error {
	if !r.thorough || slices.ContainsFunc(r.groups, func(g *group) bool { return impute.Check(g.Sample) != nil }) {
		return nil
	}
	nodes, err := analysis.Nodes(ctx, statistic.DefaultMeasures(r.terms())...)
	for i := 0; i < len(nodes) && err == nil; i++ {
		r.groups[i].nodes = nodes[i]
	}
	return err
}

func (r *results) checkDraws(ctx context.Context, analysis *unsample.Analysis) error {
	if !r.thorough {
		return nil
	}
	checks, err := analysis.CheckDraws(ctx)
	for i := 0; i < len(checks) && err == nil; i++ {
		r.groups[i].reproduced = checks[i]
	}
	return err
}
