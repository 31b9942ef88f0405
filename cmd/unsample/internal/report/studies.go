package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/sample"
)

// curve is one method's accuracy.
type curve struct {
	name string
	eval.Accuracy
	points []accuracy.CurvePoint
}

func rankingCurve(name string, r *accuracy.Ranking) curve {
	return curve{name, r.Measures(1), r.Curve(eval.CurvePoints)}
}

func accuracyPanel(text string, curves []curve) Panel {
	found := Axis{Label: "Share of real ties found", Percent: true}
	roc := Chart{Name: "roc", Title: "ROC curve", Caption: "Higher is better; the diagonal is guessing.", X: Axis{Label: "Share of non-ties taken for ties", Percent: true}, Y: found, Diagonal: true}
	precision := Chart{Name: "precision-recall", Title: "Precision and recall", Caption: "Going down the list finds more ties, but fewer of its pairs are real.", X: found, Y: Axis{Label: "Share of listed pairs that are real", Percent: true}}
	table := &Table{Columns: []string{"Method", "ROC AUC", "Average precision", "Times better than guessing"}}
	for _, c := range curves {
		rising, falling := Series{Name: c.name, Points: []Point{{0, 0}}}, Series{Name: c.name}
		for _, p := range c.points {
			rising.Points = append(rising.Points, Point{number(p.FalsePositiveRate), number(p.Recall)})
			falling.Points = append(falling.Points, Point{number(p.Recall), number(p.Precision)})
		}
		rising.Points = append(rising.Points, Point{1, 1})
		roc.Series, precision.Series = append(roc.Series, rising), append(precision.Series, falling)
		table.Rows = append(table.Rows, []string{c.name, fmt.Sprintf("%.3f", c.AUC), plain(c.AveragePrecision), plain(c.AveragePrecision / c.BaseRate)})
	}
	return Panel{Text: []string{text}, Charts: []Chart{roc, precision}, Table: table}
}

func studyPage(title string, lead []string, methods string, panels ...Panel) *Page {
	return &Page{Title: title, Lead: lead, Sections: []Section{{"results", "Results", panels}, {"methods", "Methods", []Panel{{Quote: methods}}}}}
}

// LinkStudy lays out a comparison of link methods. data says what it ran on.
func LinkStudy(results []eval.LinkResult, sampled sample.Design, data string, p Provenance) *Page {
	var curves []curve
	for _, r := range results {
		curves = append(curves, curve{r.Method, r.Accuracy, r.Curve})
	}
	how := map[bool]string{true: "drew an ego sample and scored the pairs left unobserved", false: "hid a tenth of the egos and scored their pairs"}[sampled.Traits().Census]
	text := fmt.Sprintf("On %s, each of %d repeats %s. Figures are means over the repeats.", data, len(results[0].Runs), how)
	panel := accuracyPanel(text, curves)
	panel.Table.Columns = append(panel.Table.Columns, fmt.Sprint("Precision at ", results[0].K))
	for i, r := range results {
		row := panel.Table.Rows[i]
		if e := r.StandardError; e != nil {
			row[1], row[2] = fmt.Sprintf("%s ± %.2g", row[1], e.AUC), fmt.Sprintf("%s ± %.2g", row[2], e.AveragePrecision)
		}
		row = append(row, plain(r.PrecisionAtK))
		panel.Table.Rows[i] = row
	}
	best := slices.MaxFunc(results, func(a, b eval.LinkResult) int { return cmp.Compare(a.AveragePrecision, b.AveragePrecision) })
	lead := fmt.Sprintf("The method %s ranks ties best, with an average precision of %s where guessing gives %s.", best.Method, plain(best.AveragePrecision), plain(best.BaseRate))
	return studyPage("Link methods compared", []string{lead}, p.paragraph([]string{text, "A ± gives one standard error."}, liReference), panel)
}

// DegreeStudy lays out a comparison of degree estimators.
func DegreeStudy(results *eval.DegreeResults, data string, p Provenance) *Page {
	var lead []string
	distance := Panel{Heading: "Distance from the true degree distribution", Text: []string{"The median Kolmogorov-Smirnov distance; lower is better."}}
	for lo, hi := 0, 0; lo < len(results.KS); lo = hi {
		design := results.KS[lo].Design
		chart, best := Chart{Name: "ks-" + design, Title: "The " + design + " design", X: Axis{Label: "K-S distance"}}, Bar{Value: number(math.Inf(1))}
		for ; hi < len(results.KS) && results.KS[hi].Design == design; hi++ {
			// Frank's inverse is no distribution, and can be any distance away.
			if bar := (Bar{results.KS[hi].Name, number(results.KS[hi].Median)}); bar.Value <= 1 {
				if chart.Bars = append(chart.Bars, bar); bar.Value < best.Value {
					best = bar
				}
			}
		}
		if chart.Bars != nil {
			distance.Charts = append(distance.Charts, chart)
			lead = append(lead, fmt.Sprintf("Under the %s design, the method %s comes closest, at a distance of %s.", design, best.Name, plain(float64(best.Value))))
		}
	}
	distance.Table = medians(results.KS, plain)
	bias := Panel{Heading: "Error if the sampling is ignored", Text: []string{"The median error of each statistic of the observed network; that of assortativity is in hundredths."},
		Table: medians(results.Bias, func(x float64) string { return fmt.Sprintf("%+.0f%%", 100*x) })}
	text := fmt.Sprintf("We sampled %s %d times under each design, and compared the estimates with the truth.", data, len(results.KS[0].Runs))
	return studyPage("Degree estimators compared", lead, p.paragraph([]string{text}, talkReference), distance, bias)
}

func medians(measures []eval.Measure, format func(float64) string) *Table {
	columns, rows := eval.Medians(measures, format)
	return &Table{Columns: columns, Rows: rows}
}

// Plan lays out what to expect from surveys of several sizes, in each of some groups.
func Plan(samples []*sample.Sample, outlooks [][]eval.Outlook, data string, p Provenance) *Page {
	const enough = 0.1
	text := fmt.Sprintf("We simulated ego surveys of several sizes on a network based on %s. A margin is half an interval's width, as a share of the true value.", data)
	page := studyPage("Survey plan", nil, p.paragraph([]string{text}, liReference), Panel{Text: []string{text}})
	for g, s := range samples[:min(len(samples), mostDetailed)] {
		names := []string{"Density", "Clustering", "Eigencentralization", "ROC AUC", "Average precision"}
		series, table := make([]Series, len(names)), &Table{Columns: slices.Concat([]string{"Respondents", "Share asked"}, names)}
		for _, o := range outlooks[g] {
			row := []string{comma(o.Respondents), percent(o.Rate)}
			for i, value := range []float64{o.DensityMargin, o.ClusteringMargin, o.EigencentralizationMargin, o.AUC, o.AveragePrecision} {
				series[i] = Series{Name: names[i], Dots: true, Points: append(series[i].Points, Point{number(o.Respondents), number(value)})}
				if row = append(row, plain(value)); i < 3 && !math.IsNaN(value) {
					row[2+i] = "± " + percent(value)
				}
			}
			table.Rows = append(table.Rows, row)
		}
		x := Axis{Label: "Respondents"}
		panel := Panel{Table: table, Charts: []Chart{
			{Name: "margins", Title: "Precision of the statistics", Caption: "Lower is better.", X: x, Y: Axis{Label: "Margin", Percent: true}, Series: series[:3]},
			{Name: "accuracy", Title: "Accuracy of predicted ties", Caption: "Higher is better.", X: x, Y: Axis{Label: "Accuracy"}, Series: series[3:]},
		}}
		lead := "No size that was tried gives the density to within 10%."
		if at := slices.IndexFunc(outlooks[g], func(o eval.Outlook) bool { return o.DensityMargin <= enough }); at >= 0 {
			lead = fmt.Sprintf("%s respondents give the density to within %s.", comma(outlooks[g][at].Respondents), percent(outlooks[g][at].DensityMargin))
		}
		if len(samples) > 1 {
			panel.Group, page.Groups, panel.Text = g+1, append(page.Groups, s.Group()), []string{lead}
			lead = "Pick a group to see what to expect in it."
		}
		page.Lead, page.Sections[0].Panels = []string{lead}, append(page.Sections[0].Panels, panel)
	}
	return page
}
