package report

import (
	"cmp"
	"slices"

	"github.com/unsample/unsample/diagnose"
)

// respondentPanels say how those who answered differ from the rest, and what correcting for that did.
func (r *results) respondentPanels() []Panel {
	who := r.respondents
	if who == nil {
		return nil
	}
	var text sentences
	text.addIf(len(r.groups) > 1, "Who tends to answer is judged from all groups together.")
	text.addIf(who.NamedRatio > 0,
		"Respondents were named %.2f times as often as other people, where a random sample gives about 1.", who.NamedRatio)
	if who.Corrected {
		text.add("The estimates let the chance of answering depend on a person's ties and attributes. "+
			"Taking the respondents as they came would give %s ties in all, and with the correction there are %s.",
			asCount.of(who.UncorrectedTies), asCount.of(who.Ties))
	} else {
		text.add("The estimates make no correction for who answered.")
	}
	panel := Panel{Text: []string{text.String()}}
	for _, a := range who.Attributes {
		panel.Charts = append(panel.Charts, r.responseChart(a))
	}
	return []Panel{panel}
}

func (r *results) responseChart(a diagnose.AttributeResponse) Chart {
	const mostBars = 12
	chart := Chart{Name: "response-" + a.Name, Title: "Who answered, by " + a.Name}
	chart.X = Axis{Label: "Share who answered", Percent: true}
	levels := make([]int, len(a.Levels))
	for level := range levels {
		levels[level] = level
	}
	share := func(level int) float64 { return a.Respondents[level] / a.Nodes[level] }
	slices.SortStableFunc(levels, func(i, j int) int {
		return cmp.Or(cmp.Compare(a.Nodes[j], a.Nodes[i]), cmp.Compare(share(j), share(i)))
	})
	if len(levels) > mostBars {
		chart.Caption = "These are the " + comma(mostBars) + " commonest of " + comma(len(levels)) + " values."
	}
	for i, level := range firstOf(levels, mostBars) {
		name := a.Levels[level]
		if r.Anonymize {
			name = "Value " + comma(i+1)
		}
		chart.Bars = append(chart.Bars, Bar{name, number(share(level))})
	}
	return chart
}
