package design

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/sample"
)

// unreported says how the degrees of egos differ from the lists that they gave. Errors are those of logarithms.
type unreported struct {
	*respondents
	odds, shares []float64
	// scale is the number of ties for each nomination on a complete list.
	scale, scaleError float64
	// stretch is how much longer a list at the cap would have been.
	stretch, stretchError float64
	// oneWayShare is that among the nominations of egos whose own lists are complete.
	oneWayShare float64
}

func (r *respondents) unreported(odds []float64) unreported {
	u := unreported{respondents: r, odds: odds, shares: shares(odds), stretch: 1}
	q, qError := r.oneWayOfComplete(odds)
	u.oneWayShare, u.scale = q, r.scaleAt(q)
	u.scaleError = math.Abs(math.Log(r.scaleAt(min(q+qError, 0.5+q/2)) / u.scale))
	for i := range r.egos {
		if r.AtCap(i) {
			u.stretch, u.stretchError = u.stretchOfCapped()
			break
		}
	}
	return u
}

// scaleAt returns the ties for each nomination, if the share q of them are not returned.
func (r *respondents) scaleAt(q float64) float64 {
	scale, rate := 1+q, r.Protocol().ReportingRate
	if rate == sample.EstimateRate {
		const leastRate = 0.05 // below this the relation runs one way, and forgetting cannot explain it
		rate = max(1-q, leastRate)
	}
	switch {
	case r.Protocol().Ties == sample.Both && rate > 0 && r.Protocol().ReportingRate != 1:
		return 1 / rate
	case r.Protocol().Ties == sample.Both:
		return 1 - q
	case r.Anonymous() && rate > 0:
		return 1 / rate
	case rate > 0: // a census finds a tie unless both ends forget it
		return scale / (rate * (2 - rate))
	}
	return scale
}

// oneWayOfComplete returns the share of nominations that are not returned although they could have been.
func (r *respondents) oneWayOfComplete(odds []float64) (share, standardError float64) {
	if complete, _ := r.returnsByCap(); r.OneWay() && complete != r.PooledReturns() {
		count := complete.Returned + complete.OneWay
		// Returns come in pairs. The prior leans to none being one-way, since the short lists explain those seen.
		share = complete.OneWay / (count + 2)
		return share, math.Sqrt((complete.OneWay + 0.25) * (2*complete.Returned + 2) / math.Pow(count+2, 3))
	}
	q := r.oneWay(odds)
	return q.value, math.Sqrt(r.spread(odds, q.influence).Variance() + q.variance)
}

// returnsByCap counts, over all groups, the nominations of egos whose own lists are complete, and at the cap.
func (r *respondents) returnsByCap() (complete, capped sample.Returns) {
	type key struct{}
	both := sample.DerivePooled(r.Sample, key{}, func(groups []*sample.Sample) (both [2]sample.Returns) {
		for _, s := range groups {
			for i, ego := range s.Sampled() {
				switch {
				case s.Nominations() == nil || s.Reported(i) > float64(s.Named(ego)):
				case s.AtCap(i):
					both[1] = both[1].Plus(s.Received(ego))
				default:
					both[0] = both[0].Plus(s.Received(ego))
				}
			}
		}
		return both
	})
	return both[0], both[1]
}

// isTotal reports whether an ego said how many ties it has in all.
func (u unreported) isTotal(i int) bool { return u.Answer(i).HasTotal && !u.AtCap(i) }

// listed returns the length of an ego's own list. Merged nominations hold those of other egos too.
func (u unreported) listed(i int) float64 {
	if !u.Protocol().Symmetrised {
		return u.Reported(i)
	}
	return u.Reported(i) - float64(u.named[u.egos[i]])*u.oneWayShare/(1+u.oneWayShare)
}

// unbiased returns a number for ego i whose weighted mean is that of the degrees.
func (u unreported) unbiased(i int) float64 {
	switch {
	case u.isTotal(i):
		return u.known(i)
	case u.Answer(i).HasTotal:
		return u.Reported(i) * u.stretch
	case u.AtCap(i):
		return u.listed(i) * u.scale * u.stretch
	}
	return u.listed(i) * u.scale
}

// known returns the ties that ego i is certain to have.
func (u unreported) known(i int) float64 {
	if u.Protocol().Ties == sample.Both && u.OneWay() && !u.isTotal(i) {
		return u.Received(u.egos[i]).Returned
	}
	return max(u.Reported(i), float64(u.Graph.Degree(u.egos[i])))
}

// logError is that of the sum of the degrees, from correcting them.
func (u unreported) logError() float64 {
	var all, scaled, stretched float64
	for i, share := range u.shares {
		part := share * u.unbiased(i)
		if all += part; !u.Answer(i).HasTotal {
			scaled += part
		}
		if u.AtCap(i) {
			stretched += part
		}
	}
	return math.Hypot(u.scaleError*scaled, u.stretchError*stretched) / max(all, 1e-300)
}

// guesses shares out the ties that the lists lack, so that the degrees have the given mean. Cost: O(egos + their ties).
func (u unreported) guesses(mean float64) []guess {
	guesses := make([]guess, len(u.egos))
	var open []int
	for i := range guesses {
		if guesses[i] = (guess{known: u.known(i), shape: 1}); !u.isTotal(i) {
			open = append(open, i)
		}
	}
	if u.Protocol().Ties == sample.Both && u.scale <= 1 {
		for _, i := range open { // a nomination of a non-ego may or may not be returned
			trials := float64(u.Graph.Degree(u.egos[i])) - guesses[i].known
			guesses[i].mean, guesses[i].shape = trials*min(u.scale, 1-1e-9), -max(trials, 1)
		}
		return guesses
	}
	// What the cap cut off belongs to the lists at the cap. The rest are others' nominations, or forgotten.
	var lacking, cutOff float64
	var capped []int
	for i, share := range u.shares {
		if lacking += share * (u.unbiased(i) - guesses[i].known); u.AtCap(i) {
			capped, cutOff = append(capped, i), cutOff+share*u.unbiased(i)*(1-1/u.stretch)
			cutOff -= share * max(0, guesses[i].known-u.Reported(i)*u.scale)
		}
		mean -= share * guesses[i].known
	}
	if u.scale == 1 && capped != nil {
		cutOff = lacking
	}
	ofCapped := min(max(cutOff/max(lacking, 1e-300), 0), 1)
	if u.scale > 1 || capped != nil {
		u.shareOut(guesses, capped, mean*ofCapped)
		u.shareOut(guesses, open, mean*(1-ofCapped))
	}
	return guesses
}

// shareOut adds ties to some egos, to a weighted sum of total. How often an ego was named beyond its own list is
// Poisson at a rate that is gamma about a line in the length of that list, and so is its number of further ties.
func (u unreported) shareOut(guesses []guess, egos []int, total float64) {
	if len(egos) == 0 || !(total > 0) {
		return
	}
	lists, beyond, weights := make([]float64, len(egos)), make([]float64, len(egos)), make([]float64, len(egos))
	for at, i := range egos {
		lists[at], beyond[at], weights[at] = u.Reported(i), u.known(i)-u.Reported(i), u.shares[i]
	}
	count, meanList, meanBeyond := float64(len(egos)), stat.Mean(lists, weights), stat.Mean(beyond, weights)
	// Without evidence, the further ties are in proportion to the list, plus one.
	const priorWorth, usualShape = 20.0, 2.0
	slope, evidence := 1/(meanList+1), meanBeyond*count
	if variance := stat.PopVariance(lists, weights); variance > 1e-9 && evidence > 0 {
		products := floats.MulTo(make([]float64, len(egos)), lists, beyond)
		seen := (stat.Mean(products, weights) - meanList*meanBeyond) / variance
		slope += (seen/meanBeyond - slope) * evidence / (evidence + priorWorth)
	}
	relative := func(at int) float64 { return max(1+slope*(lists[at]-meanList), 0.05) }
	excess, squares := priorWorth/usualShape, priorWorth
	for at := range egos {
		expected := meanBeyond * relative(at)
		excess, squares = excess+math.Pow(beyond[at]-expected, 2)-beyond[at], squares+expected*expected
	}
	shape, means := 1/min(max(excess/squares, 0.02), 8), make([]float64, len(egos))
	for at := range egos {
		means[at] = relative(at) * (shape + beyond[at]) / (shape + meanBeyond*relative(at))
	}
	floats.Scale(total/floats.Dot(means, weights), means)
	for at, i := range egos {
		guesses[i] = guesses[i].plus(means[at], shape+beyond[at])
	}
}

// guessesOf returns the degrees to expect of an ego sample's respondents.
func guessesOf(s *sample.Sample) (unreported, []guess) {
	type key struct{}
	type result struct {
		unreported
		guesses []guess
	}
	found := sample.Derive(s, key{}, func(s *sample.Sample) result {
		r := ResponseOf(s)
		u := r.unreported(r.odds)
		return result{u, u.guesses(u.mean())}
	})
	return found.unreported, found.guesses
}

func (u unreported) mean() (mean float64) {
	for i, share := range u.shares {
		mean += share * u.unbiased(i)
	}
	return mean
}

// ExpectedDegrees returns the degree to expect of each respondent of an egocentric sample whose ties have no direction,
// and the standard error of the logarithm of their sum that comes of correcting them.
func ExpectedDegrees(s *sample.Sample) (degrees []float64, logError float64) {
	u, guesses := guessesOf(s)
	for _, g := range guesses {
		degrees = append(degrees, min(g.degree(), float64(s.Population()-1)))
	}
	return degrees, u.logError()
}
