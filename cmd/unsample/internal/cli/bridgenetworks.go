package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/cmd/unsample/internal/bridge"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

// These are the commands that pass whole networks to a package.

func (a *app) estimateCommand() *cobra.Command {
	var (
		f     modelFlags
		level float64
	)
	command := &cobra.Command{
		Use:   "estimate SAMPLE",
		Short: "Estimate your own function of the whole network",
		Long: `Estimate any function of the whole network, with the same correction and interval as a
statistic of "unsample stats". The function is called on the observed network first, and then
on many completed ones. It must leave no trace of one call in the next, and give the same
names each time. With groups, it gets one group's network at a time.

` + sampleHelp,
		Example: `  unsample estimate survey.csv --nodes roster.csv`,
		Args:    needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			analysis, samples, err := a.analyzeModel(ctx, command, args[0], &f, level)
			if err != nil {
				return err
			}
			own, err := a.console.host.Statistic(ctx, samples[0].Network.Grow(samples[0].Population()))
			if err != nil {
				return err
			}
			table, err := analysis.Estimate(ctx, own)
			if err != nil {
				return err
			}
			return a.writeResult(ctx, func(out io.Writer) error { return writeOwnEstimates(out, a.resultFormat(), samples, table) })
		}),
	}
	command.Flags().SortFlags = false
	addLevelFlag(command, &level)
	f.addFlags(command)
	return command
}

func writeOwnEstimates(out io.Writer, format netio.Format, samples []*sample.Sample, table unsample.Table) error {
	w := netio.NewTableWriter(out, format, netio.Table{Columns: []string{"statistic", "estimate", "low", "high", "note"}, Name: "statistics", Grouped: grouped(samples)})
	for g, estimates := range table.Groups {
		w.Group = samples[g].Group()
		for i, e := range estimates {
			if err := netio.WriteRows(w, [][]any{{table.Names[i], e.Value, e.Low, e.High, e.Note}}); err != nil {
				return err
			}
		}
	}
	return w.Close()
}

// sendDrawsCommand stands for impute where the draws go to a package and not to a folder.
func (a *app) sendDrawsCommand() *cobra.Command {
	var (
		f     modelFlags
		draws int
	)
	command := &cobra.Command{
		Use:  "impute",
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			if err := checkPositive(command, "draws"); err != nil {
				return err
			}
			analysis, samples, err := a.analyzeModel(ctx, command, args[0], &f, interval.DefaultLevel)
			if err != nil {
				return err
			}
			return analysis.Draws(ctx, 0, draws, func(_ int, groups []graph.Network) error { return a.sendNetworks(samples, groups) })
		}),
	}
	command.Flags().AddFlag(a.imputeCommand().Flag("draws"))
	command.PreRun = func(*cobra.Command, []string) { draws, _ = command.Flags().GetInt("draws") } // the flag is there
	f.addFlags(command)
	return command
}

func (a *app) analyzeModel(ctx context.Context, command *cobra.Command, path string, f *modelFlags, level float64) (*unsample.Analysis, []*sample.Sample, error) {
	chosen, err := f.chosen(command)
	if err = cmp.Or(err, asUsage(interval.CheckLevel(level)), f.source.settle(command, path), checkOutputs(f.source.Files(), a.output)); err != nil {
		return nil, nil, err
	}
	analysis, err := a.analyze(ctx, &f.source, unsample.Options{Level: level, Method: chosen})
	if err != nil {
		return nil, nil, err
	}
	samples, err := analysis.Samples(ctx)
	return analysis, samples, err
}

// sendSample sends the folder that the command sample has just written, and what it holds.
func (a *app) sendSample(ctx context.Context) error {
	survey, err := netio.Read(ctx, netio.Source{Ties: a.output}, a.env.Quiet())
	if err != nil {
		return err
	}
	var observed []graph.Network
	for _, s := range survey.Samples {
		observed = append(observed, s.Network)
	}
	return cmp.Or(a.console.host.SendFolder(netio.FolderFiles(a.output)), a.sendNetworks(survey.Samples, observed))
}

func (a *app) sendNetworks(samples []*sample.Sample, groups []graph.Network) error {
	networks := make([]bridge.Network, len(groups))
	for g, s := range samples {
		networks[g] = bridge.Network{Network: groups[g], Group: s.Group(), Sampled: s.Sampled()}
	}
	return a.console.host.SendNetworks(networks)
}
