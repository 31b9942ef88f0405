package cli

import (
	"cmp"
	"context"
	"io"

	"github.com/unsample/unsample"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
)

type degreesFlags struct {
	source    sourceFlags
	method    string
	wls       degree.WLS
	level     float64
	histogram bool
}

func (a *app) degreesCommand() *cobra.Command {
	var f degreesFlags
	command := &cobra.Command{
		Use:   "degrees SAMPLE",
		Short: "Estimate the degree distribution and the epidemic threshold",
		Long: `Estimate the degree distribution, its moments, the largest eigenvalue and the
epidemic threshold. CSV holds the distribution; --format json holds everything. A directed
network has a distribution for each direction, and a two-mode one for each mode.

` + sampleHelp + "\n\n" + designsHelp + `

Methods:
  auto     keeps the degrees seen and imputes the rest; has intervals
  wls      penalised weighted least squares (Zhang, Kolaczyk and Spencer 2015)
  naive    Frank's unbiased inverse, which is wild for induced and incident samples
  sample   the observed histogram, uncorrected`,
		Example: `  unsample degrees sample-dir --format json
  unsample degrees crawl.txt.gz --design incident --rate 0.1 --population 2000000
  unsample degrees contacts.csv --histogram --population 50000`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			return a.degrees(ctx, command, args[0], &f)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&f.method, "method", "auto", "one of the methods above")
	complete(command, "method", "auto", "wls", "naive", "sample")
	addLevelFlag(command, &f.level)
	flags.BoolVar(&f.histogram, "histogram", false, "SAMPLE is a table of observed degrees and their counts, not of ties")
	flags.Float64Var(&f.wls.Lambda, "lambda", 0, "wls: the smoothing parameter (default: by Monte Carlo SURE)")
	flags.IntVar(&f.wls.MaxDegree, "max-degree", 0, "wls: the highest degree allowed (default: 1.1 times the sample's guess)")
	f.source.addFlags(command)
	return command
}

func addLevelFlag(command *cobra.Command, level *float64) {
	command.Flags().Float64Var(level, "level", interval.DefaultLevel, "confidence level of the intervals")
}

func (f *degreesFlags) settle(command *cobra.Command, path, output string) (method degree.Method, err error) {
	if method, err = degree.Find(f.method); err != nil {
		return nil, asUsage(err)
	}
	if _, ok := method.(degree.WLS); ok {
		method = f.wls
	} else if err := refuseFlags(command, "applies to --method wls", "lambda", "max-degree"); err != nil {
		return nil, err
	}
	if f.histogram {
		err = refuseFlags(command, "does not apply to a histogram; give --population or --rate",
			"sampled", "sampled-from-source", "nodes", "group", "weights", "strata", "clusters", "total",
			"max-nominations", "reporting-rate", "ties", "mode", "symmetrised", "response")
	}
	return method, cmp.Or(err, asUsage(interval.CheckLevel(f.level)),
		f.source.settle(command, path), checkOutputs(f.source.Files(), output))
}

func (a *app) degrees(ctx context.Context, command *cobra.Command, path string, f *degreesFlags) error {
	method, err := f.settle(command, path, a.output)
	if err != nil {
		return err
	}
	estimate := a.degreesOfSample
	if f.histogram {
		estimate = a.degreesOfHistogram
	}
	r := &degreesResult{method: method, level: f.level}
	if err := estimate(ctx, f, r); err != nil {
		return err
	}
	if a.resultFormat() != netio.Aligned && r.groups[0] == "" {
		a.console.sayf("%s", summarizeDegrees(r.results[0]))
	}
	return a.writeResult(ctx, func(out io.Writer) error { return r.write(out, a.resultFormat()) })
}

func (a *app) degreesOfSample(ctx context.Context, f *degreesFlags, r *degreesResult) error {
	analysis, err := a.analyze(ctx, &f.source, unsample.Options{Level: f.level})
	if err != nil {
		return err
	}
	if r.results, err = analysis.Degrees(ctx, r.method); err != nil {
		return err
	}
	for _, result := range r.results {
		r.groups = append(r.groups, result.Observed.Sample.Group())
	}
	r.assumptions, r.warnings = analysis.Assumptions(), a.warningsOf(analysis)
	return nil
}

func (a *app) degreesOfHistogram(ctx context.Context, f *degreesFlags, r *degreesResult) error {
	f.source.Stdin, f.source.Frames = a.stdin, a.console.host.Frames()
	env, warnings := a.env.Collect()
	counts, err := netio.ReadHistogram(ctx, f.source.Source, degree.MaxDegree, env)
	if err != nil {
		return err
	}
	o, err := degree.FromCounts(counts, cmp.Or(f.source.Design, design.Ego), f.source.Rate, f.source.Population)
	if err != nil {
		return err
	}
	result, err := degree.Estimate(ctx, o, degree.Options{Method: r.method, Level: f.level}, env)
	r.groups, r.results, r.warnings = []string{""}, []*degree.Result{result}, a.console.spell.ofAll(warnings.List())
	return err
}
