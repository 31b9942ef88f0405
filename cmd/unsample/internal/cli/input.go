package cli

import (
	"context"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

const sampleHelp = `SAMPLE is a file of ties ("-" for standard input), a folder made by "unsample sample", or
the export folder of egor, EgoWeb or Network Canvas. A list of ties does not show who was
asked or how many people there are, so add --sampled, and one of --nodes, --population
and --rate. Ids are text: 007 is not 7. "unsample check --help" lists the formats.`

const designsHelp = `Designs, and what the file of ties holds:
  ego       every tie of a sampled node; --sampled lists the egos
  snowball  every tie of a seed or of a seed's neighbour; --sampled lists the seeds
  induced   the ties among the nodes that --sampled lists
  incident  ties drawn at random; needs --rate
  walk      the steps of a random walk, in order; needs a degree column in --nodes
  whole     a complete network`

// sourceFlags are the flags that name a sample.
type sourceFlags struct {
	netio.Source
	design, ties string
}

// addFileFlags adds the flags that any network's files may need.
func (f *sourceFlags) addFileFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.Nodes, "nodes", "", "roster `file` of the whole population: an id column, then attributes")
	flags.IntVar(&f.Population, "population", 0, "number of nodes in the whole network, over all groups")
	flags.StringVar(&f.Group, "group", "", "`column` that parts the file into networks, such as village; ids may restart in each")
	flags.StringSliceVar(&f.Missing, "missing", nil, "`codes` that stand for nobody, such as 0,-99 (blanks and NA always do)")
	flags.StringSliceVar(&f.RealIDs, "real-ids", nil, "`ids` that look like such codes but are people")
	flags.StringVar(&f.ties, "ties", "either", "whose nomination makes a tie: either end's, or both")
	flags.StringVar(&f.Layout, "layout", "", "edges, wide or matrix (default: recognised)")
	flags.StringSliceVar(&f.Columns, "columns", nil, "`source,target` columns, or id,friend*, by name or number, where the header leaves doubt")
	flags.StringVar(&f.IDColumn, "id-column", "", "`column` of ids in the roster and the list of sampled nodes")
	flags.StringVar(&f.Relation, "relation", "", "`column` in which 0 means no tie, or one of the networks in a file")
	flags.StringVar(&f.Encoding, "encoding", "", "encoding of the files, such as windows-1252 (default: UTF-8, or as a byte order mark says)")
	complete(command, "ties", "either", "both")
	complete(command, "layout", netio.Layouts()...)
}

func (f *sourceFlags) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.design, "design", "", "how the ties were sampled: "+strings.Join(design.Names(), ", ")+" (default ego)")
	flags.StringVar(&f.Sampled, "sampled", "", "`file` that lists the sampled nodes, those who named nobody included")
	flags.BoolVar(&f.SampledFromSource, "sampled-from-source", false, "take the sampled nodes from the first column of the ties")
	flags.Float64Var(&f.Rate, "rate", 0, "sampled share, in (0, 1]")
	f.addFileFlags(command)
	flags.Float64Var(&f.ReportingRate, "reporting-rate", 0, "chance that a respondent names a given tie; adds the ties that neither end reported")
	flags.IntVar(&f.MaxNominations, "max-nominations", 0, "the most people that a respondent could name")
	flags.StringVar(&f.Total, "total", "", "`column` with each respondent's number of ties in all")
	flags.StringVar(&f.Weights, "weights", "", "`column` with each respondent's sampling weight (degrees and stats)")
	flags.BoolVar(&f.KnownTies, "known-ties", false, "take ties between two unsampled nodes as known")
	flags.StringVar(&f.AlterID, "alter-id", "", "`column` that identifies alters across respondents")
	flags.StringVar(&f.AlterTies, "alter-ties", "", "`file` of the ties among each respondent's anonymous alters")
	complete(command, "design", design.Names()...)
}

// settle checks the flags and takes the path of the ties.
func (f *sourceFlags) settle(command *cobra.Command, path string) (err error) {
	f.Ties = path
	if f.design != "" {
		if f.Design, err = design.Find(f.design); err != nil {
			return asUsage(err)
		}
	}
	if f.Mutual = strings.EqualFold(f.ties, "both"); !f.Mutual && !strings.EqualFold(f.ties, "either") {
		return usagef("--ties is %q; give either or both", f.ties)
	}
	for _, name := range []string{"rate", "reporting-rate"} {
		if rate, err := command.Flags().GetFloat64(name); err == nil && command.Flags().Changed(name) {
			if err := sample.CheckRate(rate); err != nil {
				return asUsage(err)
			}
		}
	}
	return checkPositive(command, "population", "max-nominations")
}

// read reads a survey and says what it holds.
func (a *app) read(ctx context.Context, f *sourceFlags) (*netio.Survey, error) {
	f.Stdin = a.stdin
	survey, err := netio.Read(ctx, f.Source, a.env)
	if err != nil {
		return nil, err
	}
	found := &survey.Findings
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
