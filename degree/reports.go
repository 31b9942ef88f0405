package degree

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// guess is an ego's degree: the ties that are known, and a negative binomial number
// more. A negative shape makes that binomial, with so many trials.
type guess struct{ known, mean, shape float64 }

func (g guess) degree() float64   { return g.known + g.mean }
func (g guess) variance() float64 { return max(0, g.mean+g.mean*g.mean/g.shape) }

// cdf sets dst to the distribution function, with the last degree standing for all above it.
func (g guess) cdf(dst []float64) {
	clear(dst)
	logChance, ratio, sum := -g.shape*math.Log1p(g.mean/g.shape), g.mean/(g.mean+g.shape), 0.0
	for k := int(g.known); k < len(dst); k++ {
		if extra := float64(k) - g.known; sum < 1-1e-12 && (g.shape > 0 || extra <= -g.shape) {
			sum += math.Exp(logChance)
			logChance += math.Log(math.Abs(ratio * (g.shape + extra) / (extra + 1)))
		}
		dst[k] = min(sum, 1)
	}
	dst[len(dst)-1] = 1
}

// reported estimates the degrees of egos whose reports are weighted, partial or cut at a cap.
// Errors are those of logarithms.
type reported struct {
	*sample.Sample
	shares      []float64
	directional bool
	// scale is the number of ties for each one reported, and stretch how much longer a cut list would have been.
	scale, scaleError, stretch, stretchError float64
}

func newReported(s *sample.Sample) reported {
	r := reported{Sample: s, shares: design.ReportsOf(s).Shares(), stretch: 1, directional: design.ReportsOf(s).Directional()}
	r.scale, r.scaleError = design.ReportsOf(s).Scale()
	if slices.Contains(design.ReportsOf(s).Cut, true) {
		r.stretch, r.stretchError = stretchOfCut(design.ReportsOf(s), r.shares)
	}
	return r
}

// unbiased returns ego i's count, scaled so that its mean over egos is that of their degrees.
func (r reported) unbiased(i int) float64 {
	if design.ReportsOf(r.Sample).Cut[i] {
		return design.ReportsOf(r.Sample).Counts[i] * r.scale * r.stretch
	}
	return design.ReportsOf(r.Sample).Counts[i] * r.scale
}

// owed estimates how many of ego i's ties are not among those known.
func (r reported) owed(i int, known float64) float64 {
	if count := design.ReportsOf(r.Sample).Counts[i]; r.directional { // only non-egos could have named it unseen
		return r.unbiased(i) - count*r.scale + count*(r.scale-1)*(1-r.Rate())
	}
	return r.unbiased(i) - known
}

// guesses shares out the ties that went unreported, separately among complete and
// cut lists. Each ego gets what a gamma-Poisson model expects from the ties that it shows. Cost: O(egos + their ties).
func (r reported) guesses() []guess {
	guesses := make([]guess, len(r.Sampled()))
	if design.ReportsOf(r.Sample).Mutual { // a nomination of a non-ego may or may not be returned
		for i, ego := range r.Sampled() {
			for _, v := range r.Graph.Neighbors(ego) {
				if r.IsSampled(v) {
					guesses[i].known++
				}
			}
			open := float64(r.Graph.Degree(ego)) - guesses[i].known
			guesses[i].mean, guesses[i].shape = open*min(r.scale, 1-1e-9), -max(open, 1)
		}
		return guesses
	}
	// beyond is what an ego shows of its own size: for a cut list, only being named by others does.
	beyond := make([]float64, len(guesses))
	var classes [2]struct{ share, egos, owed, mean, square float64 }
	class := func(i int) int { return map[bool]int{true: 1}[design.ReportsOf(r.Sample).Cut[i]] }
	for i, ego := range r.Sampled() {
		guesses[i].known = max(design.ReportsOf(r.Sample).Counts[i], float64(r.Graph.Degree(ego)))
		beyond[i] = guesses[i].known - float64(class(i))*design.ReportsOf(r.Sample).Counts[i]
		c, w := &classes[class(i)], r.shares[i]
		c.share, c.egos, c.owed = c.share+w, c.egos+1, c.owed+w*r.owed(i, guesses[i].known)
		c.mean, c.square = c.mean+w*beyond[i], c.square+w*beyond[i]*beyond[i]
	}
	for i := range guesses {
		c := classes[class(i)]
		const usualShape = 1.5
		mean := c.mean / c.share
		doubt := 0.02 + 2*mean/math.Sqrt(c.egos)
		shape := 1 / min(max((c.square/c.share-mean*mean-mean+doubt/usualShape)/(mean*mean+doubt), 0.01), 4)
		guesses[i].shape, guesses[i].mean = shape+beyond[i], max(0, c.owed/c.share)*(shape+beyond[i])/(shape+mean)
	}
	return guesses
}

// Expected returns the degree to expect of each ego of a sample that has Reports, and
// the standard error of the logarithm of their sum that comes of correcting them.
func Expected(s *sample.Sample) (degrees []float64, logError float64) {
	r := newReported(s)
	var all, cut float64
	for i, g := range r.guesses() {
		degrees = append(degrees, min(g.degree(), float64(s.Population()-1)))
		if all += g.degree(); design.ReportsOf(s).Cut[i] {
			cut += g.degree()
		}
	}
	return degrees, math.Hypot(r.scaleError, r.stretchError*cut/max(all, 1))
}

// unsampled returns the finite-population correction of ego i.
func (r reported) unsampled(i int) float64 {
	n := float64(len(r.shares))
	return max(0, 1-1/(r.shares[i]*float64(r.Population()))) * n / max(1, n-1)
}

// moments are Hájek's weighted means.
func (r reported) moments(guesses []guess) (m moments) {
	square := func(g guess) float64 { return g.degree()*g.degree() + g.variance() }
	for i, g := range guesses {
		m.mean.value, m.second.value = m.mean.value+r.shares[i]*g.degree(), m.second.value+r.shares[i]*square(g)
	}
	for i, g := range guesses {
		m.mean.Add(r.shares[i]*(r.unbiased(i)-m.mean.value), r.unsampled(i))
		m.second.Add(r.shares[i]*(square(g)-m.second.value), r.unsampled(i))
		m.second.AddVariance(math.Pow(2*r.shares[i]*g.degree(), 2) * g.variance())
	}
	return m
}

// curves returns the CDF, its sampling variance, and the CDF of the ties known. Cost: O(different guesses × size).
func (r reported) curves(guesses []guess, size int) (cdf, variance, known []float64) {
	type sums struct{ share, square, spread float64 }
	alike := map[guess]sums{}
	for i, g := range guesses {
		s, w := alike[g], r.shares[i]
		alike[g] = sums{s.share + w, s.square + w*w, s.spread + w*w*r.unsampled(i)}
	}
	cdf, variance, known = make([]float64, size), make([]float64, size), make([]float64, size)
	own, first, spread := make([]float64, size), make([]float64, size), 0.0
	for _, g := range slices.SortedFunc(maps.Keys(alike), func(a, b guess) int {
		return cmp.Or(cmp.Compare(a.known, b.known), cmp.Compare(a.mean, b.mean), cmp.Compare(a.shape, b.shape))
	}) {
		s := alike[g]
		g.cdf(own)
		known[min(int(g.known), size-1)] += s.share
		spread += s.spread
		for k, f := range own {
			cdf[k], first[k], variance[k] = cdf[k]+s.share*f, first[k]+s.spread*f, variance[k]+s.spread*f*f+s.square*f*(1-f)
		}
	}
	for k, f := range cdf {
		// The last term keeps the interval open in the tails, where the egos all agree.
		variance[k] = max(0, variance[k]-2*f*first[k]+f*f*spread) + spread*spread
	}
	return cdf, variance, floats.CumSum(known, known)
}

func fitReports(s *sample.Sample, level float64) (*Distribution, error) {
	r := newReported(s)
	guesses, top := r.guesses(), 0.0
	for _, g := range guesses {
		top = max(top, g.degree()+8*math.Sqrt(g.variance()))
	}
	if top = min(top, max(float64(s.Population()-1), slices.Max(design.ReportsOf(s).Counts))); top > MaxDegree {
		return nil, errTooHigh(int(top))
	}
	cdf, variance, known := r.curves(guesses, int(top)+1)
	m := r.moments(guesses)
	// The correction's own errors: one standard error in each of its factors, and room for the shape of the model.
	scaled, stretched := r, r
	scaled.scale, stretched.stretch = r.scale*math.Exp(r.scaleError), r.stretch*math.Exp(r.stretchError)
	for _, other := range []reported{scaled, stretched} {
		guesses := other.guesses()
		moved, _, _ := other.curves(guesses, len(cdf))
		for k := range cdf {
			variance[k] += math.Pow(moved[k]-cdf[k], 2) + math.Pow(0.06*(known[k]-cdf[k]), 2)
		}
		shifted := other.moments(guesses)
		m.mean.allow(shifted.mean.value - m.mean.value)
		m.second.allow(1.3 * (shifted.second.value - m.second.value))
	}
	counts := make([]float64, len(cdf))
	for k, before := 0, 0.0; k < len(cdf); k, before = k+1, cdf[k] {
		counts[k] = max(0, cdf[k]-before) * float64(s.Population())
	}
	d := interval.NewDistribution(counts)
	d.Mean, d.SecondMoment = m.mean.estimate(level), m.second.estimate(level)
	if level > 0 {
		critical := interval.Critical(level, float64(len(guesses)-1))
		for k, f := range d.CDF {
			reach := critical * math.Sqrt(variance[k])
			d.Low, d.High = append(d.Low, max(0, f-reach)), append(d.High, min(1, f+reach))
		}
		d.OrderBounds()
	}
	return d, nil
}
