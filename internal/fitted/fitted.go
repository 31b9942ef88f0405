package fitted

// Constant is a number that no theory gives.
type Constant struct {
	Name  string
	Value float64
	// About says what it stands for, and in what units.
	About string
}

// The constants.
var (
	ResponseSpread   = &Constant{"response spread", 0.6, "prior spread of the slope of the response on log degree"}
	CapTailSpread    = &Constant{"cap tail spread", 0.4, ""}
	CapAssortativity = &Constant{"cap assortativity", 0.1, ""}
)
