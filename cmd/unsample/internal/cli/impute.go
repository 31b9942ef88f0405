package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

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
leaves open. Earlier draws in the folder are replaced. Nodes without an id are called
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
			for _, name := range netio.EarlierDraws(a.output) {
				if err := checkDistinct(f.source.Files(), filepath.Join(a.output, name)); err != nil {
					return err
				}
			}
			return a.imputeJob(ctx, &f.source, unsample.Options{Method: chosen}, format, draws).do(ctx, a)
		}, netio.GraphML, netio.GEXF),
	}
	command.Flags().IntVar(&draws, "draws", 20, "number of completed networks")
	f.addFlags(command)
	return command
}

func (a *app) imputeJob(
	ctx context.Context, source *sourceFlags, options unsample.Options, format netio.Format, draws int,
) job[unsample.Analysis, drawnBytes] {
	return job[unsample.Analysis, drawnBytes]{
		inputs: source.Files(),
		prepare: func() (*unsample.Analysis, error) {
			analysis, err := a.analyze(ctx, source, options)
			if err != nil {
				return nil, err
			}
			return analysis, analysis.Draws(ctx, 0, 0, nil) // fits the models
		},
		work: func(analysis *unsample.Analysis, share run.Share, emit func(drawnBytes) error) error {
			samples, err := analysis.Samples(ctx)
			if err != nil {
				return err
			}
			lo, hi := share.Span(draws)
			return analysis.Draws(ctx, lo, hi, func(draw int, groups []graph.Network) error {
				var networks []netio.Network
				for g, s := range samples {
					networks = append(networks, netio.Network{Sample: s, Ties: netio.Plain(groups[g].All()),
						Everyone: true})
				}
				return netio.WriteNetworks(ctx, drawWriter{draw, emit}, format, networks)
			})
		},
		finish: func(_ *unsample.Analysis, parts func(func(drawnBytes) error) error) error {
			return a.writeDraws(ctx, format, draws, parts)
		},
	}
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

func (a *app) writeDraws(
	ctx context.Context, format netio.Format, draws int, parts func(func(drawnBytes) error) error,
) error {
	earlier := netio.EarlierDraws(a.output)
	isEarlier := func(name string) bool { return slices.Contains(earlier, name) }
	err := netio.WriteFolder(ctx, a.output, isEarlier, func(scratch string) error {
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
				if file, err = os.Create(filepath.Join(scratch, netio.DrawName(current, format))); err != nil {
					return err
				}
			}
			_, err = file.Write(part.Bytes)
			return err
		})
		return cmp.Or(err, finish())
	})
	if err != nil {
		return err
	}
	a.console.sayf("Wrote %s completed networks to %s.", count(draws), a.output)
	if alike, _ := fs.Glob(os.DirFS(a.output), "draw-*"); len(alike) > draws { // the pattern is sound
		a.env.Warnf("%s also holds %d files named like draws that are not from this command; they were left alone",
			a.output, len(alike)-draws)
	}
	return nil
}
