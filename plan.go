package unsample

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// Plan says which surveys to simulate.
type Plan struct {
	// Design is an ego design or a crawl; nil means that of the pilot, or an ego sample of a whole network.
	Design sample.Design
	// Respondents lists the sizes, in any order; nil means 5, 10, 20, 35 and 50% of the population.
	Respondents []int
	// Repeats is the number of surveys of each size; 0 means 5.
	Repeats int
}

// planned are the statistics whose margins an Outlook gives.
var planned = []statistic.Statistic{statistic.Density, statistic.Clustering, statistic.Eigencentralization}

// Plan shows what to expect of each group from surveys of several sizes, the smallest first.
// It surveys a whole network as it is, and a pilot sample once it is completed.
func (a *Analysis) Plan(ctx context.Context, p Plan) ([][]eval.Outlook, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	if p.Design == nil && samples[0].Traits().Egocentric {
		p.Design = samples[0].Design()
	}
	p.Design, p.Repeats = cmp.Or(p.Design, design.Ego), cmp.Or(p.Repeats, 5)
	if err := p.check(samples); err != nil {
		return nil, err
	}
	var wholes []graph.Network
	if err := a.Draws(ctx, 0, 1, func(_ int, groups []graph.Network) error {
		wholes = slices.Clone(groups)
		return nil
	}); err != nil {
		return nil, err
	}
	return sample.MapGroups(ctx, samples, "planning", a.env, func(g int, env Env) ([]eval.Outlook, error) {
		wholes[g].Attributes = samples[g].ModelAttributes()
		return a.simulate(ctx, p, wholes[g], env)
	})
}

func (p Plan) check(samples []*Sample) error {
	if p.Repeats < 0 {
		return run.OptionErrorf("repeats", "`repeats` is %d; give 1 or more", p.Repeats)
	}
	if !p.Design.Traits().Egocentric {
		return run.OptionErrorf("design", "ego samples and crawls can be planned, and the design is %s; "+
			"`unsample evaluate` with `task=degrees` studies any design", p.Design.Name())
	}
	for _, s := range samples {
		for _, n := range p.Respondents {
			if n < 1 || n > s.Population() {
				return s.InGroup(run.OptionErrorf("respondents",
					"cannot survey %d of %d people; give numbers of respondents from 1 to %[2]d", n, s.Population()))
			}
		}
	}
	return nil
}

// sizes returns the different numbers of respondents, rising.
func (p Plan) sizes(population int) []int {
	sizes := slices.Sorted(slices.Values(p.Respondents))
	if len(sizes) == 0 {
		for _, rate := range []float64{0.05, 0.1, 0.2, 0.35, 0.5} {
			sizes = append(sizes, min(population, max(2, int(math.Round(rate*float64(population))))))
		}
	}
	return slices.Compact(sizes)
}

func (a *Analysis) simulate(ctx context.Context, p Plan, whole graph.Network, env Env) ([]eval.Outlook, error) {
	truth, err := statistic.Evaluate(ctx, whole, env, planned...)
	if err != nil {
		return nil, err
	}
	population := whole.Graph.Nodes()
	sizes := p.sizes(population)
	surveys := make([]eval.Outlook, len(sizes)*p.Repeats)
	progress := env.Start("simulating surveys", len(surveys))
	defer progress.Done()
	atOnce, each := env.Split(len(surveys), whole.Bytes(), 200<<20+40*whole.Bytes())
	if err := par.Try(ctx, atOnce, len(surveys), func(_, i int) error {
		defer progress.Add(1)
		env, size := each.Child("survey", i), sizes[i/p.Repeats]
		rate := float64(size) / float64(population)
		s, err := design.Draw(whole, p.Design, rate, env)
		if err != nil {
			return err
		}
		surveys[i] = eval.Outlook{Respondents: size, Rate: rate}
		return Analyze(sample.NewSurvey(s), a.options, env).measure(ctx, &surveys[i], whole, truth)
	}); err != nil {
		return nil, err
	}
	var outlooks []eval.Outlook
	for repeats := range slices.Chunk(surveys, p.Repeats) {
		outlooks = append(outlooks, eval.MeanOutlook(repeats))
	}
	return outlooks, nil
}

// measure fills in how well one simulated survey does, given the true values of the planned statistics.
func (a *Analysis) measure(ctx context.Context, o *eval.Outlook, whole graph.Network, truth []float64) error {
	const mostPairs = 2_000_000
	table, err := a.Estimate(ctx, planned...)
	if err != nil {
		return err
	}
	for i, margin := range []*float64{&o.DensityMargin, &o.ClusteringMargin, &o.EigencentralizationMargin} {
		*margin = (table.Groups[0][i].High - table.Groups[0][i].Low) / 2 / truth[i]
	}
	o.AUC, o.AveragePrecision = math.NaN(), math.NaN()
	model, err := only(a.Models(ctx))
	if link.IsIdle(err) {
		return nil
	} else if err != nil {
		return err
	}
	ranking, _, err := accuracy.Rank(ctx, model.Scorer, model.Sample.AgainstNetwork(whole), mostPairs, a.env)
	if errors.Is(err, accuracy.ErrOneKind) {
		return nil
	} else if err == nil {
		o.AUC, o.AveragePrecision = ranking.AUC(), ranking.AveragePrecision()
	}
	return err
}
