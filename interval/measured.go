package interval

import (
	"cmp"
	"math"
)

// Measured is a positive estimate with its sampling error, before a level is chosen.
type Measured struct {
	Value float64
	// Floor and Ceiling are certain bounds. A Ceiling of 0 means none.
	Floor, Ceiling float64
	Spread
}

// Certain returns a value that is known.
func Certain(value float64) Measured { return Measured{Value: value, Floor: value, Ceiling: value} }

// Within returns the estimate with further bounds that are certain.
func (m Measured) Within(floor, ceiling float64) Measured {
	m.Floor, m.Ceiling = max(m.Floor, floor), min(cmp.Or(m.Ceiling, ceiling), ceiling)
	m.Value = min(max(m.Value, m.Floor), m.Ceiling)
	return m
}

// Scaled returns the estimate times a positive factor.
func (m Measured) Scaled(factor float64) Measured {
	return Measured{m.Value * factor, m.Floor * factor, m.Ceiling * factor, m.Spread.Scaled(factor)}
}

// At returns the estimate with its interval at the level; 0 asks for none.
func (m Measured) At(level float64) Estimate {
	switch {
	case math.IsNaN(m.Value):
		return Undefined("the sample does not show it")
	case level == 0:
		return Point(m.Value, "")
	}
	return Above(m.Floor, m.Value, m.HalfWidth(level)).Clamped(m.Floor, cmp.Or(m.Ceiling, math.Inf(1)))
}
