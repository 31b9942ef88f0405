package impute

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// donor is a respondent, as an example of what a non-respondent would have answered.
type donor struct {
	// named counts the respondents who named it, and further its other ties.
	named, further float64
	// weight is how many non-respondents it stands for, which allows for who answers.
	weight float64
}

// activity is the distribution of a node's further ties given how often it was named. Its mean is a line.
// About that it varies as the donors that were named about as often do (Schenker and Taylor 1996),
// or without donors as a negative binomial.
type activity struct {
	intercept, slope float64
	// shape is that of the gamma distribution of the nodes' rates of being named.
	shape  float64
	donors []donor
	// unnamed and isolates count the donors that nobody named, and those of them with no tie at all.
	unnamed, isolates float64
}

// newActivity takes the moments of how often the nodes were named. If namings are a random share of the ties,
// with the given odds against each being seen, those moments give the line, and far better than the donors could.
func newActivity(named []float64, odds float64, donors []donor, thinned bool) *activity {
	mean, variance := stat.PopMeanVariance(named, nil)
	a := &activity{shape: mean * mean / max(variance-mean, 0.02*mean*mean+1e-9), donors: donors}
	a.shape = max(a.shape, 0.1)
	a.slope = odds * mean / (mean + a.shape)
	if a.intercept = a.slope * a.shape; len(donors) == 0 {
		return a
	}
	slices.SortStableFunc(donors, func(a, b donor) int { return cmp.Compare(a.named, b.named) })
	var x, y, weights []float64
	for _, d := range donors {
		x, y, weights = append(x, d.named), append(y, d.further), append(weights, d.weight)
		if d.named == 0 {
			a.unnamed, a.isolates = a.unnamed+1, a.isolates+float64(flag(d.further == 0))
		}
	}
	if !thinned {
		_, slope := stat.LinearRegression(x, y, weights, false)
		if a.slope = 0; slope > 0 {
			a.slope = min(slope, odds)
		}
	} else if variance < mean {
		a.slope = max(odds*(1-mean/variance), -1)
	}
	a.intercept = stat.Mean(y, weights) - a.slope*stat.Mean(x, weights)
	return a
}

func (a *activity) mean(named float64) float64 { return max(a.intercept+a.slope*named, 0.1) }

// spread is a rough standard deviation, by which residuals carry over from one count of namings to another.
func (a *activity) spread(named float64) float64 {
	mean := a.mean(named)
	return math.Sqrt(mean * (1 + mean/(named+1)))
}

// class holds the residuals of the donors nearest to one count of namings.
type class struct {
	quantiles    [128]float32
	donors       int
	mean, spread float64
	// byModel is the factor by which the link model expects more ties of the class than its donors have.
	byModel float64
	// explained is the share of their variance that the model's expectations account for.
	explained float64
}

// classOf gives each small count a class of its own, and larger ones four to a doubling.
func classOf(named int32) int {
	if named < 8 {
		return int(named)
	}
	return 8 + int(4*math.Log2(float64(named)/8))
}

// newClass leaves out the isolates, if ties have no direction: their share is drawn apart.
func (a *activity) newClass(named float64, withIsolates bool) *class {
	const least = 40
	pool := slices.DeleteFunc(slices.Clone(a.donors), func(d donor) bool {
		return !withIsolates && d.named+d.further == 0
	})
	if len(pool) == 0 {
		pool = []donor{{further: 1, weight: 1}}
	}
	distance := func(d donor) float64 { return math.Abs(math.Sqrt(d.named+1) - math.Sqrt(named+1)) }
	lo, _ := slices.BinarySearchFunc(pool, named, func(d donor, x float64) int { return cmp.Compare(d.named, x) })
	hi := lo
	for last := 0.0; hi-lo < len(pool); {
		next := hi
		if hi == len(pool) || lo > 0 && distance(pool[lo-1]) < distance(pool[hi]) {
			next = lo - 1
		}
		if hi-lo >= least && distance(pool[next]) > last {
			break
		}
		lo, hi, last = min(lo, next), max(hi, next+1), distance(pool[next])
	}
	var residuals, weights []float64
	for _, d := range pool[lo:hi] {
		residuals, weights = append(residuals, (d.further-a.mean(d.named))/a.spread(d.named)), append(weights, d.weight)
	}
	stat.SortWeighted(residuals, weights)
	c := &class{donors: hi - lo}
	c.mean, c.spread = stat.PopMeanStdDev(residuals, weights)
	total, below, next := 0.0, 0.0, 0
	for _, weight := range weights {
		total += weight
	}
	for i, residual := range residuals {
		below += weights[i]
		for ; next < len(c.quantiles) && float64(next)+0.5 <= below/total*float64(len(c.quantiles)); next++ {
			c.quantiles[next] = float32(residual)
		}
	}
	return c
}

func (c *class) residual(share float64) float64 {
	return float64(c.quantiles[min(int(share*float64(len(c.quantiles))), len(c.quantiles)-1)])
}

// drawIsolates draws the share of the unnamed nodes that have no tie. The prior is worth one donor, and is small,
// since most networks have no isolates.
func (a *activity) drawIsolates(rng *rand.Rand) float64 {
	const prior = 0.05
	return distuv.Beta{Alpha: a.isolates + prior, Beta: a.unnamed - a.isolates + 1 - prior, Src: rng}.Rand()
}

// drawCount draws a negative binomial count.
func drawCount(mean, shape float64, rng *rand.Rand) float64 {
	if !(mean > 0) {
		return 0
	}
	rate := distuv.Gamma{Alpha: shape, Beta: shape / mean, Src: rng}.Rand()
	return distuv.Poisson{Lambda: rate, Src: rng}.Rand()
}
