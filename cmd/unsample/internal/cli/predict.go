package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

type predictFlags struct {
	modelFlags
	query            link.Query
	pairs, embedding string
	explain          bool
}

func (a *app) predictCommand() *cobra.Command {
	var f predictFlags
	command := &cobra.Command{
		Use:   "predict SAMPLE",
		Short: "List the likely ties among unobserved pairs",
		Long: `Score the pairs that an ego sample or a crawl left unobserved: those in which neither node is an ego.
Where nominations are one-way, the default also scores the ties that a non-respondent would have
added to a respondent. With --ties directed, a pair runs from a non-respondent to whom it would name.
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
					return p.Search(ctx, share, a.env, emit)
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
	flags.BoolVar(&f.query.Exhaustive, "exact", false, "score every pair to find the best, even in a very large network")
	flags.StringVar(&f.embedding, "embedding", "",
		"also write each node's coordinates under a low-rank method to this `file`")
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

// prediction is what the command prints.
type prediction struct{ *unsample.Prediction }

type foundLinks = unsample.Found

func (a *app) preparePrediction(ctx context.Context, chosen link.Method, f *predictFlags) (*prediction, error) {
	analysis, err := a.analyze(ctx, &f.source, unsample.Options{Method: chosen})
	if err != nil {
		return nil, err
	}
	queries, err := a.readQueries(ctx, analysis, f)
	if err != nil {
		return nil, err
	}
	p, err := analysis.Predict(ctx, queries...)
	if err != nil {
		return nil, err
	}
	a.describeFit(chosen, p.Models)
	if _, embeds := p.Models[0].Scorer.(link.Embedder); f.embedding != "" && !embeds {
		return nil, usagef("method %s has no embedding; use --method se", chosen.Name())
	}
	if nameless := p.About.Nameless; nameless > 0 {
		a.console.sayf("%s nodes that nobody named have no id, so their pairs cannot be listed; "+
			"a roster (--nodes) would add them.",
			count(nameless))
	}
	if !p.About.Exact {
		a.console.sayf("The ranking is not exact: of %s pairs, only the promising ones were scored (--exact scores all).",
			count(p.About.Listable))
	}
	notes := a.notesOf(analysis)
	p.About.Assumptions, p.About.Warnings = notes.Assumptions, notes.Warnings
	return &prediction{p}, nil
}

// readQueries returns the query of the flags, or else each group's pairs from a file.
func (a *app) readQueries(ctx context.Context, analysis *unsample.Analysis, f *predictFlags,
) (queries []link.Query, err error) {
	samples, err := analysis.Samples(ctx)
	switch {
	case err != nil:
		return nil, err
	case f.embedding != "" && len(samples) > 1:
		return nil, usagef("each group has a space of its own, so their embeddings do not go in one file; " +
			"leave --embedding or --group out")
	case f.pairs == "":
		return []link.Query{f.query}, nil
	}
	pairs, err := netio.ReadPairs(ctx, f.pairs, samples, f.source.Source, a.env)
	for _, ofGroup := range pairs {
		queries = append(queries, link.Query{Pairs: ofGroup})
	}
	return queries, err
}
