package cli

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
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
epidemic threshold. CSV holds the distribution; --format json holds everything.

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
		err = refuseFlags(command, "does not apply to a histogram; give --population or --rate", "sampled", "sampled-from-source", "nodes", "group", "weights", "total", "max-nominations", "reporting-rate", "ties")
	}
	return method, cmp.Or(err, asUsage(interval.CheckLevel(f.level)), f.source.settle(command, path), checkOutputs(f.source.Files(), output))
}

// observe returns the samples, of which a histogram has only a stand-in, and the degrees that each shows.
func (a *app) observe(ctx context.Context, f *degreesFlags) (samples []*sample.Sample, observed []*degree.Observed, err error) {
	if !f.histogram {
		if samples, err = a.load(ctx, &f.source); err != nil {
			return nil, nil, err
		}
		observed, err = sample.MapGroups(ctx, samples, "counting", a.env, func(g int, _ run.Env) (*degree.Observed, error) { return degree.Observe(samples[g]) })
		return samples, observed, err
	}
	f.source.Stdin, f.source.Frames = a.stdin, a.console.host.Frames()
	counts, err := netio.ReadHistogram(ctx, f.source.Source, degree.MaxDegree, a.env)
	if err != nil {
		return nil, nil, err
	}
	o, err := degree.FromCounts(counts, cmp.Or(f.source.Design, design.Ego), f.source.Rate, f.source.Population)
	return []*sample.Sample{{}}, []*degree.Observed{o}, err
}

// degreesAbout heads the JSON form of the result.
type degreesAbout struct {
	Group             string              `json:"group,omitempty"`
	Method            string              `json:"method"`
	Design            string              `json:"design"`
	Population        int                 `json:"population"`
	Rate              float64             `json:"rate,omitempty"`
	Level             float64             `json:"level"`
	Mean              interval.Estimate   `json:"mean"`
	SecondMoment      interval.Estimate   `json:"second_moment"`
	LargestEigenvalue interval.Estimate   `json:"largest_eigenvalue"`
	EpidemicThreshold interval.Estimate   `json:"epidemic_threshold"`
	EigenvalueBounds  degree.Bounds       `json:"eigenvalue_bounds"`
	ThresholdBounds   [2]interval.Number  `json:"threshold_bounds"`
	Operator          degree.Conditioning `json:"operator"`
	Fit               any                 `json:"fit,omitempty"`
}

func (a *app) degrees(ctx context.Context, command *cobra.Command, path string, f *degreesFlags) error {
	method, err := f.settle(command, path, a.output)
	if err != nil {
		return err
	}
	samples, observed, err := a.observe(ctx, f)
	if err != nil {
		return err
	}
	results, err := degree.EstimateGroups(ctx, samples, observed, degree.Options{Method: method, Level: f.level}, a.env)
	if err != nil {
		return err
	}
	format := a.resultFormat()
	if format != netio.Aligned && !grouped(samples) {
		a.console.sayf("%s", summarizeDegrees(results[0]))
	}
	table := netio.Table{Columns: []string{"degree", "count", "cdf", "cdf_low", "cdf_high"}, Name: "distribution"}
	return a.writeResult(ctx, func(out io.Writer) error {
		switch format {
		case netio.Aligned:
			for g, r := range results {
				if err := plotDegrees(out, samples[g].Group(), observed[g].Counts, r); err != nil {
					return err
				}
			}
			return nil
		case netio.JSON:
			return writeJSONGroups(out, samples, func(out io.Writer, g int) error {
				o, r := observed[g], results[g]
				table.About = degreesAbout{samples[g].Group(), method.Name(), o.Design.Name(), o.Population, o.Rate, f.level, r.Mean, r.SecondMoment, r.LargestEigenvalue, r.EpidemicThreshold,
					r.Bounds, [2]interval.Number{1 / r.Bounds.Stanley, 1 / r.Bounds.RootSecondMoment}, o.Operator().Conditioning(len(r.Counts) - 1), r.Details}
				return writeDistributions(netio.NewTableWriter(out, format, table), samples[g:g+1], results[g:g+1])
			})
		}
		table.Grouped = grouped(samples)
		return writeDistributions(netio.NewTableWriter(out, format, table), samples, results)
	})
}

func summarizeDegrees(r *degree.Result) string {
	return strings.Join([]string{
		"Mean degree:         " + r.Mean.String(),
		"Mean squared degree: " + r.SecondMoment.String(),
		"Largest eigenvalue:  " + r.LargestEigenvalue.String(),
		"Epidemic threshold:  " + r.EpidemicThreshold.String(),
	}, "\n")
}

func writeDistributions(w *netio.TableWriter, samples []*sample.Sample, results []*degree.Result) error {
	for g, r := range results {
		w.Group = samples[g].Group()
		for k, count := range r.Counts {
			share := r.Share(k)
			w.Int(k)
			for _, value := range [4]float64{count, share.Value, share.Low, share.High} {
				w.Float(value)
			}
			if err := w.EndRow(); err != nil {
				return err
			}
		}
	}
	return w.Close()
}
