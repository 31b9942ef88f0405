package estimate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Plan simulates ego surveys of several sizes.
type Plan struct {
	// Method is the calibrated link method to use.
	Method link.Method
	// Respondents lists the sizes; nil means 5, 10, 20, 35 and 50% of the population.
	Respondents []int
	// Repeats is the number of surveys of each size; 0 means 5.
	Repeats int
	// Level is that of the margins; 0 means 95%.
	Level float64
}

// Outlook is what to expect from one number of respondents: means over the surveys that gave a value.
type Outlook struct {
	Respondents int
	Rate        float64
	// A margin is half an interval's width, as a share of the true value.
	DensityMargin, ClusteringMargin, EigencentralizationMargin float64
	AUC, AveragePrecision                                      float64
}

func (o *Outlook) measures() []*float64 {
	return []*float64{&o.DensityMargin, &o.ClusteringMargin, &o.EigencentralizationMargin, &o.AUC, &o.AveragePrecision}
}

// Run surveys a whole network or, given a pilot ego sample, a network completed from it.
func (p Plan) Run(ctx context.Context, s *sample.Sample, env run.Env) ([]Outlook, error) {
	p.Repeats, p.Level = cmp.Or(p.Repeats, 5), cmp.Or(p.Level, interval.DefaultLevel)
	if err := p.settleSizes(s.Population()); err != nil {
		return nil, err
	}
	whole, err := p.standIn(ctx, s, env)
	if err != nil {
		return nil, err
	}
	truth, err := whole.Graph.Stats(ctx, env.Cores())
	if err != nil {
		return nil, err
	}
	surveys := make([]Outlook, len(p.Respondents)*p.Repeats)
	progress := env.Start("simulating surveys", len(surveys))
	defer progress.Done()
	atOnce, each := env.Split(len(surveys), whole.Bytes(), 200<<20+40*whole.Bytes())
	if err := par.Try(ctx, atOnce, len(surveys), func(_, i int) (err error) {
		defer progress.Add(1)
		env := each.Child("survey", i)
		surveys[i], err = p.survey(ctx, design.Egos(whole, design.Choose(env.Rand("egos", 0), s.Population(), p.Respondents[i/p.Repeats])), whole.Graph, truth, env)
		return err
	}); err != nil {
		return nil, err
	}
	outlooks := make([]Outlook, len(p.Respondents))
	for i, n := range p.Respondents {
		outlooks[i] = Outlook{Respondents: n, Rate: float64(n) / float64(s.Population())}
		for m, mean := range outlooks[i].measures() {
			count := 0.0
			for _, survey := range surveys[i*p.Repeats:][:p.Repeats] {
				if value := *survey.measures()[m]; !math.IsNaN(value) && !math.IsInf(value, 0) {
					*mean, count = *mean+value, count+1
				}
			}
			*mean /= count
		}
	}
	return outlooks, nil
}

func (p *Plan) settleSizes(population int) error {
	if p.Respondents == nil {
		for _, rate := range []float64{0.05, 0.1, 0.2, 0.35, 0.5} {
			p.Respondents = append(p.Respondents, min(population, max(2, int(math.Round(rate*float64(population))))))
		}
		p.Respondents = slices.Compact(p.Respondents)
	}
	for _, n := range p.Respondents {
		if n < 1 || n > population {
			return fmt.Errorf("cannot survey %d of %d people; give numbers of respondents from 1 to %d", n, population, population)
		}
	}
	if p.Repeats < 0 {
		return errors.New("the number of repeats is negative")
	}
	return interval.CheckLevel(p.Level)
}

// standIn returns the network to survey.
func (p Plan) standIn(ctx context.Context, s *sample.Sample, env run.Env) (graph.Network, error) {
	if IsComplete(s) {
		if err := env.Afford("planning", 2*s.Bytes(), ""); err != nil {
			return graph.Network{}, err
		}
		return s.Padded().Network, nil
	}
	model, err := link.Fit(ctx, p.Method, s, env)
	if err != nil {
		return graph.Network{}, err
	}
	im, err := NewImputer(ctx, model, env)
	if err != nil {
		return graph.Network{}, err
	}
	whole := model.Sample.Network
	whole.Graph, err = im.Draw(ctx, 0)
	return whole, err
}

func (p Plan) survey(ctx context.Context, s *sample.Sample, whole *graph.Graph, truth graph.Stats, env run.Env) (o Outlook, err error) {
	o.AUC, o.AveragePrecision = math.NaN(), math.NaN()
	var stats *Stats
	if !NeedsModel(s) {
		stats, err = fromDesign(ctx, s, p.Level, env)
	} else {
		stats, err = p.surveyWithModel(ctx, s, whole, &o, env)
	}
	if err != nil {
		return o, err
	}
	margin := func(e interval.Estimate, truth float64) float64 { return (e.High - e.Low) / 2 / truth }
	o.DensityMargin, o.ClusteringMargin = margin(stats.Density, truth.Density), margin(stats.Clustering, truth.Clustering)
	o.EigencentralizationMargin = margin(stats.Eigencentralization, truth.Eigencentralization)
	return o, nil
}

func (p Plan) surveyWithModel(ctx context.Context, s *sample.Sample, whole *graph.Graph, o *Outlook, env run.Env) (*Stats, error) {
	model, err := link.Fit(ctx, p.Method, s, env)
	if err != nil {
		return nil, err
	}
	if ranking, _, err := eval.Rank(ctx, model.Scorer, s.Against(whole), 2_000_000, env); err == nil {
		o.AUC, o.AveragePrecision = ranking.AUC(), ranking.AveragePrecision()
	} else if !errors.Is(err, eval.ErrOneKind) {
		return nil, err
	}
	im, err := NewImputer(ctx, model, env)
	if err != nil {
		return nil, err
	}
	return im.Stats(ctx, p.Level)
}
