package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

func comma(n int) string { return humanize.Comma(int64(n)) }

// plain writes a number to three digits, or in full with commas.
func plain(x float64) string {
	if math.IsNaN(x) {
		return ""
	} else if math.Abs(x) >= 999.5 {
		return humanize.Commaf(math.Round(x))
	}
	return interval.Format(x)
}

func percent(share float64) string {
	if share >= 0.095 || share == 0 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.2g%%", 100*share)
}

// about writes an estimate for a sentence.
func about(e interval.Estimate, format func(float64) string, unit string) string {
	if e.Low == e.High {
		return format(e.Value) + unit
	} else if math.IsNaN(e.Low) {
		return "about " + format(e.Value) + unit
	}
	return fmt.Sprintf("about %s%s (%s to %s)", format(e.Value), unit, format(e.Low), format(e.High))
}

// across describes an estimate: its interval in a single network, or its range over groups. It is "" if there is none.
func (a *analysis) across(of func(group int) interval.Estimate, format func(float64) string, unit string) string {
	var values []float64
	for g := range a.Samples {
		if e := of(g); e.Defined() {
			values = append(values, e.Value)
		}
	}
	switch slices.Sort(values); {
	case len(values) == 0:
		return ""
	case len(a.Samples) == 1:
		return about(of(0), format, unit)
	}
	return fmt.Sprintf("about %s%s in a typical group (%s to %s across groups)", format(values[len(values)/2]), unit, format(values[0]), format(values[len(values)-1]))
}

// lead gives the findings in plain sentences, and points to any caution in support.
func (a *analysis) lead(support []Item) (lines []string) {
	say := func(format, figure string) {
		if figure != "" {
			lines = append(lines, fmt.Sprintf(format, figure))
		}
	}
	f := &a.Findings
	if a.traits().Egocentric {
		lines = append(lines, fmt.Sprintf("%s of %s people were asked (%s), and they reported %s ties.", comma(f.Sampled), comma(f.Nodes), percent(float64(f.Sampled)/float64(f.Nodes)), comma(f.Ties)))
	} else {
		say("The data hold %s.", f.Summary())
	}
	if !a.traits().Census {
		say("Seen and unseen, there are %s.", a.across(func(g int) interval.Estimate { return a.stats[g].Ties }, plain, " ties"))
	}
	say("On average a person has %s.", a.across(func(g int) interval.Estimate { return a.stats[g].Ties.Scaled(2 / float64(a.Samples[g].Population())) }, plain, " ties"))
	say("Of the pairs who share a contact, %s are tied themselves.", a.across(func(g int) interval.Estimate { return a.stats[g].Clustering }, percent, ""))
	say("An infection can persist if its rate of passing along one tie, over the rate of recovery, exceeds %s.",
		a.across(func(g int) interval.Estimate { return a.degrees[g].EpidemicThreshold }, plain, ""))
	if a.fit != nil {
		lines = append(lines, a.leadOnLinks())
	}
	if len(f.Warnings) > 0 || slices.ContainsFunc(support, func(i Item) bool { return i.Mark == "caution" }) {
		lines = append(lines, "Read the cautions below before you rely on these figures.")
	}
	return lines
}

func (a *analysis) leadOnLinks() string {
	const leading = 100
	var chances []float64
	for _, links := range a.links {
		for _, l := range links {
			chances = append(chances, l.Score)
		}
	}
	slices.Sort(chances)
	chances = chances[max(0, len(chances)-leading):]
	if len(chances) == 0 {
		return "No unobserved pair has two ids, so no likely ties can be listed."
	}
	line := fmt.Sprintf("Of the %d likeliest ties between people who were not asked, expect about %.0f to be real", len(chances), stat.Mean(chances, nil)*float64(len(chances)))
	var ties, pairs float64
	for _, s := range a.stats {
		if s.Ties.Value > 0 {
			ties, pairs = ties+s.Ties.Value, pairs+s.Ties.Value/s.Density.Value
		}
	}
	return line + "; of pairs picked at random, " + percent(ties/max(pairs, 1)) + " are."
}

// support judges whether the sample can bear the conclusions.
func (a *analysis) support() (items []Item) {
	judge := func(sound bool, good, bad string, args ...any) {
		if sound {
			items = append(items, Item{fmt.Sprintf(good, args...), "ok"})
		} else {
			items = append(items, Item{fmt.Sprintf(bad, args...), "caution"})
		}
	}
	f := &a.Findings
	if a.traits().Census {
		return []Item{{"The network is taken to be complete, so every figure is exact.", "ok"}}
	}
	if a.traits().ListsNodes {
		each, where := f.Sampled/len(a.Samples), map[bool]string{true: " in the average group"}[len(a.Samples) > 1]
		judge(each >= 30 || 2*f.Sampled > f.Nodes, "%s people were sampled%s, which is enough for the intervals to be trusted.", "Only %s people were sampled%s, so even the intervals are rough.", comma(each), where)
	}
	for i, name := range []string{"number of ties", "clustering"} {
		var margins []float64
		for _, s := range a.stats {
			if e := [2]interval.Estimate{s.Ties, s.Clustering}[i]; e.Value > 0 && e.High > e.Low {
				margins = append(margins, (e.High-e.Low)/2/e.Value)
			}
		}
		if slices.Sort(margins); len(margins) > 0 {
			margin := margins[len(margins)/2]
			judge(margin <= 0.35, "The %s is known to within about %s.", "The %s is known only to within about %s; a larger sample is needed for more than its rough size.", name, percent(margin))
		}
	}
	if a.fit != nil && a.fit.Expected == nil {
		items = append(items, Item{"There are too few ties to test the predictions, so treat them as guesses.", "caution"})
	} else if a.fit != nil {
		judge(a.fit.Expected.AUC >= 0.62, "In tests on hidden respondents, a real tie outscored a non-tie %s of the time, where guessing gives 50%%.",
			"In tests on hidden respondents, a real tie outscored a non-tie only %s of the time, where guessing gives 50%%. The predictions say little.", percent(a.fit.Expected.AUC))
	}
	if ratio, z := a.namedRatio(); !math.IsNaN(z) {
		judge(math.Abs(z) < 3 || math.Abs(math.Log(ratio)) < 0.1, "Respondents were named %.2f times as often as other people, which fits a random sample.",
			"Respondents were named %.2f times as often as other people, which a random sample would hardly give. The estimates may be biased.", ratio)
	}
	if nameless := f.Nodes - f.IDs; a.fit != nil && nameless > 0 {
		items = append(items, Item{comma(nameless) + " people were never named and have no id. They count in the estimates, but their ties cannot be listed without a roster.", "caution"})
	}
	if f.ReportingRate != nil || slices.ContainsFunc(a.Samples, func(s *sample.Sample) bool { return design.ReportsOf(s).Incomplete() }) {
		items = append(items, Item{"Some ties went unreported. The estimates allow for that by taking all kinds of tie to be left out alike.", "caution"})
	}
	return append(items, Item{Text: "All figures assume that the sample was drawn at random, as the " + f.Design + " design says. The data alone cannot prove that."})
}

// namedRatio compares how often egos and others were named by egos, with the z-score of the gap. That is NaN where it does not apply.
func (a *analysis) namedRatio() (ratio, z float64) {
	var atEgos, expected, variance float64
	for _, s := range a.Samples {
		if !estimate.NeedsModel(s) || design.ReportsOf(s) != nil {
			continue
		}
		n, others := float64(len(s.Sampled())), float64(s.Population()-len(s.Sampled()))
		var sums [2]float64
		var squares float64
		for v := range graph.Node(s.Graph.Nodes()) {
			named := 0.0
			for _, w := range s.Graph.Neighbors(v) {
				if s.IsSampled(w) {
					named++
				}
			}
			if squares += named * named; s.IsSampled(v) {
				sums[0] += named
			} else {
				sums[1] += named
			}
		}
		mean := (sums[0] + sums[1]) / (n + others)
		// A tie between two egos counts twice, which doubles the variance.
		atEgos, expected, variance = atEgos+sums[0], expected+sums[1]/others*(n-1), variance+2*n*(squares/(n+others)-mean*mean)*(1+n/others)
	}
	return atEgos / expected, (atEgos - expected) / math.Sqrt(variance)
}
