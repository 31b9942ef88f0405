package netio

import (
	"fmt"
	"io"

	"github.com/unsample/unsample/sample"
)

// Source names the files of a sample and says how it was drawn. A path may be
// "-" for standard input. Its fields match the command's flags.
type Source struct {
	// Ties is a file of ties, or a sample folder, which supplies the rest.
	Ties string
	// Design is how the ties were sampled; "" means sample.Ego.
	Design sample.Design
	// Sampled is a file that lists the sampled nodes.
	Sampled string
	// SampledFromSource takes the sampled nodes from the first column of Ties instead.
	SampledFromSource bool

	// Nodes is a roster of the whole population: a column of ids, then attributes.
	Nodes string
	// Population is the number of nodes, where there is no roster.
	Population int
	// Rate is the sampled share of the nodes, from which the population follows,
	// or for the incident design that of the ties.
	Rate float64

	// Columns name or number the source and target columns of Ties, where its header leaves doubt.
	Columns []string
	// Encoding names the files' encoding, such as "windows-1252". Without it a
	// byte order mark is followed, and other bytes are kept as they are.
	Encoding string
	// Stdin stands in for os.Stdin.
	Stdin io.Reader

	fromFolder bool
	origin     string
	// partialRoster says that Nodes is a folder's, which cannot list nodes that have no id.
	partialRoster bool
}

// UsageError is a fault in the Source itself, not in a file.
type UsageError struct{ error }

func usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

func (src *Source) check() error {
	fromStdin := 0
	for _, path := range []string{src.Ties, src.Sampled, src.Nodes} {
		if path == "-" {
			fromStdin++
		}
	}
	if _, err := sample.ParseDesign(string(src.Design)); err != nil {
		return UsageError{err}
	}
	if err := sample.CheckRate(src.Rate); err != nil && src.Rate != 0 {
		return UsageError{err}
	}
	listed := src.Sampled != "" || src.SampledFromSource
	switch {
	case fromStdin > 1:
		return usagef("only one file can come from standard input")
	case src.Population < 0:
		return usagef("the population %d is negative; give the number of nodes in the whole network", src.Population)
	case src.Sampled != "" && src.SampledFromSource:
		return usagef("give --sampled or --sampled-from-source, not both")
	case !src.Design.DrawsNodes() && listed:
		return usagef("the design %s has no list of sampled nodes; leave it out, or give another --design", src.Design)
	case src.Design == sample.Whole:
		return nil
	case src.Design == sample.Incident && src.Rate == 0:
		return usagef("the incident design needs the share of the ties that were drawn; give --rate")
	case src.Design == sample.Walk && src.Nodes == "":
		return usagef("a walk shows a node's degree only if the crawl recorded it; give --nodes FILE with the columns id and degree")
	case !src.Design.DrawsNodes():
		if src.Nodes == "" && src.Population == 0 {
			return usagef("the size of the population is not known, and the ids seen would understate it; give --nodes ROSTER or --population N")
		}
	case src.SampledFromSource && src.Design != sample.Ego:
		return usagef("the first column does not show the sampled nodes of the %s design; give --sampled FILE", src.Design)
	case !listed:
		return usagef("a list of ties does not show who was asked, nor who named nobody; give --sampled FILE, or --sampled-from-source if everyone asked is in the first column")
	case src.Nodes == "" && src.Population == 0 && src.Rate == 0:
		return usagef("the size of the population is not known, and the ids seen would understate it; give --nodes ROSTER, --population N or --rate")
	}
	return nil
}

// population settles the number of nodes from the ids listed and the count sampled.
func (src *Source) population(ids, sampled int) (int, error) {
	population := src.Population
	switch {
	case (src.partialRoster || src.Design == sample.Walk) && population > ids:
	case src.Nodes != "" && population != 0 && population != ids:
		return 0, fmt.Errorf("the population is given as %d, but the roster %s lists %d nodes; correct one of them", population, src.Nodes, ids)
	case src.Nodes != "" || population == 0 && src.Design == sample.Whole:
		population = ids
	case population != 0 && population < ids:
		return 0, fmt.Errorf("the population is given as %d, but the files hold %d different ids; give the size of the whole network, or look for misspelt ids", population, ids)
	}
	if !src.Design.DrawsNodes() {
		return population, nil
	}
	population, err := sample.SettlePopulation(population, sampled, src.Rate)
	if err == nil && population < ids {
		err = fmt.Errorf("%d sampled nodes at a rate of %v make a population of %d, but the files hold %d different ids; correct the rate, or give --population", sampled, src.Rate, population, ids)
	}
	return population, err
}
