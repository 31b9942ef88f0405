package design

import (
	"fmt"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// A crawl sees every tie of each node that it queries, and finds later nodes through earlier ones. The designs
// below differ only in how they draw: estimates go by the order of the queries. Their rate is the share queried.
var (
	// Crawl is any such sample. It draws breadth-first.
	Crawl sample.Design = &crawl{"crawl", (*crawler).breadthFirst}
	// BreadthFirst queries nodes in the order in which they were first named.
	BreadthFirst sample.Design = &crawl{"bfs", (*crawler).breadthFirst}
	// WalkCrawl is a random walk that stores the list of each node that it visits.
	WalkCrawl sample.Design = &crawl{"walk-crawl", (*crawler).walk}
	// ForestFire goes on from each node to a random few of its neighbours.
	ForestFire sample.Design = &crawl{"forest-fire", (*crawler).forestFire}
	// Waves is a snowball of several waves from ten seeds.
	Waves sample.Design = &crawl{"waves", (*crawler).waves}
)

type crawl struct {
	name  string
	query func(*crawler)
}

func (c *crawl) Name() string { return c.name }

func (*crawl) Traits() sample.Traits {
	return sample.Traits{
		Holds:      "every tie of a queried node; `sampled` lists those nodes in order, with a walk's repeats",
		Summary:    "%s of %s crawled nodes among %s",
		Unobserved: "neither was queried",
		DegreeMethod: "keeping the degrees of the queried nodes, and learning from the order of the crawl how many " +
			"ties the other nodes hide",
		ListsNodes: true, Egocentric: true, Adaptive: true, EstimatesPopulation: true,
	}
}

func (*crawl) Observed(s *sample.Sample, p graph.Pair) bool { return Ego.Observed(s, p) }

func (c *crawl) Draw(whole graph.Network, rate float64, rng *rand.Rand) (*sample.Sample, error) {
	count, err := countAt(rate, whole.Graph.Nodes())
	if err != nil {
		return nil, err
	}
	crawler := newCrawler(whole, count, rng)
	c.query(crawler)
	return crawled(c, whole, crawler.order, crawler.walkStarts), nil
}

// Crawled returns the crawl that queries the given nodes of a network in that order.
func Crawled(whole graph.Network, order []graph.Node) *sample.Sample {
	return crawled(Crawl, whole, order, nil)
}

func crawled(d sample.Design, whole graph.Network, order []graph.Node, walkStarts []int) *sample.Sample {
	spec := sample.Spec{Design: d, Population: whole.Graph.Nodes(), Sampled: order, WalkStarts: walkStarts}
	return sample.Assemble(whole.Keep(sample.Assemble(whole, spec).Observed), spec)
}

// Check refuses what a crawl's estimates cannot allow for.
func (*crawl) Check(s *sample.Sample) error {
	switch {
	case s.Anonymous():
		return run.OptionErrorf("anonymous", "a crawl finds nodes by their ids, so they cannot be `anonymous`; "+
			"for referrals give `design=rds`")
	case s.Weighted() || s.Stratified() || s.Clustered():
		return run.OptionErrorf("design", "`weights`, `strata` and `clusters` describe a survey, not a crawl; "+
			"leave them out, or give `design=ego`")
	case s.Protocol().ReportingRate != 0 && s.Protocol().ReportingRate != 1:
		return run.OptionErrorf("reporting-rate", "a crawl takes each list as whole; leave `reporting-rate` out, "+
			"and give the true lengths of lists that were cut short with `total`")
	}
	for i, v := range s.Sampled() {
		if err := CheckDegree(s.Answer(i).Total); err != nil {
			return err
		}
		if s.AtCap(i) {
			return fmt.Errorf("the list of %q stops at the limit of %d, and a crawl cannot tell how long it was; "+
				"give the true lengths with `total`", s.IDs.Name(v), s.Protocol().MaxNominations)
		}
	}
	return nil
}
