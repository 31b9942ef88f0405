package report

import (
	"slices"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/interval"
)

func (r *results) degreePanels(g *group) []Panel {
	d := g.degrees
	if !d.Mean.Defined() {
		return textPanel("No tie was seen, so nothing can be estimated.")
	}
	text := "A person's degree is their number of ties."
	if !g.IsExact() {
		text += " A sample distorts it, and the estimate corrects for how the sample was drawn."
	}
	panel := Panel{Text: []string{text}, Table: r.estimateTable(
		namedEstimate{"mean_degree", d.Mean}, namedEstimate{"second_moment", d.SecondMoment},
		namedEstimate{"largest_eigenvalue", d.LargestEigenvalue}, namedEstimate{"epidemic_threshold", d.EpidemicThreshold},
	)}
	if len(r.groups) > mostCharted {
		panel.Text = append(panel.Text, `There are too many groups for charts; "unsample degrees" gives each distribution.`)
		return []Panel{panel}
	}
	distributions := []namedDistribution{{"Estimate", d.Distribution, false}}
	if observed, err := degree.Observe(g.Sample); err == nil && !g.IsExact() {
		distributions = slices.Insert(distributions, 0, namedDistribution{"Seen, uncorrected", interval.NewDistribution(observed.Counts), true})
	}
	panel.Charts = r.degreeCharts("degrees", g, distributions...)
	return []Panel{panel}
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
	logged := Chart{Name: name + "-log", Title: "On log axes", Caption: "This shows the few with very many ties." + band, X: x, Y: tail}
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
