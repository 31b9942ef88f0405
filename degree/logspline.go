package degree

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/kernel"
)

// evidence is a group of nodes that were all seen alike.
type evidence struct {
	// column holds the likelihood of what was seen, for each bin.
	column
	count float64
	// unknown is how many of them need a degree imputed.
	unknown float64
}

// thinnedEvidence is for nodes that showed x ties, each with chance p.
func thinnedEvidence(b bins, x int, p, count float64) evidence {
	width := (6*math.Sqrt(float64(x+1)*(1-p)) + 12*(1-p) + 1) / p
	first, last := b.of(max(x, int(float64(x)/p-width))), b.of(int(float64(x)/p+width))
	e := evidence{column: column{first, make([]float64, last+1-first)}, count: count, unknown: count}
	shown, before, chance := float64(x), math.Inf(-1), 0.0
	for i, k := range b.centres[first : last+1] {
		// Stepping up a few degrees is quicker than a fresh start.
		if k = max(k, shown); k-before > 12 || k-before != math.Trunc(k-before) || chance == 0 {
			before, chance = k, binomial(x, k, p)
		}
		above, below := 1.0, 1.0
		for ; before < k; before++ {
			above, below = above*(before+1)*(1-p), below*(before+1-shown)
		}
		chance *= above / below
		e.entries[i] = chance
	}
	return e
}

// posterior sets dst to the chances of each bin given the evidence and the density.
func (e *evidence) posterior(dst *[]float64, density []float64) {
	*dst = append((*dst)[:0], e.entries...)
	floats.Mul(*dst, density[e.first:e.end()])
	floats.Scale(1/(floats.Sum(*dst)+1e-300), *dst)
}

// spline is a shape fitted to evidence: a log-spline density (Kooperberg and
// Stone 1991) at the mode of its posterior.
type spline struct {
	shape
	groups  []evidence
	curve   []float64 // the values at the knots
	density []float64 // the chance of each bin
	// logWeight is the log of the prior times the Laplace approximation of the marginal likelihood.
	logWeight float64
	// information is the Cholesky factor of the information at the mode.
	information blas64.Triangular
	// At the curve, likelihoods holds each group's, and pull is the gradient of the log prior.
	likelihoods []float64
	pull        mat.VecDense
}

// set moves to a curve and returns its log posterior.
func (s *spline) set(curve []float64) float64 {
	s.curve = curve
	for bin, k := range s.knot {
		s.density[bin] = s.offset[bin] + curve[k] + s.next[bin]*(curve[k+1]-curve[k])
	}
	peak := slices.Max(s.density)
	for bin, value := range s.density {
		s.density[bin] = math.Exp(max(value-peak, -500))
	}
	floats.Scale(1/floats.Sum(s.density), s.density)
	back := mat.NewVecDense(len(curve), floats.SubTo(make([]float64, len(curve)), s.mean, curve))
	s.pull.MulVec(s.precision, back)
	value := -mat.Dot(back, &s.pull) / 2
	for g, e := range s.groups {
		s.likelihoods[g] = floats.Dot(e.entries, s.density[e.first:e.end()]) + 1e-300
		value += e.count * math.Log(s.likelihoods[g])
	}
	return value
}

// onKnots adds scale times a column's share of the density to the knots, and returns those touched.
func (s *spline) onKnots(dst []float64, c column, scale float64) (lo, hi int) {
	// Many bins share a knot, so sums wait in registers until it changes.
	n, k := len(c.entries), s.knot[c.first]
	knots, nexts, density := s.knot[c.first:][:n], s.next[c.first:][:n], s.density[c.first:][:n]
	var all, ahead float64
	for i, entry := range c.entries {
		if knots[i] != k {
			dst[k], dst[k+1] = dst[k]+scale*(all-ahead), dst[k+1]+scale*ahead
			k, all, ahead = knots[i], 0, 0
		}
		weight := entry * density[i]
		all, ahead = all+weight, ahead+weight*nexts[i]
	}
	dst[k], dst[k+1] = dst[k]+scale*(all-ahead), dst[k+1]+scale*ahead
	return s.knot[c.first], k + 2
}

// derivatives returns the gradient of the log posterior, its negative Hessian,
// and the information from the scores' outer products, which is always positive
// definite. A bin touches two knots, so it costs little more than the likelihood.
func (s *spline) derivatives() (gradient *mat.VecDense, hessian, information *mat.SymDense) {
	n := len(s.curve)
	information = mat.NewSymDense(n, nil)
	information.CopySym(s.precision)
	raw := information.RawSymmetric().Data
	// A bin's density times its lift is the number of nodes imputed to it.
	lifts, score, scores, expected := make([]float64, len(s.density)), make([]float64, n), make([]float64, n), make([]float64, n)
	total := 0.0
	for g, e := range s.groups {
		floats.AddScaled(lifts[e.first:e.end()], e.count/s.likelihoods[g], e.entries)
		lo, hi := s.onKnots(score, e.column, 1/s.likelihoods[g])
		for i := lo; i < hi; i++ {
			row, weight := raw[i*n+i:i*n+hi], e.count*score[i]
			for j, other := range score[i:hi] {
				row[j] += weight * other
			}
			scores[i], score[i] = scores[i]+weight, 0
		}
		total += e.count
	}
	for bin, k := range s.knot {
		expected[k], expected[k+1] = expected[k]+s.density[bin]*(1-s.next[bin]), expected[k+1]+s.density[bin]*s.next[bin]
	}
	observedSum, expectedMean := mat.NewVecDense(n, scores), mat.NewVecDense(n, expected)

	hessian = mat.NewSymDense(n, nil)
	hessian.SymRankOne(information, -total, expectedMean)
	raw = hessian.RawSymmetric().Data
	for bin, k := range s.knot {
		surplus, next := s.density[bin]*(total-lifts[bin]), s.next[bin]
		raw[k*n+k] += surplus * (1 - next) * (1 - next)
		raw[k*n+k+1] += surplus * (1 - next) * next
		raw[(k+1)*n+k+1] += surplus * next * next
	}
	information.RankTwo(information, -1, observedSum, expectedMean)
	information.SymRankOne(information, total, expectedMean)

	gradient = mat.NewVecDense(n, nil)
	gradient.AddVec(&s.pull, observedSum)
	gradient.AddScaledVec(gradient, -total, expectedMean)
	return gradient, hessian, information
}

// fitSpline climbs to the mode by Newton's method, from the curve start.
func fitSpline(family shape, groups []evidence, start []float64) *spline {
	const mostSteps = 60
	s := &spline{shape: family, groups: groups, density: make([]float64, len(family.offset)), likelihoods: make([]float64, len(groups))}
	value := s.set(start)
	var information *mat.SymDense
	for range mostSteps {
		var gradient *mat.VecDense
		var hessian *mat.SymDense
		gradient, hessian, information = s.derivatives()
		step, ok := solvePositive(hessian, gradient)
		if !ok {
			step, ok = solvePositive(information, gradient)
		}
		if !ok || mat.Dot(gradient, step) < 0.1 {
			break
		}
		from, improved := s.curve, false
		for length := 1.0; length > 1e-6 && !improved; length /= 2 {
			tried := s.set(floats.AddScaledTo(make([]float64, len(from)), from, length, step.RawVector().Data))
			if improved = tried > value; improved {
				value = tried
			}
		}
		if !improved {
			s.set(from)
			break
		}
	}
	var ok bool
	if s.information, ok = cholesky(information); ok {
		s.logWeight = s.logPrior + value + (s.logPrecision-logDeterminant(s.information))/2
	} else {
		s.logWeight = math.Inf(-1)
	}
	return s
}

// cholesky returns the upper factor of a, if it is positive definite. mat.Cholesky
// would spend most of its time on a condition number.
func cholesky(a *mat.SymDense) (blas64.Triangular, bool) {
	copied := a.RawSymmetric()
	copied.Data = slices.Clone(copied.Data)
	return lapack64.Potrf(copied)
}

func logDeterminant(factor blas64.Triangular) (sum float64) {
	for i := range factor.N {
		sum += 2 * math.Log(factor.Data[i*factor.Stride+i])
	}
	return sum
}

func solvePositive(a *mat.SymDense, b *mat.VecDense) (*mat.VecDense, bool) {
	factor, ok := cholesky(a)
	x := mat.VecDenseCopyOf(b)
	if ok {
		blas64.Trsv(blas.Trans, factor, x.RawVector())
		blas64.Trsv(blas.NoTrans, factor, x.RawVector())
	}
	return x, ok
}

// impute returns, for the end of each bin, the expected number of the nodes of
// unknown degree that lie at or below it, and its variance. That has a part from
// not knowing the curve (by the delta method) and a part from the nodes' own chances.
func (s *spline) impute() (cumulative, variance []float64) {
	bins, knots, stride := len(s.density), len(s.curve), kernel.PadRow(len(s.density))
	cumulative, variance = make([]float64, bins), make([]float64, bins)
	// slopes has a row for each knot: how its value moves each bin's count.
	slopes, score := make([]float64, knots*stride), make([]float64, knots)
	var posterior []float64
	for g, e := range s.groups {
		if e.unknown == 0 {
			continue
		}
		e.posterior(&posterior, s.density)
		lo, hi := s.onKnots(score, e.column, 1/s.likelihoods[g])
		for k := lo; k < hi; k++ {
			floats.AddScaled(slopes[k*stride:][e.first:e.end()], -e.unknown*score[k], posterior)
			score[k] = 0
		}
		below := 0.0
		for i, chance := range posterior {
			below += chance
			cumulative[e.first+i] += e.unknown * chance
			variance[e.first+i] += e.unknown * below * math.Abs(1-below)
		}
	}
	for bin, k := range s.knot {
		slopes[k*stride+bin] += cumulative[bin] * (1 - s.next[bin])
		slopes[(k+1)*stride+bin] += cumulative[bin] * s.next[bin]
	}
	// Forward substitution, for all bins at once.
	factor := s.information
	for k := range knots {
		row, diagonal := slopes[k*stride:][:stride], factor.Data[k*factor.Stride+k]
		floats.CumSum(row, row)
		for j := range k {
			score[j] = -factor.Data[j*factor.Stride+k]
		}
		kernel.AddRows(row, score[:k], slopes, stride)
		floats.Scale(1/diagonal, row)
		for bin, slope := range row[:bins] {
			variance[bin] += slope * slope
		}
	}
	return floats.CumSum(cumulative, cumulative), variance
}
