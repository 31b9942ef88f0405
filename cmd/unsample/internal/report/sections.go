package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link/auto"
)

func (a *analysis) page() *Page {
	support := a.support()
	p := &Page{Title: a.Title, Subtitle: a.Subtitle, Lead: a.lead(support)}
	for g := 0; g < a.detailed() && len(a.Samples) > 1; g++ {
		p.Groups = append(p.Groups, a.groupName(g))
	}
	names := make([]namer, a.detailed())
	for g := range names {
		names[g] = a.namer(g)
	}
	add := func(id, title string, panels ...Panel) { p.Sections = append(p.Sections, Section{id, title, panels}) }
	byGroup := func(intro string, panel func(g int) Panel) []Panel {
		panels := []Panel{{Text: []string{intro}}}
		for g := range a.detailed() {
			if panels = append(panels, panel(g)); p.Groups != nil {
				panels[g+1].Group = g + 1
			}
		}
		return panels
	}
	add("data", "The data", a.dataPanels(support)...)
	if !a.Findings.Anonymous {
		add("network", "The network", byGroup("Drag to move the picture, and point at a person to see their ties.", func(g int) Panel { return a.networkPanel(g, names[g]) })...)
	}
	if a.fit != nil {
		add("ties", "Likely ties", byGroup("Neither person in these pairs was asked, so the survey could not show their tie. Of pairs with a probability of 0.3, about three in ten are tied.",
			func(g int) Panel { return Panel{Ties: a.ties(g, names[g])} })...)
		add("accuracy", "How good the predictions are", accuracyPanels(a.fit)...)
	}
	add("degrees", "Degrees", byGroup("A person's degree is their number of ties. A sample distorts it, and the estimate corrects for how the sample was drawn.",
		func(g int) Panel { return a.degreePanel(g) })...)
	add("statistics", "The whole network", append(byGroup(fmt.Sprintf("Each interval should hold the true value %s of the time.", percent(a.Level)),
		func(g int) Panel { return Panel{Table: a.statsTable(g)} }), a.groupsPanel()...)...)
	add("methods", "Methods", Panel{Text: []string{"A paragraph to paste into a paper:"}, Quote: a.methods()})
	return p
}

func (a *analysis) groupName(g int) string {
	if a.Anonymize {
		return fmt.Sprint("Group ", g+1)
	}
	return a.Samples[g].Group()
}

func (a *analysis) dataPanels(support []Item) []Panel {
	read, found := Panel{Heading: "What was read"}, a.Findings
	if a.Anonymize { // the header of a file that was misread could be ids
		found.Columns = nil
	}
	for _, sentence := range found.Sentences() {
		read.Items = append(read.Items, Item{Text: sentence})
	}
	if a.traits().Egocentric {
		read.Text = []string{"An ego is a respondent: someone who was asked to name their ties. A node is anyone in the network."}
	}
	if a.whyNoLinks != "" {
		read.Items = append(read.Items, Item{Text: a.whyNoLinks})
	}
	if len(a.Samples) > mostDetailed {
		read.Items = append(read.Items, Item{Text: fmt.Sprintf("Only the first %d groups are shown in detail.", mostDetailed)})
	}
	wrong := Panel{Heading: "What looks wrong"}
	switch {
	case len(found.Warnings) == 0:
		wrong.Items = []Item{{"Nothing in the files looks wrong.", "ok"}}
	case a.Anonymize:
		wrong.Items = []Item{{fmt.Sprintf("Reading gave %d warnings, which may name people or files; \"unsample check\" lists them.", len(found.Warnings)), "caution"}}
	default:
		for _, warning := range found.Warnings {
			wrong.Items = append(wrong.Items, Item{warning + ".", "caution"})
		}
	}
	return []Panel{read, wrong, {Heading: "Can the sample support the conclusions?", Items: support}}
}

func accuracyPanels(fit *auto.Details) []Panel {
	if fit.Expected == nil {
		return []Panel{{Text: []string{"There are too few ties to measure accuracy. The probabilities rest mostly on how often people were named, and by whom."}}}
	}
	curves := []curve{rankingCurve("Default", fit.Expected.Ranking)}
	for _, rival := range fit.Rivals {
		curves = append(curves, rankingCurve(rival.Name, rival.Ranking))
	}
	panel := accuracyPanel("Some respondents were hidden in turn, their ties were predicted from the others' answers, and the predictions were checked against what they had said.", curves)
	reliability := Series{Name: "Default", Dots: true}
	for _, point := range fit.Expected.Reliability {
		reliability.Points = append(reliability.Points, Point{number(point.Predicted), number(point.Observed)})
	}
	importance := Chart{Name: "importance", Title: "What the predictions rest on", Caption: "Each kind of evidence's share in what raised the scores of real ties.", X: Axis{Label: "Share", Percent: true}}
	for _, i := range fit.Importance {
		importance.Bars = append(importance.Bars, Bar{i.Feature, number(i.Share)})
	}
	panel.Charts = append(panel.Charts, Chart{
		Name: "reliability", Title: "Reliability", Caption: "On the diagonal, a probability means what it says.", Diagonal: true,
		X: Axis{Label: "Probability given", Percent: true}, Y: Axis{Label: "Share that were ties", Percent: true}, Series: []Series{reliability},
	}, importance)
	return []Panel{panel}
}

// degreeSteps lists the degrees to draw: each of the first, and then ever fewer.
func degreeSteps(size int) (steps []int) {
	for k := 0; k < size; k = max(k+1, k*21/20) {
		steps = append(steps, k)
	}
	return steps
}

func (a *analysis) degreePanel(g int) Panel {
	r, seen := a.degrees[g], a.observed[g].Counts
	if !r.Mean.Defined() {
		return Panel{Text: []string{"No tie was seen, so nothing can be estimated."}}
	}
	sampleCDF := floats.CumSum(make([]float64, len(seen)), seen)
	floats.Scale(1/sampleCDF[len(seen)-1], sampleCDF)
	sampled := &degree.Distribution{CDF: sampleCDF}
	var shares, tails [2]Series
	// The long, thin tail would squeeze the linear chart.
	end, _ := slices.BinarySearch(r.CDF, 0.995)
	for i, d := range []*degree.Distribution{sampled, r.Distribution} {
		shares[i] = Series{Name: []string{"Sample", "Estimate"}[i], Muted: i == 0, Dots: end < 40}
		tails[i] = Series{Name: shares[i].Name, Muted: i == 0}
		for _, k := range degreeSteps(len(d.CDF)) {
			below := interval.Exact(0)
			if k > 0 {
				below = d.Share(k - 1)
			}
			tails[i].Points = append(tails[i].Points, Point{number(k), number(1 - below.Value), number(1 - below.High), number(1 - below.Low)}[:2+2*i])
			if k <= end+1 {
				shares[i].Points = append(shares[i].Points, Point{number(k), number(d.Share(k).Value - below.Value)})
			}
		}
	}
	linear, logged := tails, tails
	for i := range tails {
		linear[i].Points = slices.DeleteFunc(slices.Clone(tails[i].Points), func(p Point) bool { return int(p[0]) > end+1 })
		logged[i].Points = slices.DeleteFunc(slices.Clone(tails[i].Points), func(p Point) bool { return p[0] == 0 || float64(p[1])*float64(a.Samples[g].Population()) < 0.5 })
	}
	x, atLeast := Axis{Label: "Degree"}, Axis{Label: "Share with this many ties or more", Percent: true}
	band := "The band is the " + percent(a.Level) + " interval at each degree."
	return Panel{Charts: []Chart{
		{Name: "degrees", Title: "Each degree", Caption: "The sample is what was seen, uncorrected.", X: x, Y: Axis{Label: "Share of people", Percent: true}, Series: shares[:]},
		{Name: "degrees-linear", Title: "At least each degree", Caption: band, X: x, Y: atLeast, Series: linear[:]},
		{Name: "degrees-log", Title: "On log axes", Caption: "This shows the few with very many ties. " + band,
			X: Axis{Label: x.Label, Log: true}, Y: Axis{Label: atLeast.Label, Log: true, Percent: true}, Series: logged[:]},
	}, Table: estimateTable(
		estimateRow{"Mean degree", "Ties per person, from the degrees alone; the count of ties uses more, and can differ a little", r.Mean},
		estimateRow{"Mean squared degree", "Large where a few people have very many ties", r.SecondMoment},
		estimateRow{"Largest eigenvalue", "How fast the number of paths grows with their length", r.LargestEigenvalue},
		estimateRow{"Epidemic threshold", "An infection persists if the rate of passing it along a tie, over the rate of recovery, is above this", r.EpidemicThreshold},
	)}
}

type estimateRow struct {
	name, meaning string
	interval.Estimate
}

func span(e interval.Estimate) string {
	if e.Low == e.High {
		return "exact"
	} else if math.IsNaN(e.Low) {
		return "none"
	}
	return plain(e.Low) + " to " + plain(e.High)
}

func estimateTable(rows ...estimateRow) *Table {
	t := &Table{Columns: []string{"Measure", "Estimate", "Interval", "Meaning"}, Explained: true}
	for _, r := range rows {
		value := plain(r.Value)
		if !r.Defined() {
			value = "undefined"
		}
		if r.Note != "" {
			r.meaning += " (" + r.Note + ")"
		}
		t.Rows = append(t.Rows, []string{r.name, value, span(r.Estimate), r.meaning})
	}
	return t
}

func (a *analysis) statsTable(g int) *Table {
	s := a.stats[g]
	return estimateTable(
		estimateRow{"Ties", "All ties, seen and unseen", s.Ties},
		estimateRow{"Density", "The share of all pairs that are tied", s.Density},
		estimateRow{"Triangles", "Sets of three people who are all tied", s.Triangles},
		estimateRow{"Clustering", "The chance that two contacts of one person are tied", s.Clustering},
		estimateRow{"Eigencentralization", "Near 0 if all are equally central, and near 1 if a few are the centre", s.Eigencentralization},
		estimateRow{"Assortativity", "Above 0 if people with many ties are tied to each other, and below 0 if to those with few", s.Assortativity},
	)
}

func (a *analysis) groupsPanel() []Panel {
	if len(a.Samples) == 1 {
		return nil
	}
	t := &Table{Columns: []string{"Group", "People", "Sampled", "Mean degree", "Density", "Clustering", "Epidemic threshold"}}
	for g, s := range a.Samples[:min(len(a.Samples), mostListed)] {
		row := []string{a.groupName(g), comma(s.Population()), comma(a.Findings.Groups[g].Sampled)}
		for _, e := range []interval.Estimate{a.degrees[g].Mean, a.stats[g].Density, a.stats[g].Clustering, a.degrees[g].EpidemicThreshold} {
			if row = append(row, plain(e.Value)); e.High > e.Low {
				row[len(row)-1] += " (" + span(e) + ")"
			}
		}
		t.Rows = append(t.Rows, row)
	}
	heading := "All groups"
	if len(a.Samples) > mostListed {
		heading = "The first " + comma(mostListed) + " groups"
	}
	return []Panel{{Heading: heading, Table: t}}
}
