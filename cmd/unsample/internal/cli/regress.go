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
	"github.com/unsample/unsample/run"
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
	flags.StringArrayVar(&f.data, "data", nil,
		"`file` of further columns, with a row for each node or each group; may be repeated")
	flags.BoolVar(&f.model.NoGroupEffects, "no-group-effects", false, "give all groups one intercept")
	addTransmissibilityFlag(command, &f.model.Transmissibility, "for outbreak_size")
	flags.IntVar(&f.model.Draws, "draws", 0,
		"completed networks to average over (default up to 48, and fewer for a large network)")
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
	return shared(ctx, a, append(f.source.Files(), f.data...), func() (*regression, error) {
		analysis, err := a.analyze(ctx, &f.source, unsample.Options{Level: f.level, Method: chosen})
		if err != nil {
			return nil, err
		}
		env, warnings := a.env.Collect()
		model, err := f.modelWithData(ctx, analysis, env)
		if err != nil {
			return nil, err
		}
		result, err := analysis.Regress(ctx, model)
		if err != nil {
			return nil, err
		}
		result.Warnings = a.console.spell.ofAll(append(warnings.List(), result.Warnings...))
		return &regression{result, f.level, analysis.Assumptions()}, nil
	}, func(r *regression) error {
		a.summariseRegression(r.Result)
		return a.writeResult(ctx, func(out io.Writer) error { return r.write(out, a.resultFormat()) })
	})
}

func (f *regressFlags) modelWithData(ctx context.Context, analysis *unsample.Analysis, env run.Env) (regress.Model, error) {
	model := f.model
	model.Attributes = f.source.Attributes
	samples, err := analysis.Samples(ctx)
	if err != nil {
		return model, err
	}
	for _, path := range f.data {
		data, err := netio.ReadData(ctx, path, samples, f.source.Source, env)
		if err != nil {
			return model, err
		}
		if err := model.AddColumns(data.ByNode, data.ByGroup); err != nil {
			return model, fmt.Errorf("%s: %w", path, err)
		}
	}
	return model, nil
}

// regression is a result with what is printed beside it.
type regression struct {
	*regress.Result
	level       float64
	assumptions []string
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

func (r *regression) write(out io.Writer, format netio.Format) error {
	if format == netio.JSON {
		return netio.WriteJSON(out, r.object())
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

func (r *regression) object() object {
	var coefficients, errors, naive object
	for _, c := range r.Coefficients {
		coefficients = append(coefficients, field{c.Term, c.Estimate})
		errors = append(errors, field{c.Term, interval.Number(c.StandardError)})
		naive = append(naive, field{c.Term, c.Naive})
	}
	return append(object{
		{"formula", r.Formula}, {"level", r.level}, {"unit", r.Unit}, {"n", r.Rows}, {"rows_in_all", r.RowsInAll},
		{"group_effects", r.GroupEffects}, {"clusters", r.Clusters}, {"draws", r.Draws},
		{"instrument_f", interval.Number(r.InstrumentF)},
		{"coefficients", coefficients}, {"standard_errors", errors}, {"naive", naive},
	}, caveats(r.assumptions, r.Warnings)...)
}
