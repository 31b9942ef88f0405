package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

func init() {
	studies["terms"] = study{"exact terms of whole networks against igraph's: values and times", termsStudy}
}

type timedValues struct {
	Seconds float64
	Values  []float64
}

func (l *lab) igraphTerms(n graph.Network) (results map[string]timedValues) {
	var text []byte
	for tie := range n.All() {
		text = fmt.Appendln(text, tie.U, tie.V)
	}
	path := filepath.Join(l.work, "terms-ties.txt")
	check(os.WriteFile(path, text, 0o666))
	printed := l.python(filepath.Join("bench", "terms_peer.py"), path, strconv.Itoa(n.Graph.Nodes())).stdout
	check(json.Unmarshal(printed, &results))
	return results
}

// ourTerm shares nothing between terms, and gives 0 for an undefined value, as the peer does.
func (l *lab) ourTerm(n graph.Network, term string) (r timedValues) {
	r.Seconds = timed(func() {
		if statistic.IsTerm(term) {
			r.Values = must(must(statistic.Parse(term, statistic.Options{}))[0].Of(l.ctx, n))
		} else {
			r.Values = must(must(statistic.ParseMeasure(term)).OfNodes(l.ctx, statistic.NewSubject(n, run.Env{})))
		}
	})
	for i, x := range r.Values {
		if math.IsNaN(x) {
			r.Values[i] = 0
		}
	}
	return r
}

func termsStudy(l *lab) {
	heading("Network", "Largest relative gap", "Modularity over igraph's",
		"Times as fast: betweenness", "path length", "communities")
	for _, name := range []string{
		"india_village52", "email_urv", "fb100_caltech36", "polblogs", "cora", "power_grid", "as_20000102", "lastfm_asia",
		"fb100_amherst41",
	} {
		if !l.wants(name) {
			continue
		}
		network := l.network(name)
		theirs, ours, gap := l.igraphTerms(network), map[string]timedValues{}, 0.0
		for term, their := range theirs {
			if ours[term] = l.ourTerm(network, term); term != "modularity" {
				top := math.Inf(1)
				gap = max(gap, floats.Distance(ours[term].Values, their.Values, top)/floats.Norm(their.Values, top))
			}
		}
		speed := func(term string) float64 { return theirs[term].Seconds / ours[term].Seconds }
		row(name, gap, fmt.Sprintf("%.3f", ours["modularity"].Values[0]/theirs["modularity"].Values[0]),
			speed("betweenness"), speed("path_length"), speed("modularity"))
	}
}
