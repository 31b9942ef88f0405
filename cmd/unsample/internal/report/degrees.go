package report

import (
	"slices"

	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/statistic"
)

func (r *results) degreePanels(g *group) []Panel {
	d := g.degrees
	if !d.Mean.Defined() {
		return textPanel("No tie was seen, so nothing can be estimated.")
	}
	text := sentences{"A person's degree is their number of ties."}
	text.addIf(g.Dyads().Directed, "Here it counts those that point at them.")
	text.addIf(!g.IsExact(), "A sample distorts it, and the estimate corrects for how the sample was drawn.")
	text.addIf(len(r.groups) > mostCharted,
		`There are too many groups for charts; "unsample degrees" gives each distribution.`)
	distributions := []namedDistribution{{"Estimate", d.Distribution, false}}
	if d.Observed != nil && !g.IsExact() && !g.Dyads().Directed {
		seen := namedDistribution{"Seen, uncorrected", interval.NewDistribution(d.Observed.Counts), true}
		distributions = slices.Insert(distributions, 0, seen)
	}
	charts := r.degreeCharts("degrees", g, distributions...)
	return []Panel{{Text: []string{text.String()}, Charts: charts, Table: r.estimateTable(
		namedEstimate{"mean_degree", d.Mean}, namedEstimate{"second_moment", d.SecondMoment},
		namedEstimate{"largest_eigenvalue", d.LargestEigenvalue}, namedEstimate{"epidemic_threshold", d.EpidemicThreshold},
	)}}
}

// directionPanels set the ties that people give beside those that they get.
func (r *results) directionPanels(g *group) []Panel {
	if !g.Dyads().Directed {
		return nil
	}
	text := sentences{"A tie runs from the one who names to the one named. " +
		"A person's out-degree counts those whom they name, and their in-degree those who name them."}
	text.addIf(!g.IsExact() && g.Traits().Egocentric, "Whom the people who were not asked would have named is estimated.")
	return append(r.sidePanels(g, "direction", text), Panel{Table: r.estimateTable(
		namedEstimate{statistic.Reciprocity.Name(), g.statistic(statistic.Reciprocity)},
	)})
}

// modePanels set the two kinds of node of a two-mode network side by side.
func (r *results) modePanels(g *group) []Panel {
	if g.Mode == nil {
		return nil
	}
	return r.sidePanels(g, "mode", sentences{"The column “" + g.Mode.Name + "” parts the network in two, " +
		"and every tie joins one part to the other. No tie within a part is counted as possible, or predicted."})
}

// sidePanels compare the degree distributions of one kind of side.
func (r *results) sidePanels(g *group, kind string, text sentences) []Panel {
	table := &Table{Columns: []string{capitalized(kind), "Mean degree", "Mean squared degree", "Share with no tie"}}
	var distributions []namedDistribution
	for _, side := range g.degrees.Sides {
		if side.Kind != kind || !side.Mean.Defined() {
			continue
		}
		name := side.Name
		if kind == "direction" {
			name = lookUp(name + "_degree").title
		} else if r.Anonymize {
			name = "Mode " + comma(len(distributions)+1)
		}
		distributions = append(distributions, namedDistribution{name, side.Distribution, false})
		table.Rows = append(table.Rows, Row{Name: name, Cells: []string{
			asNumber.bracketed(side.Mean), asNumber.bracketed(side.SecondMoment), asPercent.bracketed(side.Share(0)),
		}})
	}
	if distributions == nil {
		return textPanel(text.String())
	}
	charts := r.degreeCharts("degrees-by-"+kind, g, distributions...)
	return []Panel{{Text: []string{text.String()}, Charts: charts, Table: table}}
}

type namedDistribution struct {
	name string
	*interval.Distribution
	muted bool
}

// atLeast returns the share of nodes with degree k or more.
func (d namedDistribution) atLeast(k int) interval.Estimate {
	if k == 0 {
		return interval.Exact(1)
	}
	below := d.Share(k - 1)
	return interval.Estimate{Value: 1 - below.Value, Low: 1 - below.High, High: 1 - below.Low}
}

// degreeCharts draws each of the first degrees, and then ever fewer.
func (r *results) degreeCharts(name string, g *group, distributions ...namedDistribution) []Chart {
	if len(r.groups) > mostCharted {
		return nil
	}
	// The long, thin tail would squeeze the linear charts.
	end := 0
	for _, d := range distributions {
		if most, _ := slices.BinarySearch(d.CDF, 0.995); !d.muted {
			end = max(end, most+1)
		}
	}
	band := ""
	if !g.IsExact() {
		band = " The band is the " + exactPercent(r.Level) + " interval at each degree."
	}
	x, tail := Axis{Label: "Degree"}, Axis{Label: "Share with this many ties or more", Percent: true}
	each := Chart{Name: name, Title: "Each degree", X: x, Y: Axis{Label: "Share of people", Percent: true}}
	linear := Chart{Name: name + "-linear", Title: "At least each degree", Caption: band, X: x, Y: tail}
	x.Log, tail.Log = true, true
	logged := Chart{Name: name + "-log", Title: "On log axes", X: x, Y: tail}
	logged.Caption = "This shows the few with very many ties." + band
	for _, d := range distributions {
		var shares, tails, logTails []Point
		for k := 0; k < len(d.CDF); k = max(k+1, k*21/20) {
			point := estimatePoint(float64(k), d.atLeast(k))
			if k <= end {
				shares = append(shares, Point{number(k), number(d.atLeast(k).Value - d.atLeast(k+1).Value)})
				tails = append(tails, point)
			}
			if k > 0 && d.atLeast(k).Value*float64(g.Population()) >= 0.5 {
				logTails = append(logTails, point)
			}
		}
		each.Series = append(each.Series, Series{d.name, shares, end <= 40, d.muted})
		linear.Series = append(linear.Series, Series{d.name, tails, false, d.muted})
		logged.Series = append(logged.Series, Series{d.name, logTails, false, d.muted})
	}
	return []Chart{each, linear, logged}
}
