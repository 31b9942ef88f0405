package degree

import (
	"math"
	"slices"

	"github.com/unsample/unsample/design"
)

// tailMean returns the mean of the counts that were cut, under a negative binomial fitted to
// the censored counts. Weak priors keep it finite when all are cut. Cost: O(egos) and a fixed grid.
func tailMean(r *design.Reports, shares []float64) (mean, cutShare, limit float64) {
	limit = math.Inf(1)
	for i, cut := range r.Cut {
		if cut {
			cutShare, limit = cutShare+shares[i], min(limit, r.Counts[i])
		}
	}
	below := make([]float64, int(limit))
	for i, count := range r.Counts {
		if count < limit {
			below[int(count)] += shares[i]
		}
	}
	n, best, cdf := float64(len(shares)), math.Inf(-1), make([]float64, len(below)+1)
	for logMean := -3.0; logMean < 3; logMean += 0.05 {
		for logShape := -2.4; logShape < 3; logShape += 0.4 {
			g := guess{mean: limit * math.Exp(logMean), shape: 3 * math.Exp(logShape)}
			g.cdf(cdf)
			fit, tail, sumBelow, before, above := -(logMean*logMean+logShape*logShape)/2, 1-cdf[len(below)-1], 0.0, 0.0, 1.0
			for k, share := range below {
				chance := cdf[k] - before
				fit, sumBelow, before, above = fit+n*share*math.Log(chance+1e-300), sumBelow+float64(k)*chance, cdf[k], above-share
			}
			if fit += n * above * math.Log(tail+1e-300); fit > best && tail > 1e-9 {
				best, mean = fit, (g.mean-sumBelow)/tail
			}
		}
	}
	return max(mean, limit+0.01), cutShare, limit
}

// stretchOfCut estimates how many times longer the lists that stopped at the cap would have
// been, with the standard error of its logarithm. The tail of the other lists gives a prior.
// An ego with d ties who may name c of them returns a nomination c/d as often as others do, which gives the likelihood.
func stretchOfCut(r *design.Reports, shares []float64) (stretch, logError float64) {
	mean, cutShare, limit := tailMean(r, shares)
	centre, width := math.Log(mean/limit-1), 0.4+cutShare
	inverse, _ := design.Inverse(r.ToFull)
	if r.Rate > 0 {
		inverse = 1 / r.Rate
	}
	const steps, dependence = 240, 0.6 // two returned nominations are often one pair
	logStretches, logWeights := make([]float64, steps), make([]float64, steps)
	for i := range steps {
		z := 12*float64(i)/steps - 7
		logStretches[i] = math.Log1p(math.Exp(centre + width*z))
		returned := math.Exp(-logStretches[i]) / inverse
		logWeights[i] = -z*z/2 + dependence*(r.ToCut.Returned*math.Log(returned)+r.ToCut.OneWay*math.Log1p(1e-12-returned))
	}
	var total, sum, squares, inverses float64
	for i, peak := 0, slices.Max(logWeights); i < steps; i++ {
		w := math.Exp(logWeights[i] - peak)
		inverses += w * math.Exp(-logStretches[i])
		total, sum, squares = total+w, sum+w*logStretches[i], squares+w*logStretches[i]*logStretches[i]
	}
	sum /= total
	// The harmonic mean has the least bias when returns are few. The last term allows for people with many ties knowing each other.
	return total / inverses, math.Hypot(math.Sqrt(max(0, squares/total-sum*sum)), 0.1*sum)
}
