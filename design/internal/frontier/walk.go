package frontier

import (
	"math/bits"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
)

// Gait is how a crawl moved.
type Gait int

// The gaits.
const (
	// Jumping is any crawl that is not a walk.
	Jumping Gait = iota
	// Walking visits nodes in proportion to their degree.
	Walking
	// Metropolis visits all nodes alike, by staying in place now and then.
	Metropolis
)

// gait recognises a walk from its visits. One whose repeats were left out counts as Jumping.
func (c Crawl) gait() Gait {
	var moves, stays, forced float64
	for i := 1; i < len(c.Visits); i++ {
		switch from, to := c.Visits[i-1], c.Visits[i]; {
		case from == to:
			stays++
		case c.Lists.Has(from, to):
			moves++
			forced += 1 / max(c.Degrees[to], 1)
		}
	}
	// A walk steps straight back from a node with chance 1/degree, so its visits must have about that many repeats.
	steps, repeats := float64(len(c.Visits)-1), float64(len(c.Visits)-len(c.queries()))
	switch {
	case steps < 10 || moves+stays < 0.9*steps || forced > 5 && repeats < forced/4:
		return Jumping
	case stays > steps/20:
		return Metropolis
	}
	return Walking
}

// Nodes fall into classes by how often the rest of a walk named them: never, once, 2 to 3 times and so on.
// The last class holds those that it queried.
const (
	classes      = 7
	queriedClass = classes - 1
	// From firstScaled on, a node's degree is taken to be in proportion to the times it was named.
	firstScaled = 3
)

// class sums over the nodes of one class, and over the visits to them, each weighted by the inverse of its chance.
type class struct{ nodes, named, weights, weightedDegrees, weightedNamed float64 }

// strata post-stratifies a walk. Each stretch of it is a sample of the network, independent of what the stretches
// far from it have seen; and that sorts all nodes into classes of known size, within which degrees vary little.
type strata struct {
	// stretches have the classes as the stretch's own nodes leave them. Their unnamed nodes are not counted.
	stretches [][classes]class
	// visits are those to nodes that the rest of the walk did not query.
	visits []visit
}

type visit struct {
	class, degree int
	weight        float64
}

// stratify costs O(visits + ties).
func (l *learnt) stratify(gait Gait) *strata {
	const stretches = 40
	stretchOf := func(step int) int { return step * stretches / len(l.Visits) }
	first, last := make([]uint8, len(l.named)), make([]uint8, len(l.named))
	for step, v := range slices.Backward(l.Visits) {
		first[v] = uint8(stretchOf(step))
	}
	for step, v := range l.Visits {
		last[v] = uint8(stretchOf(step))
	}
	s, rest, step := &strata{stretches: make([][classes]class, stretches)}, newTally(l), 0
	for b := range stretches {
		// The neighbouring stretches are left out too.
		own := slices.DeleteFunc(slices.Clone(l.order), func(v graph.Node) bool {
			return int(first[v]) < b-1 || int(last[v]) > b+1
		})
		rest.setQueried(own, false)
		sums := rest.classes
		for ; step < len(l.Visits) && stretchOf(step) == b; step++ {
			v, weight := l.Visits[step], 1.0
			if gait == Walking {
				weight = 1 / max(l.Degrees[v], 1)
			}
			c, named := rest.classOf(v)
			sums[c].weights += weight
			sums[c].weightedDegrees += weight * l.Degrees[v]
			sums[c].weightedNamed += weight * named
			if c != queriedClass {
				s.visits = append(s.visits, visit{c, int(l.Degrees[v]), weight})
			}
		}
		s.stretches[b] = sums
		rest.setQueried(own, true)
	}
	return s
}

// tally keeps the sizes of the classes while queries are taken away and put back.
type tally struct {
	*learnt
	queried []bool
	named   []int32
	classes [classes]class
}

func newTally(l *learnt) *tally {
	t := &tally{learnt: l, queried: slices.Clone(l.queried), named: slices.Clone(l.named)}
	for v := range graph.Node(len(l.named)) {
		t.count(v, 1)
	}
	return t
}

func (t *tally) classOf(v graph.Node) (class int, named float64) {
	if t.queried[v] {
		return queriedClass, t.Degrees[v]
	}
	return min(bits.Len32(uint32(t.named[v])), queriedClass-1), float64(t.named[v])
}

func (t *tally) count(v graph.Node, sign float64) {
	if c, named := t.classOf(v); c > 0 {
		t.classes[c].nodes += sign
		t.classes[c].named += sign * named
	}
}

func (t *tally) setQueried(nodes []graph.Node, queried bool) {
	change := int32(-1)
	if queried {
		change = 1
	}
	for _, v := range nodes {
		t.count(v, -1)
		t.queried[v] = queried
		t.count(v, 1)
		for _, w := range t.Lists.Neighbors(v) {
			t.count(w, -1)
			t.named[w] += change
			t.count(w, 1)
		}
	}
}

// pooled returns the mean sizes and the summed visits of the stretches, but for one of so many equal parts.
// It also returns the number of nodes that are in a class other than the unnamed.
func (s *strata) pooled(part, parts int) (sums [classes]class, reached float64) {
	kept := 0.0
	for b, stretch := range s.stretches {
		if b*parts/len(s.stretches) == part {
			continue
		}
		kept++
		for c, one := range stretch {
			all := &sums[c]
			all.nodes, all.named, all.weights = all.nodes+one.nodes, all.named+one.named, all.weights+one.weights
			all.weightedDegrees += one.weightedDegrees
			all.weightedNamed += one.weightedNamed
		}
	}
	for c := range sums {
		sums[c].nodes, sums[c].named = sums[c].nodes/kept, sums[c].named/kept
		reached += sums[c].nodes
	}
	return sums, reached
}

// jackknifed returns an estimate from the pooled stretches, and its relative variance.
func (s *strata) jackknifed(estimate func(sums [classes]class, reached float64) float64) (value, variance float64) {
	const parts = 10
	value, replicates := estimate(s.pooled(-1, parts)), make([]float64, parts)
	for part := range replicates {
		replicates[part] = estimate(s.pooled(part, parts)) / max(value, 1)
	}
	return value, interval.Jackknife(replicates)
}

// ends estimates the sum of all degrees. A class that was never visited takes after the one below it.
func (s *strata) ends(population float64) (value, variance float64) {
	return s.jackknifed(func(sums [classes]class, reached float64) (ends float64) {
		sums[0].nodes = max(0, population-reached)
		mean, ratio := 1.0, 1.0
		for c, sum := range sums[:queriedClass] {
			if sum.weights > 0 {
				mean, ratio = sum.weightedDegrees/sum.weights, sum.weightedDegrees/max(sum.weightedNamed, sum.weights)
			}
			if c < firstScaled {
				ends += max(sum.nodes*mean, sum.named)
			} else {
				ends += sum.named * ratio
			}
		}
		return ends + sums[queriedClass].named
	})
}

// population divides the nodes reached by the weighted share of the visits that fell on them.
// It returns 0 if none did.
func (s *strata) population() (value, variance float64) {
	return s.jackknifed(func(sums [classes]class, reached float64) float64 {
		weights := 0.0
		for _, sum := range sums[1:] {
			weights += sum.weights
		}
		if weights == 0 {
			return 0
		}
		return reached * (1 + sums[0].weights/weights)
	})
}

// unqueried returns the counts by degree of the nodes that were not queried, up to a factor.
func (s *strata) unqueried(population float64, size int) []float64 {
	sums, reached := s.pooled(-1, 1)
	sums[0].nodes = max(0, population-reached)
	counts := make([]float64, size)
	for _, v := range s.visits {
		counts[v.degree] += v.weight * sums[v.class].nodes / sums[v.class].weights
	}
	return counts
}
