package degree

import (
	"math"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
)

// measured is a positive estimate with its sampling error.
type measured struct {
	value float64
	// floor is a certain lower bound.
	floor float64
	interval.Spread
}

func (m measured) estimate(level float64) interval.Estimate {
	if level == 0 {
		return interval.Point(m.value, "")
	}
	return interval.Above(m.floor, m.value, m.HalfWidth(level))
}

// moments are design-based estimates of the mean degree and the mean squared degree.
type moments struct {
	mean, second measured
	// rateError is the relative error in the mean that comes of nodes sharing ties.
	rateError float64
}

// unbiasedSquare estimates d² from x ties seen with chance p each.
func unbiasedSquare(x, p float64) float64 { return x*(x-1)/(p*p) + x/p }

// momentsFromCounts uses Horvitz-Thompson estimators. Their variance comes from
// each sampled unit's influence, which for a node includes what it adds to its
// neighbours. Without the ties, every neighbour is taken to be the typical one.
func momentsFromCounts(o *Observed) (m moments) {
	n, p, population := o.seen(), o.tieChance(), float64(o.Population)
	switch o.Design {
	case design.Ego:
		m.mean.value, m.second.value = interval.Moment(o.Counts, 1)/n, interval.Moment(o.Counts, 2)/n
		for k, count := range o.Counts {
			m.mean.Add((float64(k)-m.mean.value)/n, count*(1-o.Rate))
			m.second.Add((float64(k)*float64(k)-m.second.value)/n, count*(1-o.Rate))
		}
	case design.Snowball:
		m = snowballMoments(o)
	case design.Induced:
		m = inducedMoments(o)
	default:
		ends := interval.Moment(o.Counts, 1)
		others := (interval.Moment(o.Counts, 2) - ends) / max(1, ends) // further ties at the far end of a tie
		m.mean.value = ends / p / population
		m.mean.Add(2/p/population, ends/2*(1-p))
		for x, count := range o.Counts {
			x := float64(x)
			m.second.value += count * unbiasedSquare(x, p) / population
			// A tie's influence is a + b from its two ends, and (a + b)² is shared between them.
			a, b := 2*(x-1)/(p*p)+1/p, 2*others/(p*p)+1/p
			twice := 2 * (x - 1) * (1 - p) / (p * p * p * p) // a pair of ties is counted from both
			m.second.Add(math.Sqrt(max(0, a*a+a*b-twice))/population, count*x*(1-p))
		}
		m.rateError = math.Sqrt((1 - p) / max(1, ends))
	}
	return m
}

func snowballMoments(o *Observed) (m moments) {
	p, population := o.Operator(), float64(o.Population)
	weighted := make([]float64, len(o.Counts))
	for k, count := range o.Counts {
		weighted[k] = count / p.diagonal(k)
	}
	m.mean.value, m.second.value = interval.Moment(weighted, 1)/population, interval.Moment(weighted, 2)/population
	m.rateError = math.Sqrt((1 - o.Rate) / o.Rate / population * m.second.value / max(1e-9, m.mean.value*m.mean.value))
	var shared [2]float64
	for k, count := range o.Counts {
		missed, d := 1-p.diagonal(k), float64(k)
		m.mean.Add(d/p.diagonal(k)/population, count*missed)
		m.second.Add(d*d/p.diagonal(k)/population, count*missed)
		shift := weighted[k] * missed / p.diagonal(k) * d * o.Rate * m.rateError / population
		shared[0], shared[1] = shared[0]+shift*d, shared[1]+shift*d*d
	}
	m.mean.AddVariance(shared[0] * shared[0])
	m.second.AddVariance(shared[1] * shared[1])
	return m
}

func inducedMoments(o *Observed) (m moments) {
	n, p := o.seen(), o.tieChance()
	ends := interval.Moment(o.Counts, 1)
	others := (interval.Moment(o.Counts, 2) - ends) / max(1, ends)
	m.mean.value = ends / p / n
	for x, count := range o.Counts {
		m.second.value += count * unbiasedSquare(float64(x), p) / n
	}
	type unit struct{ x, around, count float64 } // around sums the neighbours' further ties
	var units []unit
	if s := o.sample; s == nil {
		for x, count := range o.Counts {
			units = append(units, unit{float64(x), float64(x) * others, count})
		}
	} else {
		for _, v := range s.Sampled() {
			units = append(units, unit{float64(s.Graph.Degree(v)), furtherTies(s.Graph, v), 1})
		}
	}
	influence := func(u unit) float64 { return unbiasedSquare(u.x, p) + 2*u.around/(p*p) + u.x/p }
	typical, spread := 0.0, 0.0
	for _, u := range units {
		typical += u.count * influence(u) / n
		spread += u.count * (u.x - ends/n) * (u.x - ends/n)
	}
	for _, u := range units {
		m.mean.Add(2*(u.x-ends/n)/p/n, u.count*(1-o.Rate))
		m.second.Add((influence(u)-typical)/n, u.count*(1-o.Rate))
	}
	// Both ends of a tie counted its chance; and the variance is at least that chance's.
	chance := 2 * ends * (1 - p) * (1 - p) / (p * n * p * n) * max(0, 1-ends/(n*(n-1)))
	m.mean.AddVariance(max(-chance, chance-m.mean.Variance()))
	m.rateError = math.Sqrt(max(0, m.mean.Variance()-spread*(1-o.Rate)/(p*n*p*n))) / m.mean.value
	return m
}

// furtherTies counts the ties of v's neighbours, apart from those to v.
func furtherTies(g *graph.Graph, v graph.Node) (count float64) {
	for _, w := range g.Neighbors(v) {
		count += float64(g.Degree(w) - 1)
	}
	return count
}
