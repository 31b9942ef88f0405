package degree

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/sample"
)

// Operator is the matrix P of Zhang, Kolaczyk and Spencer (2015), for which
// E[N*] = P·N: column k holds the chances that a node of degree k is counted at
// each observed degree. It is exact when each node or tie is drawn by the toss
// of a coin, and close when their number is fixed.
type Operator struct {
	Design sample.Design
	// Rate is the sampled share. For a walk it is the steps over the number of ties.
	Rate float64
}

// Operator returns the design's operator. For a walk, whose rate is not known,
// it takes the rate at which the visits account for the population.
func (o *Observed) Operator() Operator {
	if o.Design != design.Walk {
		return Operator{o.Design, o.Rate}
	}
	rate := 0.0
	for k, visits := range o.Counts[1:] {
		rate += 2 * visits / float64(k+1) / float64(o.Population)
	}
	return Operator{o.Design, rate}
}

func (p Operator) isDiagonal() bool { return p.Design != design.Induced && p.Design != design.Incident }

// diagonal returns entry (k, k) of a diagonal operator.
func (p Operator) diagonal(k int) float64 {
	switch p.Design {
	case design.Snowball:
		return -math.Expm1(float64(k+1) * math.Log1p(-p.Rate))
	case design.Walk:
		// A connected walk leaves every node that it enters, so its ties are no
		// random draw; but it visits each node in proportion to its degree.
		return float64(k) * p.Rate / 2
	}
	return p.Rate
}

// Column returns the entries of column k that are not negligible, and the row
// of the first. It reuses dst. Cost: O(√k).
func (p Operator) Column(dst []float64, k int) (entries []float64, first int) {
	if p.isDiagonal() {
		return append(dst[:0], p.diagonal(k)), k
	}
	entries, first = binomialRun(dst, k, p.Rate)
	if p.Design == design.Induced {
		for i := range entries {
			entries[i] *= p.Rate
		}
	} else if first == 0 {
		entries[0] = 0 // a node with no tie drawn is not seen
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
	mean, reach := float64(k)*p, 6*math.Sqrt(float64(k)*p*(1-p))+6
	first, last := max(0, int(mean-reach)), min(k, int(mean+reach))
	chances = dst[:0]
	chances = append(chances, binomial(first, float64(k), p))
	for x, odds := first, p/(1-p); x < last; x++ {
		chances = append(chances, chances[x-first]*odds*float64(k-x)/float64(x+1))
	}
	return chances, first
}

// inverse returns entry (k, x) of the inverse of a thinning operator: it is
// binomial thinning at the rate 1/p (Frank 1980).
func (p Operator) inverse(k, x int) float64 {
	if k > x || p.Rate >= 1 && k < x {
		return 0
	}
	size := logFactorial(float64(x)) - logFactorial(float64(k)) - logFactorial(float64(x-k)) - float64(x)*math.Log(p.Rate)
	if k < x {
		size += float64(x-k) * math.Log1p(-p.Rate)
	}
	if p.Design == design.Induced {
		size -= math.Log(p.Rate)
	}
	return math.Exp(size) * float64(1-2*((x-k)%2))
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

// Conditioning decomposes the operator on degrees up to top. The condition
// number comes from the exact inverse, so it is right however large it is.
func (p Operator) Conditioning(top int) Conditioning {
	least := 0
	if p.Design == design.Incident || p.Design == design.Walk {
		least = 1
	}
	top = min(top, 100)
	if !p.isDiagonal() {
		top = min(top, int(600/math.Log(2/p.Rate))) // keeps the inverse finite
	}
	top = max(top, least)
	size := top + 1 - least
	forward, backward := mat.NewDense(size, size, nil), mat.NewDense(size, size, nil)
	for k := least; k <= top; k++ {
		if p.isDiagonal() {
			forward.Set(k-least, k-least, p.diagonal(k))
			backward.Set(k-least, k-least, 1/p.diagonal(k))
			continue
		}
		for x := least; x <= k; x++ {
			forward.Set(x-least, k-least, binomial(x, float64(k), p.Rate)/p.inverse(0, 0))
			backward.Set(x-least, k-least, p.inverse(x, k))
		}
	}
	values := singularValues(forward)
	c := Conditioning{MaxDegree: top, ConditionNumber: values[0] * singularValues(backward)[0]}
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
