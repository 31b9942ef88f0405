package report

import (
	"fmt"
	"slices"

	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/statistic"
)

// summary returns the first screen for one group, or for all.
func (r *results) summary(trust verdicts, groups ...*group) Summary {
	s := Summary{Heading: groupHeading(groups[0].name), Basis: r.basis(groups), Findings: r.findings(groups)}
	if len(groups) > 1 {
		s.Heading = "All " + comma(len(groups)) + " groups"
	}
	for _, item := range trust.marked(Caution) {
		s.Cautions = append(s.Cautions, item.Text)
	}
	return s
}

func (r *results) basis(groups []*group) sentences {
	lines := r.assumed()
	lines.addIf(!allExact(groups), "Brackets hold %s intervals.", exactPercent(r.Level))
	return lines
}

func allExact(groups []*group) bool {
	return !slices.ContainsFunc(groups, func(g *group) bool { return !g.IsExact() })
}

// across describes an estimate: with its interval in one group, or by its range over several. It is "" if there is none.
func across(groups []*group, of func(*group) interval.Estimate, f format) string {
	var values []float64
	for _, g := range groups {
		if e := of(g); e.Defined() {
			values = append(values, e.Value)
		}
	}
	switch slices.Sort(values); {
	case len(values) == 0:
		return ""
	case len(groups) == 1:
		return f.about(of(groups[0]))
	}
	least, typical, most := f.of(values[0]), f.of(values[len(values)/2]), f.of(values[len(values)-1])
	if least == most {
		return "about " + typical + " in each group"
	}
	return fmt.Sprintf("about %s in a typical group, and from %s to %s across groups", typical, least, most)
}

func termOf(term *statistic.Term) func(*group) interval.Estimate {
	return func(g *group) interval.Estimate { return g.statistic(term) }
}

// findings gives the main results in plain sentences.
func (r *results) findings(groups []*group) sentences {
	lines := sentences{r.whatWasSeen(groups)}
	say := func(text string, of func(*group) interval.Estimate, f format) {
		figure := across(groups, of, f)
		lines.addIf(figure != "", text, figure)
	}
	if nodes := groups[0].statistic(statistic.Nodes); nodes.Low != nodes.High {
		say("Seen and unseen, the number of people is %s.", termOf(statistic.Nodes), asCount)
	}
	if !r.first().Traits().Census {
		say("Seen and unseen, the number of ties is %s.", termOf(statistic.Ties), asCount)
	}
	say("The average number of ties per person is %s.", func(g *group) interval.Estimate { return g.degrees.Mean }, asNumber)
	say("The share of ties that are returned is %s.", termOf(statistic.Reciprocity), asPercent)
	say("The chance that two contacts of one person are tied is %s.", termOf(statistic.Clustering), asPercent)
	say("An infection can persist if its rate of passing along one tie, over the rate of recovery, exceeds %s.",
		func(g *group) interval.Estimate { return g.degrees.EpidemicThreshold }, asNumber)
	if r.fit != nil && len(groups) == 1 {
		lines = append(lines, r.forecast(groups[0]))
	}
	return lines
}

func (r *results) countsOf(groups []*group) netio.Counts {
	if len(groups) == 1 {
		return groups[0].counts
	}
	return r.found.Counts
}

func (r *results) whatWasSeen(groups []*group) string {
	c, s := r.countsOf(groups), r.first()
	ties := count(c.Ties, "tie", "")
	if s.Dyads().Directed {
		ties = count(c.Ties, "directed tie", "")
	}
	switch traits := s.Traits(); {
	case traits.Census:
		return fmt.Sprintf("The network has %s and %s.", countPeople(c.Nodes), ties)
	case traits.Egocentric && !traits.Adaptive && r.found.PopulationKnown:
		return fmt.Sprintf("%s of %s answered (%s), and reported %s.",
			comma(c.Sampled), countPeople(c.Nodes), percent(float64(c.Sampled)/float64(c.Nodes)), ties)
	case len(groups) < len(r.groups):
		return "The data hold " + netio.Summarize(groups[0].Sample) + "."
	}
	return "The data hold " + r.found.Summary() + "."
}

// forecast says how many of a group's likeliest ties should be real.
func (r *results) forecast(g *group) string {
	const leading = 100
	links, random := firstOf(g.top, leading), ""
	if density := g.statistic(statistic.Density); density.Defined() {
		random = "; of pairs picked at random, " + percent(density.Value) + " are"
	}
	switch len(links) {
	case 0:
		return "There is no likely tie to list."
	case 1:
		return fmt.Sprintf("The likeliest unseen tie has a chance of %s of being real%s.", percent(links[0].Score), random)
	}
	expected := g.model.Forecast(links, r.Level)
	if !expected.Defined() {
		return "There is no telling how many of the likeliest unseen ties are real."
	}
	return fmt.Sprintf("Of the %d likeliest unseen ties, expect %s to be real%s.", len(links), asCount.about(expected), random)
}
