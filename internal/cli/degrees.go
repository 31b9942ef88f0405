package cli

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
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
		err = refuseFlags(command, "does not apply to a histogram; give --population or --rate", "sampled", "sampled-from-source", "nodes")
	}
	return method, cmp.Or(err, asUsage(interval.CheckLevel(f.level)), f.source.settle(command, path), checkOutputs(f.source.paths(), output))
}

func (a *app) observe(ctx context.Context, f *degreesFlags) (*degree.Observed, error) {
	if !f.histogram {
		s, err := a.load(ctx, &f.source)
		if err != nil {
			return nil, err
		}
		return degree.Observe(s)
	}
	f.source.Stdin = a.stdin
	counts, err := netio.ReadHistogram(ctx, f.source.Source, degree.MaxDegree, a.env)
	if err != nil {
		return nil, err
	}
	return degree.FromCounts(counts, cmp.Or(f.source.Design, sample.Ego), f.source.Rate, f.source.Population)
}

// degreesAbout heads the JSON form of the result.
type degreesAbout struct {
	Method            string               `json:"method"`
	Design            sample.Design        `json:"design"`
	Population        int                  `json:"population"`
	Rate              float64              `json:"rate,omitempty"`
	Level             float64              `json:"level"`
	Mean              interval.Estimate    `json:"mean"`
	SecondMoment      interval.Estimate    `json:"second_moment"`
	LargestEigenvalue interval.Estimate    `json:"largest_eigenvalue"`
	EpidemicThreshold interval.Estimate    `json:"epidemic_threshold"`
	EigenvalueBounds  degree.Bounds        `json:"eigenvalue_bounds"`
	ThresholdBounds   [2]interval.Number   `json:"threshold_bounds"`
	Operator          *degree.Conditioning `json:"operator,omitempty"`
	Fit               any                  `json:"fit,omitempty"`
}

func (a *app) degrees(ctx context.Context, command *cobra.Command, path string, f *degreesFlags) error {
	method, err := f.settle(command, path, a.output)
	if err != nil {
		return err
	}
	o, err := a.observe(ctx, f)
	if err != nil {
		return err
	}
	r, err := degree.Estimate(ctx, o, degree.Options{Method: method, Level: f.level}, a.env)
	if err != nil {
		return err
	}
	summary := strings.Join([]string{
		"Mean degree:         " + r.Mean.String(),
		"Mean squared degree: " + r.SecondMoment.String(),
		"Largest eigenvalue:  " + r.LargestEigenvalue.String(),
		"Epidemic threshold:  " + r.EpidemicThreshold.String(),
	}, "\n")
	format := a.resultFormat()
	about := degreesAbout{method.Name(), o.Design, o.Population, o.Rate, f.level, r.Mean, r.SecondMoment, r.LargestEigenvalue, r.EpidemicThreshold,
		r.Bounds, [2]interval.Number{1 / r.Bounds.Stanley, 1 / r.Bounds.RootSecondMoment}, nil, r.Details}
	if format == netio.JSON {
		conditioning := o.Operator().Conditioning(len(r.Counts) - 1)
		about.Operator = &conditioning
	}
	return a.writeResult(ctx, func(out io.Writer) error {
		if format == netio.Aligned {
			return plotDegrees(out, o.Counts, r.Distribution, summary)
		}
		a.console.sayf("%s", summary)
		w := netio.NewTableWriter(out, format, netio.Table{Columns: []string{"degree", "count", "cdf", "cdf_low", "cdf_high"}, Name: "distribution", About: about})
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
		return w.Close()
	})
}
