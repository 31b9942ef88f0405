package cli

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/choose"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

type chooseFlags struct {
	modelFlags
	goal    choose.Goal
	purpose string
}

func (a *app) chooseCommand() *cobra.Command {
	var f chooseFlags
	command := &cobra.Command{
		Use:   "choose SAMPLE",
		Short: "Choose seeds, whom to vaccinate, or whom to interview next",
		Long: `Choose people one at a time, by their mean gain over completed networks. Each gain
adds to those of the people above it. A survey of groups has a choice in each.

  --for reach        people reached: the seeds and their contacts, or with
                     --transmissibility all to whom news spreads
  --for vaccination  infections averted in a large outbreak; by default each case
                     would lead to two more
  --for interviews   ties newly shown, by asking people who have not answered

` + sampleHelp,
		Example: `  unsample choose sample-dir --for reach --top 10 --eligible adult
  unsample choose sample-dir --for vaccination --top 50 --transmissibility 0.15
  unsample choose sample-dir --for interviews --top 30 -o next.csv`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			return a.choose(ctx, command, args[0], &f)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&f.purpose, "for", "", "the `purpose`: "+strings.Join(choose.Purposes(), ", "))
	flags.IntVar(&f.goal.Top, "top", 10, "how many to choose, in each group")
	flags.StringVar(&f.goal.Eligible, "eligible", "", "roster `column` that marks who may be chosen, or COLUMN=VALUE")
	addTransmissibilityFlag(command, &f.goal.Transmissibility, "news or an infection")
	flags.IntVar(&f.goal.Draws, "draws", 0, "completed networks to average over (default 200, and fewer for a large network)")
	complete(command, "for", choose.Purposes()...)
	f.addFlags(command)
	return command
}

func (a *app) choose(ctx context.Context, command *cobra.Command, path string, f *chooseFlags) error {
	f.goal.For = choose.Purpose(strings.ToLower(f.purpose))
	chosen, err := f.chosen(command)
	err = cmp.Or(f.goal.Check(), err, f.source.settle(command, path), checkOutputs(f.source.Files(), a.output))
	if err != nil {
		return err
	}
	analysis, err := a.analyze(ctx, &f.source, unsample.Options{Method: chosen})
	if err != nil {
		return err
	}
	choices, err := analysis.Choose(ctx, f.goal)
	if err != nil {
		return err
	}
	samples, err := analysis.Samples(ctx)
	if err != nil {
		return err
	}
	var chances []float64
	for _, choice := range choices {
		chances = append(chances, choice.Transmissibility)
	}
	if len(chances) == 1 && chances[0] != f.goal.Transmissibility {
		a.console.sayf("Took the transmissibility to be %s; --transmissibility sets it.", interval.Format(chances[0]))
	}
	about := object{{"for", f.goal.For}, {"transmissibility", chances}}
	about = append(about, caveats(analysis.Assumptions(), a.warningsOf(analysis))...)
	return a.writeResult(ctx, func(out io.Writer) error {
		return writeChoices(out, a.resultFormat(), about, samples, choices)
	})
}

func writeChoices(out io.Writer, format netio.Format, about object, samples []*sample.Sample, choices []choose.Choice,
) error {
	table := netio.Table{Columns: []string{"id", "gain"}, Name: "chosen", About: about, Grouped: grouped(samples)}
	w := netio.NewTableWriter(out, format, table)
	for g, s := range samples {
		w.Group = s.Group()
		for _, pick := range choices[g].Picks {
			w.ID(s.IDs, pick.Node)
			w.Float32(pick.Gain)
			if err := w.EndRow(); err != nil {
				return err
			}
		}
	}
	return w.Close()
}
