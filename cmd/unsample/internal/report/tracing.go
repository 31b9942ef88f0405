package report

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/statistic"
)

// tracingPanels describe a sample that followed ties: a crawl, a walk or referrals.
func (r *results) tracingPanels(g *group) []Panel {
	traits := g.Traits()
	if !traits.Adaptive && !traits.Steps {
		return nil
	}
	text := sentences{"Later people were found through earlier ones, which favours those with many ties. " +
		"The estimates correct for that."}
	if p, ok := design.ProgressOf(g.Sample); ok {
		text.add("The crawl queried %s, and their lists named %s more.", countPeople(p.Queried), comma(p.Named))
		text.addIf(p.Repeats > 0, "It came back %s to someone whom it had queried.", count(p.Repeats, "time", ""))
		text.addIf(p.Outside >= 0.01, "About %s of the population appears to lie outside its range.", percent(p.Outside))
	}
	if g.degrees.Distribution != nil {
		if trees, ok := g.degrees.Details.(design.Recruitment); ok {
			text.add("Recruitment ran from %s for %s. The correlation between the network sizes of recruiter and recruit is %s, "+
				"and the choice of seeds moves the mean size by about %s.",
				count(trees.Seeds, "seed", ""), count(trees.Waves, "wave", ""), roughly(trees.Homophily), roughly(trees.SeedPull))
		}
	}
	panels := textPanel(text.String())
	if len(g.means) > 0 {
		panels = append(panels, r.meansPanel(g))
	}
	return panels
}

func (r *results) meansPanel(g *group) Panel {
	panel := Panel{Heading: "What the population is like", Table: &Table{
		Columns: []string{"Mean or share of", "Estimate", "Interval", "Note"}, Explained: true,
	}}
	if g.Traits().Referrals {
		panel.Text = []string{"Homophily is the correlation between recruiter and recruit. " +
			"The pull of the seeds is how far their choice moves the mean."}
	}
	for _, e := range g.means {
		panel.Table.Rows = append(panel.Table.Rows, r.estimateRow(entry{title: e.term, format: asNumber}, e.Estimate))
	}
	return panel
}

func (r *results) populationPanels(g *group) []Panel {
	nodes := g.statistic(statistic.Nodes)
	if nodes.Low == nodes.High || !g.Traits().EstimatesPopulation {
		return nil
	}
	return []Panel{{Table: r.estimateTable(namedEstimate{statistic.Nodes.Name(), nodes}), Text: []string{
		"Nobody gave the size of the population, so it is estimated from the sample, which holds " +
			count(g.IDs.Len(), "id", "") + ". It counts only those whom the sample could have reached. " +
			"The ties and the density depend on it most.",
	}}}
}

// estimateMeans asks for the means of attributes, where only those whom a walk or referrals reached have them.
func (r *results) estimateMeans(ctx context.Context, analysis *unsample.Analysis) error {
	const mostMeans = 24
	if !r.first().Traits().Steps {
		return nil
	}
	columns := firstOf(r.meanColumns(), mostMeans)
	if len(columns) == 0 {
		return nil
	}
	var means []statistic.Statistic
	for _, column := range columns {
		means = append(means, statistic.Mean(column))
	}
	table, err := analysis.Estimate(ctx, means...)
	for i := 0; i < len(table.Groups) && err == nil; i++ {
		for j, column := range columns {
			r.groups[i].means = append(r.groups[i].means, namedEstimate{column.Name(), table.Groups[i][j]})
		}
	}
	return err
}

// meanColumns returns the attributes that are numbers in all groups, and each value of those that have a few.
func (r *results) meanColumns() (columns []statistic.Column) {
	const mostValues = 6
	for _, a := range r.first().Attributes {
		values, numeric := map[string]bool{}, true
		for _, g := range r.groups {
			own := cmp.Or(g.Attribute(a.Name), &graph.Attribute{})
			numeric = numeric && own.Numbers != nil
			for _, value := range firstOf(own.Levels, mostValues+1) {
				values[value] = true
			}
		}
		if numeric {
			columns = append(columns, statistic.Column{Attribute: a.Name})
		} else if len(values) <= mostValues && !r.Anonymize {
			for _, value := range slices.Sorted(maps.Keys(values)) {
				columns = append(columns, statistic.Column{Attribute: a.Name, Value: value})
			}
		}
	}
	return columns
}
