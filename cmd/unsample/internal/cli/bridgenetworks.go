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
	"github.com/unsample/unsample/statistic"
)

// These are the commands that pass whole networks to a package.

func (a *app) estimateCommand() *cobra.Command {
	var f analysisFlags
	command := &cobra.Command{
		Use:   "estimate SAMPLE",
		Short: "Estimate your own function of the whole network",
		Long: `Estimate any function of the whole network, with the same correction and interval as a
statistic of "unsample stats". The function is called on many completed networks, which may
have isolated nodes, and must give the same names each time. With groups, it gets one
group's network at a time.

` + sampleHelp,
		Example: `  unsample estimate survey.csv --nodes roster.csv`,
		Args:    needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			analysis, samples, err := a.analyzeModel(ctx, command, args[0], &f)
			if err != nil {
				return err
			}
			r := &statsResult{samples: samples, method: f.method, level: f.level}
			if r.table, err = a.estimateOwn(ctx, analysis); err != nil {
				return err
			}
			r.assumptions, r.warnings = analysis.Assumptions(), a.warningsOf(analysis)
			return a.writeResult(ctx, func(out io.Writer) error { return r.write(out, a.resultFormat()) })
		}),
	}
	command.Flags().SortFlags = false
	f.addFlags(command)
	return command
}

// estimateOwn estimates the function that the package holds. Its value on one draw gives its names.
func (a *app) estimateOwn(ctx context.Context, analysis *unsample.Analysis) (unsample.Table, error) {
	var own statistic.Statistic
	if err := analysis.Draws(ctx, 0, 1, func(_ int, groups []graph.Network) (err error) {
		own, err = a.console.host.Statistic(ctx, groups[0])
		return err
	}); err != nil {
		return unsample.Table{}, err
	}
	return analysis.Estimate(ctx, own)
}

// sendDrawsCommand stands for impute where the draws go to a package and not to a folder.
func (a *app) sendDrawsCommand() *cobra.Command {
	f := analysisFlags{level: interval.DefaultLevel}
	command := &cobra.Command{
		Use:  "impute",
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			draws, err := command.Flags().GetInt("draws")
			if err = cmp.Or(err, checkPositive(command, "draws")); err != nil {
				return err
			}
			analysis, samples, err := a.analyzeModel(ctx, command, args[0], &f)
			if err != nil {
				return err
			}
			return analysis.Draws(ctx, 0, draws, func(_ int, groups []graph.Network) error {
				return a.sendNetworks(samples, groups)
			})
		}),
	}
	command.Flags().AddFlag(a.imputeCommand().Flag("draws"))
	f.modelFlags.addFlags(command)
	return command
}

func (a *app) analyzeModel(
	ctx context.Context, command *cobra.Command, path string, f *analysisFlags,
) (*unsample.Analysis, []*sample.Sample, error) {
	chosen, err := f.chosen(command)
	if err = cmp.Or(err, a.settleInputs(command, f, path)); err != nil {
		return nil, nil, err
	}
	analysis, err := a.analyze(ctx, &f.source, unsample.Options{Level: f.level, Method: chosen})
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
