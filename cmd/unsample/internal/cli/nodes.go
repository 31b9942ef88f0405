package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func (a *app) nodesCommand() *cobra.Command {
	var (
		f     modelFlags
		draws int
		level float64
	)
	command := &cobra.Command{
		Use:   "nodes SAMPLE",
		Short: "Estimate each node's degree, centrality and clustering",
		Long: `Estimate each node's degree, eigenvector centrality (its entry in the unit leading
eigenvector) and clustering, as means over completed networks, with intervals for
the true values. Clustering is blank for a node that never has two ties.

` + sampleHelp,
		Example: `  unsample nodes sample-dir -o nodes.csv`,
		Args:    needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			if command.Flags().Changed("draws") && draws < 3 {
				return usagef("--draws is %d; intervals need 3 or more", draws)
			}
			chosen, err := f.chosen(command)
			if err = cmp.Or(err, asUsage(interval.CheckLevel(level)), f.source.settle(command, args[0]), checkOutputs(f.source.Files(), a.output)); err != nil {
				return err
			}
			samples, err := a.load(ctx, &f.source)
			if err != nil {
				return err
			}
			measures, err := a.measureNodes(ctx, samples, chosen, draws, level)
			if err != nil {
				return err
			}
			return a.writeResult(ctx, func(out io.Writer) error { return writeNodeMeasures(out, a.resultFormat(), samples, measures) })
		}),
	}
	command.Flags().IntVar(&draws, "draws", 0, "completed networks to average over (default 100, and fewer for a large network)")
	addLevelFlag(command, &level)
	f.addFlags(command)
	return command
}

func (a *app) measureNodes(ctx context.Context, samples []*sample.Sample, chosen link.Method, draws int, level float64) (_ []*estimate.NodeMeasures, err error) {
	var models []*link.Model
	if !allComplete(samples) {
		if models, err = a.fit(ctx, chosen, samples); err != nil {
			return nil, err
		}
	}
	return sample.MapGroups(ctx, samples, "measuring", a.env, func(g int, env run.Env) (*estimate.NodeMeasures, error) {
		if s := samples[g]; estimate.IsComplete(s) {
			return estimate.CensusNodes(ctx, s, draws, level, env)
		}
		im, err := estimate.NewImputer(ctx, models[g], env)
		if err != nil {
			return nil, err
		}
		return im.Nodes(ctx, draws, level)
	})
}

func writeNodeMeasures(out io.Writer, format netio.Format, samples []*sample.Sample, measures []*estimate.NodeMeasures) error {
	table := netio.Table{Columns: []string{"id", "sampled", "observed_degree"}, Name: "nodes", Grouped: grouped(samples)}
	for _, name := range []string{estimate.Degree: "degree", estimate.Centrality: "centrality", estimate.Clustering: "clustering"} {
		table.Columns = append(table.Columns, name, name+"_low", name+"_high")
	}
	w := netio.NewTableWriter(out, format, table)
	for g, s := range samples {
		w.Group = s.Group()
		for v := range graph.Node(s.IDs.Len()) {
			w.ID(s.IDs, v)
			sampled := 0
			if s.IsSampled(v) || s.Traits().Census {
				sampled = 1
			}
			w.Int(sampled)
			w.Int(s.Graph.Degree(v))
			for measure := range estimate.Clustering + 1 {
				e := measures[g].Of(v, measure)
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
