package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
)

var drawName = regexp.MustCompile(`^draw-\d{3,}\.csv$`)

func (a *app) imputeCommand() *cobra.Command {
	var (
		f     modelFlags
		draws int
	)
	command := &cobra.Command{
		Use:   "impute SAMPLE -o DIR",
		Short: "Draw completed networks",
		Long: `Draw completed networks into a folder, as draw-001.csv, draw-002.csv and so on. Each
keeps every observed pair, and they differ as much as the sample leaves open. Draws
already in the folder are replaced. Nodes without an id are called unnamed-1 and so on.

` + sampleHelp,
		Example: `  unsample impute sample-dir --draws 20 -o draws`,
		Args:    needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			chosen, err := f.chosen(command)
			if a.output == "" {
				return usagef("give a folder for the draws, as in -o draws")
			}
			if err = cmp.Or(err, checkPositive(command, "draws"), refuseFlags(command, "does not apply: draws are CSV files", "format"), f.source.settle(command, args[0])); err != nil {
				return err
			}
			earlier, _ := filepath.Glob(filepath.Join(a.output, "draw-*.csv")) // a bad pattern matches nothing
			if err := checkDistinct(f.source.paths(), earlier...); err != nil {
				return err
			}
			s, err := a.load(ctx, &f.source)
			if err != nil {
				return err
			}
			im, err := a.imputer(ctx, chosen, s)
			if err != nil {
				return err
			}
			return a.writeDraws(ctx, im, draws)
		}),
	}
	command.Flags().IntVar(&draws, "draws", 20, "number of completed networks")
	f.addFlags(command)
	return command
}

func (a *app) writeDraws(ctx context.Context, im *estimate.Imputer, draws int) error {
	ids := im.Sample().IDs.WithUnnamed()
	err := netio.WriteFolder(ctx, a.output, drawName.MatchString, func(scratch string) error {
		return estimate.Each(ctx, im, draws, func(g *graph.Graph, _ int) (*graph.Graph, error) { return g, nil }, func(i int, g *graph.Graph) error {
			return netio.WriteFile(ctx, filepath.Join(scratch, fmt.Sprintf("draw-%03d.csv", i+1)), func(out io.Writer) error {
				return netio.WriteTies(ctx, out, netio.CSV, ids, g.All())
			})
		})
	})
	if err == nil {
		a.console.sayf("Wrote %s completed networks to %s.", count(draws), a.output)
	}
	return err
}
