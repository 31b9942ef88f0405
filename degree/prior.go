package degree

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// bins group the degrees, so that a hub costs little. They are one degree wide up to 100.
type bins struct {
	edges   []int // bin b holds the degrees from edges[b] to just below edges[b+1]
	centres []float64
}

// newBins covers the degrees to top, more finely than thinning at chance p can resolve.
func newBins(top int, p float64) bins {
	b := bins{edges: []int{0}}
	for k := 0; k <= top; {
		width := min(top+1-k, max(1, int(min(0.02*float64(k), 0.4*math.Sqrt(float64(k)*(1-p)/p)))))
		b.centres = append(b.centres, float64(k)+float64(width-1)/2)
		k += width
		b.edges = append(b.edges, k)
	}
	return b
}

func (b bins) count() int            { return len(b.centres) }
func (b bins) width(bin int) float64 { return float64(b.edges[bin+1] - b.edges[bin]) }
func (b bins) of(degree int) int     { return min(sort.SearchInts(b.edges, degree+1), b.count()) - 1 }

// byDegree turns a cumulative value at the end of each bin into one at each degree.
func (b bins) byDegree(cumulative []float64) []float64 {
	values, before := make([]float64, b.edges[b.count()]), 0.0
	for bin, after := range cumulative {
		for k := b.edges[bin]; k < b.edges[bin+1]; k++ {
			values[k] = before + (after-before)*float64(k+1-b.edges[bin])/b.width(bin)
		}
		before = after
	}
	return values
}

// shape is one family of degree distributions with its prior. The log-density
// is a fixed offset plus a curve that is linear between knots, and the curve's
// values at the knots are jointly normal.
type shape struct {
	logPrior float64
	offset   []float64 // for each bin; −∞ rules it out
	// Each bin lies between a knot and the next, and takes the share next from the latter.
	knot []int
	next []float64

	mean         []float64
	precision    *mat.SymDense
	logPrecision float64 // the log-determinant
}

// curvePrior is a prior on curves of a coordinate z: a random parabola plus an
// integrated random walk away from z = 0, whose roughness is the spread of its change in slope over a unit.
type curvePrior struct {
	slope, slopeSpread, bend, bendSpread, roughness float64
}

func (c curvePrior) covariance(a, b float64) float64 {
	value := 1 + c.slopeSpread*c.slopeSpread*a*b + c.bendSpread*c.bendSpread*a*a*b*b
	if a*b > 0 {
		near, far := min(math.Abs(a), math.Abs(b)), max(math.Abs(a), math.Abs(b))
		value += c.roughness * c.roughness * near * near * (3*far - near) / 6
	}
	return value
}

// quirk lets the density at one knot depart from the smooth curve.
type quirk struct {
	knot          int
	shift, spread float64
}

// newShape places knots at least spacing apart in the coordinate z of each bin.
func newShape(z, offset []float64, spacing float64, prior curvePrior, quirks ...quirk) shape {
	s := shape{offset: offset, knot: make([]int, len(z)), next: make([]float64, len(z))}
	knots := []float64{z[0]}
	for _, value := range z {
		if value >= knots[len(knots)-1]+spacing {
			knots = append(knots, value)
		}
	}
	knots = append(knots, knots[len(knots)-1]+spacing)
	for bin, value := range z {
		k := sort.Search(len(knots), func(i int) bool { return knots[i] > value }) - 1
		s.knot[bin], s.next[bin] = k, (value-knots[k])/(knots[k+1]-knots[k])
	}

	covariance := mat.NewSymDense(len(knots), nil)
	for i, a := range knots {
		s.mean = append(s.mean, prior.slope*a+prior.bend*a*a)
		for j := range i + 1 {
			covariance.SetSym(i, j, prior.covariance(a, knots[j]))
		}
		covariance.SetSym(i, i, covariance.At(i, i)+1e-5)
	}
	for _, q := range quirks {
		if q.knot < len(knots) {
			s.mean[q.knot] += q.shift
			covariance.SetSym(q.knot, q.knot, covariance.At(q.knot, q.knot)+q.spread*q.spread)
		}
	}
	factor, _ := cholesky(covariance) // the ridge makes it positive definite
	s.logPrecision = -logDeterminant(factor)
	inverse, _ := lapack64.Potri(factor)
	s.precision = mat.NewSymDense(inverse.N, inverse.Data)
	return s
}

// from returns the shapes without the degrees below least, sharing a prior chance.
func from(least int, b bins, prior float64, shapes ...shape) (cut []shape) {
	for _, s := range shapes {
		s.offset, s.logPrior = slices.Clone(s.offset), math.Log(prior/float64(len(shapes)))
		for bin := range b.of(least) {
			s.offset[bin] = math.Inf(-1)
		}
		cut = append(cut, s)
	}
	return cut
}

// shapes returns the families that the estimate averages over, given a rough
// mean and variance of the degrees and a degree that some node is known not to exceed.
func shapes(b bins, mean, variance float64, leastAtMost int) (all [][]shape) {
	z, offset := make([]float64, b.count()), make([]float64, b.count())
	for bin, k := range b.centres {
		z[bin], offset[bin] = math.Log1p(k)-math.Log1p(mean), math.Log(b.width(bin))
	}
	// Cliques make the counts of the lowest degrees ragged.
	ragged := []quirk{{1, 0, 0.2}, {2, 0, 0.2}, {3, 0, 0.2}}
	// Long-tailed families: near a power law or a log-normal. Many networks have
	// no isolated nodes, or a higher least degree, by the way that they were made.
	var smooth, isolated []shape
	for _, roughness := range []float64{1, 0.25, 4} {
		prior := curvePrior{slope: -2, slopeSpread: 3, bend: -0.2, bendSpread: 0.5, roughness: roughness}
		smooth, isolated = append(smooth, newShape(z, offset, 0.22, prior, ragged...)), append(isolated, newShape(z, offset, 0.22, prior, append(ragged, quirk{0, -1, 1.5})...))
	}
	all = append(all, from(0, b, 0.15, smooth...), from(0, b, 0.1, isolated...))
	for least, prior := range []float64{1: 0.5, 2: 0.03, 3: 0.02, 4: 0.015, 5: 0.015, 6: 0.005, 8: 0.005, 10: 0.01, 15: 0.003, 20: 0.002, 25: 0.002} {
		if prior > 0 && least <= leastAtMost && (float64(least) <= 0.8*mean || least == 1 && mean > 0.5) {
			all = append(all, from(least, b, prior, smooth...))
		}
	}
	if variance < mean*mean+mean {
		all = append(all, evenShapes(b, mean, variance)...)
	}
	return all
}

// evenShapes are for networks without hubs: near a Poisson or a negative binomial.
func evenShapes(b bins, mean, variance float64) [][]shape {
	size, spread := mean*mean/max(variance-mean, 0.1*mean), math.Sqrt(max(variance, mean))
	z, poisson, negativeBinomial := make([]float64, b.count()), make([]float64, b.count()), make([]float64, b.count())
	for bin, k := range b.centres {
		z[bin] = 6 * math.Asinh((k-mean)/spread/6) // keeps the knots few in a long tail
		base := math.Log(b.width(bin)) - logFactorial(k)
		poisson[bin], negativeBinomial[bin] = base+k*math.Log(mean), base+logFactorial(k+size-1)+k*math.Log(mean/(mean+size))
	}
	var near []shape
	for _, roughness := range []float64{1, 0.1, 4} {
		near = append(near, newShape(z, negativeBinomial, 0.35, curvePrior{slopeSpread: 1, bendSpread: 0.2, roughness: roughness}))
	}
	return [][]shape{from(0, b, 0.12, newShape(z, poisson, 0.5, curvePrior{slopeSpread: 1, bendSpread: 0.02, roughness: 0.02})), from(0, b, 0.12, near...)}
}
