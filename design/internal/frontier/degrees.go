package frontier

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design/internal/sizebias"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
)

// Seen returns the counts of the queried nodes by degree. The caller must not change them.
func (m *Model) Seen() []float64 { return m.seen }

// represented returns how many nodes that were not queried the queried ones of each degree stand for, up to a factor.
func (m *Model) represented(population float64) []float64 {
	var counts []float64
	if m.survey != nil {
		counts = m.survey.unqueried()
	} else {
		size := m.modelled(population)
		counts = sizebias.Successive(m.seen, size).Population(m.seen)
		floats.Scale(population/size, counts)
		floats.Sub(counts, m.seen)
	}
	if m.strata != nil {
		if stratified := m.strata.unqueried(population, len(counts)); floats.Sum(stratified) > 0 {
			floats.AddScaled(counts, floats.Sum(counts)/floats.Sum(stratified), stratified)
		}
	}
	// Any degree that was seen remains possible.
	floats.AddScaled(counts, 1e-9, m.seen)
	return counts
}

// Unqueried returns the counts by degree of the nodes that were not queried, given the sum of all degrees.
func (m *Model) Unqueried(population, ends float64) []float64 {
	return m.tilted(sizebias.Smoothed(m.represented(population), m.seen, fitted.CrawlBandwidth.Value), population, ends)
}

func (m *Model) tilted(counts []float64, population, ends float64) []float64 {
	unqueried := population - float64(len(m.order))
	return sizebias.Tilted(counts, unqueried, (ends-m.ends)/max(unqueried, 1))
}

// Weights returns how many nodes a queried node of each degree stands for, itself among them.
func (m *Model) Weights(population, ends float64) []float64 {
	weights := m.tilted(m.represented(population), population, ends)
	for k, seen := range m.seen {
		weights[k] = 1 + weights[k]/max(seen, 1)
	}
	return weights
}

// Hidden returns the ties that each node is expected to hide, given the sum of all degrees,
// and those of a node that was never named.
func (m *Model) Hidden(population, ends float64) (byNode []float64, ofUnnamed float64) {
	unnamed, hidden := population-m.reached(), ends-m.ends-m.shownEnds
	// The frontier is predicted better than the unnamed nodes, so those take up most of the difference.
	ofUnnamed = m.unnamedDegree(unnamed)
	const frontierPower = 0.3
	factor := sizebias.Solve(1e-9, 1e9, func(factor float64) float64 {
		return math.Pow(factor, frontierPower)*m.hiddenEnds + factor*unnamed*ofUnnamed - hidden
	})
	ofUnnamed, factor = ofUnnamed*factor, math.Pow(factor, frontierPower)
	byNode = slices.Repeat([]float64{ofUnnamed}, len(m.hidden))
	for v, named := range m.named {
		if named > 0 || m.queried[v] {
			byNode[v] = factor * float64(m.hidden[v])
		}
	}
	return byNode, ofUnnamed
}

// Squares estimates the sum of the squared degrees, given the sum of the degrees. The frontier shows the hubs that
// were not queried, and the queried nodes show the tail; the estimate is between the two.
func (m *Model) Squares(population float64, ends interval.Measured) interval.Measured {
	known := interval.Moment(m.seen, 2)
	hidden, ofUnnamed := m.Hidden(population, ends.Value)
	squares := func(shown, hidden, named float64) float64 {
		return square(shown+hidden) + hidden + m.variation*hidden*hidden/math.Sqrt(named)
	}
	floor, predicted := known, (population-m.reached())*squares(0, ofUnnamed, 1)
	for v := range graph.Node(len(hidden)) {
		if named := float64(m.named[v]); named > 0 && !m.queried[v] {
			floor, predicted = floor+square(m.shown(named)), predicted+squares(m.shown(named), hidden[v], named)
		}
	}
	weighted := interval.Moment(m.tilted(m.represented(population), population, ends.Value), 2)
	gap := math.Log((weighted + 1) / (predicted + 1))
	value := max(floor, known+predicted*math.Exp(gap/3))
	unseen, unseenEnds := 1-floor/max(value, 1), ends.Value-ends.Floor
	variance := square(unseen*gap/3) + square(m.OutsideError(population)) + square(unseen*fitted.CrawlBias.Value)
	if unseenEnds > 0 {
		// A relative error in the hidden ties is doubled in their squares, but not in their product with those shown.
		variance += square(1.5*unseen/unseenEnds) * ends.Variance()
	}
	return withError(value, floor, variance)
}
