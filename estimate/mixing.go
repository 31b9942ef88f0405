package estimate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// MostLevels is the most values that the attribute of a mixing matrix may have.
const MostLevels = 1000

// Mixing is the number of ties between the nodes with each two values of an attribute.
type Mixing struct {
	Attribute string `json:"attribute"`
	// Levels ends with "(missing)" if some nodes have no value.
	Levels []string `json:"levels"`
	// Ties is symmetric. A tie within one level counts once.
	Ties [][]interval.Estimate `json:"ties"`
}

func findAttribute(s *sample.Sample, name string) (*graph.Attribute, error) {
	var names []string
	for i := range s.Attributes {
		if a := &s.Attributes[i]; strings.EqualFold(a.Name, name) {
			if len(a.Levels) > MostLevels {
				return nil, fmt.Errorf("the attribute %s has %d values, and a mixing matrix takes up to %d; group them first", a.Name, len(a.Levels), MostLevels)
			}
			return a, nil
		}
		names = append(names, s.Attributes[i].Name)
	}
	return nil, fmt.Errorf("there is no attribute %q; the roster (--nodes) has %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}

// MixingMatrix divides the ties seen in each cell by the share of the cell's pairs
// that the design saw. Cost: O(ties + levels²).
func MixingMatrix(s *sample.Sample, attribute string, level float64) (*Mixing, error) {
	a, err := findAttribute(s, attribute)
	if err != nil {
		return nil, err
	}
	if s.Design() == design.Walk || s.Design() == design.Snowball && !IsComplete(s) {
		return nil, fmt.Errorf("a mixing matrix needs the design ego, induced, incident or whole, not %s", s.Design().Name())
	}
	if s.Weighted() || s.Anonymous() {
		return nil, errors.New("a mixing matrix cannot use sampling weights or anonymous alters; leave --mixing out")
	}
	k := len(a.Levels) + 1
	class := func(v graph.Node) int { return (int(a.Level(v)) + k) % k }
	sizes, sampled := make([]float64, k), make([]float64, k)
	sizes[k-1] = float64(s.Population() - s.Graph.Nodes())
	// ends[i][j] sums the ties from the nodes of class i to class j; the others sum over its sampled nodes.
	ends, sums, squares, own := make([]float64, k*k), make([]float64, k*k), make([]float64, k*k), make([]float64, k)
	for v := range graph.Node(s.Graph.Nodes()) {
		i := class(v)
		sizes[i]++
		for _, w := range s.Graph.Neighbors(v) {
			if ends[i*k+class(w)]++; s.IsSampled(v) {
				squares[i*k+class(w)] += 2*own[class(w)] + 1
				sums[i*k+class(w)]++
				own[class(w)]++
			}
		}
		if s.IsSampled(v) {
			sampled[i]++
			for _, w := range s.Graph.Neighbors(v) {
				own[class(w)] = 0
			}
		}
	}

	m := &Mixing{Attribute: a.Name, Levels: a.Levels}
	if sizes[k-1] > 0 {
		m.Levels = append(m.Levels[:k-1:k-1], "(missing)")
	}
	// scatter is the variance of the ties to class j that class i's sample holds.
	scatter := func(i, j int) float64 {
		if sampled[i] < 2 {
			return sums[i*k+j]
		}
		return (squares[i*k+j] - sums[i*k+j]*sums[i*k+j]/sampled[i]) * sampled[i] / (sampled[i] - 1) * (1 - sampled[i]/sizes[i])
	}
	cell := func(i, j int) interval.Estimate {
		within := 0.0
		if i == j {
			within = 1
		}
		pairs := func(x, y float64) float64 { return x * (y - within) / (1 + within) }
		seen, share, variance := ends[i*k+j]/(1+within), s.Rate(), 0.0
		switch all := pairs(sizes[i], sizes[j]); {
		case all == 0 || IsComplete(s):
			return interval.Exact(seen)
		case s.Design() == design.Ego:
			share = 1 - pairs(sizes[i]-sampled[i], sizes[j]-sampled[j])/all
			variance = math.Pow(1-sampled[j]/sizes[j], 2)*scatter(i, j) + math.Pow(1-sampled[i]/sizes[i], 2)*scatter(j, i)
		case s.Design() == design.Induced:
			share, variance = pairs(sampled[i], sampled[j])/all, scatter(i, j)+scatter(j, i)
		}
		if share == 0 {
			return interval.Undefined("no such pair was observed")
		}
		// Never narrower than if the ties were independent; the 1 keeps an empty cell's interval open.
		variance = max(variance/(1+within), (seen+1)*(1-share))
		reach := interval.Critical(cmp.Or(level, interval.DefaultLevel), math.Inf(1)) * math.Sqrt(variance) / share
		if seen == 0 {
			reach *= 1.5
		}
		return interval.Above(seen, seen/share, reach).Clamped(seen, pairs(sizes[i], sizes[j]))
	}
	correct := correction(s, cmp.Or(level, interval.DefaultLevel))
	m.Ties = make([][]interval.Estimate, len(m.Levels))
	for i := range m.Ties {
		for j := range m.Levels {
			m.Ties[i] = append(m.Ties[i], correct(cell(min(i, j), max(i, j))))
		}
	}
	return m, nil
}

// correction returns what turns a count of ties as they were reported into one of ties, if all kinds of tie are reported alike.
func correction(s *sample.Sample, level float64) func(interval.Estimate) interval.Estimate {
	factor, reach := 1.0, 0.0
	if design.ReportsOf(s).Incomplete() && s.Graph.Ties() > 0 {
		degrees, logError := degree.Expected(s)
		seen := float64(s.Graph.Ties()) * pairsOf(s.Population()) / (pairsOf(s.Population()) - pairsOf(s.Population()-len(s.Sampled())))
		factor, reach = stat.Mean(degrees, nil)*float64(s.Population())/2/seen, logError*interval.Critical(level, math.Inf(1))
	}
	return func(e interval.Estimate) interval.Estimate {
		if e = e.Scaled(factor); e.Value > 0 && reach > 0 {
			return e.Widened(reach)
		}
		return e
	}
}
