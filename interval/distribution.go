package interval

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Distribution is an estimated degree distribution. Its slices are indexed by degree, from 0.
type Distribution struct {
	// Counts are numbers of nodes.
	Counts []float64
	// CDF is the share of nodes with at most each degree.
	CDF []float64
	// Low and High bound the CDF at each degree. They are nil if there are no intervals.
	Low, High          []float64
	Mean, SecondMoment Estimate
	// Details are particular to the method, and marshal to JSON.
	Details any
}

// at returns a CDF's value at any degree.
func at(cdf []float64, k int) float64 { return cdf[min(k, len(cdf)-1)] }

// KS returns the Kolmogorov-Smirnov distance from the distribution with the given counts.
func (d *Distribution) KS(counts []float64) (distance float64) {
	truth := NewDistribution(counts).CDF
	for k := range max(len(truth), len(d.CDF)) {
		distance = max(distance, math.Abs(at(d.CDF, k)-at(truth, k)))
	}
	return distance
}

// Share returns the estimated share of nodes with degree at most k.
func (d *Distribution) Share(k int) Estimate {
	if d.Low == nil {
		return Point(at(d.CDF, k), "")
	}
	if k >= len(d.CDF) {
		return Estimate{Value: 1, Low: at(d.Low, k), High: 1}
	}
	return Estimate{Value: d.CDF[k], Low: d.Low[k], High: d.High[k]}
}

// NewDistribution returns the distribution with the given counts, without intervals.
func NewDistribution(counts []float64) *Distribution {
	return DistributionOver(counts, floats.Sum(counts))
}

// DistributionOver is NewDistribution for counts that are shares of the given total.
func DistributionOver(counts []float64, total float64) *Distribution {
	d := &Distribution{Counts: counts, CDF: floats.CumSum(make([]float64, len(counts)), counts)}
	for k := range d.CDF {
		d.CDF[k] /= total
	}
	const note = "this method has no intervals"
	d.Mean, d.SecondMoment = Point(Moment(counts, 1)/total, note), Point(Moment(counts, 2)/total, note)
	return d
}

// ExactDistribution returns a distribution that is known.
func ExactDistribution(counts []float64) *Distribution {
	d := NewDistribution(counts)
	d.Low, d.High = d.CDF, d.CDF
	d.Mean, d.SecondMoment = Exact(d.Mean.Value), Exact(d.SecondMoment.Value)
	return d
}

// Moment returns the sum over nodes of their degree to the given power.
func Moment(counts []float64, power int) (sum float64) {
	for k, count := range counts {
		for range power {
			count *= float64(k)
		}
		sum += count
	}
	return sum
}

// Band is a cumulative count of the nodes whose degree is not known, with bounds, by degree.
type Band struct{ Centre, Low, High []float64 }

// Complete adds the nodes of known degree to a band of the others, and makes the
// three curves rise from 0 to 1 in order. It ends at the last degree that
// is known or, with a tail of under a hundredth of a node, likely.
func Complete(known []float64, b Band, population int) *Distribution {
	total := float64(population)
	unknown := total - floats.Sum(known)
	size := len(b.Centre)
	for size > 1 && b.Centre[size-2] > unknown-0.01 {
		size--
	}
	size = max(size, len(known))
	counts, cumulative := make([]float64, size), make([]float64, size)
	before := 0.0
	for k := range counts {
		cumulative[k] = min(max(at(b.Centre, k), before), unknown)
		if k == size-1 {
			cumulative[k] = unknown
		}
		counts[k], before = cumulative[k]-before, cumulative[k]
	}
	floats.Add(counts[:len(known)], known)
	d := NewDistribution(counts)
	if b.Low == nil {
		return d
	}
	d.Low, d.High = make([]float64, size), make([]float64, size)
	for k, cdf := range d.CDF {
		d.Low[k] = max(0, cdf-max(0, cumulative[k]-max(0, at(b.Low, k)))/total)
		d.High[k] = min(1, cdf+max(0, min(unknown, at(b.High, k))-cumulative[k])/total)
	}
	d.OrderBounds()
	return d
}

// OrderBounds widens the bounds until they rise with the degree.
func (d *Distribution) OrderBounds() {
	for k, last := 1, len(d.CDF)-1; k <= last; k++ {
		d.High[k] = max(d.High[k], d.High[k-1])
		d.Low[last-k] = min(d.Low[last-k], d.Low[last-k+1])
	}
}

// Tally adds a weight to the count of a degree, and lengthens the counts if need be.
func Tally(counts []float64, degree int, weight float64) []float64 {
	if degree >= len(counts) {
		counts = append(counts, make([]float64, degree+1-len(counts))...)
	}
	counts[degree] += weight
	return counts
}
