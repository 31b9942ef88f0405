package degree

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
)

// operator adds the algebra to a design's operator.
type operator struct{ design.Operator }

// operatorOf returns the operator of the counts, or the reason why the talk's methods cannot use them.
func operatorOf(o *Observed, method string) (operator, error) {
	counter, ok := design.Offered[design.DegreeCounter](o.Design)
	if !ok {
		return operator{}, run.OptionErrorf("method", "method %s has no meaning for the %s design; use `method=auto`", method, o.Design.Name())
	}
	return operator{counter.Operator(o)}, nil
}

func (p operator) isDiagonal() bool { return p.TieChance == 1 }

// column returns the entries of column k that are not negligible, and the row of the first.
// It reuses dst. Cost: O(√k).
func (p operator) column(dst []float64, k int) (entries []float64, first int) {
	entries, first = binomialRun(dst, k, p.TieChance)
	floats.Scale(p.Counted(k), entries)
	if first == 0 && p.MissesZero {
		entries[0] = 0
	}
	return entries, first
}

// binomial returns the chance of x successes in k trials; k need not be whole.
func binomial(x int, k, p float64) float64 {
	failures := k - float64(x)
	if failures < 0 || p >= 1 && failures > 0 {
		return 0
	} else if p >= 1 {
		return 1
	}
	return math.Exp(logFactorial(k) - logFactorial(float64(x)) - logFactorial(failures) + float64(x)*math.Log(p) + failures*math.Log1p(-p))
}

func logFactorial(x float64) float64 {
	value, _ := math.Lgamma(x + 1)
	return value
}

// binomialRun returns the binomial chances near the mean, and the count that the first is for.
func binomialRun(dst []float64, k int, p float64) (chances []float64, first int) {
	if p >= 1 {
		return append(dst[:0], 1), k
	}
	mean, width := float64(k)*p, 6*math.Sqrt(float64(k)*p*(1-p))+6
	first, last := max(0, int(mean-width)), min(k, int(mean+width))
	chances = dst[:0]
	chances = append(chances, binomial(first, float64(k), p))
	for x, odds := first, p/(1-p); x < last; x++ {
		chances = append(chances, chances[x-first]*odds*float64(k-x)/float64(x+1))
	}
	return chances, first
}

// inverse returns entry (k, x) of the inverse: binomial thinning at the inverse rate (Frank 1980).
func (p operator) inverse(k, x int) float64 {
	if k > x || p.isDiagonal() && k < x {
		return 0
	}
	logChoices := logFactorial(float64(x)) - logFactorial(float64(k)) - logFactorial(float64(x-k))
	logSize := logChoices - float64(x)*math.Log(p.TieChance) - math.Log(p.Counted(k))
	if k < x {
		logSize += float64(x-k) * math.Log1p(-p.TieChance)
	}
	return math.Exp(logSize) * float64(1-2*((x-k)%2))
}

// Conditioning shows how ill-posed it is to invert an operator.
type Conditioning struct {
	// The figures are for degrees up to MaxDegree, at most 100. More degrees can
	// only raise the condition number. Degree 0 is left out where it is never seen.
	MaxDegree int `json:"max_degree"`
	// SingularValues fall. Those under 10⁻¹⁴ of the first are lost in rounding and not listed.
	SingularValues  []float64 `json:"singular_values"`
	ConditionNumber float64   `json:"condition_number"`
}

// conditioning decomposes the operator on degrees up to top. The condition
// number comes from the exact inverse, so it is right however large it is.
func (p operator) conditioning(top int) *Conditioning {
	least := 0
	if p.MissesZero {
		least = 1
	}
	top = max(least, min(top, 100, int(600/math.Log(2/p.TieChance)))) // the last keeps the inverse finite
	size := top + 1 - least
	forward, backward := mat.NewDense(size, size, nil), mat.NewDense(size, size, nil)
	for k := least; k <= top; k++ {
		for x := least; x <= k; x++ {
			forward.Set(x-least, k-least, binomial(x, float64(k), p.TieChance)*p.Counted(k))
			backward.Set(x-least, k-least, p.inverse(x, k))
		}
	}
	values := singularValues(forward)
	c := &Conditioning{MaxDegree: top, ConditionNumber: values[0] * singularValues(backward)[0]}
	for _, value := range values {
		if value > 1e-14*values[0] {
			c.SingularValues = append(c.SingularValues, value)
		}
	}
	return c
}

func singularValues(m *mat.Dense) []float64 {
	var svd mat.SVD
	if !svd.Factorize(m, mat.SVDNone) {
		return []float64{mat.Norm(m, 2)} // the Frobenius norm bounds the first
	}
	return svd.Values(nil)
}
