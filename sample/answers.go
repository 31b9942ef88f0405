package sample

import (
	"slices"

	"github.com/unsample/unsample/graph"
)

// Answer returns what is recorded of the respondent at a place in Sampled.
func (s *Sample) Answer(i int) Answer {
	if s.spec.Answers == nil {
		return Answer{}
	}
	return s.spec.Answers[i]
}

// Anonymous reports whether alters cannot be matched across respondents, so that the sample shows only counts.
func (s *Sample) Anonymous() bool { return s.spec.Anonymous }

// Alters returns what is known of the anonymous alters, or nil.
func (s *Sample) Alters() *Alters { return s.spec.Alters }

// Weighted reports whether respondents have sampling weights.
func (s *Sample) Weighted() bool { return s.Answer(0).Weight > 0 }

// Stratified reports whether respondents were drawn within strata.
func (s *Sample) Stratified() bool { return s.Answer(0).Stratum != "" }

// Clustered reports whether respondents were drawn in clusters.
func (s *Sample) Clustered() bool { return s.Answer(0).Cluster != "" }

// Relation returns the question that is analysed. Its Arcs are nil where they would add nothing to the Graph.
func (s *Sample) Relation() Relation { return s.spec.Relation }

// OtherRelations returns the other questions and earlier waves of the survey.
func (s *Sample) OtherRelations() []Relation { return s.spec.Others }

// Nominations returns who named whom. It is nil if the ties came without direction, or if it changes nothing.
func (s *Sample) Nominations() *graph.Digraph {
	if !s.spec.HasDirection {
		return nil
	}
	return s.spec.Relation.Arcs
}

// LostDirection reports whether the ties came without direction, so that nominations may have been merged.
func (s *Sample) LostDirection() bool { return s.spec.LostDirection }

// OneWay reports whether ties without direction are made of nominations that are not all returned.
// A non-respondent's answers would then have changed the ties of respondents too.
func (s *Sample) OneWay() bool {
	return s.Traits().Egocentric && s.spec.Ties != Directed && s.Nominations() != nil && s.PooledReturns().OneWay > 0
}

// Named returns how many identified alters a respondent named.
func (s *Sample) Named(ego graph.Node) int {
	if nominations := s.Nominations(); nominations != nil {
		return len(nominations.Out(ego))
	}
	return s.Graph.Degree(ego)
}

// Reported returns the number of ties that the respondent at a place in Sampled reported: those named, or a total.
func (s *Sample) Reported(i int) float64 {
	a := s.Answer(i)
	return max(float64(s.Named(s.spec.Sampled[i])), a.Listed, a.Total)
}

// AtCap reports whether what the respondent at a place in Sampled Reported stopped at the cap, and so is a lower bound.
// Where both ends must name a tie, a cap is part of its definition.
func (s *Sample) AtCap(i int) bool {
	limit := float64(s.spec.MaxNominations)
	if limit == 0 || s.spec.Ties != Either || s.Reported(i) < limit {
		return false
	}
	type totalsPassCap struct{}
	return !s.Answer(i).HasTotal || !DerivePooled(s, totalsPassCap{}, func(groups []*Sample) bool {
		return slices.ContainsFunc(groups, func(group *Sample) bool {
			return slices.ContainsFunc(group.spec.Answers, func(a Answer) bool { return a.Total > limit })
		})
	})
}

// AddsUnreported reports whether ties that a census would not have listed are to be estimated too,
// for a cap, for totals or for a reporting rate.
func (s *Sample) AddsUnreported() bool {
	type key struct{}
	return Derive(s, key{}, func(s *Sample) bool {
		for i, ego := range s.spec.Sampled {
			if s.AtCap(i) || s.Reported(i) > float64(s.Named(ego)) && !s.Anonymous() {
				return true
			}
		}
		rate := s.spec.ReportingRate
		return rate > 0 && rate < 1 || rate == EstimateRate && (s.OneWay() || s.spec.Symmetrised)
	})
}

// AllObserved reports whether the sample holds every answer that a census would.
func (s *Sample) AllObserved() bool {
	switch {
	case s.Anonymous() || !s.PopulationKnown():
		return false
	case s.Rate() == 1:
		return true
	}
	halfSeen := s.Arcs != nil || s.OneWay() || s.spec.Symmetrised
	return s.Traits().Egocentric && !halfSeen && s.Dyads().Without(s.Population(), s.spec.Sampled) == 0
}

// IsExact reports whether the observed ties are the whole network that is to be estimated.
func (s *Sample) IsExact() bool { return s.AllObserved() && !s.AddsUnreported() }

// Returns counts the nominations of one respondent by another.
type Returns struct{ Returned, OneWay float64 }

// Plus adds two counts.
func (r Returns) Plus(other Returns) Returns {
	return Returns{r.Returned + other.Returned, r.OneWay + other.OneWay}
}

// Reciprocity returns the share that were returned, or NaN if there are none.
func (r Returns) Reciprocity() float64 { return r.Returned / (r.Returned + r.OneWay) }

// Received counts the nominations of a respondent by other respondents. The sample must have Nominations.
func (s *Sample) Received(ego graph.Node) (r Returns) {
	nominations := s.Nominations()
	for _, v := range nominations.In(ego) {
		if nominations.Has(ego, v) {
			r.Returned++
		} else {
			r.OneWay++
		}
	}
	return r
}

// PooledReturns sums Received over all the groups of the survey that have Nominations.
func (s *Sample) PooledReturns() Returns {
	type key struct{}
	return DerivePooled(s, key{}, func(groups []*Sample) (r Returns) {
		for _, group := range groups {
			for i := 0; i < len(group.spec.Sampled) && group.Nominations() != nil; i++ {
				r = r.Plus(group.Received(group.spec.Sampled[i]))
			}
		}
		return r
	})
}
