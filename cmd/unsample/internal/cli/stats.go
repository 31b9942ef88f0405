package cli

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/statistic"
)

type statsFlags struct {
	analysisFlags
	statistics       []string
	transmissibility float64
	wide, plugIn     bool
	mixing           mixingFlags
}

const empirical = "empirical"

func (a *app) statsCommand() *cobra.Command {
	var f statsFlags
	command := &cobra.Command{
		Use:   "stats SAMPLE",
		Short: "Estimate statistics of the whole network",
		Long: `Estimate the ties, density, triangles, global clustering, eigencentralization and
degree assortativity of the whole network, with intervals. An ego sample supports
them all; other designs give what they can, and a whole network the exact values.

` + termsHelp("--statistics takes all, or a list of:", statistic.Terms()) + `
In mean, X is a roster column or a term of unsample nodes.

--method NAME gives Li et al.'s plug-in estimates under any link method that has
probabilities, and --method empirical their empirical ones. Neither has intervals.
For a referral sample, --method is ` + strings.Join(design.Methods(), " or ") + `.

` + sampleHelp + "\n\n" + designsHelp,
		Example: `  unsample stats sample-dir
  unsample stats ties.csv --sampled respondents.csv --nodes roster.csv --mixing gender --format json
  unsample stats villages-dir --statistics 'path_length,mean(centrality,leader)' --wide
  unsample stats network.csv --design whole --statistics all --transmissibility 0.2`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			return a.stats(ctx, command, args[0], &f)
		}),
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.statistics, "statistics", nil, "the `terms` to estimate, split by commas, or all")
	flags.BoolVar(&f.wide, "wide", false, "give one row for each group, with three columns for each term")
	addTransmissibilityFlag(command, &f.transmissibility, "for outbreak_size")
	f.mixing.add(command)
	flags.BoolVar(&f.plugIn, "plug-in", false, "give plug-in estimates for the default method too")
	f.addFlags(command)
	return command
}

func (f *statsFlags) terms(o statistic.Options) ([]statistic.Statistic, error) {
	o.Transmissibility = f.transmissibility
	return statistic.Parse(strings.Join(f.statistics, ","), o)
}

// baseline reports whether one of Li et al.'s estimators was asked for in place of the default.
func (f *statsFlags) baseline() bool { return f.plugIn || f.method != method.Default && !f.ofDesign() }

// ofDesign reports whether the method is one of the design's own, and no link method.
func (f *statsFlags) ofDesign() bool { return slices.Contains(design.Methods(), f.method) }

// checkTerms finds the faults that show without the sample.
func (f *statsFlags) checkTerms() error {
	terms, err := f.terms(statistic.Options{})
	if err = cmp.Or(statistic.CheckTransmissibility(f.transmissibility), err); err != nil {
		return err
	}
	names, usual := statistic.Names(terms...), statistic.Names(statistic.Default(statistic.Options{})...)
	if f.transmissibility != 0 && !slices.Contains(names, "outbreak_size") {
		return usagef("--transmissibility is for --statistics outbreak_size; add that, or leave it out")
	}
	for _, name := range names {
		if f.baseline() && !slices.Contains(usual, name) {
			return usagef("--method and --plug-in give only %s; leave them out for %s", strings.Join(usual, ", "), name)
		}
	}
	return nil
}

func (a *app) stats(ctx context.Context, command *cobra.Command, path string, f *statsFlags) (err error) {
	options := unsample.Options{Level: f.level}
	if f.method = strings.ToLower(f.method); f.ofDesign() {
		options.DesignMethod = f.method
	} else if f.method != empirical {
		if options.Method, err = f.chosen(command); err != nil {
			return err
		}
	}
	inputsErr := a.settleInputs(command, &f.analysisFlags, path, f.mixing.files()...)
	if err := cmp.Or(f.checkTerms(), f.mixing.check(command), inputsErr); err != nil {
		return err
	}
	return shared(ctx, a, append(f.source.Files(), f.mixing.files()...), func() (*statsResult, error) {
		analysis, err := a.analyze(ctx, &f.source, options)
		if err != nil {
			return nil, err
		}
		return a.estimateStats(ctx, analysis, f)
	}, func(r *statsResult) error {
		return a.writeResult(ctx, func(out io.Writer) error { return r.write(out, a.resultFormat()) })
	})
}

func (a *app) estimateStats(ctx context.Context, analysis *unsample.Analysis, f *statsFlags) (*statsResult, error) {
	samples, err := analysis.Samples(ctx)
	if err != nil {
		return nil, err
	}
	withSize := !samples[0].PopulationKnown() || samples[0].Traits().Referrals
	terms, err := f.terms(statistic.Options{Dyads: samples[0].Dyads(), WithSize: withSize})
	if err = cmp.Or(err, checkColumns(terms, samples)); err != nil {
		return nil, err
	}
	r := &statsResult{samples: samples, method: f.method, level: analysis.Options().Level, wide: f.wide}
	if r.mixing, err = a.mixing(ctx, analysis, &f.mixing, f.source.Source); err != nil {
		return nil, err
	}
	switch {
	case f.method == empirical:
		r.table, err = analysis.Empirical(ctx)
	case f.baseline():
		r.table, err = analysis.PlugIn(ctx)
	default:
		r.table, err = analysis.Estimate(ctx, terms...)
	}
	if len(f.statistics) > 0 {
		r.table = pickColumns(r.table, statistic.Names(terms...))
	}
	for _, row := range r.table.Groups {
		for i := range row {
			row[i].Note = a.console.spell.of(row[i].Note)
		}
	}
	r.assumptions, r.warnings = analysis.Assumptions(), a.warningsOf(analysis)
	return r, err
}

func pickColumns(t unsample.Table, names []string) unsample.Table {
	picked := unsample.Table{Names: names, Groups: make([][]interval.Estimate, len(t.Groups))}
	for g := range t.Groups {
		for _, name := range names {
			picked.Groups[g] = append(picked.Groups[g], t.Get(g, name))
		}
	}
	return picked
}
