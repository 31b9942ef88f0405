package design

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// forest holds respondents in their trees of recruitment, each after its recruiter.
type forest struct {
	nodes []graph.Node
	// recruiter gives a place in nodes, or noRecruiter; tree numbers the seeds, and wave counts steps from one.
	recruiter, tree, wave []int
	trees                 int
}

// forestOf keeps the order of the sample, except where it has a recruit before the recruiter. Cost: O(nodes).
func forestOf(s *sample.Sample) *forest {
	recruiters, _ := recruitersOf(s)
	f, place := &forest{}, make([]int, len(recruiters))
	placed, waiting := make([]bool, len(recruiters)), map[graph.Node][]graph.Node{}
	for _, first := range s.Order() {
		if r := recruiters[first]; r != noRecruiter && !placed[r] {
			waiting[r] = append(waiting[r], first)
			continue
		}
		for ready := []graph.Node{first}; len(ready) > 0; ready = ready[1:] {
			v := ready[0]
			if placed[v] {
				continue
			}
			placed[v], place[v], ready = true, len(f.nodes), append(ready, waiting[v]...)
			if r := recruiters[v]; r == noRecruiter {
				f.add(v, noRecruiter, f.trees, 0)
				f.trees++
			} else {
				f.add(v, place[r], f.tree[place[r]], f.wave[place[r]]+1)
			}
		}
	}
	return f
}

func (f *forest) add(v graph.Node, recruiter, tree, wave int) {
	f.nodes, f.recruiter = append(f.nodes, v), append(f.recruiter, recruiter)
	f.tree, f.wave = append(f.tree, tree), append(f.wave, wave)
}

// having returns the respondents whose value is not NaN, each joined to the nearest such recruiter, and their values.
func (f *forest) having(byNode []float64) (kept *forest, values []float64) {
	kept = &forest{trees: f.trees}
	nearest := make([]int, len(f.nodes))
	for i, v := range f.nodes {
		if nearest[i] = noRecruiter; f.recruiter[i] != noRecruiter {
			nearest[i] = nearest[f.recruiter[i]]
		}
		if !math.IsNaN(byNode[v]) {
			kept.add(v, nearest[i], f.tree[i], f.wave[i])
			nearest[i], values = len(values), append(values, byNode[v])
		}
	}
	return kept, values
}

// pick returns the respondents' values.
func (f *forest) pick(byNode []float64) []float64 {
	values := make([]float64, len(f.nodes))
	for i, v := range f.nodes {
		values[i] = byNode[v]
	}
	return values
}

// likeness returns the correlations of values one step apart in the trees, which is their homophily, and two.
func (f *forest) likeness(values []float64) (one, two float64) {
	mean, spread := stat.PopMeanStdDev(values, nil)
	if !(spread > 0) {
		return 0, 0
	}
	// beside sums a respondent's recruiter and earlier recruits, who are all two steps from the next recruit.
	beside, besideCount := make([]float64, len(values)), make([]float64, len(values))
	var ones, twos float64
	for i, r := range f.recruiter {
		if r == noRecruiter {
			continue
		}
		own, recruiters := (values[i]-mean)/spread, (values[r]-mean)/spread
		one, ones = one+own*recruiters, ones+1
		two, twos = two+own*beside[r], twos+besideCount[r]
		beside[r], besideCount[r] = beside[r]+own, besideCount[r]+1
		beside[i], besideCount[i] = recruiters, 1
	}
	const mostAlike = 0.95
	return min(max(one/max(ones, 1), -mostAlike), mostAlike), two / max(twos, 1)
}

// leastSquares returns the weights of the generalised least-squares mean of values whose correlation is homophily
// to the power of their distance (Roch and Rohe 2018). One with many recruits says little that they do not.
func (f *forest) leastSquares(homophily float64) []float64 {
	weights := make([]float64, len(f.nodes))
	for i, r := range f.recruiter {
		if weights[i] += 1 + homophily; r != noRecruiter {
			weights[i] -= homophily
			weights[r] -= homophily
		}
	}
	return weights
}

// covariance sums the product of two terms and decay to the power of their distance,
// over the ordered pairs of different respondents. Cost: O(respondents).
func (f *forest) covariance(terms []float64, decay float64) (sum float64) {
	below := append([]float64(nil), terms...)
	for i := len(terms) - 1; i >= 0; i-- {
		if r := f.recruiter[i]; r != noRecruiter {
			sum += 2 * decay * below[i] * below[r]
			below[r] += decay * below[i]
		}
	}
	return sum
}

// modelledVariance takes part of a residual to be the respondent's own, and the rest to decay along the tree.
func (f *forest) modelledVariance(coefficients, residuals []float64) (total float64) {
	one, two := f.likeness(residuals)
	own, each := floats.MulTo(make([]float64, len(residuals)), coefficients, residuals), variance(residuals, nil)
	// Residuals are taken from the estimate, which hides its own variance from every covariance. So that is put back.
	for range 3 {
		hidden := min(total/max(each, 1e-300), 1)
		next, afterNext := max((one+hidden)/(1+hidden), 0.01), (two+hidden)/(1+hidden)
		decay := min(max(afterNext/next, next), 0.97)
		total = floats.Dot(own, own) + next/decay*each*(1+hidden)*max(0, f.covariance(coefficients, decay))
	}
	return total
}

// spread returns that of Σ coefficient · value, where the residuals are what is left to chance of the values and
// deviations their distance from the estimate. It is the larger of two. One models the likeness of respondents
// by their distance, and misses what sets whole trees apart. The other compares the trees, and is noisy as they are few.
func (f *forest) spread(coefficients, residuals, deviations []float64) (spread interval.Spread) {
	sums, shares := make([]float64, f.trees), make([]float64, f.trees)
	for i, tree := range f.tree {
		sums[tree] += coefficients[i] * deviations[i]
		shares[tree] += coefficients[i]
	}
	between, concentration := 0.0, 0.0
	for tree, sum := range sums {
		// A large tree pulls the estimate to itself, which hides part of its deviation.
		between += sum * sum / max(1-shares[tree], 0.1)
		concentration += shares[tree] * shares[tree]
	}
	// Either is about as uncertain as a variance from the effective number of trees, or from a few branches of one.
	const branches = 4
	spread.AddEstimate(max(f.modelledVariance(coefficients, residuals), between), max(1/concentration-1, branches))
	return spread
}
