package interval

// Measured is a positive estimate with its sampling error, before a level is chosen.
type Measured struct {
	Value float64
	// Floor is a certain lower bound.
	Floor float64
	Spread
}

// At returns the estimate with its interval at the level; 0 asks for none.
func (m Measured) At(level float64) Estimate {
	if level == 0 {
		return Point(m.Value, "")
	}
	return Above(m.Floor, m.Value, m.HalfWidth(level))
}
