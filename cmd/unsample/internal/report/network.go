package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Network is the part of a network that is drawn. Ties refer to nodes by their places.
type Network struct {
	IDs []string `json:"ids"`
	// Sampled is nil for a design that draws no nodes.
	Sampled  []bool   `json:"sampled"`
	Observed [][2]int `json:"observed"`
	// Predicted holds two places and a probability, the likeliest first.
	Predicted  [][3]number `json:"predicted"`
	Attributes []Attribute `json:"attributes"`
}

// Attribute gives each node drawn a value, or "" if it has none.
type Attribute struct {
	Name    string   `json:"name"`
	Numeric bool     `json:"numeric"`
	Values  []string `json:"values"`
}

// Ties is a table of likely ties.
type Ties struct {
	Rows []Tie `json:"rows"`
	// Note says how the list is limited.
	Note string `json:"-"`
}

// Tie is a row of it.
type Tie struct {
	Source      string `json:"source"`
	Target      string `json:"target"`
	Probability number `json:"probability"`
	Reason      string `json:"reason"`
}

// namer gives the nodes of one group their names on the page.
type namer struct {
	name func(graph.Node) string
	// rank orders nodes in a way that shows nothing of their ids.
	rank func(graph.Node) uint64
}

func (a *analysis) namer(g int) namer {
	s := a.Samples[g]
	// The order is keyed by all the ties, which a reader does not have.
	var key uint64
	for tie := range s.Graph.All() {
		key = run.Mix(key ^ uint64(tie.U)<<32 ^ uint64(tie.V))
	}
	n := namer{s.IDs.Name, func(v graph.Node) uint64 { return run.Mix(key ^ uint64(v)) }}
	if numbers := map[graph.Node]int{}; a.Anonymize {
		n.name = func(v graph.Node) string {
			if numbers[v] == 0 {
				numbers[v] = len(numbers) + 1
			}
			return fmt.Sprint("Person ", numbers[v])
		}
	}
	return n
}

func (a *analysis) ties(g int, names namer) *Ties {
	links, model := slices.Clone(a.links[g]), a.models[g]
	for i, l := range links {
		if a.Anonymize && names.rank(l.U) > names.rank(l.V) {
			links[i].U, links[i].V = l.V, l.U
		}
	}
	reasons := model.Explain(links, a.Anonymize)
	t := &Ties{Rows: []Tie{}, Note: fmt.Sprintf("These are the %s likeliest of %s unobserved pairs.", comma(len(links)), plain(float64(model.Listable())))}
	if !model.Exact() {
		t.Note += " Only the promising pairs were scored, so a few may be missed."
	}
	for i, l := range links {
		t.Rows = append(t.Rows, Tie{names.name(l.U), names.name(l.V), number(l.Score), reasons[i]})
	}
	return t
}

// choose returns up to limit nodes to draw: all of a small network. Of a large one it takes
// the likeliest ties with the egos that speak for them, and then their surroundings.
func choose(s *sample.Sample, links []link.Link, limit int) (nodes []graph.Node) {
	taken := map[graph.Node]bool{}
	take := func(some ...graph.Node) {
		for _, v := range some {
			if !taken[v] && len(nodes) < limit {
				taken[v], nodes = true, append(nodes, v)
			}
		}
	}
	few := func(some []graph.Node, most int) []graph.Node { return some[:min(len(some), most)] }
	for _, l := range links {
		if len(nodes) < 3*limit/4 {
			take(l.U, l.V)
			take(few(graph.Common(nil, s.Graph.Neighbors(l.U), s.Graph.Neighbors(l.V)), 2)...)
		}
	}
	if s.IDs.Len() > limit && nodes == nil {
		degrees := s.Graph.Degrees()
		take(graph.Node(slices.Index(degrees, slices.Max(degrees))))
	}
	for next, spare := 0, graph.Node(0); len(nodes) < min(limit, s.IDs.Len()); next++ {
		for ; next == len(nodes); spare++ {
			take(spare)
		}
		take(few(s.Graph.Neighbors(nodes[next]), 12)...)
	}
	return nodes
}

func (a *analysis) networkPanel(g int, names namer) Panel {
	const mostAttributes = 12
	s, limit := a.Samples[g], min(400, 9000/a.detailed())
	var links []link.Link
	if a.links != nil {
		links = a.links[g]
	}
	nodes := choose(s, links, limit)
	slices.SortFunc(nodes, func(u, v graph.Node) int { return cmp.Compare(names.rank(u), names.rank(v)) })
	n, places := &Network{Observed: [][2]int{}, Predicted: [][3]number{}, Attributes: []Attribute{}}, map[graph.Node]int{}
	for place, v := range nodes {
		if places[v], n.IDs = place, append(n.IDs, names.name(v)); s.Traits().ListsNodes {
			n.Sampled = append(n.Sampled, s.IsSampled(v))
		}
	}
	for i, u := range nodes {
		for j, v := range nodes[:i] {
			if s.Graph.Has(u, v) || s.IsKnown(u, v) {
				n.Observed = append(n.Observed, [2]int{j, i})
			}
		}
	}
	var text []string
	if len(nodes) < s.IDs.Len() {
		around := map[bool]string{true: "the likeliest unseen ties", false: "the person with the most ties"}[links != nil]
		text = append(text, fmt.Sprintf("This shows %s of %s people: those around %s.", comma(len(nodes)), comma(s.Population()), around))
	}
	if most := 10 * limit; len(n.Observed) > most {
		text = append(text, fmt.Sprintf("A random %s of the %s observed ties among them are drawn.", comma(most), comma(len(n.Observed))))
		run.Env{}.Rand("drawn", 0).Shuffle(len(n.Observed), func(i, j int) { n.Observed[i], n.Observed[j] = n.Observed[j], n.Observed[i] })
		n.Observed = n.Observed[:most]
	}
	for _, l := range links {
		u, hasU := places[l.U]
		if v, hasV := places[l.V]; hasU && hasV {
			n.Predicted = append(n.Predicted, [3]number{number(min(u, v)), number(max(u, v)), number(l.Score)})
		}
	}
	for i := 0; i < min(len(s.Attributes), mostAttributes) && !a.Anonymize; i++ {
		column := &s.Attributes[i]
		shown := Attribute{Name: column.Name, Numeric: column.Numbers != nil && len(column.Levels) > 10, Values: make([]string, len(nodes))}
		for place, v := range nodes {
			if level := column.Level(v); level != graph.Missing && shown.Numeric {
				shown.Values[place] = fmt.Sprint(column.Numbers[level])
			} else if level != graph.Missing {
				shown.Values[place] = column.Levels[level]
			}
		}
		n.Attributes = append(n.Attributes, shown)
	}
	return Panel{Text: text, Network: n}
}
