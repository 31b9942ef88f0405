package cli

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

type predictFlags struct {
	modelFlags
	query            link.Query
	pairs, embedding string
	explain, exact   bool
}

func (a *app) predictCommand() *cobra.Command {
	var f predictFlags
	command := &cobra.Command{
		Use:   "predict SAMPLE",
		Short: "List the likely ties among unobserved pairs",
		Long: `Score the pairs that an ego sample left unobserved: those in which neither node is an ego.
With --group, each group gets a list of its own. GraphML and GEXF hold the observed ties too.

` + sampleHelp + "\n\n" + methodsHelp(),
		Example: `  unsample predict ties.csv --sampled respondents.csv --nodes roster.csv
  unsample predict survey.xlsx --nodes roster.csv --top 200 -o network.gexf
  unsample predict sample-dir --method se --rank 8 --per-node 5 -o likely.csv`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			chosen, err := f.settle(command, args[0], a)
			if err != nil {
				return err
			}
			return job[prediction, foundLinks]{
				inputs:  append(f.source.Files(), f.pairs),
				prepare: func() (*prediction, error) { return a.preparePrediction(ctx, chosen, &f) },
				work: func(p *prediction, share run.Share, emit func(foundLinks) error) error {
					return p.search(ctx, share, a.env, emit)
				},
				finish: func(p *prediction, parts func(func(foundLinks) error) error) error {
					return a.writeResultWith(ctx, func(out io.Writer) error { return p.write(ctx, out, a.resultFormat(), f.explain, parts) },
						f.embedding, func(out io.Writer) error { return p.writeEmbedding(out, formatByName(f.embedding)) })
				},
			}.do(ctx, a)
		}, netio.GraphML, netio.GEXF),
	}
	flags := command.Flags()
	flags.IntVar(&f.query.Top, "top", 1000, "list the `K` best pairs")
	flags.IntVar(&f.query.PerNode, "per-node", 0, "list each node's `K` best pairs")
	flags.StringVar(&f.pairs, "pairs", "", "score the pairs in this `file`")
	flags.BoolVar(&f.query.All, "all", false, "score every unobserved pair")
	command.MarkFlagsMutuallyExclusive("top", "per-node", "pairs", "all")
	flags.BoolVar(&f.explain, "explain", false, "add a column that says why each pair scores as it does")
	flags.BoolVar(&f.exact, "exact", false, "score every pair to find the best, even in a very large network")
	flags.StringVar(&f.embedding, "embedding", "", "also write each node's coordinates under a low-rank method to this `file`")
	f.addFlags(command)
	return command
}

func (f *predictFlags) settle(command *cobra.Command, path string, a *app) (link.Method, error) {
	chosen, err := f.chosen(command)
	if err != nil {
		return nil, err
	}
	if f.query.Top < 0 {
		return nil, usagef("--top is %d; give 0 or more", f.query.Top)
	}
	if a.resultFormat().IsGraph() {
		if err := refuseFlags(command, "needs a table, not a network; write CSV, or use --top or --per-node alone", "all", "explain"); err != nil {
			return nil, err
		}
	}
	if err := checkPositive(command, "per-node"); err != nil {
		return nil, err
	}
	if err := f.source.settle(command, path); err != nil {
		return nil, err
	}
	return chosen, checkOutputs(append(f.source.Files(), f.pairs), a.output, f.embedding)
}

// prediction is a fitted model and what is asked of it, for each group.
type prediction struct {
	models  []*link.Model
	queries []link.Query
	about   predictAbout
}

// predictAbout heads the JSON form of the result.
type predictAbout struct {
	Method     string          `json:"method"`
	Population int             `json:"population"`
	Sampled    int             `json:"sampled"`
	Ties       int             `json:"observed_ties"`
	Exact      bool            `json:"exact"`
	Stop       link.Stop       `json:"stop,omitempty"`
	Fit        json.RawMessage `json:"fit,omitempty"`
}

// foundLinks is some of what a search of one group found.
type foundLinks struct {
	Group int
	Links []link.Link
}

func (a *app) preparePrediction(ctx context.Context, chosen link.Method, f *predictFlags) (*prediction, error) {
	samples, err := a.load(ctx, &f.source)
	if err != nil {
		return nil, err
	}
	p := &prediction{queries: slices.Repeat([]link.Query{f.query}, len(samples)), about: predictAbout{Method: chosen.Name(), Exact: true}}
	if f.pairs != "" {
		pairs, err := netio.ReadPairs(ctx, f.pairs, samples, f.source.Source, a.env)
		if err != nil {
			return nil, err
		}
		for g := range pairs {
			p.queries[g] = link.Query{Pairs: pairs[g]}
		}
	}
	if f.embedding != "" && len(samples) > 1 {
		return nil, usagef("each group has a space of its own, so their embeddings do not go in one file; leave --embedding or --group out")
	}
	if p.models, err = a.fit(ctx, chosen, samples); err != nil {
		return nil, err
	}
	first := p.models[0]
	if _, embeds := first.Scorer.(link.Embedder); f.embedding != "" && !embeds {
		return nil, usagef("method %s has no embedding; use --method se", chosen.Name())
	}
	var nameless, observed int
	var listable int64
	for g, m := range p.models {
		s, about := m.Sample, &p.about
		m.Exhaustive, nameless, listable = f.exact, nameless+s.Population()-s.IDs.Len(), listable+m.Listable()
		about.Population, about.Sampled, about.Ties = about.Population+s.Population(), about.Sampled+len(s.Sampled()), about.Ties+s.Graph.Ties()
		about.Exact = about.Exact && (f.query.All || f.pairs != "" || m.Exact())
		for _, pair := range p.queries[g].Pairs {
			if s.Observed(pair.U, pair.V) {
				observed++
			}
		}
	}
	if nameless > 0 {
		a.console.sayf("%s nodes that nobody named have no id, so their pairs cannot be listed; a roster (--nodes) would add them.", count(nameless))
	}
	if !p.about.Exact {
		a.console.sayf("The ranking is not exact: of %s pairs, only the promising ones were scored (--exact scores all).", count(listable))
	}
	if observed > 0 {
		a.env.Warnf("%s of the pairs include an ego, so they get what was observed: 1 for a tie and 0 for none", count(observed))
	}
	if p.about.Stop = first.Info.Stop; first.Info.Details != nil && sharesFit(chosen, samples) {
		p.about.Fit, err = json.Marshal(first.Info.Details)
	}
	return p, err
}

// search shares out the pairs of one network, or else the groups.
func (p *prediction) search(ctx context.Context, share run.Share, env run.Env, emit func(foundLinks) error) error {
	lo, hi := 0, 1
	if len(p.models) > 1 {
		lo, hi = share.Span(len(p.models))
		share = run.Share{}
	}
	if hi-lo == 1 || p.queries[0].All {
		for g := lo; g < hi; g++ {
			if err := p.models[g].In(env).Search(ctx, p.queries[g], share, func(links []link.Link) error { return emit(foundLinks{g, links}) }); err != nil {
				return err
			}
		}
		return nil
	}
	type outcome struct {
		foundLinks
		err error
	}
	return par.Ordered(ctx, env.Cores(), hi-lo, func(_, i int) (o outcome) {
		o.Group = lo + i
		o.err = p.models[o.Group].Search(ctx, p.queries[o.Group], share, func(links []link.Link) error {
			o.Links = links
			return nil
		})
		return o
	}, func(o outcome) error {
		if o.err != nil {
			return o.err
		}
		return emit(o.foundLinks)
	})
}

// results passes visit each group's result, in one batch or several.
func (p *prediction) results(ctx context.Context, parts func(func(foundLinks) error) error, visit func(group int, links []link.Link) error) error {
	found := make([][]link.Link, len(p.models))
	err := parts(func(part foundLinks) error {
		if p.queries[part.Group].Streams() {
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
		if p.queries[g].Streams() {
			continue
		}
		if found[g], err = p.models[g].Merge(ctx, p.queries[g], found[g]); err == nil {
			err = visit(g, found[g])
		}
	}
	return err
}
