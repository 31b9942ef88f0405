package cli

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

const sampleHelp = `SAMPLE is a folder made by "unsample sample", or a file of ties ("-" for standard
input). A file of ties does not show who was asked or how many people there are, so
add --sampled, and one of --nodes, --population and --rate. Files are delimited
text, plain or gzip. Ids are text: 007 is not 7.`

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
	design string
}

// addFileFlags adds the flags that any network's files may need.
func (f *sourceFlags) addFileFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.Nodes, "nodes", "", "roster `file` of the whole population: an id column, then attributes")
	flags.IntVar(&f.Population, "population", 0, "number of nodes in the whole network")
	flags.StringSliceVar(&f.Columns, "columns", nil, "`source,target` columns of the ties, by name or number, where the header leaves doubt")
	flags.StringVar(&f.Encoding, "encoding", "", "encoding of the files, such as windows-1252 (default: UTF-8, or as a byte order mark says)")
}

func (f *sourceFlags) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.design, "design", "", "how the ties were sampled: "+strings.Join(sample.Designs(), ", ")+" (default ego)")
	flags.StringVar(&f.Sampled, "sampled", "", "`file` that lists the sampled nodes, those who named nobody included")
	flags.BoolVar(&f.SampledFromSource, "sampled-from-source", false, "take the sampled nodes from the first column of the ties")
	flags.Float64Var(&f.Rate, "rate", 0, "sampled share, in (0, 1]")
	f.addFileFlags(command)
}

// settle checks the flags and takes the path of the ties.
func (f *sourceFlags) settle(command *cobra.Command, path string) (err error) {
	f.Ties = path
	if f.design != "" {
		if f.Design, err = sample.ParseDesign(f.design); err != nil {
			return asUsage(err)
		}
	}
	if rate, err := command.Flags().GetFloat64("rate"); err == nil && command.Flags().Changed("rate") {
		if err := sample.CheckRate(rate); err != nil {
			return asUsage(err)
		}
	}
	return checkPositive(command, "population")
}

// paths returns every file that the source may read.
func (f *sourceFlags) paths() []string {
	return append(netio.FolderFiles(f.Ties), f.Ties, f.Sampled, f.Nodes)
}

// load reads a sample and says what it holds.
func (a *app) load(ctx context.Context, f *sourceFlags) (*sample.Sample, error) {
	f.Stdin = a.stdin
	s, err := netio.Load(ctx, f.Source, a.env)
	if err != nil {
		return nil, err
	}
	if s.Graph.Ties() > 1<<20 {
		debug.FreeOSMemory() // the parsed rows are twice the size of the graph
	}
	a.console.sayf("Read %s.", describe(s))
	return s, nil
}

func describe(s *sample.Sample) string {
	ties, nodes := count(s.Graph.Ties())+" ties", count(s.Population)+" nodes"
	switch sampled := count(len(s.Sampled)); s.Design {
	case sample.Whole:
		return "a whole network of " + nodes + " and " + ties
	case sample.Snowball:
		return ties + " around " + sampled + " seeds among " + nodes
	case sample.Induced:
		return ties + " among " + sampled + " of " + nodes
	case sample.Incident:
		return fmt.Sprintf("%s drawn at rate %v among %s", ties, s.Rate(), nodes)
	case sample.Walk:
		return "a walk of " + count(len(s.Steps)) + " steps among " + nodes
	default:
		return ties + " of " + sampled + " egos among " + nodes
	}
}
