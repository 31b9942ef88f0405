package design

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design/internal/sizebias"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// The standard methods for referrals. The default has no name.
const (
	// VolzHeckathorn weights respondents by the inverse of their network size (Volz and Heckathorn 2008).
	VolzHeckathorn = "volz-heckathorn"
	// SuccessiveSampling also allows for the share of the population that was used up (Gile 2011).
	SuccessiveSampling = "successive-sampling"
)

// Methods lists the methods that belong to a design.
func Methods() []string { return []string{VolzHeckathorn, SuccessiveSampling} }

// WithMethod returns the sample whose estimates are all by one of the Methods.
func WithMethod(s *sample.Sample, name string) (*sample.Sample, error) {
	switch {
	case !slices.Contains(Methods(), name):
		return nil, run.OptionErrorf("method", "unknown method %q; use one of %s", name, strings.Join(Methods(), ", "))
	case s == nil || !s.Traits().Referrals:
		return nil, run.OptionErrorf("method", "the method %s is for referrals; give `design=rds`", name)
	}
	spec := s.Spec()
	spec.Design = referral{name}
	return sample.Assemble(s.Network, spec), nil
}

// referrals are the respondents of a sample, with their network sizes.
type referrals struct {
	*forest
	// sizes are by node, and NaN where missing or 0. seen counts the respondents by size.
	sizes, seen []float64
	// missing and raised count the sizes that had to be mended.
	missing, raised int
}

func referralsOf(s *sample.Sample) *referrals {
	type key struct{}
	return sample.Derive(s, key{}, func(s *sample.Sample) *referrals {
		r := &referrals{forest: forestOf(s), sizes: slices.Repeat([]float64{math.NaN()}, s.Graph.Nodes())}
		for i, v := range s.Sampled() {
			total := s.Answer(i).Total
			if total == 0 {
				r.missing++
				continue
			}
			if r.sizes[v] = max(1, math.Round(s.Reported(i))); s.Reported(i) > total {
				r.raised++
			}
			r.seen = interval.Tally(r.seen, int(r.sizes[v]), 1)
		}
		return r
	})
}

// weightsIn returns how many of a population each respondent stands for, by node.
// One without a size gets the mean weight.
func (d referral) weightsIn(r *referrals, population float64) []float64 {
	sized := floats.Sum(r.seen) / float64(len(r.nodes))
	clock := sizebias.Successive(r.seen, population*sized)
	weights := slices.Repeat([]float64{math.NaN()}, len(r.sizes))
	for _, v := range r.nodes {
		if weights[v] = 1 / r.sizes[v]; d.method != VolzHeckathorn {
			weights[v] = 1 / clock.Chance(r.sizes[v])
		}
	}
	_, known := r.having(weights)
	mean := stat.Mean(known, nil)
	for _, v := range r.nodes {
		if math.IsNaN(r.sizes[v]) {
			weights[v] = mean
		}
	}
	floats.Scale(population/mean/float64(len(r.nodes)), weights)
	return weights
}

// Weights implements Weigher.
func (d referral) Weights(s *sample.Sample) []float64 {
	return (&forest{nodes: s.Sampled()}).pick(d.weightsIn(referralsOf(s), Population(s).Value))
}

// Warnings implements Warner.
func (referral) Warnings(s *sample.Sample) (warnings []string) {
	r := referralsOf(s)
	if r.missing > 0 {
		warnings = append(warnings, fmt.Sprintf("the network size of %d of the %d respondents is missing, or is 0, which "+
			"cannot be so for a recruit; they are left out of degrees, and have the mean weight elsewhere",
			r.missing, len(r.nodes)))
	}
	if r.raised > 0 {
		warnings = append(warnings, fmt.Sprintf("%d respondents give a network size below the number of their "+
			"recruiter and recruits; it was raised to that", r.raised))
	}
	if !s.PopulationKnown() {
		warnings = append(warnings, fmt.Sprintf("the population is estimated at %v people from how network sizes fall "+
			"as recruitment goes on, which is weak evidence; shares and means hardly depend on it, but give "+
			"`population` for totals", Population(s).At(interval.DefaultLevel)))
	}
	return warnings
}
