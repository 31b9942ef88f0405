package report

import (
	"fmt"

	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/auto"
)

// curve is one method's accuracy.
type curve struct {
	name string
	accuracy.Measures
	points []accuracy.CurvePoint
}

func rankingCurve(name string, r *accuracy.Ranking) curve {
	return curve{name, r.Measures(1), r.Curve(eval.CurvePoints)}
}

// curvePanel compares methods by their curves, and in a table.
func curvePanel(text string, curves []curve) Panel {
	found := Axis{Label: "Share of real ties found", Percent: true}
	roc := Chart{
		Name: "roc", Title: "ROC curve", Caption: "Higher is better; the diagonal is guessing.", Diagonal: true,
		X: Axis{Label: "Share of non-ties taken for ties", Percent: true}, Y: found,
	}
	precision := Chart{
		Name: "precision-recall", Title: "Precision and recall",
		Caption: "Going down the list finds more ties, but fewer of its pairs are real.",
		X:       found, Y: Axis{Label: "Share of listed pairs that are real", Percent: true},
	}
	table := &Table{Columns: []string{"Method", "ROC AUC", "Average precision", "Times better than guessing"}}
	for _, c := range curves {
		rising, falling := Series{Name: c.name, Points: []Point{{0, 0}}}, Series{Name: c.name}
		for _, p := range c.points {
			rising.Points = append(rising.Points, Point{number(p.FalsePositiveRate), number(p.Recall)})
			falling.Points = append(falling.Points, Point{number(p.Recall), number(p.Precision)})
		}
		rising.Points = append(rising.Points, Point{1, 1})
		roc.Series, precision.Series = append(roc.Series, rising), append(precision.Series, falling)
		table.Rows = append(table.Rows, Row{Name: c.name, Cells: []string{
			fmt.Sprintf("%.3f", c.AUC), plain(c.AveragePrecision), plain(c.AveragePrecision / c.BaseRate),
		}})
	}
	return Panel{Text: []string{text}, Charts: []Chart{roc, precision}, Table: table}
}

func (r *results) accuracyPanels() []Panel {
	if r.fit == nil {
		return nil
	} else if r.fit.Expected == nil {
		return textPanel("There are too few ties to measure accuracy. " +
			"The probabilities rest mostly on how often people were named, and by whom.")
	}
	curves := []curve{rankingCurve("Default", r.fit.Expected.Ranking)}
	for _, rival := range r.fit.Rivals {
		curves = append(curves, rankingCurve(rival.Name, rival.Ranking))
	}
	text := "Some respondents were hidden in turn, their ties were predicted from the others' answers, " +
		"and the predictions were checked against what they had said."
	if len(r.groups) > 1 {
		text += " One model serves all groups, so this is of all together."
	}
	panel := curvePanel(text, curves)
	panel.Charts = append(panel.Charts, reliabilityChart(r.fit.Expected), importanceChart(r.fit))
	return []Panel{panel}
}

func reliabilityChart(expected *auto.Expected) Chart {
	series := Series{Name: "Default", Dots: true}
	for _, p := range expected.Reliability {
		series.Points = append(series.Points, Point{number(p.Predicted), number(p.Observed), number(p.Low), number(p.High)})
	}
	return Chart{
		Name: "reliability", Title: "Reliability", Diagonal: true,
		Caption: "On the diagonal, a probability means what it says. Bars are 95% intervals: a long one rests on few pairs.",
		X:       Axis{Label: "Probability given", Percent: true}, Y: Axis{Label: "Share that were ties", Percent: true},
		Series: []Series{series},
	}
}

func importanceChart(fit *auto.Details) Chart {
	chart := Chart{
		Name: "importance", Title: "What the predictions rest on", X: Axis{Label: "Share", Percent: true},
		Caption: "Each kind of evidence's share in what raised the scores of real ties.",
	}
	for _, i := range fit.Importance {
		chart.Bars = append(chart.Bars, Bar{i.Feature, number(i.Share)})
	}
	return chart
}
