package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/sample"
)

func studyPage(title string, summary Summary, methods string, panels ...Panel) *Page {
	return &Page{
		Title:  title,
		Views:  []View{{Summary: summary, Sections: []Section{{"results", "Results", panels}}}},
		Shared: []Section{{"methods", "Methods", []Panel{{Quote: methods}}}},
	}
}

// LinkStudy lays out a comparison of link methods. data says what it ran on.
func LinkStudy(results []eval.LinkResult, sampled sample.Design, data string, p Provenance) *Page {
	var curves []curve
	for _, r := range results {
		curves = append(curves, curve{lookUp(r.Method).title, r.Accuracy, r.Curve})
	}
	how := "hid a tenth of the respondents and scored their pairs"
	if sampled.Traits().Census {
		how = fmt.Sprintf("sampled %s of the people by the design “%s”, and scored the pairs left unobserved",
			exactPercent(results[0].Rate), lookUp(results[0].Design).title)
	}
	var basis sentences
	basis.add("On %s, the study ran %s. Each %s.", data, count(len(results[0].Runs), "repeat", ""), how)
	basis.addIf(results[0].StandardError != nil, "Figures are means over the repeats, and a ± gives one standard error.")

	panel := curvePanel("ROC AUC is the chance that a real tie outscores a non-tie. "+
		"Average precision is the share of real ties in the list, averaged down it.", curves)
	panel.Table.Columns = append(panel.Table.Columns, fmt.Sprint("Share real in the top ", comma(results[0].K)))
	for i, r := range results {
		row := &panel.Table.Rows[i]
		if e := r.StandardError; e != nil {
			row.Cells[0] += " ± " + roughly(e.AUC)
			row.Cells[1] += " ± " + roughly(e.AveragePrecision)
		}
		row.Cells = append(row.Cells, percent(r.PrecisionAtK))
	}
	best := slices.MaxFunc(curves, func(a, b curve) int { return cmp.Compare(a.AveragePrecision, b.AveragePrecision) })
	finding := fmt.Sprintf("%s ranks ties best, with an average precision of %s where guessing gives %s.",
		best.name, plain(best.AveragePrecision), plain(best.BaseRate))
	summary := Summary{Basis: basis, Findings: []string{finding}}
	return studyPage("Link methods compared", summary, p.paragraph(basis, liReference), panel)
}

// DegreeStudy lays out a comparison of degree estimators.
func DegreeStudy(results *eval.DegreeResults, data string, p Provenance) *Page {
	var summary Summary
	distance := Panel{
		Heading: "Distance from the true degree distribution", Table: medians(results.KS, plain),
		Text: []string{"The median Kolmogorov-Smirnov distance: the widest gap between the estimated and the true share " +
			"of people with at most some degree. Lower is better."},
	}
	for _, measures := range byDesign(results.KS) {
		design := measures[0].Design
		chart := Chart{Name: "ks-" + design, Title: lookUp(design).title, X: Axis{Label: "K-S distance"}}
		for _, m := range measures {
			if m.Median <= 1 { // Frank's inverse is no distribution, and can be any distance away
				chart.Bars = append(chart.Bars, Bar{lookUp(m.Name).title, number(m.Median)})
			}
		}
		if chart.Bars != nil {
			best := slices.MinFunc(chart.Bars, func(a, b Bar) int { return cmp.Compare(a.Value, b.Value) })
			distance.Charts = append(distance.Charts, chart)
			summary.Findings = append(summary.Findings,
				fmt.Sprintf("%s: “%s” comes closest, at a distance of %s.", chart.Title, best.Name, plain(float64(best.Value))))
		}
	}
	bias := Panel{
		Heading: "Error if the sampling is ignored",
		Text:    []string{"The median error of each statistic of the observed network; that of assortativity is in hundredths."},
		Table:   medians(results.Bias, func(x float64) string { return fmt.Sprintf("%+.0f%%", 100*x) }),
	}
	summary.Basis = []string{fmt.Sprintf(
		"Under each design we drew %s at a rate of %s from %s, and compared the estimates with the truth.",
		count(len(results.KS[0].Runs), "sample", ""), exactPercent(results.Rate), data)}
	return studyPage("Degree estimators compared", summary, p.paragraph(summary.Basis, talkReference), distance, bias)
}

func byDesign(measures []eval.Measure) (designs [][]eval.Measure) {
	for i, m := range measures {
		if i == 0 || m.Design != measures[i-1].Design {
			designs = append(designs, nil)
		}
		designs[len(designs)-1] = append(designs[len(designs)-1], m)
	}
	return designs
}

func medians(measures []eval.Measure, f func(float64) string) *Table {
	columns, rows := eval.Medians(measures, f)
	t := &Table{}
	for _, column := range columns {
		t.Columns = append(t.Columns, lookUp(column).title)
	}
	for _, row := range rows {
		t.Rows = append(t.Rows, Row{Name: lookUp(row[0]).title, Cells: row[1:]})
	}
	return t
}
