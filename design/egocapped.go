package design

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/internal/fitted"
)

// tailMean returns the mean of the counts at the cap, under a negative binomial fitted to the censored counts.
// Weak priors keep it finite when all are at the cap. Cost: O(egos) and a fixed grid.
func (u unreported) tailMean() (mean, cappedShare, limit float64) {
	limit = math.Inf(1)
	for i, share := range u.shares {
		if u.AtCap(i) {
			cappedShare, limit = cappedShare+share, min(limit, u.Reported(i))
		}
	}
	below := make([]float64, int(limit))
	for i, share := range u.shares {
		if count := u.Reported(i); count < limit {
			below[int(count)] += share
		}
	}
	n, best, cdf := float64(len(u.shares)), math.Inf(-1), make([]float64, len(below)+1)
	for logMean := -3.0; logMean < 3; logMean += 0.05 {
		for logShape := -2.4; logShape < 3; logShape += 0.4 {
			g := guess{mean: limit * math.Exp(logMean), shape: 3 * math.Exp(logShape)}
			g.cdf(cdf)
			logPosterior := -(logMean*logMean + logShape*logShape) / 2
			sumBelow, before, above := 0.0, 0.0, 1.0
			for k, share := range below {
				chance := cdf[k] - before
				logPosterior += n * share * math.Log(chance+1e-300)
				sumBelow, before, above = sumBelow+float64(k)*chance, cdf[k], above-share
			}
			tail := 1 - cdf[len(below)-1]
			if logPosterior += n * above * math.Log(tail+1e-300); logPosterior > best && tail > 1e-9 {
				best, mean = logPosterior, (g.mean-sumBelow)/tail
			}
		}
	}
	return max(mean, limit+0.01), cappedShare, limit
}

// stretchOfCapped estimates how many times longer the lists at the cap would have been, with the standard error of its
// logarithm. The tail of the other lists gives a prior. An ego with d ties who may name c of them returns a nomination
// c/d as often as others do, which gives the likelihood.
func (u unreported) stretchOfCapped() (stretch, logError float64) {
	mean, cappedShare, limit := u.tailMean()
	centre, width := math.Log(mean/limit-1), fitted.CapTailSpread.Value+cappedShare
	_, returns := u.returnsByCap()
	// Two returned nominations are often one pair, so they count for less.
	dependence := 1 / (1 + cappedShare)
	const steps = 240
	logStretches, logWeights := make([]float64, steps), make([]float64, steps)
	for i := range steps {
		z := 12*float64(i)/steps - 7
		logStretches[i] = math.Log1p(math.Exp(centre + width*z))
		returned := math.Exp(-logStretches[i]) * (1 - u.oneWayShare)
		logLikelihood := returns.Returned*math.Log(returned) + returns.OneWay*math.Log1p(1e-12-returned)
		logWeights[i] = dependence*logLikelihood - z*z/2
	}
	weights, inverses, peak := make([]float64, steps), make([]float64, steps), slices.Max(logWeights)
	for i := range steps {
		weights[i], inverses[i] = math.Exp(logWeights[i]-peak), math.Exp(-logStretches[i])
	}
	// The harmonic mean has the least bias when returns are few.
	return 1 / stat.Mean(inverses, weights), stat.PopStdDev(logStretches, weights)
}
