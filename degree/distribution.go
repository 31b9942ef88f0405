package degree

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/interval"
)

// Distribution is an estimated degree distribution. Its slices are indexed by degree, from 0.
type Distribution struct {
	// Counts are numbers of nodes.
	Counts []float64
	// CDF is the share of nodes with at most each degree.
	CDF []float64
	// Low and High bound the CDF at each degree. They are nil if there are no intervals.
	Low, High          []float64
	Mean, SecondMoment interval.Estimate
	// Details are particular to the method, and marshal to JSON.
	Details any
}

func newDistribution(counts []float64) *Distribution {
	return distributionOver(counts, floats.Sum(counts))
}

func distributionOver(counts []float64, total float64) *Distribution {
	d := &Distribution{Counts: counts, CDF: floats.CumSum(make([]float64, len(counts)), counts)}
	for k := range d.CDF {
		d.CDF[k] /= total
	}
	const note = "this method has no intervals"
	d.Mean, d.SecondMoment = interval.Point(moment(counts, 1)/total, note), interval.Point(moment(counts, 2)/total, note)
	return d
}

func exactDistribution(counts []float64) *Distribution {
	d := newDistribution(counts)
	d.Low, d.High = d.CDF, d.CDF
	d.Mean, d.SecondMoment = interval.Exact(d.Mean.Value), interval.Exact(d.SecondMoment.Value)
	return d
}

// moment returns the sum over nodes of their degree to the given power.
func moment(counts []float64, power int) (sum float64) {
	for k, count := range counts {
		for range power {
			count *= float64(k)
		}
		sum += count
	}
	return sum
}

// at returns a CDF's value at any degree.
func at(cdf []float64, k int) float64 { return cdf[min(k, len(cdf)-1)] }

// KS returns the Kolmogorov-Smirnov distance from the distribution with the given counts.
func (d *Distribution) KS(counts []float64) (distance float64) {
	truth := newDistribution(counts).CDF
	for k := range max(len(truth), len(d.CDF)) {
		distance = max(distance, math.Abs(at(d.CDF, k)-at(truth, k)))
	}
	return distance
}

// Share returns the estimated share of nodes with degree at most k.
func (d *Distribution) Share(k int) interval.Estimate {
	if d.Low == nil {
		return interval.Point(at(d.CDF, k), "")
	}
	if k >= len(d.CDF) {
		return interval.Estimate{Value: 1, Low: at(d.Low, k), High: 1}
	}
	return interval.Estimate{Value: d.CDF[k], Low: d.Low[k], High: d.High[k]}
}

// band is a cumulative count of the nodes whose degree is not known, with bounds, by degree.
type band struct{ centre, low, high []float64 }

// complete adds the nodes of known degree to a band of the others, and makes the
// three curves rise from 0 to 1 in order. It ends at the last degree that
// is known or, with a tail of under a hundredth of a node, likely.
func complete(known []float64, b band, population int) *Distribution {
	total := float64(population)
	unknown := total - floats.Sum(known)
	size := len(b.centre)
	for size > 1 && b.centre[size-2] > unknown-0.01 {
		size--
	}
	size = max(size, len(known))
	counts, cumulative := make([]float64, size), make([]float64, size)
	before := 0.0
	for k := range counts {
		cumulative[k] = min(max(at(b.centre, k), before), unknown)
		if k == size-1 {
			cumulative[k] = unknown
		}
		counts[k], before = cumulative[k]-before, cumulative[k]
	}
	floats.Add(counts[:len(known)], known)
	d := newDistribution(counts)
	if b.low == nil {
		return d
	}
	d.Low, d.High = make([]float64, size), make([]float64, size)
	for k, cdf := range d.CDF {
		d.Low[k] = max(0, cdf-max(0, cumulative[k]-max(0, at(b.low, k)))/total)
		d.High[k] = min(1, cdf+max(0, min(unknown, at(b.high, k))-cumulative[k])/total)
	}
	d.orderBounds()
	return d
}

// orderBounds widens the bounds until they rise with the degree.
func (d *Distribution) orderBounds() {
	for k, last := 1, len(d.CDF)-1; k <= last; k++ {
		d.High[k] = max(d.High[k], d.High[k-1])
		d.Low[last-k] = min(d.Low[last-k], d.Low[last-k+1])
	}
}
