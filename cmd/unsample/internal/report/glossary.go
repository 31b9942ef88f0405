package report

import (
	"cmp"
	"strings"

	"github.com/unsample/unsample/interval"
)

// entry says in plain words what a term of the library is.
type entry struct {
	title, meaning string
	format         format
}

var glossary = map[string]entry{
	"nodes":      {"People", "All people, seen and unseen", asCount},
	"ties":       {"Ties", "All ties, seen and unseen", asCount},
	"density":    {"Density", "The share of all possible ties that exist", asNumber},
	"triangles":  {"Triangles", "Sets of three people who are all tied", asCount},
	"clustering": {"Clustering", "The chance that two contacts of one person are tied", asNumber},
	"eigencentralization": {
		"Eigencentralization", "Near 0 if all are equally central, and near 1 if a few are the centre", asNumber,
	},
	"assortativity": {
		"Assortativity", "Above 0 if people with many ties are tied to each other, and below 0 if to those with few", asNumber,
	},
	"mean_degree":        {"Mean degree", "Ties per person", asNumber},
	"second_moment":      {"Mean squared degree", "Large where a few people have very many ties", asNumber},
	"largest_eigenvalue": {"Largest eigenvalue", "How fast the number of paths grows with their length", asNumber},
	"epidemic_threshold": {
		"Epidemic threshold",
		"An infection persists if its rate of passing along a tie, over the rate of recovery, is above this", asNumber,
	},
	"local_clustering": {
		"Local clustering", "The share of a person's pairs of contacts that are tied, averaged over people", asNumber,
	},
	"path_length":     {"Path length", "The mean number of steps between two people who are connected", asNumber},
	"giant_component": {"Giant component", "The share of people in the largest connected part", asNumber},
	"isolates":        {"Isolates", "The share of people who have no tie", asNumber},
	"modularity": {
		"Modularity", "Near 1 if ties stay within communities, and near 0 if there are none", asNumber,
	},
	"support":     {"Support", "The share of ties whose two ends have a contact in common", asNumber},
	"reciprocity": {"Reciprocity", "The share of ties that are returned", asNumber},
	"transitivity": {
		"Transitivity", "The chance that a person names someone whom their own contact names", asNumber,
	},
	"four_cycle_closure": {"Four-cycle closure", "The chance that the ends of a path of three ties are tied", asNumber},
}

// titles are those of names that need no more words.
var titles = map[string]string{
	"in_degree": "In-degree", "out_degree": "Out-degree", "centrality": "Eigenvector centrality",
	"volz-heckathorn": "Volz-Heckathorn", "successive-sampling": "Successive sampling", "forest-fire": "Forest fire",
}

// optionTitles are those of the methods and designs, which a page follows with the name to type.
var optionTitles = map[string]string{
	"auto": "The default", "se": "Subspace estimation", "ra": "Resource allocation", "cn": "Common neighbours",
	"aa": "Adamic-Adar", "jaccard": "Jaccard index", "dp": "Degree product", "cur": "CUR decomposition",
	"ns": "Neighbourhood smoothing", "mc": "Matrix completion", "usvt": "Singular value thresholding",
	"sbm": "Block model", "ergm": "Exponential random graph", "rdpg": "Latent positions", "topo": "Topological forest",
	"setopo": "Forest with subspace score", "oracle": "True probabilities", "l3": "Paths of length three",
	"returned": "Returned nominations",

	"wls": "Least squares", "naive": "Naive inverse", "sample": "Uncorrected",

	"ego": "Respondents at random", "snowball": "One wave of snowball", "induced": "Ties among a sample",
	"incident": "Ties at random", "walk": "Random walk", "mh-walk": "Metropolis-Hastings walk", "rds": "Referrals",
	"bfs": "Breadth-first crawl", "walk-crawl": "Crawl by a walk", "waves": "Waves of snowball",
}

// lookUp returns the entry of a term, a method or a design. One that has none goes by its own words.
func lookUp(term string) entry {
	e, found := glossary[term]
	if !found {
		e.format = asNumber
	}
	if title, found := optionTitles[term]; found {
		e.title = title + " (" + term + ")"
	}
	e.title = cmp.Or(e.title, titles[term], capitalized(strings.ReplaceAll(term, "_", " ")))
	return e
}

// namedEstimate is the estimate of a term.
type namedEstimate struct {
	term string
	interval.Estimate
}

func (r *results) estimateTable(estimates ...namedEstimate) *Table {
	t := &Table{Columns: []string{"Measure", "Estimate", "Interval", "Meaning"}, Explained: true}
	for _, e := range estimates {
		t.Rows = append(t.Rows, r.estimateRow(lookUp(e.term), e.Estimate))
	}
	return t
}

func (r *results) estimateRow(about entry, e interval.Estimate) Row {
	if about.meaning != "" && e.Note != "" {
		e.Note = " (" + e.Note + ")"
	}
	value := cmp.Or(about.format.resolving(e).of(e.Value), "undefined")
	return Row{Name: about.title, Cells: []string{value, about.format.span(e), about.meaning + r.Spell(e.Note)}}
}
