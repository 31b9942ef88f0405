// Package fitted holds every constant that was set from data, in one table.
// "go run ./bench constants" fits them on half of the networks; published coverage is measured on the other half.
package fitted

// Constant is a number that no theory gives. Only the study that fits it may change its Value.
type Constant struct {
	Name  string
	Value float64
	// About says what it stands for.
	About string
}

// Table lists every constant.
var Table []*Constant

func constant(name string, value float64, about string) *Constant {
	Table = append(Table, &Constant{name, value, about})
	return Table[len(Table)-1]
}

// The constants. Each that is an error is a standard deviation, the least at which 95% intervals cover that often.
var (
	ResponseSpread = constant("response spread", 0.6,
		"prior spread of the slope of the log odds of answering on standardised log degree")
	UnseenTail = constant("unseen tail", 2,
		"error of the second moment from nodes above all the egos, in units of the largest ego's part")
	MixingSpread = constant("mixing spread", 0.57,
		"error of log λ₁ under random mixing, in units of the log of the second moment over the squared mean")

	EgoEigenvalueBias = constant("ego eigenvalue", 0.035,
		"error of λ₁ from an ego sample, as a share of what is added to that of the ties seen")
	SnowballEigenvalueBias = constant("snowball eigenvalue", 0.4,
		"the same from a snowball sample")
	InducedEigenvalueBias = constant("induced eigenvalue", 0.3,
		"error of λ₁ from an induced sample, in units of λ₁ over the branching seen")
	IncidentEigenvalueBias = constant("incident eigenvalue", 0.07,
		"the same from an incident sample")

	CapTailSpread = constant("cap tail", 0.4,
		"error of the log excess of lists at a cap, as extrapolated from the shorter lists")
	UnreportedShape = constant("unreported shape", 0.085,
		"error of the degree CDF, as a share of how far unreported ties move it")
	UnreportedPower = constant("unreported power", 1.1,
		"power by which λ₁ grows with the degrees over the lists")
	OneWayPower = constant("one-way power", 0.5,
		"the same where the lists lack only others' nominations, which come from the less central")
	UnreportedEigenvalue = constant("unreported eigenvalue", 0.14,
		"error of log λ₁, as a share of how far unreported ties move it")
)
