package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/statistic"
)

func centralPanels(g *group, people *People) []Panel {
	if people == nil || g.nodes == nil || g.Ties() == 0 {
		return nil
	}
	leaders, exact := g.nodes.Leaders(), g.IsExact()
	centrality := slices.Index(g.nodes.Names, statistic.Centrality.Name())
	degree := slices.Index(g.nodes.Names, statistic.Degree.Name())
	values := make([]float64, g.IDs.Len())
	for v := range values {
		values[v] = g.nodes.Of(graph.Node(v), centrality).Value
	}
	nodes := g.ordered(g.listed())
	slices.SortStableFunc(nodes, func(u, v graph.Node) int { return cmp.Compare(values[v], values[u]) })

	text := sentences{"People are central if they are tied to many who are central themselves."}
	t := &Table{Columns: []string{"Person", "Centrality", "Degree"}}
	if !exact {
		text.add("Unseen ties could change the order, so each person has a chance of really being in the top %d.", leaders)
		t.Columns = slices.Insert(t.Columns, 1, fmt.Sprint("Chance of top ", leaders))
	}
	for _, v := range firstOf(nodes, leaders+5) {
		cells := []string{asNumber.bracketed(g.nodes.Of(v, centrality)), asNumber.bracketed(g.nodes.Of(v, degree))}
		if !exact {
			cells = slices.Insert(cells, 0, chance(g.nodes.Leading(v, centrality)))
		}
		t.Rows = append(t.Rows, Row{people.label(v), address(g.name, people.IDs[people.places[v]]), cells})
	}
	return []Panel{{Text: []string{text.String()}, Table: t}}
}

// chance writes a share of a few dozen draws, which cannot show that anything is certain.
func chance(share float64) string {
	switch {
	case share > 0.95:
		return "over 95%"
	case share < 0.05:
		return "under 5%"
	}
	return asCount.of(100*share) + "%"
}
