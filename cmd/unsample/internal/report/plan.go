package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/sample"
)

// enoughMargin is that of the density at which a survey counts as large enough.
const enoughMargin = 0.1

// Plan lays out what to expect of each group from surveys of several sizes, which must rise.
func Plan(samples []*sample.Sample, outlooks [][]eval.Outlook, data string, p Provenance) *Page {
	basis := sentences{
		"We simulated surveys of several sizes on a network based on " + data + ".",
		"A margin is half an interval's width, as a share of the true value.",
	}
	methods := p.paragraph(basis, liReference)
	if len(samples) == 1 {
		summary := Summary{Basis: basis, Findings: []string{advice(outlooks[0])}}
		return studyPage("Survey plan", summary, methods, outlookPanel(outlooks[0]))
	}
	table := &Table{Columns: []string{"Group", "People", "Fewest respondents that were enough", "Margin of the density"}}
	page := studyPage("Survey plan", Summary{Basis: basis, Findings: []string{
		"A size is enough if it gives the density to within " + percent(enoughMargin) + ". Choose a group to see all its sizes.",
	}}, methods, Panel{Table: table})
	for g, group := range samples {
		row := Row{group.Group(), address(group.Group(), ""), []string{comma(group.Population()), "none of those tried", ""}}
		if o, found := smallestEnough(outlooks[g]); found {
			row.Cells[1], row.Cells[2] = comma(o.Respondents), margin(o.DensityMargin)
		}
		table.Rows = append(table.Rows, row)
		page.Views = append(page.Views, View{
			Group:    group.Group(),
			Summary:  Summary{Heading: groupHeading(group.Group()), Basis: basis[1:], Findings: []string{advice(outlooks[g])}},
			Sections: []Section{{"results", "Results", []Panel{outlookPanel(outlooks[g])}}},
		})
	}
	return page
}

func smallestEnough(outlooks []eval.Outlook) (_ eval.Outlook, found bool) {
	at := slices.IndexFunc(outlooks, func(o eval.Outlook) bool { return o.DensityMargin <= enoughMargin })
	return outlooks[max(at, 0)], at >= 0
}

func advice(outlooks []eval.Outlook) string {
	o, found := smallestEnough(outlooks)
	if !found {
		return "No size that was tried gives the density to within " + percent(enoughMargin) + "."
	}
	return fmt.Sprintf("Of the sizes tried, the smallest that gives the density to within %s is %s, with a margin of %s.",
		percent(enoughMargin), count(o.Respondents, "respondent", ""), percent(o.DensityMargin))
}

func margin(share float64) string {
	if math.IsNaN(share) {
		return ""
	}
	return "± " + percent(share)
}

func outlookPanel(outlooks []eval.Outlook) Panel {
	const margins = 3
	names := []string{"Density", "Clustering", "Eigencentralization", "ROC AUC", "Average precision"}
	series := make([]Series, len(names))
	table := &Table{Columns: slices.Concat([]string{"Respondents", "Share asked"}, names)}
	for _, o := range outlooks {
		row := Row{Name: comma(o.Respondents), Cells: []string{percent(o.Rate)}}
		values := []float64{o.DensityMargin, o.ClusteringMargin, o.EigencentralizationMargin, o.AUC, o.AveragePrecision}
		for i, value := range values {
			series[i].Name, series[i].Dots = names[i], true
			series[i].Points = append(series[i].Points, Point{number(o.Respondents), number(value)})
			if i < margins {
				row.Cells = append(row.Cells, margin(value))
			} else {
				row.Cells = append(row.Cells, plain(value))
			}
		}
		table.Rows = append(table.Rows, row)
	}
	x := Axis{Label: "Respondents"}
	return Panel{Table: table, Charts: []Chart{
		{
			Name: "margins", Title: "Precision of the statistics", Caption: "Lower is better.",
			X: x, Y: Axis{Label: "Margin", Percent: true}, Series: series[:margins],
		},
		{
			Name: "accuracy", Title: "Accuracy of predicted ties", Caption: "Higher is better.",
			X: x, Y: Axis{Label: "Accuracy"}, Series: series[margins:],
		},
	}}
}
