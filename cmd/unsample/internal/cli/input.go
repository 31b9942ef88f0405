package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

const sampleHelp = `SAMPLE is a file of ties ("-" for standard input), a folder made by "unsample sample", the
export of egor, EgoWeb or Network Canvas, or a folder with a file for each --group. A list
of ties does not show who was asked or how many people there are, so add --sampled, and one
of --nodes, --population and --rate.
Ids are text: 007 is not 7. "unsample check --help" lists the formats.`

// designsHelp lists the designs, and what the file of ties holds under each.
var designsHelp = func() string {
	help := "Designs, and what the file of ties holds:"
	for _, d := range design.Table() {
		holds := run.Respell(d.Traits().Holds, func(name, value string) string {
			return strings.TrimSpace("--" + name + " " + value)
		})
		help += fmt.Sprintf("\n  %-9s %s", d.Name(), holds)
	}
	return help
}()

// sourceFlags are the flags that name a sample.
type sourceFlags struct {
	netio.Source
	design, ties, walk, response, reportingRate, outside string
}

// addFileFlags adds the flags that any network's files may need.
func (f *sourceFlags) addFileFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.Nodes, "nodes", "", "roster `file` of the whole population: an id column, then attributes")
	flags.IntVar(&f.Population, "population", 0, "number of nodes in the whole network, over all groups")
	flags.StringVar(&f.Group, "group", "",
		"`column` that parts the file into networks, such as village; ids may restart in each")
	flags.StringSliceVar(&f.Missing, "missing", nil,
		"`codes` that stand for nobody, such as 0,-99 (blanks and NA always do)")
	flags.StringSliceVar(&f.RealIDs, "real-ids", nil, "`ids` that look like such codes but are people")
	flags.StringVar(&f.ties, "ties", "either", "what a tie is: either end's nomination, both ends', or directed")
	flags.StringVar(&f.Mode, "mode", "", "roster `column` that parts a two-mode network")
	flags.StringSliceVar(&f.Attributes, "attributes", nil, "roster `columns` that models may use (default: all)")
	flags.StringVar(&f.Layout, "layout", "", "edges, wide, ticks or matrix (default: recognised)")
	flags.StringSliceVar(&f.Columns, "columns", nil,
		"`source,target` columns, or id,friend*, by name or number, where the header does not say")
	flags.StringVar(&f.IDColumn, "id-column", "", "`column` of ids in the roster and the list of sampled nodes")
	flags.StringVar(&f.Relation, "relation", "",
		"`name` of one of several relations or questions, or of a column in which 0 means no tie; all joins them")
	flags.StringArrayVar(&f.Where, "where", nil,
		"keep the rows of ties that meet a `condition` such as wave=1 or 'weight>0'; may be repeated")
	flags.StringSliceVar(&f.Ignore, "ignore", nil, "`columns` that say nothing on which rows are ties or who answered")
	flags.StringVar(&f.Aliases, "aliases", "",
		"`file` of spellings and the ids that they stand for, as check --unmatched writes it")
	flags.StringVar(&f.outside, "outside", "stop", "what to do with ids that are not on the roster: stop or drop")
	flags.StringVar(&f.Encoding, "encoding", "",
		"encoding of the files, such as windows-1252 (default: UTF-8, or as a byte order mark says)")
	complete(command, "ties", "either", "both", "directed")
	complete(command, "outside", "stop", "drop")
	complete(command, "layout", netio.Layouts()...)
}

func (f *sourceFlags) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.design, "design", "", "how the ties were sampled: "+strings.Join(design.Names(),
		", ")+" (default ego)")
	flags.StringVar(&f.Sampled, "sampled", "", "`file` that lists the sampled nodes, those who named nobody included")
	flags.StringVar(&f.SampledColumn, "sampled-column", "",
		"roster `column` that marks the respondents with 1 or yes, or COLUMN=VALUE")
	flags.StringSliceVar(&f.Refused, "refused", nil,
		"`codes` of a refusal: a row with only these is a non-respondent; or none")
	flags.BoolVar(&f.SampledFromSource, "sampled-from-source", false,
		"take the sampled nodes from the first column of the ties")
	flags.Float64Var(&f.Rate, "rate", 0, "sampled share, in (0, 1]")
	f.addFileFlags(command)
	flags.StringVar(&f.response, "response", "",
		"random, or degree if answering may depend on degree and attributes (default: degree, unless drawn or weighted)")
	flags.BoolVar(&f.Symmetrised, "symmetrised", false, "nominations were merged into ties without direction")
	flags.StringVar(&f.reportingRate, "reporting-rate", "",
		"`chance` that a respondent names a given tie, or estimate; adds the ties that neither end reported")
	flags.IntVar(&f.MaxNominations, "max-nominations", 0, "the most people that a respondent could name")
	flags.StringVar(&f.Total, "total", "", "`column` with each respondent's number of ties in all")
	flags.StringVar(&f.Weights, "weights", "", "`column` with each respondent's sampling weight")
	flags.StringVar(&f.Strata, "strata", "", "`column` with the stratum within which each respondent was drawn")
	flags.StringVar(&f.Clusters, "clusters", "", "`column` with the cluster in which each respondent was drawn")
	flags.BoolVar(&f.KnownTies, "known-ties", false, "take ties between two unsampled nodes as known")
	flags.BoolVar(&f.Anonymous, "anonymous", false, "alters are not identified across respondents")
	flags.StringVar(&f.AlterID, "alter-id", "", "`column` that identifies alters across respondents")
	flags.StringVar(&f.AlterTies, "alter-ties", "", "`file` of the ties among each respondent's anonymous alters")
	flags.StringVar(&f.walk, "walk", "", "`kind` of walk: simple, or mh for Metropolis-Hastings (default simple)")
	flags.StringVar(&f.WalkID, "walk-id", "", "`column` that tells several walks apart")
	complete(command, "design", design.Names()...)
	complete(command, "response", "random", "degree")
	complete(command, "walk", design.WalkKinds()...)
}

// settle checks the flags and takes the path of the ties.
func (f *sourceFlags) settle(command *cobra.Command, path string) (err error) {
	f.Ties, f.CountsOnly = path, command.Name() == "degrees"
	if f.DropOutside = strings.EqualFold(f.outside, "drop"); !f.DropOutside && !strings.EqualFold(f.outside, "stop") {
		return usagef("--outside is %q; give stop or drop", f.outside)
	}
	rule, ruleErr := sample.ParseTieRule(f.ties)
	f.Mutual, f.Directed = rule == sample.Both, rule == sample.Directed
	f.EitherEnd = rule == sample.Either && command.Flags().Changed("ties")
	f.Response, err = sample.ParseResponse(f.response)
	return cmp.Or(ruleErr, err, f.settleDesign(), f.settleRates(command),
		checkPositive(command, "population", "max-nominations"), checkCounts(command))
}

func (f *sourceFlags) settleDesign() (err error) {
	if f.design != "" {
		f.Design, err = design.Find(f.design)
	}
	if f.walk != "" && err == nil {
		f.Design, err = design.WalkOfKind(cmp.Or(f.Design, design.Walk), f.walk)
	}
	return err
}

func (f *sourceFlags) settleRates(command *cobra.Command) error {
	if strings.EqualFold(f.reportingRate, "estimate") {
		f.ReportingRate = sample.EstimateRate
	} else if f.reportingRate != "" {
		f.ReportingRate, _ = strconv.ParseFloat(f.reportingRate, 64) // anything else reads as 0
		if sample.CheckRate(f.ReportingRate) != nil {
			return usagef("the reporting rate %s is outside (0, 1]; give the chance that a tie is named, or estimate",
				f.reportingRate)
		}
	}
	if rate, err := command.Flags().GetFloat64("rate"); err == nil && command.Flags().Changed("rate") {
		return sample.CheckRate(rate)
	}
	return nil
}

// checkCounts refuses, before any work, a count that no machine could work through.
func checkCounts(command *cobra.Command) error {
	for _, limit := range []struct {
		flag string
		most int
	}{{"repeats", 100_000}, {"draws", 100_000}, {"top", math.MaxInt32}, {"per-node", math.MaxInt32}} {
		if value, err := command.Flags().GetInt(limit.flag); err == nil && value > limit.most {
			return usagef("--%s is %d; give at most %s", limit.flag, value, count(limit.most))
		}
	}
	return nil
}

// read reads a survey and says what it holds.
func (a *app) read(ctx context.Context, f *sourceFlags) (*netio.Survey, error) {
	f.Stdin, f.Frames = a.stdin, a.console.host.Frames()
	survey, err := netio.Read(ctx, f.Source, a.env)
	if err != nil {
		return nil, err
	}
	found := &survey.Findings
	a.console.host.Read(found.Schemas)
	if found.Ties > 1<<20 {
		debug.FreeOSMemory() // the parsed rows are twice the size of the graph
	}
	a.console.sayf("Read %s.", found.Summary())
	if found.ReportingRate != nil || found.Reciprocity != nil && *found.Reciprocity > 0 {
		a.console.sayf("%s", found.OnReciprocity())
	}
	return survey, nil
}

func (a *app) load(ctx context.Context, f *sourceFlags) ([]*sample.Sample, error) {
	survey, err := a.read(ctx, f)
	if err != nil {
		return nil, err
	}
	return survey.Samples, nil
}

func grouped(samples []*sample.Sample) bool { return samples[0].Group() != "" }
