package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/cmd/unsample/internal/report"
	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

func (a *app) evaluateDegrees(ctx context.Context, command *cobra.Command, f *evaluateFlags) error {
	if err := refuseFlags(command, "applies to --task links", "rank", "k", "max-pairs", "curves"); err != nil {
		return err
	}
	study := eval.DegreeStudy{Methods: degree.Methods(), Rate: f.source.Rate, Repeats: f.study.Repeats}
	if command.Flags().Changed("method") {
		study.Methods = nil
		for _, name := range f.methods {
			method, err := degree.Find(name)
			if err != nil {
				return asUsage(err)
			}
			study.Methods = append(study.Methods, method)
		}
	}
	for _, d := range design.Table() {
		if !d.Traits().Census && slices.Contains([]sample.Design{nil, design.Whole, d}, f.source.Design) {
			study.Designs = append(study.Designs, d)
		}
	}
	f.source.Design = design.Whole
	return runStudy(ctx, a, &f.source, func(analysis *unsample.Analysis) (*eval.DegreeResults, error) {
		return analysis.EvaluateDegrees(ctx, study)
	}, func(s studied[*eval.DegreeResults]) error { return a.writeDegreeResults(ctx, f, s) })
}

func (a *app) writeDegreeResults(ctx context.Context, f *evaluateFlags, s studied[*eval.DegreeResults]) error {
	results := s.results
	return a.writeResult(ctx, func(out io.Writer) error {
		switch a.resultFormat() {
		case netio.HTML:
			return report.DegreeStudy(results, netio.Summarize(s.samples...), f.provenance).Write(out)
		case netio.JSON:
			return netio.WriteJSON(out, struct {
				*eval.DegreeResults
				notes
			}{results, s.notes})
		case netio.Aligned:
			if err := writeMedians(out, "Median K-S distance from the true degree distribution", results.KS, "%.3g", 1); err != nil {
				return err
			}
			return writeMedians(out, "\nMedian error of the observed network's statistics, "+
				"in percent (for assortativity, in hundredths)", results.Bias, "%+.0f", 100)
		}
		var rows [][]any
		for i, measures := range [][]eval.Measure{results.KS, results.Bias} {
			for _, m := range measures {
				for repeat, value := range m.Runs {
					rows = append(rows, []any{m.Design, []string{"ks", "naive_bias"}[i], m.Name, repeat + 1, float64(value)})
				}
			}
		}
		return netio.WriteTable(out, a.resultFormat(),
			netio.Table{Columns: []string{"design", "measure", "name", "repeat", "value"}}, rows)
	})
}

// writeMedians prints a row for each design, and a column for each name.
func writeMedians(out io.Writer, title string, measures []eval.Measure, format string, scale float64) error {
	columns, rows := eval.Medians(measures, func(value float64) string { return fmt.Sprintf(format, scale*value) })
	if _, err := fmt.Fprintln(out, title); err != nil {
		return err
	}
	return netio.WriteTable(out, netio.Aligned, netio.Table{Columns: columns}, rows)
}
