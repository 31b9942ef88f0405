package design

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Degrees weights the degrees that the egos' own reports imply (Hájek's estimator).
// Cost: O(egos + different guesses × top degree).
func (ego) Degrees(_ context.Context, s *sample.Sample, level float64, _ run.Env) (*interval.Distribution, error) {
	u, guesses := guessesOf(s)
	top := 0.0
	for _, g := range guesses {
		top = max(top, g.degree()+8*math.Sqrt(g.variance()))
	}
	if top = min(top, float64(s.Population()-1)); CheckDegree(top) != nil {
		return nil, CheckDegree(top)
	}
	size := int(top) + 1
	cdf, variance := u.curve(guesses, size)
	counts := make([]float64, size)
	for k, before := 0, 0.0; k < size; k, before = k+1, cdf[k] {
		counts[k] = max(0, cdf[k]-before) * float64(s.Population())
	}
	d, view := interval.NewDistribution(counts), newSideView(s, everyone)
	d.Mean, d.SecondMoment = view.ends().Scaled(1/view.population).At(level), view.secondMoment().At(level)
	if level == 0 {
		return d, nil
	}
	effect, freedom := u.designEffect(guesses, cdf)
	floats.Scale(effect, variance)
	for _, other := range u.alternatives() {
		moved, _ := other.curve(other.guesses(other.mean()), size)
		for k := range cdf {
			variance[k] += math.Pow(moved[k]-cdf[k], 2)
		}
	}
	// How the ties that the lists lack are shared out is a model, which errs by a share of what it moves.
	certain := make([]float64, size)
	for i, g := range guesses {
		certain[min(int(g.known), size-1)] += u.shares[i]
	}
	floats.CumSum(certain, certain)
	critical := interval.Critical(level, freedom)
	for k, f := range d.CDF {
		halfWidth := critical * math.Hypot(math.Sqrt(variance[k]), fitted.UnreportedShape.Value*(certain[k]-cdf[k]))
		d.Low, d.High = append(d.Low, max(0, f-halfWidth)), append(d.High, min(1, f+halfWidth))
	}
	d.OrderBounds()
	return d, nil
}

// alternatives returns the corrections with one standard error added to each of their factors in turn.
func (u unreported) alternatives() []unreported {
	scaled, stretched, reweighted, r := u, u, u, ResponseOf(u.Sample)
	scaled.scale *= math.Exp(u.scaleError)
	stretched.stretch *= math.Exp(u.stretchError)
	reweighted.shares = shares(r.oddsAt(r.Slope + r.SlopeError))
	return []unreported{scaled, stretched, reweighted}
}

// curve returns the CDF, and its variance had the egos been drawn one by one.
func (u unreported) curve(guesses []guess, size int) (cdf, variance []float64) {
	// share sums the weights of egos with one guess, square their squares, and sampling those corrected for the rate.
	type sums struct{ share, square, sampling float64 }
	alike, n := map[guess]sums{}, float64(len(guesses))
	for i, g := range guesses {
		s, w := alike[g], u.shares[i]
		unsampled := u.odds[i] / (1 + u.odds[i]) * n / max(1, n-1)
		alike[g] = sums{s.share + w, s.square + w*w, s.sampling + w*w*unsampled}
	}
	cdf, variance = make([]float64, size), make([]float64, size)
	own, first, sampling := make([]float64, size), make([]float64, size), 0.0
	for _, g := range slices.SortedFunc(maps.Keys(alike), func(a, b guess) int {
		return cmp.Or(cmp.Compare(a.known, b.known), cmp.Compare(a.mean, b.mean), cmp.Compare(a.shape, b.shape))
	}) {
		s := alike[g]
		g.cdf(own)
		sampling += s.sampling
		for k, f := range own {
			cdf[k], first[k] = cdf[k]+s.share*f, first[k]+s.sampling*f
			variance[k] += s.sampling*f*f + s.square*f*(1-f)
		}
	}
	for k, f := range cdf {
		// The last term keeps the interval open in the tails, where the egos all agree.
		variance[k] = max(0, variance[k]-2*f*first[k]+f*f*sampling) + sampling*sampling
	}
	return cdf, variance
}

// designEffect returns by how much strata and clusters change the variance of the CDF at its quartiles (Kish 1965).
func (u unreported) designEffect(guesses []guess, cdf []float64) (effect, freedom float64) {
	if freedom = float64(len(guesses) - 1); !u.Stratified() && !u.Clustered() {
		return 1, freedom
	}
	plain := *u.respondents
	plain.stratum, plain.cluster = make([]int32, len(guesses)), nil
	var asDrawn, oneByOne float64
	for _, share := range []float64{0.25, 0.5, 0.75} {
		quantile := float64(sort.SearchFloat64s(cdf, share)) + 0.5
		_, f := u.total(u.odds, func(i int) float64 { return min(max(quantile-guesses[i].degree()+0.5, 0), 1) })
		spread := u.spread(u.odds, f)
		asDrawn, oneByOne = asDrawn+spread.Variance(), oneByOne+plain.spread(u.odds, f).Variance()
		if u.Clustered() {
			freedom = min(freedom, spread.Freedom())
		}
	}
	if effect = (asDrawn + 1e-9) / (oneByOne + 1e-9); u.Clustered() {
		effect = max(effect, 1) // few clusters often agree by chance
	}
	return effect, freedom
}

// Clustering serves anonymous alters. It takes each ego's share of tied pairs among the alters that it was asked about
// to hold for all its alters. With identified alters, completed networks give it.
func (ego) Clustering(_ context.Context, s *sample.Sample, level float64, _ run.Env) (interval.Estimate, error) {
	if !s.Anonymous() {
		return interval.Undefined("it needs two egos or more, and a tie"), nil
	}
	u, guesses := guessesOf(s)
	closed, wedges := make([]float64, len(guesses)), make([]float64, len(guesses))
	for i, g := range guesses {
		if a := s.Answer(i); a.AskedPairs > 0 {
			wedges[i] = max(g.degree()*(g.degree()-1)/2, a.AskedPairs)
			closed[i] = wedges[i] * a.TiedPairs / a.AskedPairs
		}
	}
	all, ofWedges := u.total(u.odds, func(i int) float64 { return wedges[i] })
	if all == 0 {
		return interval.Undefined("it needs the ties among each respondent's alters (`alter-ties`)"), nil
	}
	tied, ofClosed := u.total(u.odds, func(i int) float64 { return closed[i] })
	m := interval.Measured{Value: tied, Ceiling: all, Spread: u.spread(u.odds, ofClosed.plus(-tied/all, ofWedges))}
	meanOdds := stat.Mean(u.odds, nil)
	m.AddVariance(meanOdds * (1 + meanOdds)) // one more tied pair
	e := m.Scaled(1 / all).At(level)
	e.Note = "from the ties that respondents reported among their alters"
	return e, nil
}
