package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/statistic"
)

func (r *results) page() *Page {
	title := "What the sample shows of the network"
	if r.first().Traits().Census {
		title = "The network in figures"
	}
	p := &Page{Title: cmp.Or(r.Title, title), Subtitle: r.Subtitle, Shared: sections(
		Section{"respondents", "Who answered", r.respondentPanels()},
		Section{"accuracy", "How good the predictions are", r.accuracyPanels()},
		Section{"data", "The data", r.dataPanels()},
		Section{"methods", "Methods", []Panel{{Text: []string{"A paragraph to paste into a paper:"}, Quote: r.methods()}}},
	)}
	if len(r.groups) > 1 {
		p.Views = append(p.Views, r.overview())
	}
	for _, g := range r.groups {
		p.Views = append(p.Views, r.view(g))
	}
	return p
}

func (r *results) view(g *group) View {
	people, trust := r.people(g), r.trust(g)
	return View{Group: g.name, People: people, Summary: r.summary(trust, g), Sections: sections(
		Section{"population", "The size of the population", r.populationPanels(g)},
		Section{"tracing", "How the sample was found", r.tracingPanels(g)},
		Section{"network", "The network", networkPanels(g, people)},
		Section{"ties", "Likely ties", tiePanels(g, people)},
		Section{"central", "The most central people", centralPanels(g, people)},
		Section{"degrees", "Degrees", r.degreePanels(g)},
		Section{"direction", "Direction", r.directionPanels(g)},
		Section{"modes", "The two modes", r.modePanels(g)},
		Section{"statistics", "The whole network", r.statisticPanels(g)},
		Section{"draws", "A check of the draws", drawPanels(g)},
		Section{"trust", "What to trust", []Panel{{Items: trust}}},
	)}
}

func (r *results) overview() View {
	trust := r.trust(r.groups...)
	groups := Panel{Text: []string{"Choose a group to see its people, ties and charts."}, Table: r.groupTable()}
	return View{Summary: r.summary(trust, r.groups...), Sections: []Section{
		{"groups", "The groups", []Panel{groups}},
		{"trust", "What to trust", []Panel{{Items: trust}}},
	}}
}

// groupHeading names a group at the top of its view.
func groupHeading(name string) string {
	if name == "" || strings.HasPrefix(strings.ToLower(name), "group ") {
		return name
	}
	return "Group " + name
}

func (r *results) groupTable() *Table {
	t := &Table{Columns: []string{
		"Group", "People", "Observed ties", "Mean degree", "Density", "Clustering", "Epidemic threshold",
	}}
	listsNodes := r.first().Traits().ListsNodes
	if listsNodes {
		t.Columns = slices.Insert(t.Columns, 2, "Sampled")
	}
	for _, g := range r.groups {
		cells := []string{comma(g.Population()), comma(g.counts.Ties)}
		if listsNodes {
			cells = slices.Insert(cells, 1, comma(g.counts.Sampled))
		}
		for _, e := range []interval.Estimate{
			g.degrees.Mean, g.statistic(statistic.Density), g.statistic(statistic.Clustering), g.degrees.EpidemicThreshold,
		} {
			cells = append(cells, asNumber.bracketed(e))
		}
		t.Rows = append(t.Rows, Row{g.name, address(g.name, ""), cells})
	}
	return t
}

func networkPanels(g *group, people *People) []Panel {
	if people == nil || len(people.Drawn) == 0 {
		return nil
	}
	text := sentences{"Click or tap a person to open them. Drag the picture to move it, or use the arrow keys."}
	drawn, drawable := len(people.Drawn), len(g.drawable())
	around := "the person with the most observed ties"
	if len(g.top) > 0 {
		around = "the likeliest unseen ties"
	}
	text.addIf(drawn < drawable, "This shows %s of %s, those around %s, and only the ties among them. %s",
		comma(drawn), countPeople(g.Population()), around,
		cmp.Or(people.Limit, "Search for anyone, or open them, to see all their ties."))
	text.addIf(drawable < g.IDs.Len(), "People of whom nothing was seen are left out.")
	n := &Network{Coloured: people.Colour != ""}
	for i := range people.Listed {
		_, hasSource := slices.BinarySearch(people.Drawn, people.Likely.Sources[i])
		_, hasTarget := slices.BinarySearch(people.Drawn, people.Likely.Targets[i])
		n.Predicted = n.Predicted || hasSource && hasTarget
	}
	for _, a := range people.Attributes {
		n.Colours = append(n.Colours, a.Name)
	}
	return []Panel{{Text: []string{text.String()}, Network: n}}
}

func tiePanels(g *group, people *People) []Panel {
	if people == nil || people.Listed == 0 {
		return nil
	}
	ties := &Ties{Columns: []string{"Person", "Person", "Probability", "Why"}}
	if people.Directed {
		ties.Columns[0], ties.Columns[1] = "From", "To"
	}
	ties.Note = fmt.Sprintf("The list has the likeliest %s of the %s that the survey left open.",
		comma(people.Listed), count(int(g.model.Listable()), "pair", ""))
	if !g.model.Exact() {
		ties.Note += " Only the promising pairs were scored, so a few may be missed."
	}
	return []Panel{{Ties: ties, Text: []string{
		"The survey could not show whether these pairs are tied. Of pairs with a probability of 0.3, about three in ten are.",
	}}}
}

func (r *results) dataPanels() []Panel {
	read, found := Panel{}, r.found
	if r.Anonymize { // the header of a file that was misread could be ids
		found.Columns = nil
	}
	if len(r.groups) > 1 {
		read.Text = append(read.Text, "This is of all groups together.")
	}
	if traits := r.first().Traits(); traits.Egocentric && !traits.Adaptive {
		read.Text = append(read.Text,
			"An ego is a respondent: someone who was asked to name their ties. A node is anyone in the network.")
	}
	for _, sentence := range found.Sentences() {
		read.Items = append(read.Items, Item{Text: r.Spell(sentence)})
	}
	if r.whyNoLinks != "" {
		read.Items = append(read.Items, Item{Text: r.whyNoLinks})
	}
	return []Panel{read}
}
