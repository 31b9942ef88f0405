package design

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// balance compares how often respondents were named with how often the others were. Both are known for everyone,
// so with the right odds the respondents stand for the others' total, on average. Roots keep hubs from ruling it.
type balance struct {
	*respondents
	// others is the sum of the roots over the nodes that were not asked, and lent each ego's part in it.
	others float64
	lent   []float64
}

// rootStep returns what the last naming added to the root of a count.
func rootStep(named int32) float64 { return math.Sqrt(float64(named)) - math.Sqrt(float64(named-1)) }

// balanceOf costs O(nodes + ties), once.
func balanceOf(s *sample.Sample) *balance {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *balance {
		b := &balance{respondents: respondentsOf(s), lent: make([]float64, len(s.Sampled()))}
		steps, represented := make([]float32, len(b.named)), b.represents()
		for v, named := range b.named {
			if named > 0 && b.place[v] < 0 && represented(graph.Node(v)) {
				b.others += math.Sqrt(float64(named))
				steps[v] = float32(rootStep(named))
			}
		}
		for i, ego := range b.egos {
			for _, v := range b.list(ego) {
				b.lent[i] += float64(steps[v])
			}
		}
		return b
	})
}

// gap returns by how much the respondents overstate the others' total. Cost: O(egos).
func (b *balance) gap(odds []float64) float64 {
	sum := 0.0
	for i, ego := range b.egos {
		sum += odds[i] * math.Sqrt(float64(b.named[ego]))
	}
	if n := float64(len(b.egos)); b.Mode == nil && n > 1 { // an ego had one fewer to be named by
		sum *= math.Sqrt(n / (n - 1))
	}
	return sum - b.others
}

// influence is that on the gap. Cost: O(egos + links).
func (b *balance) influence(odds []float64) influence {
	f := b.newInfluence()
	for i, ego := range b.egos {
		f.ego[i] = (1+odds[i])*math.Sqrt(float64(b.named[ego])) - b.lent[i]
	}
	name := func(at int, from, to int32) {
		step := rootStep(b.named[b.egos[to]])
		f.ego[from] += odds[to] * step
		f.link[at] += (1 + odds[to]) * step
	}
	for at, l := range b.links {
		if name(at, l.a, l.b); l.mutual {
			name(at, l.b, l.a)
		}
	}
	return f
}

// variance is that of the gap. It is at least that of the links that the others' total leads one to expect.
func (b *balance) variance(odds []float64) float64 {
	lent := floats.Sum(b.lent)
	squaredStep := math.Pow(lent/max(b.others, 1), 2) // 1 where nobody is named twice
	return max(b.spread(odds, b.influence(odds)).Variance(), stat.Mean(odds, nil)*lent*min(squaredStep, 1)/2)
}

// usable reports whether the balance says anything of who answered. Clusters and merged nominations
// tie respondents to each other for reasons of their own.
func (b *balance) usable() bool {
	return b.others > 0 && b.cluster == nil && !b.Protocol().Symmetrised && len(b.egos) > 2
}
