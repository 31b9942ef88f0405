package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/unsample/unsample/cmd/unsample/internal/cluster"
	"github.com/unsample/unsample/cmd/unsample/internal/demo"
	"github.com/unsample/unsample/cmd/unsample/internal/report"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

const defaultReportTies = 1000

func (a *app) reportCommand() *cobra.Command {
	var (
		source  sourceFlags
		options report.Options
	)
	command := &cobra.Command{
		Use:   "report SAMPLE",
		Short: "Run the whole analysis, and write it as one web page",
		Long: `Run the whole analysis, and write it as one HTML file (report.html unless -o says
otherwise) that works offline and makes no request of any kind.

Its address holds the view, as in report.html#group=45&node=P072.

The page holds ids and attributes. --anonymize leaves those out, and the names of groups
and files. It still shows the ties and the size of each group, which may mean something to
those who know them.

` + sampleHelp + "\n\n" + designsHelp,
		Example: `  unsample report survey.csv --nodes roster.csv -o report.html
  unsample report villages.dta --group village --nodes roster.dta --anonymize`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			if !command.Flags().Changed("output") {
				a.output = "report.html"
			}
			if format := a.askedFormat(); format != "" && format != netio.HTML {
				return usagef("a report is HTML, not %s; the other commands write tables", format)
			}
			if err := cmp.Or(asUsage(interval.CheckLevel(options.Level)), checkPositive(command, "top"),
				source.settle(command, args[0]), checkOutputs(source.Files(), a.output)); err != nil {
				return err
			}
			survey, err := a.read(ctx, &source)
			if err != nil {
				return err
			}
			options.Provenance = a.provenance(command, args, options.Anonymize)
			write := func(out io.Writer) error { return a.writeReport(ctx, out, survey, options) }
			if err := a.writeResult(ctx, write); err != nil {
				return err
			}
			a.console.sayf("Wrote %s.", cmp.Or(a.output, "the report"))
			return nil
		}, netio.HTML),
	}
	flags := command.Flags()
	flags.BoolVar(&options.Anonymize, "anonymize", false,
		"leave out ids, the attributes of single nodes, and the names of groups and files")
	flags.StringVar(&options.Title, "title", "", "title of the page")
	flags.IntVar(&options.Top, "top", defaultReportTies, "list the `K` likeliest ties of each group, up to 8,000 in all")
	flags.BoolVar(&options.IgnoreAttributes, "no-attributes", false, "do not use the roster's attributes to predict ties")
	addLevelFlag(command, &options.Level)
	source.addFlags(command)
	return command
}

func (a *app) writeReport(ctx context.Context, out io.Writer, survey *netio.Survey, options report.Options) error {
	options.Spell = a.console.spell.of
	page, err := report.Analyse(ctx, survey, options, a.env)
	if tooLarge, ok := errors.AsType[*run.MemoryError](err); ok {
		tooLarge.Remedy = "" // it would name another method, and a report has no choice of one
	}
	if err != nil {
		return err
	}
	summary := page.Views[0].Summary
	for _, line := range slices.Concat(summary.Basis, summary.Findings) {
		a.console.sayf("%s", line)
	}
	if len(summary.Cautions) > 0 {
		a.console.sayf("Read the cautions in the report before you rely on these figures.")
	}
	return page.Write(out)
}

// isPublic reports whether a flag is known to take no id, path or value of an attribute.
func isPublic(flag *pflag.Flag) bool {
	return slices.Contains([]string{"bool", "int", "uint64", "float64"}, flag.Value.Type()) || slices.Contains([]string{
		"design", "ties", "response", "reporting-rate", "walk", "layout", "encoding", "outside", "title",
		"group", "mode", "attributes", "total", "weights", "strata", "clusters",
	}, flag.Name)
}

// provenance gives the command line, without the flags that change no result.
func (a *app) provenance(command *cobra.Command, args []string, anonymous bool) report.Provenance {
	words := append([]string{"unsample", command.Name()}, args...)
	if anonymous {
		words[2] = "SAMPLE"
	}
	command.Flags().Visit(func(flag *pflag.Flag) {
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), ",")
		}
		if anonymous && !isPublic(flag) {
			value = strings.ToUpper(flag.Name)
		}
		switch {
		case slices.Contains([]string{"output", "workers", "quiet", "max-memory", "format"}, flag.Name):
		case flag.Value.Type() == "bool" && value == "true":
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, "--"+flag.Name+"="+value)
		}
	})
	return report.Provenance{Version: version(), Command: cluster.Quote(words...), Seed: a.env.Seed}
}

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Write an example survey and its report",
		Long: "Write a generated village survey into a folder (unsample-demo unless -o says otherwise), and\n" +
			"make report.html there. The data are synthetic.",
		Example: `  unsample demo
  unsample demo -o example --seed 7`,
		Args: cobra.NoArgs,
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, _ []string) error {
			if err := refuseFlags(command, "does not apply: the demo is a folder", "format"); err != nil {
				return err
			}
			dir := cmp.Or(a.output, "unsample-demo")
			line := fmt.Sprintf("unsample report %s --nodes=%s --seed=%d", demo.SurveyFile, demo.RosterFile, a.env.Seed)
			err := demo.Write(ctx, dir, a.env, func(folder string, out io.Writer) error {
				survey, err := netio.Read(ctx, demo.Source(folder), a.env)
				if err != nil {
					return err
				}
				return a.writeReport(ctx, out, survey, report.Options{
					Provenance: report.Provenance{Version: version(), Command: line, Seed: a.env.Seed},
					Title:      "A village survey (synthetic)", Subtitle: demo.Label,
					Level: interval.DefaultLevel, Top: defaultReportTies,
				})
			})
			if err == nil {
				a.console.sayf("Wrote a synthetic survey to %s. Open %s in a browser.", dir, filepath.Join(dir, demo.ReportFile))
			}
			return err
		}),
	}
}
