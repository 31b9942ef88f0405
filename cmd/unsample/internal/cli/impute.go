package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

var drawName = regexp.MustCompile(`^draw-\d{3,}\.(csv|tsv|json|parquet|xlsx|graphml|gexf)$`)

func (a *app) imputeCommand() *cobra.Command {
	var (
		f     modelFlags
		draws int
	)
	command := &cobra.Command{
		Use:   "impute SAMPLE -o DIR",
		Short: "Draw completed networks",
		Long: `Draw completed networks into a folder, as draw-001.csv, draw-002.csv and so on, or in
another --format. Each keeps every observed tie, and they differ as much as the sample
leaves open. Draws already in the folder are replaced. Nodes without an id are called
unnamed-1 and so on.

` + sampleHelp,
		Example: `  unsample impute sample-dir --draws 20 -o draws
  unsample impute survey.csv --nodes roster.csv --draws 5 --format graphml -o draws`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			chosen, err := f.chosen(command)
			format := cmp.Or(netio.Format(a.format), netio.CSV)
			if a.output == "" && (a.step.name == "" || a.step.name == "merge") || format == netio.Aligned {
				return usagef("draws are files; give a folder for them, as in -o draws")
			}
			if err = cmp.Or(err, checkPositive(command, "draws"), f.source.settle(command, args[0])); err != nil {
				return err
			}
			earlier, _ := os.ReadDir(a.output) // a new folder holds nothing
			for _, entry := range earlier {
				if err := checkDistinct(f.source.Files(), filepath.Join(a.output, entry.Name())); err != nil && drawName.MatchString(entry.Name()) {
					return err
				}
			}
			return job[[]*estimate.Imputer, drawnBytes]{
				inputs: f.source.Files(),
				prepare: func() (*[]*estimate.Imputer, error) {
					samples, err := a.load(ctx, &f.source)
					if err != nil {
						return nil, err
					}
					imputers, err := a.imputers(ctx, chosen, samples)
					return &imputers, err
				},
				work: func(imputers *[]*estimate.Imputer, share run.Share, emit func(drawnBytes) error) error {
					lo, hi := share.Span(draws)
					return estimate.Draws(ctx, *imputers, lo, hi, a.env, func(i int, graphs []*graph.Graph) error {
						var networks []netio.Network
						for g, im := range *imputers {
							networks = append(networks, netio.Network{Sample: im.Sample(), Ties: netio.Plain(graphs[g].All()), Everyone: true})
						}
						return netio.WriteNetworks(ctx, drawWriter{i, emit}, format, networks)
					})
				},
				finish: func(_ *[]*estimate.Imputer, parts func(func(drawnBytes) error) error) error {
					return a.writeDraws(ctx, format, draws, parts)
				},
			}.do(ctx, a)
		}, netio.GraphML, netio.GEXF),
	}
	command.Flags().IntVar(&draws, "draws", 20, "number of completed networks")
	f.addFlags(command)
	return command
}

// drawnBytes is the next piece of a draw's file.
type drawnBytes struct {
	Draw  int
	Bytes []byte
}

type drawWriter struct {
	draw int
	emit func(drawnBytes) error
}

func (w drawWriter) Write(p []byte) (int, error) { return len(p), w.emit(drawnBytes{w.draw, p}) }

func (a *app) writeDraws(ctx context.Context, format netio.Format, draws int, parts func(func(drawnBytes) error) error) error {
	err := netio.WriteFolder(ctx, a.output, drawName.MatchString, func(scratch string) error {
		var file *os.File
		finish := func() error {
			if file == nil {
				return nil
			}
			return errors.Join(file.Sync(), file.Close())
		}
		current := -1
		err := parts(func(part drawnBytes) (err error) {
			if part.Draw != current {
				if err := finish(); err != nil {
					return err
				}
				current = part.Draw
				if file, err = os.Create(filepath.Join(scratch, fmt.Sprintf("draw-%03d.%s", current+1, format))); err != nil {
					return err
				}
			}
			_, err = file.Write(part.Bytes)
			return err
		})
		return cmp.Or(err, finish())
	})
	if err == nil {
		a.console.sayf("Wrote %s completed networks to %s.", count(draws), a.output)
	}
	return err
}
