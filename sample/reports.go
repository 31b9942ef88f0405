package sample

import (
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
)

// Reports says how a survey falls short of the ideal ego sample, in which egos
// have equal chances and each lists all its ties. Its slices follow Sample.Sampled.
type Reports struct {
	// Counts are the ties that each ego reported: those named, or a total where one was given.
	Counts []float64
	// Cut marks the counts that stopped at a cap, and so are only lower bounds.
	Cut []bool
	// Unnamed says that some totals are above the ties named.
	Unnamed bool
	// Weights are in proportion to the inverse of each ego's chance; nil means equal.
	Weights []float64

	// Mutual says that a tie needs both ends to name each other. Otherwise either will do.
	Mutual bool
	// Rate is the chance that an ego names a given tie, or 0 to estimate it from the Returns.
	Rate float64
	// ToFull and ToCut count the nominations of egos whose own lists are complete
	// and cut. Where a survey has groups, they count over all of them.
	ToFull, ToCut Returns
	// Unreturned lists the nominations of an ego V by an ego U whom it did not name, in rising order.
	Unreturned []graph.Pair

	// Anonymous says that alters cannot be matched across egos. The graph then has no ties.
	Anonymous bool
	// Asked counts the pairs of each ego's alters that it was asked about, and Closed
	// those that it said are tied. They are nil if the survey did not ask.
	Asked, Closed []float64
}

// Returns counts the nominations of one ego by another.
type Returns struct{ Returned, OneWay float64 }

// Plus adds two counts.
func (r Returns) Plus(other Returns) Returns {
	return Returns{r.Returned + other.Returned, r.OneWay + other.OneWay}
}

// Reciprocity returns the share that were returned, or NaN if there are none.
func (r Returns) Reciprocity() float64 { return r.Returned / (r.Returned + r.OneWay) }

// Inverse estimates one over the chance of a return, with the standard error of its
// logarithm. This is two-list capture-recapture, in the form that is unbiased for
// Poisson counts (Chapman 1951); returns come in pairs, hence the 2.
func (r Returns) Inverse() (value, logError float64) {
	odds := r.OneWay / (r.Returned + 2)
	return 1 + odds, odds / (1 + odds) * math.Sqrt(1/max(1, r.OneWay)+2/(r.Returned+2))
}

// Directional reports whether so few nominations are returned that the relation
// must run one way, like asking advice. Forgetting cannot explain that.
func (r *Reports) Directional() bool {
	const leastRate = 0.25
	inverse, logError := r.ToFull.Inverse()
	return !r.Mutual && r.Rate == 0 && inverse*math.Exp(-logError) > 1/leastRate
}

// Scale returns the number of ties for each nomination on a complete list, with the standard error of its logarithm.
func (r *Reports) Scale() (value, logError float64) {
	switch all := r.ToFull.Plus(r.ToCut); {
	case r.Rate > 0 && r.Mutual:
		return r.Rate, 0
	case r.Rate > 0:
		return 1 / r.Rate, 0
	case r.Mutual:
		_, logError = all.Inverse()
		return (all.Returned + 1e-9) / (all.Returned + all.OneWay + 1e-9), logError
	case r.Directional(): // count the pairs in which either end would name the other
		return 2 - r.ToFull.Reciprocity(), math.Sqrt(0.1 / (r.ToFull.Returned + r.ToFull.OneWay))
	}
	return r.ToFull.Inverse()
}

// Incomplete reports whether the egos' ties differ from those in the graph.
func (r *Reports) Incomplete() bool {
	if r == nil {
		return false
	}
	scale, _ := r.Scale()
	return scale != 1 || r.Unnamed || slices.Contains(r.Cut, true)
}

// Weighted reports whether the egos had unequal chances.
func (r *Reports) Weighted() bool { return r != nil && r.Weights != nil }

// IsAnonymous reports whether the sample shows only counts.
func (r *Reports) IsAnonymous() bool { return r != nil && r.Anonymous }

// Shares returns the egos' weights, scaled to sum to 1.
func (r *Reports) Shares() []float64 {
	shares, sum := make([]float64, len(r.Counts)), 0.0
	for i := range shares {
		if shares[i] = 1; r.Weights != nil {
			shares[i] = r.Weights[i]
		}
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}
