package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/cmd/unsample/internal/report"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

type planFlags struct {
	source  sourceFlags
	spec    gen.Spec
	plan    unsample.Plan
	options unsample.Options
}

func (a *app) planCommand() *cobra.Command {
	var f planFlags
	command := &cobra.Command{
		Use:   "plan [PILOT|NETWORK]",
		Short: "Show how precision grows with the number surveyed",
		Long: `Simulate surveys of several sizes, and show what to expect from each: the margins
of the statistics (half an interval's width, as a share of the value) and the accuracy
of link prediction.

The surveys run on a pilot ego sample once it is completed, on a similar whole network
(--design whole), or on a generated one (--model with --population). A completed pilot
holds less structure than the real network, so its link accuracy is on the low side.
They are ego samples, unless the pilot is a crawl, or --design names a crawl of the whole network.

` + sampleHelp,
		Example: `  unsample plan pilot-dir --respondents 50,100,200 -o plan.html
  unsample plan similar.csv --design whole
  unsample plan --model dcsbm --population 800 --degree 10`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			analysis, err := a.planInput(ctx, command, args, &f)
			if err != nil {
				return err
			}
			samples, err := analysis.Samples(ctx)
			if err != nil {
				return err
			}
			outlooks, err := analysis.Plan(ctx, f.plan)
			if err != nil {
				return err
			}
			return a.writeResult(ctx, func(out io.Writer) error {
				if a.resultFormat() == netio.HTML {
					return report.Plan(samples, outlooks, netio.Summarize(samples...),
						a.provenance(command, args, false)).Write(out)
				}
				return writeOutlooks(out, a.resultFormat(), samples, outlooks, a.notesOf(analysis))
			})
		}, netio.HTML),
	}
	flags := command.Flags()
	flags.IntSliceVar(&f.plan.Respondents, "respondents", nil,
		"numbers of respondents to try (default: 5, 10, 20, 35 and 50% of the population)")
	flags.IntVar(&f.plan.Repeats, "repeats", 5, "surveys of each size")
	addLevelFlag(command, &f.options.Level)
	flags.StringVar(&f.spec.Model, "model", "", "plan on a network of this model of \"unsample generate\"")
	flags.Float64Var(&f.spec.Degree, "degree", 10, "mean degree of the generated network")
	f.source.addFlags(command)
	return command
}

func (a *app) planInput(ctx context.Context, command *cobra.Command, args []string, f *planFlags,
) (*unsample.Analysis, error) {
	if (len(args) == 1) == (f.spec.Model != "") {
		return nil, usagef("give either a pilot sample or a whole network, or --model with --population")
	}
	err := cmp.Or(checkPositive(command, "repeats"), f.source.settle(command, append(args, "")[0]))
	if err := cmp.Or(err, checkOutputs(f.source.Files(), a.output)); err != nil {
		return nil, err
	}
	if f.plan.Design = f.source.takeDesign(); len(args) == 1 {
		return a.analyze(ctx, &f.source, f.options)
	}
	if f.spec.Nodes = f.source.Population; f.spec.Nodes == 0 {
		return nil, usagef("--model needs the size of the network; give --population N")
	}
	if err := f.spec.Check(); err != nil {
		return nil, asUsage(err)
	}
	network, err := gen.Generate(ctx, f.spec, a.env)
	if err != nil {
		return nil, err
	}
	network.Attributes = nil // no survey knows the generator's blocks
	return unsample.Analyze(sample.NewSurvey(design.Census(network.Network)), f.options, a.env), nil
}

func writeOutlooks(out io.Writer, format netio.Format, samples []*sample.Sample, outlooks [][]eval.Outlook, about notes,
) error {
	columns := []string{"respondents", "rate", "density_margin", "clustering_margin", "eigencentralization_margin",
		"auc", "average_precision"}
	w := netio.NewTableWriter(out, format, netio.Table{Columns: columns, Name: "plan", About: about,
		Grouped: grouped(samples)})
	for g, s := range samples {
		w.Group = s.Group()
		for _, o := range outlooks[g] {
			row := []any{o.Respondents, o.Rate, o.DensityMargin, o.ClusteringMargin, o.EigencentralizationMargin, o.AUC,
				o.AveragePrecision}
			if err := netio.WriteRows(w, [][]any{row}); err != nil {
				return err
			}
		}
	}
	return w.Close()
}
