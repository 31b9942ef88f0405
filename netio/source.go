package netio

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Source names the files of a sample and says how it was drawn. A path may be "-" for
// standard input, and may end in #SHEET for a workbook. Its fields match the command's flags.
type Source struct {
	// Ties is a file of ties, or a folder (a sample's, or a survey tool's export), which supplies the rest.
	Ties string
	// Design is how the ties were sampled; nil means design.Ego.
	Design sample.Design
	// Sampled is a file that lists the sampled nodes.
	Sampled string
	// SampledFromSource takes the sampled nodes from the first column of Ties instead.
	SampledFromSource bool

	// Nodes is a roster of the whole population: a column of ids, then attributes.
	Nodes string
	// Population is the number of nodes, over all groups, where there is no roster.
	Population int
	// Rate is the sampled share of the nodes, from which the population follows,
	// or for the incident design that of the ties.
	Rate float64

	// Layout is one of Layouts; "" has it recognised.
	Layout string
	// Columns name or number the source and the targets of Ties, where its header does not say. A name may end in *.
	Columns []string
	// IDColumn names the column of ids in the lists that have it.
	IDColumn string
	// Relation picks among several relations: it names columns in which 0 means no tie, questions of a wide table,
	// or values of a column of relations, parted by commas. AllRelations joins them.
	Relation string
	// Where keeps the rows of Ties that meet conditions such as "wave=1" or "weight>0".
	Where []string
	// Ignore names columns that say nothing on which rows are ties or who answered. A name may end in *.
	Ignore []string
	// SampledColumn names the column that marks respondents, as "COLUMN" for yes and no or as "COLUMN=VALUE".
	SampledColumn string
	// Aliases is a file of spellings and the ids that they stand for.
	Aliases string
	// DropOutside leaves out ids that are not on the roster, where they would be an error.
	DropOutside bool
	// Encoding names the files' encoding, such as "windows-1252". Without it a
	// byte order mark is followed, and other bytes are kept as they are.
	Encoding string

	// Group is the column that says which network a row belongs to, or NoGroup.
	Group string
	// Missing lists more codes for nobody. RealIDs lists ids that look like such codes but are not.
	Missing, RealIDs []string
	// Refused lists the codes of a refusal, or is NoRefusals. Whoever has only these is no respondent.
	Refused []string
	// Mutual counts a tie only if both ends name each other. Directed takes the nominations themselves as the ties.
	// EitherEnd asks for the default, in which one nomination makes a tie, where a folder has another rule.
	Mutual, Directed, EitherEnd bool
	// Symmetrised says that nominations were merged into ties without direction.
	Symmetrised bool
	// Anonymous says that alters are not identified across respondents.
	Anonymous bool
	// Response says who answered.
	Response sample.Response
	// Mode is the attribute that parts a two-mode network. Attributes are those that models may use; nil means all.
	Mode       string
	Attributes []string
	// ReportingRate is the chance that a respondent names a given tie, or sample.EstimateRate.
	ReportingRate float64
	// MaxNominations is the most that a respondent could name; 0 means no cap.
	MaxNominations int
	// Total and Weights are the columns with each respondent's number of ties in all, and sampling weight.
	Total, Weights string
	// Strata and Clusters are the columns with each respondent's stratum and cluster.
	Strata, Clusters string
	// WalkID is the column that tells several walks apart.
	WalkID string
	// KnownTies takes ties between two non-egos as known, where they would be an error.
	KnownTies bool
	// AlterID is the column that identifies alters across respondents.
	AlterID string
	// AlterTies is a file of the ties that respondents reported among their anonymous alters.
	AlterTies string

	// CountsOnly says that of anonymous alters only the numbers will be used, so that their ties need not be chosen.
	CountsOnly bool

	// Frames are tables in memory, which stand for the files at their paths.
	Frames map[string]*Frame
	// Stdin stands in for os.Stdin.
	Stdin io.Reader

	fromFolder bool
	// nominations says that a folder's ties run from those who answered.
	nominations bool
	origin      string
	// partialRoster says that Nodes is a folder's, which cannot list nodes that have no id.
	partialRoster bool
	// export is set for the folder of a survey tool.
	export *export
	// relationUsed says that Relation chose among its files.
	relationUsed bool
}

// NoGroup as Source.Group says that a column such as village does not part the file into networks.
const NoGroup = "none"

// The layouts of a table of ties.
const (
	EdgeLayout   = "edges"
	WideLayout   = "wide"
	TicksLayout  = "ticks"
	MatrixLayout = "matrix"
)

// Layouts lists them.
func Layouts() []string { return []string{EdgeLayout, WideLayout, TicksLayout, MatrixLayout} }

// usagef returns a fault in the Source itself, not in a file.
func usagef(format string, args ...any) error { return run.OptionErrorf("", format, args...) }

func (src *Source) grouped() bool { return src.Group != "" && !strings.EqualFold(src.Group, NoGroup) }

// mostNodes is far above the size of any population.
const mostNodes = 1e12

// check finds the faults that show before any file is read.
func (src *Source) check() error {
	fromStdin := 0
	for _, path := range src.paths() {
		fromStdin += indicator(path == "-")
	}
	if err := sample.CheckRate(src.Rate); err != nil && src.Rate != 0 {
		return err
	}
	switch {
	case fromStdin > 1:
		return usagef("only one file can come from standard input")
	case src.Population < 0 || src.Population > mostNodes:
		return usagef("`population` is %d; give the number of nodes in the whole network, up to %s",
			src.Population, comma(mostNodes))
	case src.Layout != "" && !slices.Contains(Layouts(), src.Layout):
		return usagef("unknown layout %q; use one of %s", src.Layout, strings.Join(Layouts(), ", "))
	case (src.Sampled != "" || src.SampledColumn != "") && src.SampledFromSource:
		return usagef("give `sampled` or `sampled-column`, or `sampled-from-source`, not both")
	case !(src.ReportingRate >= 0 && src.ReportingRate <= 1) && src.ReportingRate != sample.EstimateRate:
		return usagef("the reporting rate %v is outside (0, 1]; give the chance that a tie is named, such as 0.8",
			src.ReportingRate)
	case src.MaxNominations < 0:
		return usagef("the cap of %d nominations is negative", src.MaxNominations)
	case src.Directed && (src.Mutual || src.Symmetrised):
		return usagef("`ties=directed` needs nominations with their direction; leave out `symmetrised` and `ties=both`")
	case src.Anonymous && src.AlterID != "":
		return usagef("`alter-id` identifies alters and `anonymous` says that nothing does; give one of them")
	}
	return src.checkDesign()
}

// checkDesign finds the options that the design needs, or has no use for.
func (src *Source) checkDesign() error {
	traits, name := src.Design.Traits(), src.Design.Name()
	switch {
	case traits.NeedsRate && src.Rate == 0:
		return usagef("the %s design needs the share of the ties that were drawn; give `rate`", name)
	case src.isWalk() && src.Nodes == "":
		return usagef("a walk shows a node's degree only if the crawl recorded it; " +
			"give `nodes=FILE` with the columns id and degree")
	case src.isWalk() && src.grouped():
		return usagef("a walk stays in one network; leave `group` out")
	}
	asksRespondents := traits.Egocentric || traits.Referrals
	for _, option := range []struct {
		name          string
		given, usable bool
	}{
		{"sampled", src.Sampled != "", traits.ListsNodes},
		{"sampled-column", src.SampledColumn != "", traits.ListsNodes},
		{"sampled-from-source", src.SampledFromSource, asksRespondents},
		{"total", src.Total != "", asksRespondents},
		{"max-nominations", src.MaxNominations > 0, asksRespondents},
		{"weights", src.Weights != "", traits.Egocentric},
		{"strata", src.Strata != "", traits.Egocentric},
		{"clusters", src.Clusters != "", traits.Egocentric},
		{"reporting-rate", src.ReportingRate != 0, traits.Egocentric},
		{"known-ties", src.KnownTies, traits.Egocentric},
		{"alter-ties", src.AlterTies != "", traits.Egocentric},
		{"anonymous", src.Anonymous, traits.Egocentric},
		{"symmetrised", src.Symmetrised, traits.Egocentric || traits.Census},
		{"ties=both", src.Mutual, traits.Egocentric || traits.Census || src.Design == design.Induced},
		{"walk-id", src.WalkID != "", src.isWalk() || traits.Adaptive && traits.Egocentric},
	} {
		if option.given && !option.usable {
			return usagef("`%s` does not apply to the %s design; leave it out, or give another `design`", option.name, name)
		}
	}
	return nil
}

func (src *Source) isWalk() bool { return src.Design.Traits().Steps && !src.Design.Traits().Referrals }

func (src *Source) tieRule() sample.TieRule {
	switch {
	case src.Directed:
		return sample.Directed
	case src.Mutual:
		return sample.Both
	}
	return sample.Either
}

var errNoSampled = usagef("a list of ties does not show who was asked, nor who named nobody; give `sampled=FILE` or " +
	"`sampled-column`, or `sampled-from-source` if everyone asked is in the first column, " +
	"or `design=whole` for a complete network")

func (src *Source) knowsPopulation() bool {
	traits := src.Design.Traits()
	return src.Nodes != "" || src.Population != 0 || traits.Census || src.Rate != 0 && traits.ListsNodes
}

func (src *Source) errNoPopulation(ids int) error {
	ways := "`nodes=ROSTER` or `population=N`"
	if src.Design.Traits().ListsNodes {
		ways = "`nodes=ROSTER`, `population=N` or `rate`"
	}
	return usagef("the size of the population is not known, and the %d ids seen would understate it "+
		"unless they are everyone; give %s", ids, ways)
}

// population settles the number of nodes from the ids listed and the count sampled.
func (src *Source) population(ids, sampled int) (int, error) {
	population := src.Population
	switch {
	case (src.partialRoster || src.Design.Traits().EstimatesPopulation) && population > ids:
	case src.Nodes != "" && population != 0 && population != ids:
		return 0, fmt.Errorf("the population is given as %d, but the roster %s lists %d nodes; correct one of them",
			population, src.Nodes, ids)
	case src.Nodes != "" || population == 0 && src.Design.Traits().Census:
		population = ids
	case population != 0 && population < ids:
		return 0, fmt.Errorf("the population is given as %d, but the files hold %d different ids; "+
			"give the size of the whole network, over all groups, or look for misspelt ids", population, ids)
	}
	if !src.Design.Traits().ListsNodes {
		return population, nil
	}
	population, err := sample.SettlePopulation(population, sampled, src.Rate)
	if err == nil && population < ids {
		err = fmt.Errorf("%d sampled nodes at a rate of %v make a population of %d, but the files hold %d different "+
			"ids; correct the rate, or give `population`", sampled, src.Rate, population, ids)
	}
	return population, err
}

func (src *Source) paths() []string {
	return []string{src.Ties, src.Sampled, src.Nodes, src.AlterTies, src.Aliases}
}

// Files returns every file that reading the Source may open, and "" for those not given.
func (src *Source) Files() (paths []string) {
	for _, path := range src.paths() {
		file, _ := splitSheet(path)
		if paths = append(paths, file); file == "" {
			continue
		}
		if _, err := os.Stat(filepath.Join(file, designFile)); err == nil {
			paths = append(paths, FolderFiles(file)...)
		} else if info, err := os.Stat(file); err != nil || info.IsDir() {
			paths = append(paths, members(file)...)
		}
	}
	return paths
}
