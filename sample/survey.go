package sample

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unsample/unsample/run"
)

// Survey is one sample, or one for each of several networks that were surveyed alike.
// No tie joins two of them, but what they share, such as who tends to answer, is estimated from all.
type Survey struct {
	Samples []*Sample
	// Warnings are those from reading it, which every result repeats.
	Warnings []string
}

// NewSurvey returns the survey that has the given samples as its groups.
func NewSurvey(samples ...*Sample) *Survey {
	peers := make([]*Sample, len(samples))
	for i, s := range samples {
		peer := *s
		peer.derived, peer.peers = &derived{original: &peer}, peers
		peers[i] = &peer
	}
	return &Survey{Samples: slices.Clone(peers)}
}

// Withholding returns the survey whose models may not use the named attributes, such as an outcome.
// Names that are not those of attributes are ignored.
func (v *Survey) Withholding(names ...string) *Survey {
	samples := make([]*Sample, len(v.Samples))
	for i, s := range v.Samples {
		changed := *s
		changed.spec.Withheld = slices.Clone(s.spec.Withheld)
		for _, name := range names {
			if a := s.Attribute(name); a != nil {
				changed.spec.Withheld = append(changed.spec.Withheld, a.Name)
			}
		}
		samples[i] = &changed
	}
	withheld := NewSurvey(samples...)
	withheld.Warnings = v.Warnings
	return withheld
}

// Using returns the survey whose models may use only the named attributes.
func (v *Survey) Using(names ...string) (*Survey, error) {
	var all, others []string
	for _, a := range v.Samples[0].Attributes {
		all = append(all, a.Name)
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, a.Name) }) {
			others = append(others, a.Name)
		}
	}
	for _, name := range names {
		if v.Samples[0].Attribute(name) == nil {
			return nil, run.OptionErrorf("attributes", "there is no attribute %q; the roster (`nodes`) has %s",
				name, cmp.Or(strings.Join(all, ", "), "none"))
		}
	}
	return v.Withholding(others...), nil
}
