package design

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design/internal/sizebias"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// Population implements PopulationEstimator. People with large networks are used up first, the sooner the smaller
// the population is (Handcock, Gile and Mar 2014). That is weak evidence, so much rests on the prior:
// any share sampled from 0.2% to 90% is as likely as any other, on the scale of its logarithm.
func (referral) Population(s *sample.Sample) interval.Measured {
	const points, leastShare, mostShare = 32, 0.002, 0.9
	r := referralsOf(s)
	f, sizes := r.having(r.sizes)
	// Beyond a point, a larger size changes little but the cost.
	const largest = 2000
	var seen []float64
	for i := range sizes {
		sizes[i] = min(sizes[i], largest)
		seen = interval.Tally(seen, int(sizes[i]), 1)
	}
	// Respondents who are alike count as fewer.
	homophily, _ := f.likeness(logsOf(sizes))
	worth := min(1, (1-homophily)/(1+homophily))
	shares := floats.LogSpan(make([]float64, points), leastShare, mostShare)
	posterior := make([]float64, points)
	for i, share := range shares {
		posterior[i] = worth * orderLikelihood(f, sizes, seen, float64(len(sizes))/share)
	}
	total := floats.LogSumExp(posterior)
	// The estimate is for the logarithm of the people not sampled, on which scale its interval is symmetric.
	respondents, mean, square := float64(len(r.nodes)), 0.0, 0.0
	for i, share := range shares {
		weight, unsampled := math.Exp(posterior[i]-total), math.Log(respondents/share-respondents)
		mean, square = mean+weight*unsampled, square+weight*unsampled*unsampled
	}
	size := interval.Measured{Value: max(respondents+math.Exp(mean), float64(len(r.seen))), Floor: respondents}
	size.AddVariance(math.Exp(2*mean) * (square - mean*mean))
	return size
}

// orderLikelihood returns the log likelihood of the recruits' sizes, if each was drawn in proportion to size from
// what was left of the population that they stand for. Seeds were not drawn so. Cost: O(respondents + sizes).
func orderLikelihood(f *forest, sizes, seen []float64, population float64) (likelihood float64) {
	clock := sizebias.Successive(seen, population)
	// Sizes are taken in runs, within which little is used up.
	const runs = 20
	counts := clock.Population(seen)
	for run := range runs {
		lo, hi := run*len(sizes)/runs, (run+1)*len(sizes)/runs
		then := sizebias.Drawn(counts, float64(lo+hi)/2, clock)
		ends := 0.0
		for k, count := range counts {
			if count > 0 {
				ends += count * float64(k) * (1 - then.Chance(float64(k)))
			}
		}
		for i := lo; i < hi; i++ {
			if f.wave[i] > 0 {
				likelihood += math.Log(counts[int(sizes[i])]*sizes[i]/ends) - float64(then)*sizes[i]
			}
		}
	}
	return likelihood
}

func logsOf(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, value := range values {
		logs[i] = math.Log(value)
	}
	return logs
}
