package sample

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Direction says what the order of the two ids in a row of ties means.
type Direction int

// The directions.
const (
	// RecogniseDirection has it told from the rows themselves.
	RecogniseDirection Direction = iota
	// Nominations run from the one who answered to the one named, as in a table with a row for each respondent.
	Nominations
	// NoDirection says that the order means nothing.
	NoDirection
)

// rowTally sorts rows of ties by their ends.
type rowTally struct {
	// Returns counts those between two respondents. rising counts the ones among them that start with the lower id.
	Returns
	rising float64
	// toOthers run from a respondent to a non-respondent, and fromOthers the other way.
	toOthers, fromOthers float64
	// expectedAmong is how many nominations between respondents would go with toOthers in a random sample.
	expectedAmong float64
	repeats       int
}

// count takes a row between respondents to be one-way, until the returns are known.
func (t *rowTally) count(fromRespondent, toRespondent, rises bool) {
	switch {
	case !fromRespondent:
		t.fromOthers++
	case !toRespondent:
		t.toOthers++
	case rises:
		t.OneWay, t.rising = t.OneWay+1, t.rising+1
	default:
		t.OneWay++
	}
}

func (t *rowTally) add(other rowTally) {
	t.Returns, t.rising, t.repeats = t.Plus(other.Returns), t.rising+other.rising, t.repeats+other.repeats
	t.toOthers, t.fromOthers = t.toOthers+other.toOthers, t.fromOthers+other.fromOthers
	t.expectedAmong += other.expectedAmong
}

// likelyDirection weighs the evidence that rows are nominations against that for a list that gives each tie once.
// No single row decides it: each kind of file is allowed a few strays.
func (t *rowTally) likelyDirection(capped bool) Direction {
	const strayShare = 0.05
	if t.fromOthers > max(1, strayShare*t.toOthers) || t.fromOthers > t.toOthers/2 {
		return NoDirection
	}
	// Every file of nominations starts its rows with respondents, and about a third of the lists of ties do.
	evidence := math.Log(3) + t.evidenceOfReturns() + t.evidenceOfOrder() + t.evidenceOfNumber()
	const leastTelling = 3
	if capped || t.OneWay == 0 || t.Returned+t.OneWay >= leastTelling && evidence > 0 {
		return Nominations
	}
	return NoDirection
}

// evidenceOfReturns is a log Bayes factor. Any share of the pairs may be mutual among nominations, by Beta(1, 2),
// and about one in 300 by accident in a list of ties.
func (t *rowTally) evidenceOfReturns() float64 {
	mutual := t.Returned / 2
	logMarginal := func(a, b float64) float64 { return mathext.Lbeta(a+mutual, b+t.OneWay) - mathext.Lbeta(a, b) }
	return logMarginal(1, 2) - logMarginal(1, 300)
}

// evidenceOfOrder is a log Bayes factor. Three in four such lists are taken to put their two ids in order.
func (t *rowTally) evidenceOfOrder() float64 {
	const slip = 0.02
	rising := min(max(t.rising-t.Returned/2, 0), t.OneWay)
	inOrder, against := max(rising, t.OneWay-rising), min(rising, t.OneWay-rising)
	sortedOverRandom := inOrder*math.Log(2*(1-slip)) + against*math.Log(2*slip)
	return -math.Log(0.25 + 0.375*math.Exp(min(sortedOverRandom, 500)))
}

// evidenceOfNumber is a log Bayes factor. A list of ties has half as many rows between respondents as nominations do.
// Who answered moves that number too, so the evidence is bounded.
func (t *rowTally) evidenceOfNumber() float64 {
	if t.expectedAmong <= 0 {
		return 0
	}
	const responseVariance = 0.12
	among := t.Returned + t.OneWay
	gap := min(max(math.Log((among+0.5)/(t.expectedAmong+0.5)), -1), 0.3)
	return (math.Pow(gap+math.Ln2, 2) - gap*gap) / (2 * (responseVariance + 2/(among+1)))
}
