package report

import (
	"slices"
	"strings"

	"github.com/unsample/unsample/statistic"
)

// shownElsewhere are the statistics that go with the degrees, the population or direction.
var shownElsewhere = statistic.Names(statistic.MeanDegree, statistic.LargestEigenvalue,
	statistic.Nodes, statistic.Reciprocity)

func (r *results) statisticPanels(g *group) []Panel {
	var text sentences
	text.addIf(!g.IsExact(), "Each interval should hold the true value %s of the time.", exactPercent(r.Level))
	text.addIf(!r.thorough, `The survey is large, so the costlier statistics are left to "unsample stats --statistics all".`)
	var shown []namedEstimate
	var unknown []string
	for _, e := range g.statistics {
		switch {
		case slices.Contains(shownElsewhere, e.term):
		case e.Defined() || slices.Contains(statistic.Names(statistic.Default(r.terms())...), e.term):
			shown = append(shown, e)
		default:
			unknown = append(unknown, strings.ToLower(lookUp(e.term).title))
		}
	}
	text.addIf(unknown != nil, "The data give no value for: %s.", strings.Join(unknown, ", "))
	return []Panel{{Text: text, Table: r.estimateTable(shown...)}}
}

// drawPanels show the check of the completed networks.
func drawPanels(g *group) []Panel {
	if len(g.reproduced) == 0 {
		return nil
	}
	table := &Table{Columns: []string{"Of the respondents' ties", "Really", "In the draws", "Reproduced"}}
	for _, check := range g.reproduced {
		about, verdict := lookUp(check.Statistic), "yes"
		if !check.Holds {
			verdict = "no"
		}
		table.Rows = append(table.Rows, Row{Name: about.title, Cells: []string{
			about.format.of(check.Seen), about.format.bracketed(check.Drawn), verdict,
		}})
	}
	return []Panel{{Table: table, Text: []string{
		"The statistics and people's measures rest on draws: whole networks that complete what was seen. " +
			"To check them, a third of the respondents were hidden, " +
			"and the draws made without them were set against what they had answered. " +
			"Brackets here hold the range of 99% of those draws; a miss of under a twentieth still counts as reproduced.",
	}}}
}
