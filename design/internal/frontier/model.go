package frontier

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design/internal/sizebias"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
)

// Model is what a crawl shows of its network. It is safe for concurrent use.
type Model struct {
	*learnt
	// Reordered says that the visits cannot have come in the order given, so that a likely one was used.
	Reordered bool
	// Population is as given, or else estimated.
	Population interval.Measured

	// strata is nil unless the crawl is a walk over whole lists, and survey unless it opens with a random sample.
	strata *strata
	survey *survey
	// ranged is the number of nodes that the crawl appears to range over.
	ranged interval.Measured
	// drift is the variance of the mean log degree between eighths of the crawl, and scatter that of one query's.
	drift, scatter float64
}

// leastSurvey is the fewest random respondents that are taken as a survey.
const leastSurvey = 20

// Fit learns from a crawl of a population of the given size, or of 0 if that is not known. Cost: O(nodes + ties).
func Fit(c Crawl, population float64) *Model {
	m := &Model{learnt: learn(c, c.queries())}
	whole := !c.CutShort && !c.Directed
	if m.Gait != Jumping && whole {
		m.strata = m.stratify(m.Gait)
	}
	m.settlePopulation(population)
	if m.Gait != Jumping {
		return m
	}
	opening, random := m.opening(m.Population.Value)
	if !random {
		opening = 0
	}
	if opening >= leastSurvey && whole {
		m.survey = m.asSurvey(opening, m.Population.Value)
	}
	// A crawl may start again at a new node, but not at many that it could have reached.
	if restarts := m.fresh(opening); m.survey == nil && restarts > max(leastSurvey/2, len(m.order)/50) {
		if reordered := learn(c, m.likelyOrder()); reordered.fresh(0) < restarts/2 {
			m.learnt, m.Reordered = reordered, true
			m.settlePopulation(population)
		}
	}
	return m
}

func (m *Model) settlePopulation(given float64) {
	m.measureDrift()
	m.ranged = m.estimateRange()
	if m.Population = interval.Certain(given); given == 0 {
		m.Population = m.ranged.Within(float64(len(m.named)), math.Inf(1))
	}
}

func (m *Model) measureDrift() {
	logs := make([]float64, len(m.order))
	for i, v := range m.order {
		logs[i] = math.Log(max(m.Degrees[v], 1))
	}
	const parts = 8
	if m.drift, m.scatter = 1, 1; len(logs) < parts {
		return
	}
	means := make([]float64, parts)
	for i := range means {
		means[i] = stat.Mean(logs[i*len(logs)/parts:(i+1)*len(logs)/parts], nil)
	}
	m.drift, m.scatter = stat.Variance(means, nil), stat.Variance(logs, nil)
}

// Freedom is that of the t distribution which the errors of crawls followed on the tuning networks.
const Freedom = 4

// withError returns a positive value that has the given relative variance.
func withError(value, floor, variance float64) interval.Measured {
	m := interval.Measured{Value: value, Floor: floor}
	m.AddEstimate(value*value*variance, Freedom)
	return m
}

// estimateRange adds to the nodes reached a geometric mean of the estimates of those missed.
func (m *Model) estimateRange() interval.Measured {
	robbins, chao := m.missed()
	missed := fitted.CrawlMissed.Value * math.Pow(robbins, 0.35) * math.Pow(chao, 0.65)
	// variance is that of the logarithm of the number missed.
	variance := square(fitted.CrawlMissedError.Value) + m.drift/3 + square(math.Log((robbins+1)/(chao+1))/3)
	if m.strata != nil {
		size, _ := m.strata.population()
		missed = fitted.WalkMissed.Value * math.Sqrt(robbins*max(size-m.reached(), chao))
		variance = square(fitted.WalkMissedError.Value) + m.drift/4
	}
	variance += fitted.CrawlRecaptures.Value / (m.twice + 1)
	size := m.reached() + missed
	return withError(size, m.reached(), variance*square(missed/size)+square(fitted.Unreachable.Value))
}

// Outside returns the share of a population that appears to lie outside the crawl's range.
func (m *Model) Outside(population float64) float64 {
	if m.survey != nil {
		return 0
	}
	return max(0, 1-m.ranged.Value/population)
}

// OutsideError returns the relative error of a mean over all nodes that comes of those out of the crawl's range:
// the ones that appear to be, and the few that always may be.
func (m *Model) OutsideError(population float64) float64 {
	if m.survey != nil {
		return 0
	}
	unreachable := min(1-m.reached()/population, fitted.Unreachable.Value)
	if m.Population.Variance() > 0 {
		unreachable = fitted.UnreachableUnknown.Value
	}
	return fitted.CrawlOutsideError.Value * math.Hypot(square(m.Outside(population)), unreachable)
}

// Ends estimates the sum of the degrees in a population of the given size.
func (m *Model) Ends(population float64) interval.Measured {
	floor := m.ends + m.shownEnds
	switch {
	case population <= float64(len(m.order)):
		return interval.Certain(floor)
	case m.survey != nil:
		ends := m.survey.hiddenEnds(population)
		ends.Value, ends.Floor = ends.Value+floor, floor
		return ends
	}
	ends, variance := m.modelledEnds(population)
	if m.strata != nil {
		// The walk's own estimate is consistent, so it takes over as it becomes the more precise.
		size := m.towardsRange(population, m.confined(population))
		stratified, noise := m.strata.ends(size)
		share := variance / (variance + noise + square(m.OutsideError(population)) + 1e-12)
		ends = math.Pow(ends, 1-share) * math.Pow(stratified*population/size, share)
		variance = max(variance*fitted.WalkModelShare.Value, noise)
	}
	// Where degrees hardly vary, a crawl has little to favour, and a model has more to lose than to gain.
	const evenScatter = 0.04
	if successive := m.successiveEnds(population); successive > 0 {
		ends = successive * math.Pow(ends/successive, square(m.scatter)/(square(m.scatter)+square(evenScatter)))
	}
	variance += square(m.OutsideError(population))
	return withError(min(max(ends, floor), population*(population-1)), floor, variance)
}

// towardsRange moves a population's size towards that of the crawl's range, by a share of the way in its logarithm.
func (m *Model) towardsRange(population, share float64) float64 {
	return population * math.Pow(1-m.Outside(population), share)
}

// confined says from 0 to 1 how surely the crawl was shut in. A range that seems only somewhat too small
// is more often a low estimate.
func (m *Model) confined(population float64) float64 { return math.Pow(m.Outside(population), 4) }

// modelled returns the size of the part of a population that is modelled; the rest is taken to be like it.
// That is the crawl's range as far as the crawl was shut in it or has exhausted it, and else the whole.
func (m *Model) modelled(population float64) float64 {
	return m.towardsRange(population, max(m.confined(population), float64(len(m.order))/m.ranged.Value))
}

// unnamedDegree returns the mean degree of so many nodes that were never named. The more of them there are beyond
// those that the crawl just missed, the less their being unnamed says of their degree.
func (m *Model) unnamedDegree(unnamed float64) float64 {
	robbins, _ := m.missed()
	return m.harmonicOnce * math.Pow(max(1, unnamed/(robbins+1)), fitted.CrawlUnnamedPower.Value)
}

// successiveEnds takes the nodes to have been drawn in proportion to degree from the part that is modelled.
func (m *Model) successiveEnds(population float64) float64 {
	size := m.modelled(population)
	return population * sizebias.Mean(sizebias.Successive(m.seen, size).Population(m.seen))
}

// modelledEnds blends the frontier's prediction with successive sampling, which counts for more
// the more nodes were never named, and the more a long list means being named often.
// It returns the relative variance too.
func (m *Model) modelledEnds(population float64) (ends, variance float64) {
	size := m.modelled(population)
	unnamed := max(0, size-m.reached())
	predicted := m.ends + m.shownEnds + m.hiddenEnds + unnamed*m.unnamedDegree(unnamed)
	successive := m.successiveEnds(population) * size / population
	gap := math.Log((successive+1)/(predicted+1)) * unnamed / size
	ends = predicted * math.Exp(fitted.CrawlSuccessiveShare.Value*m.returned*gap) * population / size

	unseen := max(0, 1-(m.ends+m.shownEnds)/max(ends, 1))
	ofHidden := square(fitted.CrawlNoise.Value)*m.scatter/float64(len(m.order)) +
		square(fitted.CrawlDrift.Value)*m.drift + square(fitted.CrawlBias.Value)
	return ends, square(unseen)*ofHidden + square(fitted.CrawlGap.Value*gap)
}

func square(x float64) float64 { return x * x }

// UnnamedError is OutsideError for all the nodes that were never named.
func (m *Model) UnnamedError(population float64) float64 {
	return fitted.CrawlOutsideError.Value * max(0, 1-m.reached()/population)
}
