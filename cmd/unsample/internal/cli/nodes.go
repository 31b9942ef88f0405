package cli

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

type nodesFlags struct {
	analysisFlags
	measures []string
	draws    int
}

func (a *app) nodesCommand() *cobra.Command {
	var f nodesFlags
	command := &cobra.Command{
		Use:   "nodes SAMPLE",
		Short: "Estimate each node's degree, centrality, clustering and more",
		Long: `Estimate each node's degree, eigenvector centrality (its entry in the unit leading
eigenvector) and clustering, as means over completed networks, with intervals for
the true values. Clustering is blank for a node that never has two ties.

` + termsHelp("--measures takes all, or a list of:", statistic.NodeTerms()) + "\n\n" + sampleHelp,
		Example: `  unsample nodes sample-dir -o nodes.csv
  unsample nodes sample-dir --measures 'betweenness,peer_mean(treated)'`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			return a.nodes(ctx, command, args[0], &f)
		}),
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.measures, "measures", nil, "the `terms` to estimate, split by commas, or all")
	flags.IntVar(&f.draws, "draws", 0, "completed networks to average over (default 100, and fewer for a large network)")
	f.addFlags(command)
	return command
}

func (f *nodesFlags) terms(o statistic.Options) ([]statistic.Measure, error) {
	return statistic.ParseMeasures(strings.Join(f.measures, ","), o)
}

func (a *app) nodes(ctx context.Context, command *cobra.Command, path string, f *nodesFlags) error {
	if command.Flags().Changed("draws") && f.draws < 3 {
		return usagef("--draws is %d; intervals need 3 or more", f.draws)
	}
	_, termsErr := f.terms(statistic.Options{})
	chosen, err := f.chosen(command)
	if err = cmp.Or(termsErr, err, a.settleInputs(command, &f.analysisFlags, path)); err != nil {
		return err
	}
	return shared(ctx, a, f.source.Files(), func() (*nodesResult, error) {
		analysis, err := a.analyze(ctx, &f.source, unsample.Options{Level: f.level, Method: chosen})
		if err != nil {
			return nil, err
		}
		return a.measureNodes(ctx, analysis, f)
	}, func(r *nodesResult) error {
		return a.writeResult(ctx, func(out io.Writer) error { return r.write(out, a.resultFormat()) })
	})
}

type nodesResult struct {
	samples  []*sample.Sample
	measures []*estimate.Nodes
	caveats  object
}

func (a *app) measureNodes(ctx context.Context, analysis *unsample.Analysis, f *nodesFlags) (*nodesResult, error) {
	samples, err := analysis.Samples(ctx)
	if err != nil {
		return nil, err
	}
	terms, err := f.terms(statistic.Options{Dyads: samples[0].Dyads()})
	if err = cmp.Or(err, checkColumns(terms, samples)); err != nil {
		return nil, err
	}
	for _, term := range terms {
		if traits := statistic.DescribeMeasure(samples[0].Network, term); traits.Meaningless && len(f.measures) > 0 {
			return nil, usagef("%s has no meaning here: %s", term.Name(), traits.Undefined)
		}
	}
	measures, err := analysis.NodesOver(ctx, f.draws, terms...)
	return &nodesResult{samples, measures, caveats(analysis.Assumptions(), a.warningsOf(analysis))}, err
}

func (r *nodesResult) write(out io.Writer, format netio.Format) error {
	table := netio.Table{
		Columns: []string{"id", "sampled", "observed_degree"}, Grouped: grouped(r.samples),
		Name: "nodes", About: r.caveats,
	}
	for _, name := range r.measures[0].Names {
		table.Columns = append(table.Columns, intervalColumns(name)...)
	}
	w := netio.NewTableWriter(out, format, table)
	for g, s := range r.samples {
		w.Group = s.Group()
		for v := range graph.Node(s.IDs.Len()) {
			w.ID(s.IDs, v)
			sampled := 0
			if s.IsSampled(v) || s.Traits().Census {
				sampled = 1
			}
			w.Int(sampled)
			w.Int(statistic.DegreeOf(s.Network, v))
			for measure := range r.measures[g].Names {
				e := r.measures[g].Of(v, measure)
				w.Float32(e.Value)
				w.Float32(e.Low)
				w.Float32(e.High)
			}
			if err := w.EndRow(); err != nil {
				return err
			}
		}
	}
	return w.Close()
}
