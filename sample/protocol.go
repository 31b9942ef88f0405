package sample

import (
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// TieRule says what makes a tie.
type TieRule int

// The rules.
const (
	// Either end's nomination makes a tie.
	Either TieRule = iota
	// Both ends must name each other.
	Both
	// Directed ties are the nominations themselves.
	Directed
)

var tieRules = []string{Either: "either", Both: "both", Directed: "directed"}

func (r TieRule) String() string { return tieRules[r] }

// ParseTieRule returns the rule with the given name, in any letter case.
func ParseTieRule(name string) (TieRule, error) { return parseChoice[TieRule]("ties", name, tieRules) }

// Apply returns the network of the same nodes that a census's nominations make under the rule.
func (r TieRule) Apply(nodes graph.Network, nominations *graph.Digraph) graph.Network {
	switch r {
	case Directed:
		return nodes.WithArcs(nominations)
	case Both:
		nodes.Graph, nodes.Arcs = nominations.Both(), nil
	case Either:
		nodes.Graph, nodes.Arcs = nominations.Either(), nil
	}
	return nodes
}

// Response says who answered.
type Response int

// The kinds of response.
const (
	// DefaultResponse is ResponseByDegree, unless weights record how respondents were drawn.
	DefaultResponse Response = iota
	// RandomResponse says that respondents were drawn at random, or with the weights given.
	RandomResponse
	// ResponseByDegree lets the chance of answering depend on degree and attributes.
	ResponseByDegree
)

var responses = []string{DefaultResponse: "", RandomResponse: "random", ResponseByDegree: "degree"}

func (r Response) String() string { return responses[r] }

// ParseResponse returns the kind of response with the given name, in any letter case.
func ParseResponse(name string) (Response, error) {
	return parseChoice[Response]("response", name, responses)
}

func parseChoice[T ~int](option, name string, names []string) (T, error) {
	at := slices.Index(names, strings.ToLower(strings.TrimSpace(name)))
	if at < 0 {
		choices := strings.Trim(strings.Join(names, ", "), ", ")
		return 0, run.OptionErrorf(option, "`%s` is %q; give one of %s", option, name, choices)
	}
	return T(at), nil
}

// EstimateRate as a Protocol's ReportingRate has it estimated from the reciprocity.
const EstimateRate = -1

// Protocol says how a survey was run, and what is to be estimated from it.
// With its zero value, that is what a census with the same questions would have shown.
type Protocol struct {
	Ties     TieRule
	Response Response
	// Symmetrised says that nominations were merged into ties without direction.
	Symmetrised bool
	// Anonymous says that alters cannot be matched across respondents. The graph then has no ties.
	Anonymous bool
	// MaxNominations is the most that a respondent could name; 0 means no cap.
	MaxNominations int
	// ReportingRate is the chance that a person names a given tie, or EstimateRate. Ties that neither end
	// would report are then estimated too. 0 and 1 add none.
	ReportingRate float64
}

// Answer is what is recorded of one respondent apart from identified ties. Any part may be left at zero.
type Answer struct {
	// Listed counts the alters listed, where they are anonymous.
	Listed float64
	// Total is the number of ties in all, if HasTotal.
	Total    float64
	HasTotal bool
	// ListLengths are the numbers of names given to each question, where there were several.
	ListLengths []int

	// Weight is in proportion to the inverse of the chance of being drawn. All respondents have one, or none does.
	Weight           float64
	Stratum, Cluster string

	// AskedPairs counts the pairs of alters that the respondent was asked about, and TiedPairs those said to be tied.
	AskedPairs, TiedPairs float64
}

// Relation holds what respondents answered to one question. The caller must not change it.
type Relation struct {
	Name string
	// Arcs run from those who answered. A tie that came without direction has an arc from each such end.
	Arcs *graph.Digraph
	// Ranks, from 1, and Strengths follow Arcs.Index. Either may be nil, and NaN stands for one not given.
	Ranks, Strengths []float32
}

// from returns the part of the relation that some of the respondents gave.
func (r Relation) from(answered []bool) Relation {
	if r.Arcs == nil {
		return r
	}
	kept := Relation{Name: r.Name, Arcs: r.Arcs.Filter(func(u, _ graph.Node) bool { return answered[u] })}
	index := 0
	for arc := range r.Arcs.All() {
		if answered[arc.U] && r.Ranks != nil {
			kept.Ranks = append(kept.Ranks, r.Ranks[index])
		}
		if answered[arc.U] && r.Strengths != nil {
			kept.Strengths = append(kept.Strengths, r.Strengths[index])
		}
		index++
	}
	return kept
}

func (r Relation) grown(nodes int) Relation {
	if r.Arcs != nil {
		r.Arcs = r.Arcs.Grow(nodes)
	}
	return r
}

// Alters describes the anonymous alters that respondents listed. The caller must not change it.
type Alters struct {
	// Of gives each alter's respondent.
	Of []graph.Node
	// Attributes have a code for each alter.
	Attributes []graph.Attribute
}
