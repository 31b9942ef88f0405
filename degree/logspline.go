package degree

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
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
	reach := (6*math.Sqrt(float64(x+1)*(1-p)) + 12*(1-p) + 1) / p
	first, last := b.of(max(x, int(float64(x)/p-reach))), b.of(int(float64(x)/p+reach))
	e := evidence{column: column{first: first}, count: count, unknown: count}
	for _, k := range b.centres[first : last+1] {
		e.entries = append(e.entries, binomial(x, max(k, float64(x)), p))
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
	logWeight   float64
	information mat.Cholesky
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
	away := mat.NewVecDense(len(curve), floats.SubTo(make([]float64, len(curve)), curve, s.mean))
	value := -mat.Inner(away, s.precision, away) / 2
	for _, e := range s.groups {
		value += e.count * math.Log(floats.Dot(e.entries, s.density[e.first:e.end()])+1e-300)
	}
	return value
}

// onKnots adds weights on the bins from first on to their knots, and returns the knots touched.
func (s *spline) onKnots(dst, weights []float64, first int) (lo, hi int) {
	// Many bins share a knot, so sums wait in registers until it changes.
	knots, nexts, k := s.knot[first:][:len(weights)], s.next[first:][:len(weights)], s.knot[first]
	var all, ahead float64
	for i, weight := range weights {
		if knots[i] != k {
			dst[k], dst[k+1] = dst[k]+all-ahead, dst[k+1]+ahead
			k, all, ahead = knots[i], 0, 0
		}
		all, ahead = all+weight, ahead+weight*nexts[i]
	}
	dst[k], dst[k+1] = dst[k]+all-ahead, dst[k+1]+ahead
	return s.knot[first], k + 2
}

// derivatives returns the gradient of the log posterior, its negative Hessian,
// and the information from the scores' outer products, which is always positive
// definite. A bin touches two knots, so it costs little more than the likelihood.
func (s *spline) derivatives() (gradient *mat.VecDense, hessian, information *mat.SymDense) {
	n := len(s.curve)
	information = mat.NewSymDense(n, nil)
	information.CopySym(s.precision)
	raw := information.RawSymmetric().Data
	imputed, score, scores, expected := make([]float64, len(s.density)), make([]float64, n), make([]float64, n), make([]float64, n)
	var posterior []float64
	total := 0.0
	for _, e := range s.groups {
		e.posterior(&posterior, s.density)
		floats.AddScaled(imputed[e.first:e.end()], e.count, posterior)
		lo, hi := s.onKnots(score, posterior, e.first)
		for i := lo; i < hi; i++ {
			floats.AddScaled(raw[i*n+i:i*n+hi], e.count*score[i], score[i:hi])
		}
		clear(score[lo:hi])
		total += e.count
	}
	s.onKnots(scores, imputed, 0)
	s.onKnots(expected, s.density, 0)
	observedSum, expectedMean := mat.NewVecDense(n, scores), mat.NewVecDense(n, expected)

	hessian = mat.NewSymDense(n, nil)
	hessian.SymRankOne(information, -total, expectedMean)
	raw = hessian.RawSymmetric().Data
	for bin, k := range s.knot {
		surplus, next := total*s.density[bin]-imputed[bin], s.next[bin]
		raw[k*n+k] += surplus * (1 - next) * (1 - next)
		raw[k*n+k+1] += surplus * (1 - next) * next
		raw[(k+1)*n+k+1] += surplus * next * next
	}
	information.RankTwo(information, -1, observedSum, expectedMean)
	information.SymRankOne(information, total, expectedMean)

	gradient = mat.NewVecDense(n, nil)
	gradient.MulVec(s.precision, mat.NewVecDense(n, floats.SubTo(score, s.mean, s.curve)))
	gradient.AddVec(gradient, observedSum)
	gradient.AddScaledVec(gradient, -total, expectedMean)
	return gradient, hessian, information
}

// fitSpline climbs to the mode by Newton's method, from the curve start.
func fitSpline(family shape, groups []evidence, start []float64) *spline {
	const mostSteps = 60
	s := &spline{shape: family, groups: groups, density: make([]float64, len(family.offset))}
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
		if !ok || mat.Dot(gradient, step) < 0.02 {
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
	if s.logWeight = math.Inf(-1); s.information.Factorize(information) {
		s.logWeight = s.logPrior + value + (s.logPrecision-s.information.LogDet())/2
	}
	return s
}

// solvePositive solves a·x = b if a is positive definite. mat.Cholesky would
// spend most of its time on a condition number.
func solvePositive(a *mat.SymDense, b *mat.VecDense) (*mat.VecDense, bool) {
	copied := a.RawSymmetric()
	copied.Data = slices.Clone(copied.Data)
	factor, ok := lapack64.Potrf(copied)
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
	bins, knots := len(s.density), len(s.curve)
	cumulative, variance = make([]float64, bins), make([]float64, bins)
	slopes, score := mat.NewDense(bins, knots, nil), make([]float64, knots)
	var posterior []float64
	for _, e := range s.groups {
		if e.unknown == 0 {
			continue
		}
		e.posterior(&posterior, s.density)
		lo, hi := s.onKnots(score, posterior, e.first)
		below := 0.0
		for i, chance := range posterior {
			bin := e.first + i
			below += chance
			cumulative[bin] += e.unknown * chance
			variance[bin] += e.unknown * max(0, below*(1-below))
			if chance > 1e-7 {
				floats.AddScaled(slopes.RawRowView(bin)[lo:hi], -e.unknown*chance, score[lo:hi])
			}
		}
		clear(score[lo:hi])
	}
	for bin := range bins {
		s.onKnots(slopes.RawRowView(bin), cumulative[bin:bin+1], bin)
	}
	floats.CumSum(cumulative, cumulative)
	factor := s.information.RawU().(*mat.TriDense).RawTriangular()
	sum := make([]float64, knots)
	for bin := range bins {
		floats.Add(sum, slopes.RawRowView(bin))
		copy(score, sum)
		blas64.Trsv(blas.Trans, factor, blas64.Vector{N: knots, Inc: 1, Data: score})
		variance[bin] += floats.Dot(score, score)
	}
	return cumulative, variance
}
