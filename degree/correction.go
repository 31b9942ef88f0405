package degree

import (
	"maps"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
)

// corrected imputes the nodes of known degree as it does the others, and corrects a band by its errors on them
// (a regression estimator; Särndal, Swensson and Wretman 1992). That mends the model where hubs make nodes depend
// on each other. The errors also give the intervals.
func corrected(b interval.Band, m *mixture, l design.Likelihood, level float64) interval.Band {
	e := checkErrors(m, l)
	// The correction is noise where the model holds, so it counts by how far the errors exceed the model's own.
	misfit, expected := 0.0, 1e-9
	for bin, chance := range m.density() {
		k := m.bins.edges[bin]
		misfit, expected = misfit+chance*e.sum[k]*e.sum[k], expected+chance*e.modelVariance[k]
	}
	trust := misfit / (misfit + expected)
	var meanOdds float64
	for _, c := range l.Checks {
		meanOdds += c.Odds / float64(len(l.Checks))
	}
	critical := interval.Critical(max(level, 0.5), float64(len(l.Checks)-1))
	for k := range b.Centre {
		if b.Centre[k] += trust * e.sum[k]; level == 0 {
			continue
		}
		// The model's own variance steadies that of the checks in the tails, where they have few errors or none.
		variance := (e.variance[k]+e.modelVariance[k])/2 + meanOdds*(1+meanOdds)/4 + e.ofResponse[k]*e.ofResponse[k]
		halfWidth := critical * math.Sqrt(variance)
		b.Low, b.High = append(b.Low, b.Centre[k]-halfWidth), append(b.High, b.Centre[k]+halfWidth)
	}
	b.Centre = rising(b.Centre)
	return b
}

// errorSums compare, at each degree k, whether a checked node's degree is at most k with the model's chance of that.
type errorSums struct {
	// sum is weighted by the odds. Its variance is from the errors themselves, and from what the model expects of them.
	sum, variance, modelVariance []float64
	// ofResponse is how far one standard error in the response moves the sum.
	ofResponse []float64
}

// checkSums adds up checks: their odds, the errors of those, and the weights of their variances.
type checkSums struct{ odds, oddsError, spread float64 }

func (s *checkSums) add(other checkSums) {
	*s = checkSums{s.odds + other.odds, s.oddsError + other.oddsError, s.spread + other.spread}
}

func checkErrors(m *mixture, l design.Likelihood) errorSums {
	size, density := m.bins.count(), m.density()
	e := errorSums{make([]float64, size), make([]float64, size), make([]float64, size), make([]float64, size)}
	byShown := map[int][]design.DegreeCheck{}
	for _, c := range l.Checks {
		byShown[c.Shown] = append(byShown[c.Shown], c)
	}
	var posterior []float64
	inBins := make([]checkSums, size)
	for _, shown := range slices.Sorted(maps.Keys(byShown)) {
		group := noEvidence(m.bins, 0)
		if l.Thinned != nil {
			group = thinnedEvidence(m.bins, shown, l.Chance, 0)
		}
		group.posterior(&posterior, density)
		var all, below checkSums
		first, end, expected := group.first, group.end(), 0.0
		for _, c := range byShown[shown] {
			bin, own := m.bins.of(c.Degree), checkSums{c.Odds, c.OddsError, c.Odds * (1 + c.Odds)}
			all.add(own)
			inBins[bin].add(own)
			first, end = min(first, bin), max(end, bin+1)
		}
		for bin := first; bin < end; bin++ {
			below.add(inBins[bin])
			if inBins[bin] = (checkSums{}); bin >= group.first && bin < group.end() {
				expected = min(1, expected+posterior[bin-group.first])
			}
			e.sum[bin] += below.odds - all.odds*expected
			e.ofResponse[bin] += below.oddsError - all.oddsError*expected
			e.variance[bin] += below.spread*(1-expected)*(1-expected) + (all.spread-below.spread)*expected*expected
			e.modelVariance[bin] += all.spread * expected * (1 - expected)
		}
	}
	by := m.bins.byDegree
	return errorSums{by(e.sum), by(e.variance), by(e.modelVariance), by(e.ofResponse)}
}

// rising returns the curve midway between the least rising curve above values and the greatest below.
func rising(values []float64) []float64 {
	result, least, most := make([]float64, len(values)), math.Inf(1), math.Inf(-1)
	for k := range values {
		back := len(values) - 1 - k
		most, least = max(most, values[k]), min(least, values[back])
		result[k] += most / 2
		result[back] += least / 2
	}
	return result
}
