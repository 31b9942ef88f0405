package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/cmd/unsample/internal/report"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

type evaluateFlags struct {
	source     sourceFlags
	settings   methodFlags
	methods    []string
	study      eval.LinkStudy
	curves     string
	task       string
	provenance report.Provenance
}

func (a *app) evaluateCommand() *cobra.Command {
	var f evaluateFlags
	command := &cobra.Command{
		Use:   "evaluate NETWORK|SAMPLE",
		Short: "Compare methods where the truth is known",
		Long: `Compare link methods by ROC AUC, average precision and precision at k.

With --design whole, each repeat samples the network at --rate (default 0.2) and scores
the pairs left unobserved. With the --design of a crawl and no --sampled, it crawls the
network instead. On an ego sample, each repeat hides a tenth of the egos and scores their
pairs; a crawl is wound back by twentieths. Directed ties and two modes have baselines of
their own. The table gives means; CSV gives a row for each method and repeat;
JSON gives both, and the curves, which HTML draws. The pairs of all groups are ranked together.

--task degrees samples a whole network under every design, or the one that --design
names. It compares the methods of "unsample degrees" by K-S distance, and shows how
biased the statistics of the observed network are.

` + sampleHelp + "\n\n" + methodsHelp(),
		Example: `  unsample evaluate network.csv --design whole --rate 0.2 --repeats 20 -o study.html
  unsample evaluate sample-dir --method se --curves curves.csv
  unsample evaluate network.csv --task degrees --rate 0.1`,
		Args: needsOne("the network or sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			if err := checkPositive(command, "repeats", "k", "max-pairs"); err != nil {
				return err
			}
			if err := f.source.settle(command, args[0]); err != nil {
				return err
			}
			if err := checkOutputs(f.source.Files(), a.output, f.curves); err != nil {
				return err
			}
			switch f.provenance = a.provenance(command, args, false); strings.ToLower(f.task) {
			case "links":
				return a.evaluateLinks(ctx, command, &f)
			case "degrees":
				return a.evaluateDegrees(ctx, command, &f)
			}
			return usagef("unknown --task %q; use links or degrees", f.task)
		}, netio.HTML),
	}
	flags := command.Flags()
	flags.StringVar(&f.task, "task", "links", "what to compare: links or degrees")
	flags.StringSliceVar(&f.methods, "method", []string{method.Default, "se", "ra"}, "methods to compare, split by commas")
	completeMethods(command)
	complete(command, "task", "links", "degrees")
	f.settings.addFlags(command)
	flags.IntVar(&f.study.Repeats, "repeats", 10, "samples to draw, or tenths of the egos to hide")
	flags.IntVar(&f.study.K, "k", 100, "the k of precision at k")
	flags.IntVar(&f.study.MaxPairs, "max-pairs", accuracy.DefaultMaxPairs,
		"above this many hidden pairs, score a re-weighted subsample")
	flags.StringVar(&f.curves, "curves", "", "also write the mean ROC and precision-recall curves to this `file`")
	f.source.addFlags(command)
	return command
}

// takeDesign returns the design that is to be drawn from a whole network, if the flags name a
// crawl and no crawled nodes, and has the input read as that whole network. Otherwise it returns nil.
func (f *sourceFlags) takeDesign() (drawn sample.Design) {
	info, err := os.Stat(f.Ties)
	isSample := f.Sampled != "" || f.SampledFromSource || err == nil && info.IsDir()
	if f.Design != nil && f.Design.Traits().Egocentric && f.Design.Traits().Adaptive && !isSample {
		drawn, f.Design = f.Design, design.Whole
	}
	return drawn
}

// notes go with every result in JSON.
type notes struct {
	Assumptions []string `json:"assumptions"`
	Warnings    []string `json:"warnings"`
}

func (a *app) notesOf(analysis *unsample.Analysis) notes {
	return notes{a.console.spell.ofAll(analysis.Assumptions()), a.warningsOf(analysis)}
}

// studied is the outcome of a study, with what it was run on.
type studied[R any] struct {
	results R
	samples []*sample.Sample
	notes
}

// runStudy reads a survey, studies it here or on a cluster, and writes the outcome.
func runStudy[R any](ctx context.Context, a *app, source *sourceFlags,
	study func(*unsample.Analysis) (R, error), write func(studied[R]) error,
) error {
	return shared(ctx, a, source.Files(), func() (s studied[R], _ error) {
		analysis, err := a.analyze(ctx, source, unsample.Options{})
		if err != nil {
			return s, err
		}
		if s.results, err = study(analysis); err != nil {
			return s, err
		}
		s.samples, err = analysis.Samples(ctx)
		s.notes = a.notesOf(analysis)
		return s, err
	}, write)
}

func (a *app) evaluateLinks(ctx context.Context, command *cobra.Command, f *evaluateFlags) (err error) {
	if f.study.Methods, err = f.settings.methods(command, f.methods...); err != nil {
		return err
	}
	f.study.Rate, f.study.Design = f.source.Rate, f.source.takeDesign()
	return runStudy(ctx, a, &f.source, func(analysis *unsample.Analysis) ([]eval.LinkResult, error) {
		samples, err := analysis.Samples(ctx)
		if err != nil {
			return nil, err
		}
		if !command.Flags().Changed("method") {
			f.study.Methods = append(f.study.Methods[:1], method.Baselines(samples[0].Dyads(), f.settings.Options)...)
		}
		return analysis.EvaluateLinks(ctx, f.study)
	}, func(s studied[[]eval.LinkResult]) error { return a.writeLinkResults(ctx, f, s) })
}

func (a *app) writeLinkResults(ctx context.Context, f *evaluateFlags, s studied[[]eval.LinkResult]) error {
	results, samples := s.results, s.samples
	if !results[0].Runs[0].Exact {
		a.console.sayf("There are over %s hidden pairs, so a re-weighted subsample was scored.", count(f.study.MaxPairs))
	}
	return a.writeResultWith(ctx, func(out io.Writer) error {
		switch a.resultFormat() {
		case netio.HTML:
			return report.LinkStudy(results, samples[0].Design(), netio.Summarize(samples...), f.provenance).Write(out)
		case netio.JSON:
			return netio.WriteJSON(out, struct {
				Methods []eval.LinkResult `json:"methods"`
				notes
			}{results, s.notes})
		case netio.Aligned:
			return writeLinkMeans(out, results)
		}
		return writeLinkRuns(out, a.resultFormat(), results)
	}, f.curves, func(out io.Writer) error { return writeCurves(out, formatByName(f.curves), results) })
}

func writeLinkMeans(out io.Writer, results []eval.LinkResult) error {
	var rows [][]any
	for _, r := range results {
		row := []any{r.Method, len(r.Runs), r.AUC, r.AveragePrecision, r.PrecisionAtK, r.BaseRate}
		if e := r.StandardError; e != nil {
			for i, standardError := range []float64{e.AUC, e.AveragePrecision, e.PrecisionAtK} {
				row[2+i] = fmt.Sprintf("%.3g ± %.2g", row[2+i], standardError)
			}
		}
		rows = append(rows, row)
	}
	columns := []string{"method", "repeats", "ROC AUC", "average precision", fmt.Sprint("precision at ", results[0].K),
		"base rate"}
	return netio.WriteTable(out, netio.Aligned, netio.Table{Columns: columns}, rows)
}

func writeLinkRuns(out io.Writer, format netio.Format, results []eval.LinkResult) error {
	var rows [][]any
	for _, result := range results {
		for _, r := range result.Runs {
			rows = append(rows, []any{result.Method, r.Repeat, r.AUC, r.AveragePrecision, r.PrecisionAtK, result.K,
				r.BaseRate})
		}
	}
	columns := []string{"method", "repeat", "auc", "average_precision", "precision_at_k", "k", "base_rate"}
	return netio.WriteTable(out, format, netio.Table{Columns: columns}, rows)
}

func writeCurves(out io.Writer, format netio.Format, results []eval.LinkResult) error {
	var rows [][]any
	for _, result := range results {
		for _, point := range result.Curve {
			rows = append(rows, []any{result.Method, point.Recall, point.FalsePositiveRate, point.Precision})
		}
	}
	return netio.WriteTable(out, format, netio.Table{Columns: []string{"method", "recall", "false_positive_rate",
		"precision"}, Name: "points"}, rows)
}
