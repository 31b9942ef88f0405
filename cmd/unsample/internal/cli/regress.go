package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/regress"
	"github.com/unsample/unsample/statistic"
)

type regressFlags struct {
	analysisFlags
	model regress.Model
	data  []string
}

func (a *app) regressCommand() *cobra.Command {
	var f regressFlags
	command := &cobra.Command{
		Use:   "regress SAMPLE",
		Short: "Regress an outcome on terms of the network",
		Long: `Fit a linear model by least squares, with intervals that include what was not seen
of the network. The naive estimate, from the ties seen, is printed beside it.

Columns come from the roster or from --data. The rows are nodes, with an effect for
each group and errors clustered by group. They are groups if the outcome has one
value for each, or is mean(COLUMN). peer_mean of the outcome is a peer effect, and
is instrumented. The link model sees only the columns on the formula's right side
and any in --attributes, and never the outcome.

` + termsHelp("Terms of a node:", statistic.NodeTerms()) + "\n" +
			termsHelp("Terms of a group:", statistic.Terms()) + "\n\n" + sampleHelp,
		Example: `  unsample regress sample-dir --data outcomes.csv --formula 'y~age+degree+peer_mean(treated)'
  unsample regress sample-dir --formula 'y~age+peer_mean(y)' --format json
  unsample regress villages-dir --data villages.csv --formula 'takeup~nodes+mean(diffusion,leader)'`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			return a.regress(ctx, command, args[0], &f)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&f.model.Formula, "formula", "", "the `model`, as 'OUTCOME ~ TERM + TERM'")
	flags.StringArrayVar(&f.data, "data", nil, "`file` of further columns, with a row for each node or each group; may be repeated")
	flags.BoolVar(&f.model.NoGroupEffects, "no-group-effects", false, "give all groups one intercept")
	addTransmissibilityFlag(command, &f.model.Transmissibility, "for outbreak_size")
	flags.IntVar(&f.model.Draws, "draws", 0, "completed networks to average over (default 60, and fewer for a large network)")
	f.addFlags(command)
	return command
}

func (a *app) regress(ctx context.Context, command *cobra.Command, path string, f *regressFlags) error {
	if f.model.Formula == "" {
		return usagef("regress needs --formula, such as --formula 'y ~ age + degree'")
	}
	chosen, err := f.chosen(command)
	err = cmp.Or(err, regress.CheckFormula(f.model.Formula), a.settleInputs(command, &f.analysisFlags, path, f.data...))
	if err != nil {
		return err
	}
	return shared(ctx, a, append(f.source.Files(), f.data...), func() (*regress.Result, error) {
		survey, err := a.read(ctx, &f.source)
		if err != nil {
			return nil, err
		}
		model := f.model
		model.Attributes = f.source.Attributes
		env, warnings := a.env.Collect()
		for _, path := range f.data {
			data, err := netio.ReadData(ctx, path, survey.Samples, f.source.Source, env)
			if err != nil {
				return nil, err
			}
			if err := model.AddColumns(data.ByNode, data.ByGroup); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
		survey.Survey.Warnings = append(survey.Survey.Warnings, warnings.List()...)
		return unsample.Analyze(survey.Survey, unsample.Options{Level: f.level, Method: chosen}, a.env).Regress(ctx, model)
	}, func(r *regress.Result) error {
		a.summariseRegression(r)
		return a.writeResult(ctx, func(out io.Writer) error { return a.writeRegression(out, r, f.level) })
	})
}

func (a *app) summariseRegression(r *regress.Result) {
	about := fmt.Sprintf("Regressed on %d of %d %ss", r.Rows, r.RowsInAll, r.Unit)
	if r.GroupEffects {
		about += ", with group effects"
	}
	if r.Clusters > 0 {
		a.console.sayf("%s. Errors are clustered in %d groups.", about, r.Clusters)
	} else {
		a.console.sayf("%s. Errors are robust.", about)
	}
	if a.resultFormat() != netio.Aligned { // which has the naive estimates in a column
		for _, c := range r.Coefficients {
			a.console.sayf("  %s: %s; naive, from the ties seen: %s", c.Term, c.Estimate, c.Naive)
		}
	}
}

func (a *app) writeRegression(out io.Writer, r *regress.Result, level float64) error {
	format := a.resultFormat()
	if format == netio.JSON {
		return netio.WriteJSON(out, a.regressionObject(r, level))
	}
	columns := []string{"term", "estimate", "low", "high"}
	if format == netio.Aligned {
		columns = append(columns, "naive")
	}
	var rows [][]any
	for _, c := range r.Coefficients {
		rows = append(rows, []any{c.Term, c.Value, c.Low, c.High, c.Naive.Value}[:len(columns)])
	}
	return netio.WriteTable(out, format, netio.Table{Columns: columns}, rows)
}

func (a *app) regressionObject(r *regress.Result, level float64) object {
	var coefficients, errors, naive object
	for _, c := range r.Coefficients {
		coefficients = append(coefficients, field{c.Term, c.Estimate})
		errors = append(errors, field{c.Term, interval.Number(c.StandardError)})
		naive = append(naive, field{c.Term, c.Naive})
	}
	return object{
		{"formula", r.Formula}, {"level", level}, {"unit", r.Unit}, {"n", r.Rows}, {"rows_in_all", r.RowsInAll},
		{"group_effects", r.GroupEffects}, {"clusters", r.Clusters}, {"draws", r.Draws},
		{"instrument_f", interval.Number(r.InstrumentF)},
		{"coefficients", coefficients}, {"standard_errors", errors}, {"naive", naive},
		{"warnings", a.console.spell.ofAll(r.Warnings)},
	}
}
