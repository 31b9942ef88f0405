package design

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Referral is a respondent-driven sample: respondents recruit a few of their contacts, and say how many they have.
// Its Order lists the respondents as they came, its Steps run from recruiter to recruit, and a respondent's Total
// is the size of their network. Its rate is the share of the nodes.
var Referral sample.Design = referral{}

// referral has the name of one of the Methods, or none for the default.
type referral struct{ method string }

func (referral) Name() string { return "rds" }

func (referral) Traits() sample.Traits {
	return sample.Traits{
		Holds:   "a row for each respondent, with a recruiter or coupons, and a network size (`total`)",
		Summary: "%s of recruitment between %s respondents among %s",
		DegreeMethod: "weighting respondents as if drawn one after another in proportion to their degree, " +
			"allowing for the likeness of recruiter and recruit",
		ListsNodes: true, Adaptive: true, Steps: true, Referrals: true, EstimatesPopulation: true,
	}
}

func (referral) Observed(s *sample.Sample, p graph.Pair) bool { return s.Has(p.U, p.V) }

func (referral) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	count, err := countAt(rate, whole.Graph.Nodes())
	if err != nil {
		return nil, err
	}
	whole.Arcs = nil
	c := newCrawler(whole, count, rng)
	spec := sample.Spec{Design: Referral, Population: whole.Graph.Nodes(), Steps: c.refer()}
	if spec.Sampled = c.order; len(c.order) == 0 {
		return nil, errors.New("the network has no ties to recruit along")
	}
	for _, v := range c.order {
		spec.Answers = append(spec.Answers, sample.Answer{Total: float64(whole.Graph.Degree(v)), HasTotal: true})
	}
	whole.Graph = graph.New(whole.Graph.Nodes(), spec.Steps)
	whole.Attributes = onlyOf(c.queried, whole.Attributes)
	return sample.Assemble(whole, spec), nil
}

// onlyOf returns the attributes with those of the nodes that are not marked missing.
func onlyOf(marked []bool, attributes []graph.Attribute) []graph.Attribute {
	attributes = slices.Clone(attributes)
	for i := range attributes {
		codes := slices.Clone(attributes[i].Codes)
		for v := range codes {
			if !marked[v] {
				codes[v] = graph.Missing
			}
		}
		attributes[i].Codes = codes
	}
	return attributes
}

// refer recruits from ten seeds, drawn in proportion to degree, and adds a seed whenever recruitment dies out.
// Of three coupons, 0 to 3 are used with the chances that Baraff, McCormick and Raftery (2016) simulate.
func (c *crawler) refer() (recruitments []graph.Pair) {
	const seeds = 10
	recruits := [...]int{0, 0, 1, 2, 3, 3}
	_, ends := c.whole.Graph.Rows()
	ends = slices.Clone(ends)
	addSeed := func() {
		if v, found := c.takeAny(&ends); found {
			c.visit(v)
		}
	}
	for range min(seeds, (c.left+2)/3) {
		addSeed()
	}
	var contacts []graph.Node
	for turn := 0; c.left > 0 && turn < len(c.order); turn++ {
		recruiter := c.order[turn]
		contacts = append(contacts[:0], c.whole.Graph.Neighbors(recruiter)...)
		for range min(c.left, recruits[c.rng.IntN(len(recruits))]) {
			if v, found := c.takeAny(&contacts); found {
				c.visit(v)
				recruitments = append(recruitments, graph.Pair{U: recruiter, V: v})
			}
		}
		if c.left > 0 && turn == len(c.order)-1 {
			addSeed()
		}
	}
	return recruitments
}

// Check makes sure that the recruitments form trees of respondents, and that some gave a network size.
func (referral) Check(s *sample.Sample) error {
	if _, err := recruitersOf(s); err != nil {
		return err
	}
	largest := 0.0
	for i := range s.Sampled() {
		largest = max(largest, s.Answer(i).Total)
	}
	if largest > 0 {
		return CheckDegree(largest)
	}
	return errors.New("referrals favour people with many contacts, and no respondent has a network size to undo that; " +
		"name its column with `total`")
}

// noRecruiter is the recruiter of a seed.
const noRecruiter = -1

// recruitersOf returns the recruiter of each node, or the step that keeps the recruitments from being trees.
func recruitersOf(s *sample.Sample) ([]graph.Node, error) {
	recruiters := slices.Repeat([]graph.Node{noRecruiter}, s.Graph.Nodes())
	fault := func(at int, format string, nodes ...graph.Node) error {
		var names []any
		for _, v := range nodes {
			names = append(names, s.IDs.Name(v))
		}
		return &sample.Contradiction{Tie: s.Steps()[at].Sorted(), Step: at, Message: fmt.Sprintf(format, names...)}
	}
	for at, step := range s.Steps() {
		switch earlier := recruiters[step.V]; {
		case !s.IsSampled(step.U) || !s.IsSampled(step.V):
			return nil, fault(at, "%q recruited %q, but one of them is not a respondent; add their row, "+
				"or leave the recruiter empty to make a seed", step.U, step.V)
		case earlier != noRecruiter && earlier != step.U:
			return nil, fault(at, "%q was recruited by both %q and %q; keep one", step.V, earlier, step.U)
		}
		recruiters[step.V] = step.U
	}
	// Each climb towards a seed marks its path, and has found a cycle if it meets its own mark.
	marks := make([]int, len(recruiters))
	for at, step := range s.Steps() {
		v := step.V
		for ; v != noRecruiter && marks[v] == 0; v = recruiters[v] {
			marks[v] = at + 1
		}
		if v != noRecruiter && marks[v] == at+1 {
			return nil, fault(slices.Index(s.Steps(), graph.Pair{U: recruiters[v], V: v}),
				"the recruiters form a cycle: %q was recruited by %q, and following recruiters from there leads back; "+
					"correct one of them, or make one a seed", v, recruiters[v])
		}
	}
	return recruiters, nil
}
