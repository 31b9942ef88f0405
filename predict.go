package unsample

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
)

// Models returns the link model of each group.
func (a *Analysis) Models(ctx context.Context) ([]*link.Model, error) {
	type key struct{}
	return once(a, key{}, func() ([]*link.Model, error) {
		samples, err := a.Samples(ctx)
		if err != nil {
			return nil, err
		}
		return link.FitGroups(ctx, a.options.Method, samples, a.env)
	})
}

// Predict fits the default link method to an ego sample. The model lists the likely ties.
func Predict(ctx context.Context, s *Sample, env Env) (*link.Model, error) {
	return only(analyzeOne(s, env).Models(ctx))
}

// Prediction is a question put to the link model of each group. Run answers it; Search and Collect do so in shares.
type Prediction struct {
	Models  []*link.Model
	Queries []link.Query
	About   PredictionSummary
}

// PredictionSummary describes a prediction, over all groups.
type PredictionSummary struct {
	Method     string `json:"method"`
	Population int    `json:"population"`
	Sampled    int    `json:"sampled"`
	Ties       int    `json:"observed_ties"`
	// Exact says that no pair was passed over that could have been listed.
	Exact bool      `json:"exact"`
	Stop  link.Stop `json:"stop,omitempty"`
	// Fit holds the method's details, unless each group has a fit of its own.
	Fit json.RawMessage `json:"fit,omitempty"`
	// Listable counts the open pairs of nodes with ids, and Nameless the nodes without.
	Listable    int64    `json:"-"`
	Nameless    int      `json:"-"`
	Assumptions []string `json:"assumptions"`
	Warnings    []string `json:"warnings"`
}

// Found is some of what a search of one group found.
type Found struct {
	Group int
	Links []link.Link
}

// Predict prepares a list of likely ties. It takes one query for all groups, or one for each.
func (a *Analysis) Predict(ctx context.Context, queries ...link.Query) (*Prediction, error) {
	samples, err := a.Samples(ctx)
	if err != nil {
		return nil, err
	}
	if len(queries) == 1 {
		queries = slices.Repeat(queries, len(samples))
	} else if len(queries) != len(samples) {
		return nil, run.OptionErrorf("", "there are %d queries for %d groups; give one, or one for each", len(queries),
			len(samples))
	}
	if err := link.Afford(a.options.Method, samples, queries, a.env); err != nil {
		return nil, err
	}
	models, err := a.Models(ctx)
	if err != nil {
		return nil, err
	}
	p := &Prediction{Models: models, Queries: queries}
	p.About = PredictionSummary{Method: a.options.Method.Name(), Exact: true, Stop: models[0].Info.Stop}
	observed := 0
	for g, m := range models {
		p.About.add(m, queries[g])
		for _, pair := range queries[g].Pairs {
			if !m.Open.Has(pair.U, pair.V) {
				observed++
			}
		}
	}
	if observed > 0 {
		a.env.Warnf("%d of the pairs are not open, so they get what is known: 1 for a tie and 0 for none", observed)
	}
	if details := models[0].Info.Details; details != nil && link.SharesFit(a.options.Method, len(models)) {
		p.About.Fit, err = json.Marshal(details)
	}
	p.About.Assumptions, p.About.Warnings = a.Assumptions(), a.Warnings()
	return p, err
}

func (about *PredictionSummary) add(m *link.Model, q link.Query) {
	s := m.Sample
	about.Population += s.Population()
	about.Sampled += len(s.Sampled())
	about.Ties += s.Ties()
	about.Nameless += s.Population() - s.IDs.Len()
	about.Listable += m.Listable()
	about.Exact = about.Exact && (q.Streams() || q.Exhaustive || m.Exact())
}

// Run passes visit each group's links, in one batch or several. visit must not keep a batch of a query that streams.
func (p *Prediction) Run(ctx context.Context, env Env, visit func(group int, links []link.Link) error) error {
	return p.Collect(ctx, func(emit func(Found) error) error { return p.Search(ctx, run.Share{}, env, emit) }, visit)
}

// Search does a share of the work: of the pairs of one network, or else of the groups.
func (p *Prediction) Search(ctx context.Context, share run.Share, env Env, emit func(Found) error) error {
	lo, hi := 0, 1
	if len(p.Models) > 1 {
		lo, hi = share.Span(len(p.Models))
		share = run.Share{}
	}
	if hi-lo > 1 && !p.Queries[0].All {
		return p.searchSideBySide(ctx, lo, hi, env, emit)
	}
	for g := lo; g < hi; g++ {
		err := p.Models[g].In(env).Search(ctx, p.Queries[g], share, func(links []link.Link) error { return emit(Found{g, links}) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Prediction) searchSideBySide(ctx context.Context, lo, hi int, env Env, emit func(Found) error) error {
	type outcome struct {
		Found
		err error
	}
	return par.Ordered(ctx, env.Cores(), hi-lo, func(_, i int) (o outcome) {
		o.Group = lo + i
		o.err = p.Models[o.Group].Search(ctx, p.Queries[o.Group], run.Share{}, func(links []link.Link) error {
			o.Links = links
			return nil
		})
		return o
	}, func(o outcome) error {
		if o.err != nil {
			return o.err
		}
		return emit(o.Found)
	})
}

// Collect is Run for what the searches of all shares found, which parts gives in order.
func (p *Prediction) Collect(ctx context.Context, parts func(func(Found) error) error,
	visit func(group int, links []link.Link) error,
) error {
	found := make([][]link.Link, len(p.Models))
	err := parts(func(part Found) error {
		if p.Queries[part.Group].Streams() {
			return visit(part.Group, part.Links)
		}
		if found[part.Group] == nil { // such a part is not reused
			found[part.Group] = part.Links
		} else {
			found[part.Group] = append(found[part.Group], part.Links...)
		}
		return nil
	})
	for g := 0; g < len(found) && err == nil; g++ {
		if p.Queries[g].Streams() {
			continue
		}
		if found[g], err = p.Models[g].Merge(ctx, p.Queries[g], found[g]); err == nil {
			err = visit(g, found[g])
		}
	}
	return err
}
