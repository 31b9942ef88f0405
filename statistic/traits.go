package statistic

import (
	"math"

	"github.com/unsample/unsample/graph"
)

// Scale is the kind of number that a value is, which tells on what scale its errors are most even.
type Scale int

// The scales.
const (
	// Real is any number.
	Real Scale = iota
	// Count is a whole number from 0.
	Count
	// Positive is any number from 0.
	Positive
	// Share lies from 0 to 1.
	Share
	// Signed lies from −1 to 1.
	Signed
)

// Trend says how a value moves when a tie is added. It makes the value of the ties seen a bound on the true one.
type Trend int

// The trends.
const (
	// Varies says nothing.
	Varies Trend = iota
	// Rises says that a tie more never lowers the value.
	Rises
	// Falls says that a tie more never raises it.
	Falls
	// Fixed says that the value does not depend on the ties.
	Fixed
)

// Traits are what is known of a value before the ties are.
type Traits struct {
	Scale Scale
	// Least and Most bound the possible values. They may be infinite.
	Least, Most float64
	Trend       Trend
	// Undefined says why the value is NaN, when it is.
	Undefined string
	// Meaningless says that it is NaN on every network of this kind. Undefined then names a term that is not.
	Meaningless bool
}

// Described is a Statistic or a Measure that knows its Traits.
type Described interface {
	// Traits returns those of each value, on networks with the nodes, dyads and attributes of n, whatever their ties.
	Traits(n graph.Network) []Traits
}

// Describe returns the Traits of the statistics' values, in the order of Names.
// A statistic that is not Described may take any value.
func Describe(n graph.Network, statistics ...Statistic) (all []Traits) {
	for _, s := range statistics {
		all = append(all, traitsOf(s, len(s.Names()), n)...)
	}
	return all
}

func traitsOf(subject any, values int, n graph.Network) (all []Traits) {
	if described, ok := subject.(Described); ok {
		return described.Traits(n)
	}
	for range values {
		all = append(all, about{}.Traits(n)...)
	}
	return all
}

func (s Scale) bounds() (least, most float64) {
	switch s {
	case Count, Positive:
		return 0, math.Inf(1)
	case Share:
		return 0, 1
	case Signed:
		return -1, 1
	default:
		return math.Inf(-1), math.Inf(1)
	}
}
