package diagnose

import (
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// checkCrawl finds an ego sample whose egos were found through each other, as in a crawl or a referral sample.
// Respondents must be named more often than others, and in a way that answering by degree cannot explain.
func checkCrawl(groups []*sample.Sample) []Finding {
	const leastEvidence, leastRatio = 2.5, 2.5
	first := groups[0]
	if !isSurvey(groups) || first.Anonymous() || first.Clustered() || first.Protocol().Symmetrised {
		return nil
	}
	response := design.ResponseOf(first)
	var all discovery
	for _, s := range groups {
		all.addOrder(s)
		all.addUnnamed(s)
	}
	ofOrder := atMost(all.fresh-all.lists, all.freshByChance-all.lists)
	namedMore := response.Evidence > leastEvidence || namedRatio(groups) > leastRatio
	// A roster in the order of its classes is not random either, but leaves a fresh start in each.
	unbroken := all.fresh == all.lists && first.Rate() <= 0.5
	// With nominations that run one way, a list's length is a poor guide to the degree, and the slope means less.
	slopeShows := first.Protocol().Response != sample.ResponseByDegree && !first.OneWay() && !first.LostDirection()
	beyondSurveys := response.Unshrunk > steepestResponse &&
		response.Unshrunk-steepestResponse/2 > interval.Critical(1-2*significance, math.Inf(1))*response.UnshrunkError
	var evidence string
	otherwise := "`response=random` if they really were drawn at random"
	switch {
	case namedMore && ofOrder < 10*significance || unbroken && ofOrder < significance:
		evidence = fmt.Sprintf("all but %.0f of the respondents are tied to one listed before them, "+
			"where a random order would leave about %.0f", all.fresh, all.freshByChance)
	case namedMore && atMost(all.unnamed, all.unnamedByChance) < significance:
		evidence = fmt.Sprintf("only %.0f of the respondents were named by no other, "+
			"where their degrees would leave at least %.0f", all.unnamed, all.unnamedByChance)
	case namedMore && slopeShows && beyondSurveys:
		evidence = fmt.Sprintf("respondents were named %.1f times as often as others, "+
			"far more than their degrees explain", namedRatio(groups))
		otherwise = "`response=degree` if the well connected really answered so much more"
	default:
		return nil
	}
	return findingf(unlessStatedRandom(first), "%s, so they were not drawn one by one; give `design=crawl` if they were "+
		"found through each other's ties, `design=rds` if they recruited each other, `clusters` if whole classes or "+
		"households were drawn, or %s", evidence, otherwise)
}

// steepestResponse is the slope of a sample drawn in proportion to degree. No survey's response is steeper.
const steepestResponse = 1.0

// discovery counts the egos that could not have been found through others, against what chance would give.
type discovery struct {
	// fresh egos are tied to none listed before them. lists counts the orders looked at, whose first ego always is.
	fresh, freshByChance, lists float64
	// unnamed egos are tied to no other.
	unnamed, unnamedByChance float64
}

// addOrder is a permutation test: of an ego and its k neighbours among egos, it comes first with chance 1/(k + 1).
// A list in the order of the ids shows nothing of how they were found.
func (d *discovery) addOrder(s *sample.Sample) {
	if slices.IsSorted(s.Order()) {
		return
	}
	d.lists++
	listed := make([]bool, s.Graph.Nodes())
	for _, ego := range s.Order() {
		if listed[ego] {
			continue
		}
		if listed[ego] = true; !slices.ContainsFunc(s.Graph.Neighbors(ego), func(v graph.Node) bool { return listed[v] }) {
			d.fresh++
		}
		d.freshByChance += 1 / float64(1+tiesToEgos(s, ego))
	}
}

// addUnnamed takes each of an ego's ties to lead to an ego as often as all egos' ties do. Hubs can make that too high,
// so the count is at most what the non-egos that nobody named imply at the steepest response.
func (d *discovery) addUnnamed(s *sample.Sample) {
	var ends, amongEgos, byDegree float64
	for _, ego := range s.Sampled() {
		ends, amongEgos = ends+float64(s.Graph.Degree(ego)), amongEgos+float64(tiesToEgos(s, ego))
	}
	for _, ego := range s.Sampled() {
		if byDegree += math.Pow(1-amongEgos/max(ends, 1), float64(s.Graph.Degree(ego))); tiesToEgos(s, ego) == 0 {
			d.unnamed++
		}
	}
	others := float64(s.Population() - len(s.Sampled()))
	unnamedOthers := others
	for v := range graph.Node(s.Graph.Nodes()) {
		if !s.IsSampled(v) && s.Graph.Degree(v) > 0 {
			unnamedOthers--
		}
	}
	byOthers := unnamedOthers * float64(len(s.Sampled())) / max(others, 1) * math.Exp(-steepestResponse)
	d.unnamedByChance += min(byDegree, byOthers)
}

func tiesToEgos(s *sample.Sample, v graph.Node) (count int) {
	for _, w := range s.Graph.Neighbors(v) {
		if s.IsSampled(w) {
			count++
		}
	}
	return count
}

// checkIsolates finds a sample of the ties among some nodes in which those were found through each other, as by a
// forest fire. Keeping each neighbour by chance leaves at least n₁²/4n₂ nodes without a tie, whatever the degrees,
// where nₖ have k ties (by the Cauchy-Schwarz inequality, as in Chao 1984).
func checkIsolates(groups []*sample.Sample) []Finding {
	first := groups[0]
	pairs, samplesPairs := first.Design().(design.PairSampler)
	if !samplesPairs || !first.Traits().ListsNodes || pairs.PairChance(first, 1, 0) > 0 {
		return nil
	}
	var order discovery
	var isolated, expected float64
	for _, s := range groups {
		var shown [3]float64
		for _, v := range s.Sampled() {
			if degree := s.Graph.Degree(v); degree < len(shown) {
				shown[degree]++
			}
		}
		// A node of degree 1 is the exception, and is more often left without a tie unless the rate is high.
		isolated, expected = isolated+shown[0], expected+min(shown[1]*shown[1]/(4*shown[2]+4), shown[1]*(1/s.Rate()-1))
		order.addOrder(s)
	}
	inOrder := order.fresh <= order.lists+order.freshByChance/10 &&
		atMost(order.fresh-order.lists, order.freshByChance-order.lists) < significance
	if first.Rate() > 0.6 || !inOrder && atMost(isolated, expected) >= significance {
		return nil
	}
	return findingf(unlessStatedRandom(first), "only %.0f of the sampled nodes have no tie to another, too few for nodes "+
		"drawn at random; if they were found through each other, as by a forest fire, list all the ties of each and "+
		"give `design=crawl`, or give `response=random` if they really were drawn at random", isolated)
}
