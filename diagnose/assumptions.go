package diagnose

import (
	"fmt"
	"math"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// Respondents says how those who answered differ from the rest, over all groups.
type Respondents struct {
	// NamedRatio is how many times as often they were named as others. It is NaN where the sample does not show it.
	NamedRatio float64
	// Corrected says that the chance of answering was fitted. Slope is then that of design.Response.
	Corrected         bool
	Slope, SlopeError float64
	// Attributes are those that go with answering.
	Attributes []AttributeResponse
	// Ties is the estimate, and UncorrectedTies what it would be with respondents taken as drawn.
	Ties, UncorrectedTies float64
}

// AttributeResponse says how often those with each value of an attribute answered.
type AttributeResponse struct {
	Name   string
	Levels []string
	// Nodes and Respondents count those with each level.
	Nodes, Respondents []float64
}

// WhoAnswered describes the respondents of a survey. It is nil unless they are some of a population, drawn one by one.
func WhoAnswered(groups []*sample.Sample) *Respondents {
	if !isSurvey(groups) {
		return nil
	}
	response := design.ResponseOf(groups[0])
	r := &Respondents{NamedRatio: namedRatio(groups), Slope: response.Slope, SlopeError: response.SlopeError}
	r.Corrected = response.SlopeError > 0 || response.Attributes != nil
	for _, s := range groups {
		r.Ties, r.UncorrectedTies = r.Ties+design.Ties(s).Value, r.UncorrectedTies+design.UncorrectedTies(s)
	}
	for _, name := range response.Attributes {
		a, places := AttributeResponse{Name: name}, map[string]int{}
		for _, s := range groups {
			sizes, sampled := classSizes(s, s.Attribute(name))
			for level, size := range sizes {
				label := s.Attribute(name).Levels[level]
				if _, found := places[label]; !found {
					places[label] = len(a.Levels)
					a.Levels, a.Nodes, a.Respondents = append(a.Levels, label), append(a.Nodes, 0), append(a.Respondents, 0)
				}
				a.Nodes[places[label]] += size
				a.Respondents[places[label]] += sampled[level]
			}
		}
		r.Attributes = append(r.Attributes, a)
	}
	return r
}

// Assumptions says in sentences what the estimates of a survey take to be so, and what they correct.
// They may name attributes, but no id, group or value.
func Assumptions(groups []*sample.Sample) (sentences []string) {
	s := groups[0]
	protocol := s.Protocol()
	say := func(holds bool, format string, args ...any) {
		if holds {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	say(s.OneWay() && protocol.Ties == sample.Either, "Estimates describe a census, in which either end's nomination makes a tie.")
	say(protocol.Ties == sample.Both, "Estimates describe a census, in which a tie needs both ends' nominations.")
	say(protocol.Ties == sample.Directed, "Ties are directed: each nomination is one.")
	say(protocol.Symmetrised, "Nominations were merged, so a pair of respondents had two chances to be listed.")
	if s.Mode != nil {
		say(true, "No tie joins two nodes with the same %s.", s.Mode.Name)
	}
	say(protocol.MaxNominations > 0 && protocol.Ties == sample.Either,
		"Ties beyond the cap of %d nominations are estimated and added.", protocol.MaxNominations)
	say(s.Traits().Egocentric && s.Answer(0).HasTotal, "Respondents' own totals are taken as their degrees.")
	say(protocol.ReportingRate > 0 && protocol.ReportingRate < 1 || protocol.ReportingRate == sample.EstimateRate,
		"Ties that neither end reported are estimated and added.")
	say(s.Weighted(), "Respondents are weighted by their sampling weights.")
	say(s.Stratified(), "Intervals allow for the strata.")
	say(s.Clustered(), "Intervals allow for the clusters.")
	if r := WhoAnswered(groups); r != nil {
		say(true, "%s", r.sentence(s))
	}
	return sentences
}

func (r *Respondents) sentence(s *sample.Sample) string {
	const negligibleError = 0.02
	drawn := "drawn at random"
	if s.Weighted() || s.Stratified() || s.Clustered() {
		drawn = "drawn as the design says"
	}
	switch fitted := design.ResponseOf(s).Fitted && !s.Clustered() && !s.Protocol().Symmetrised; {
	case !fitted && r.Attributes == nil:
		return "Respondents are taken to have been " + drawn + "."
	case r.SlopeError < negligibleError && math.Abs(r.Slope) < negligibleError && r.Attributes == nil:
		return "Nothing shows that respondents differ from the rest, so they are taken to have been " + drawn + "."
	}
	text := "Respondents"
	if r.NamedRatio > 0 && !s.Protocol().Symmetrised {
		text += fmt.Sprintf(" were named %.2f times as often as others", r.NamedRatio)
	}
	var names []string
	for _, a := range r.Attributes {
		names = append(names, a.Name)
	}
	if names != nil && text != "Respondents" {
		text += ", and"
	}
	if names != nil {
		text += " differ from the rest in " + strings.Join(names, ", ")
	} else if text == "Respondents" {
		text += " named none of each other"
	}
	return fmt.Sprintf("%s; correcting for who answered moved the number of ties by %+.1f%%, from %s to %s.",
		text, 100*(r.Ties/max(r.UncorrectedTies, 1e-300)-1), interval.Format(r.UncorrectedTies), interval.Format(r.Ties))
}
