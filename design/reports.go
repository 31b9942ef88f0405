package design

import (
	"math"
	"slices"

	"github.com/unsample/unsample/sample"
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
	ToFull, ToCut sample.Returns

	// Anonymous says that alters cannot be matched across egos. The graph then has no ties.
	Anonymous bool
	// Asked counts the pairs of each ego's alters that it was asked about, and Closed
	// those that it said are tied. They are nil if the survey did not ask.
	Asked, Closed []float64
}

// Inverse estimates one over the chance of a return, with the standard error of its
// logarithm. This is two-list capture-recapture, in the form that is unbiased for
// Poisson counts (Chapman 1951); returns come in pairs, hence the 2.
func Inverse(r sample.Returns) (value, logError float64) {
	odds := r.OneWay / (r.Returned + 2)
	return 1 + odds, odds / (1 + odds) * math.Sqrt(1/max(1, r.OneWay)+2/(r.Returned+2))
}

// Directional reports whether so few nominations are returned that the relation
// must run one way, like asking advice. Forgetting cannot explain that.
func (r *Reports) Directional() bool {
	const leastRate = 0.25
	inverse, logError := Inverse(r.ToFull)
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
		_, logError = Inverse(all)
		return (all.Returned + 1e-9) / (all.Returned + all.OneWay + 1e-9), logError
	case r.Directional(): // count the pairs in which either end would name the other
		return 2 - r.ToFull.Reciprocity(), math.Sqrt(0.1 / (r.ToFull.Returned + r.ToFull.OneWay))
	}
	return Inverse(r.ToFull)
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

// ReportsOf returns nil for an ideal sample.
func ReportsOf(s *sample.Sample) *Reports {
	if !s.Traits().Egocentric || s.Arcs != nil {
		return nil
	}
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *Reports {
		r := &Reports{Mutual: s.Protocol().Ties == sample.Both, Rate: max(0, s.Protocol().ReportingRate), Anonymous: s.Anonymous()}
		for i, ego := range s.Sampled() {
			a := s.Answer(i)
			r.Counts, r.Cut = append(r.Counts, s.Reported(i)), append(r.Cut, s.AtCap(i))
			r.Asked, r.Closed = append(r.Asked, a.AskedPairs), append(r.Closed, a.TiedPairs)
			if s.Weighted() {
				r.Weights = append(r.Weights, a.Weight)
			}
			switch {
			case s.Reported(i) > float64(s.Named(ego)):
				r.Unnamed = !s.Anonymous()
			case s.Nominations() == nil:
			case s.AtCap(i):
				r.ToCut = r.ToCut.Plus(s.Received(ego))
			default:
				r.ToFull = r.ToFull.Plus(s.Received(ego))
			}
		}
		if !r.Incomplete() && !r.Weighted() && !r.Anonymous {
			return nil
		}
		return r
	})
}
