package design

import (
	"cmp"
	"math"
	"strconv"

	"github.com/unsample/unsample/graph"
)

// classing sorts the nodes of one group by an attribute, into classes that all groups share.
type classing struct {
	attribute *graph.Attribute
	// ofLevel gives the class of each level. Class 0 is that of nodes without a value.
	ofLevel []int
}

func (c classing) of(v graph.Node) int {
	if level := c.attribute.Level(v); level != graph.Missing {
		return c.ofLevel[level]
	}
	return 0
}

// classify makes a class of each value of an attribute or, if it has many numbers, of each fifth of them.
func classify(responses []*Response, name string) (classings []classing, classes int) {
	const mostValues, bands = 12, 5
	numbers := map[string]int{"": 0}
	for _, r := range responses {
		a := cmp.Or(r.Attribute(name), &graph.Attribute{})
		c, counts, below := classing{a, make([]int, len(a.Levels))}, make([]int, len(a.Levels)), 0
		for _, level := range a.Codes {
			if level != graph.Missing {
				counts[level]++
			}
		}
		for level, label := range a.Levels {
			if a.Numbers != nil && len(a.Levels) > mostValues {
				label, below = strconv.Itoa(bands*below/len(a.Codes)), below+counts[level]
			}
			if _, found := numbers[label]; !found {
				numbers[label] = len(numbers)
			}
			c.ofLevel[level] = numbers[label]
		}
		classings = append(classings, c)
	}
	return classings, len(numbers)
}

// classTotals compare, in one class, those who were not asked with the respondents' estimate of their number.
type classTotals struct{ unasked, estimate, egos float64 }

func (t classTotals) logRatio() float64 {
	guard := (t.estimate + t.unasked) / (2*t.egos + 2)
	return math.Log((t.unasked + guard) / (t.estimate + guard))
}

func (t classTotals) variance() float64 { return 1/(t.egos+0.5) + 1/(t.unasked+0.5) }

// rake adjusts the odds to each attribute in turn (Deming and Stephan 1940), as far as its classes answered more
// unevenly than chance explains. Cost: O(nodes) for each attribute.
func rake(responses []*Response) {
	for _, a := range responses[0].ModelAttributes() {
		classings, classes := classify(responses, a.Name)
		totals := make([]classTotals, classes)
		for g, r := range responses {
			represented := r.represents()
			totals[0].unasked += float64(r.Population() - len(r.place))
			for v, i := range r.place {
				if t := &totals[classings[g].of(graph.Node(v))]; i >= 0 {
					t.estimate, t.egos = t.estimate+r.base[i], t.egos+1
				} else if represented(graph.Node(v)) {
					t.unasked++
				}
			}
		}
		factors := classFactors(totals)
		for g := 0; g < len(responses) && factors != nil; g++ {
			r, c, before := responses[g], classings[g], responses[g].factor
			r.factor = func(v graph.Node) float64 { return before(v) * factors[c.of(v)] }
			for i, ego := range r.egos {
				r.base[i] *= factors[c.of(ego)]
			}
			r.base, r.Attributes = r.normalised(r.base), append(r.Attributes, a.Name)
		}
	}
}

// classFactors shrinks each class's ratio by a random-effects model (DerSimonian and Laird 1986).
// It returns nil if the ratios are within chance, or if the attribute tells respondents from the rest outright,
// as one that only they gave does.
func classFactors(totals []classTotals) []float64 {
	var chiSquare, precision, classes, unasked, unmatched float64
	for _, t := range totals {
		if t.egos+t.unasked > 0 {
			chiSquare += t.logRatio() * t.logRatio() / t.variance()
			precision, classes = precision+1/t.variance(), classes+1
		}
		if unasked += t.unasked; t.unasked > 10*t.estimate {
			unmatched += t.unasked
		}
	}
	freedom := classes - 1
	between := (chiSquare - freedom - 2*math.Sqrt(2*freedom)) / (precision * freedom / classes)
	if !(between > 0) || freedom == 0 || max(unmatched, totals[0].unasked) > unasked/2 {
		return nil
	}
	factors := make([]float64, len(totals))
	for class, t := range totals {
		if factors[class] = 1; t.egos+t.unasked > 0 {
			factors[class] = math.Exp(t.logRatio() * between / (between + t.variance()))
		}
	}
	return factors
}
