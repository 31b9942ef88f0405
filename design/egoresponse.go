package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/sample"
)

// Response is the fitted chance of answering. Its log odds are linear in log degree, with a term for each
// value of the attributes that matter. The slope is that at which the respondents reproduce how often everyone was
// named (generalised calibration: Deville 2000, Kott 2006), shrunk towards none as far as it is uncertain.
type Response struct {
	slopeFit
	// Fitted is false if respondents are taken to have been drawn at random, or by their weights.
	Fitted bool
	// Attributes names those that go with answering.
	Attributes []string

	*respondents
	// odds are those against each ego's answering, and base those before the slope.
	odds, base []float64
	// activity is each ego's log degree, less centre and over scale.
	activity      []float64
	centre, scale float64
	// factor is what attributes multiply a node's odds by.
	factor func(graph.Node) float64
}

// slopeFit is shared by all the groups of a survey.
type slopeFit struct {
	// Slope is in log odds for each standard deviation of log degree. SlopeError is its uncertainty.
	Slope, SlopeError float64
	// Evidence is the gap in how often respondents were named, in standard errors, before any correction for degree.
	// Unshrunk is the slope that would close it, with its standard error.
	Evidence, Unshrunk, UnshrunkError float64
}

// ResponseOf returns the response of an egocentric sample. It is fitted once, to all the groups of its survey.
// Cost: O(ties + nodes × attributes).
func ResponseOf(s *sample.Sample) *Response {
	type key struct{}
	all := sample.DerivePooled(s, key{}, fitResponse)
	return all[respondentsOf(s)]
}

func newResponse(s *sample.Sample) *Response {
	r := &Response{respondents: respondentsOf(s), factor: func(graph.Node) float64 { return 1 }}
	r.base, r.activity = r.designOdds(), make([]float64, len(r.egos))
	for i, ego := range r.egos {
		// The nominations that an ego did not return stand for those that non-respondents would have made.
		unreturned := 0.0
		if s.Nominations() != nil {
			unreturned = s.Received(ego).OneWay
		}
		r.activity[i] = math.Log1p(max(s.Reported(i), float64(s.Named(ego))+unreturned/s.Rate()))
	}
	r.centre, r.scale = stat.PopMeanStdDev(r.activity, nil)
	floats.AddConst(-r.centre, r.activity)
	r.scale = max(r.scale, 1e-3)
	floats.Scale(1/r.scale, r.activity)
	r.odds = r.base
	response := s.Protocol().Response
	r.Fitted = response == sample.ResponseByDegree || response == sample.DefaultResponse && !s.Weighted()
	return r
}

// mostActivity keeps any one respondent from standing for very many on the strength of an extreme degree.
const mostActivity = 3

// oddsAt returns the egos' odds under a slope.
func (r *Response) oddsAt(slope float64) []float64 {
	odds := slices.Clone(r.base)
	for i, z := range r.activity {
		odds[i] *= math.Exp(-slope * min(max(z, -mostActivity), mostActivity))
	}
	return r.normalised(odds)
}

// Chances returns each node's chance of answering, given the degrees of the whole population.
// They sum to the number who did. Sampling weights are known only for egos, so they act through their trend in degree.
func (r *Response) Chances(degrees []float64) []float64 {
	slope := r.Slope
	if logOdds := r.designOdds(); r.Weighted() {
		for i, odds := range logOdds {
			logOdds[i] = math.Log(max(odds, 0.01))
		}
		slope -= stat.Covariance(r.activity, logOdds, nil)
	}
	members, odds, egos := make([][]int, len(r.unasked)), make([][]float64, len(r.unasked)), make([]float64, len(r.unasked))
	for v, degree := range degrees {
		cell := int32(0)
		if r.parting != nil {
			cell = r.parting.Level(graph.Node(v))
		}
		activity := min(max((math.Log1p(degree)-r.centre)/r.scale, -mostActivity), mostActivity)
		members[cell], odds[cell] = append(members[cell], v), append(odds[cell], r.factor(graph.Node(v))*math.Exp(-slope*activity))
	}
	for _, cell := range r.cell {
		egos[cell]++
	}
	chances := make([]float64, len(degrees))
	for cell := range members {
		if egos[cell] == 0 {
			continue
		}
		for at, chance := range chancesSumming(odds[cell], egos[cell]) {
			chances[members[cell][at]] = chance
		}
	}
	return chances
}

// chancesSumming turns odds against, known up to a factor, into chances with the given sum, in place.
func chancesSumming(odds []float64, sum float64) []float64 {
	factor := (float64(len(odds)) - sum) / sum / stat.GeometricMean(odds, nil)
	for range 20 { // Newton's method on the log of the factor
		var total, slope float64
		for _, o := range odds {
			chance := 1 / (1 + factor*o)
			total, slope = total+chance, slope+chance*(1-chance)
		}
		if math.Abs(total-sum) < 1e-3*sum {
			break
		}
		factor *= math.Exp(min(max((total-sum)/slope, -2), 2))
	}
	for v, o := range odds {
		odds[v] = 1 / (1 + factor*o)
	}
	return odds
}

func fitResponse(groups []*sample.Sample) map[*respondents]*Response {
	responses, all := make([]*Response, len(groups)), map[*respondents]*Response{}
	for g, s := range groups {
		responses[g] = newResponse(s)
		all[responses[g].respondents] = responses[g]
	}
	if responses[0].Traits().Adaptive { // being named is what gets a node drawn
		for _, r := range responses {
			r.Fitted = false
		}
		return all
	}
	if responses[0].Fitted {
		rake(responses)
	}
	fitSlope(responses)
	return all
}

// fitSlope sets the slope of all groups to its posterior mean, by Gauss-Newton steps.
func fitSlope(responses []*Response) {
	usable := slices.DeleteFunc(slices.Clone(responses), func(r *Response) bool { return !balanceOf(r.Sample).usable() })
	gapAt := func(slope float64) (gap float64) {
		for _, r := range usable {
			gap += balanceOf(r.Sample).gap(r.oddsAt(slope))
		}
		return gap
	}
	var fit slopeFit
	prior := oddsOfSelection(responses)
	for step := 0; step < 4 && len(usable) > 0; step++ {
		const nudge = 0.25
		slope, variance := fit.Slope, 0.0
		for _, r := range usable {
			variance += balanceOf(r.Sample).variance(r.oddsAt(slope))
		}
		gap, fall := gapAt(slope), (gapAt(slope-nudge)-gapAt(slope+nudge))/(2*nudge)
		if step == 0 {
			fit.Evidence = gap / math.Sqrt(variance)
		}
		if !(fall > 0) { // being named does not go with degree, so it says nothing of the slope
			break
		}
		if fit.Unshrunk, fit.UnshrunkError = slope+gap/fall, math.Sqrt(variance)/fall; !responses[0].Fitted {
			break
		}
		fit.Slope, fit.SlopeError = shrinkSlope(min(max(fit.Unshrunk, slope-1), slope+1), fit.UnshrunkError, prior)
		if math.Abs(fit.Slope-slope) < 0.02 {
			break
		}
	}
	for _, r := range responses {
		r.slopeFit, r.odds = fit, r.oddsAt(fit.Slope)
	}
}

// oddsOfSelection returns the prior odds that answering goes with degree in a way that being named can show. They are
// lower where nominations run one way, and where so few of the population answered that they must have been drawn.
func oddsOfSelection(responses []*Response) float64 {
	const usualOdds, leastReciprocity, drawnBelow = 2, 0.25, 0.02
	var egos, population float64
	for _, r := range responses {
		egos, population = egos+float64(len(r.egos)), population+float64(r.Population())
	}
	returns := responses[0].PooledReturns()
	reciprocity := max((returns.Returned+1)/(returns.Returned+returns.OneWay+1), leastReciprocity)
	return usualOdds * math.Pow(reciprocity, 4) / (1 + math.Pow(drawnBelow*population/egos, 2))
}

// shrinkSlope returns the posterior mean and spread of a slope that is either 0 or normal. The less that a survey
// could show of it, the more it is taken to be 0, as it must be without any ties among respondents.
func shrinkSlope(measured, noise, priorOdds float64) (slope, spread float64) {
	prior := math.Pow(fitted.ResponseSpread.Value, 2)
	total := prior + noise*noise
	priorOdds /= 1 + math.Pow(noise*noise/(4*prior), 2)
	logFactor := math.Log(noise*noise/total)/2 + measured*measured*(1/(noise*noise)-1/total)/2
	selective := 1 / (1 + math.Exp(-logFactor)/priorOdds)
	mean, variance := measured*prior/total, noise*noise*prior/total
	return selective * mean, math.Sqrt(selective*variance + selective*(1-selective)*mean*mean)
}

func (ego) Weights(s *sample.Sample) []float64 {
	weights := slices.Clone(ResponseOf(s).odds)
	floats.AddConst(1, weights)
	return weights
}
