// Package method holds the link prediction methods and the table of their names.
package method

import (
	"fmt"
	"strings"
	"time"

	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/auto"
)

// Options are the settings that can be given along with a method's name.
type Options struct {
	// Rank fixes the rank of a method that has one; 0 has it chosen.
	Rank int
	// IgnoreAttributes keeps the default method from using the roster's attributes.
	IgnoreAttributes bool
	// TimeLimit is the budget of an iterative method; 0 means DefaultTimeLimit.
	TimeLimit time.Duration
}

// Entry describes one method.
type Entry struct {
	Name string
	// About says what the method suits and what it costs.
	About string
	// HasRank says that the method uses Options.Rank.
	HasRank bool
	New     func(Options) link.Method
}

// Auto is the default method.
type Auto = auto.Method

// Default names the method used when none is chosen.
const Default = "auto"

// Table lists every method.
func Table() []Entry {
	return []Entry{
		{"auto", "boosted trees trained by hiding egos; calibrated, uses attributes; time about linear in the ties", false,
			func(o Options) link.Method { return Auto{IgnoreAttributes: o.IgnoreAttributes} }},
		{"se", "subspace estimation; suits dense networks of low rank; time linear in the ties", true,
			func(o Options) link.Method { return SE{Rank: o.Rank} }},
		{"ra", "resource allocation: shared egos weighted by 1/degree; the best simple index; instant", false, fixed(ResourceAllocation)},
		{"cn", "common neighbours: the number of shared egos; instant", false, fixed(CommonNeighbours)},
		{"aa", "Adamic-Adar: shared egos weighted by 1/log degree; instant", false, fixed(AdamicAdar)},
		{"jaccard", "shared egos over the egos that named either node; instant", false, fixed(Jaccard)},
		{"dp", "degree product: suits networks ruled by hubs; instant", false, fixed(DegreeProduct{})},
		{"l3", "paths of length three; the simple index for two modes; time nodes²", false, fixed(ThreeSteps{})},
		{"returned", "returns every nomination; the simple remedy for directed ties; time nodes²", false, fixed(Returned{})},
		{"cur", "subspace estimation without the rank limit; overfits; time egos³, memory nodes²", false, fixed(CUR{})},
		{"ns", "neighbourhood smoothing; suits high sampling rates; memory nodes²", false, fixed(NS{})},
		{"mc", "nuclear-norm matrix completion; suits dense networks; time nodes³, memory nodes²", false,
			func(o Options) link.Method { return MC{TimeLimit: o.TimeLimit} }},
		{"usvt", "universal singular value thresholding; finds nothing in sparse networks; time linear in the ties", false, fixed(USVT{})},
		{"sbm", "stochastic block model; suits clear communities; time linear in the ties", true,
			func(o Options) link.Method { return SBM{Blocks: o.Rank} }},
		{"ergm", "exponential random graph model of edges and GWESP; may degenerate; memory nodes²", false,
			func(o Options) link.Method { return ERGM{TimeLimit: o.TimeLimit} }},
		{"rdpg", "Bayesian probit model with latent positions; time egos × nodes a sweep, memory nodes²", true,
			func(o Options) link.Method { return RDPG{Rank: o.Rank, TimeLimit: o.TimeLimit} }},
		{"topo", "random forest on 41 topological features; time nodes × ties, memory nodes²", false, fixed(Topo{})},
		{"setopo", "topo with the se score as a 42nd feature", false, fixed(Topo{WithSE: true})},
		{"oracle", "the true probabilities, for a sample of a folder made by generate", false, fixed(Oracle{})},
	}
}

func fixed(method link.Method) func(Options) link.Method {
	return func(Options) link.Method { return method }
}

// longNames are other names that people use.
var longNames = map[string]string{
	"resource-allocation": "ra", "common-neighbours": "cn", "common-neighbors": "cn",
	"adamic-adar": "aa", "degree-product": "dp", "preferential-attachment": "dp",
}

// Find returns the entry with the given name, in any letter case.
func Find(name string) (Entry, error) {
	var names []string
	for _, entry := range Table() {
		if strings.EqualFold(entry.Name, name) || entry.Name == longNames[strings.ToLower(name)] {
			return entry, nil
		}
		names = append(names, entry.Name)
	}
	return Entry{}, fmt.Errorf("unknown method %q; use one of %s", name, strings.Join(names, ", "))
}
