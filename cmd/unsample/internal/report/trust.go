package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/unsample/unsample/diagnose"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/statistic"
)

// verdicts gathers what speaks for and against the results.
type verdicts []Item

func (v *verdicts) caution(format string, args ...any) {
	*v = append(*v, Item{fmt.Sprintf(format, args...), Caution})
}

func (v *verdicts) sound(format string, args ...any) {
	*v = append(*v, Item{fmt.Sprintf(format, args...), Sound})
}

func (v *verdicts) judge(sound bool, good, bad string, args ...any) {
	if sound {
		v.sound(good, args...)
	} else {
		v.caution(bad, args...)
	}
}

// trust says whether the data of one group, or of all, can bear the conclusions. Cautions come first.
func (r *results) trust(groups ...*group) verdicts {
	v := r.warningsOn(groups)
	if len(v) == 0 {
		v.sound("Nothing in the files looks wrong.")
	}
	v = append(r.designChecks(), v...)
	if allExact(groups) {
		v.sound("Every pair is taken to be observed, so no figure has an error from sampling.")
	} else {
		r.judgeSize(&v, groups)
		judgeMargins(&v, groups)
		r.judgePredictions(&v, groups)
		judgeDraws(&v, groups)
	}
	return slices.Concat(v.marked(Caution), v.marked(Sound))
}

func (v verdicts) marked(mark Mark) []Item {
	return slices.DeleteFunc(slices.Clone(v), func(item Item) bool { return item.Mark != mark })
}

func (r *results) designChecks() (v verdicts) {
	for _, check := range r.checks {
		v.judge(check.Severity == diagnose.Passed, "%s", "%s", sentence(r.Spell(check.Text)))
	}
	return v
}

// warningsOn returns the warnings on the whole survey, and then those on some groups.
func (r *results) warningsOn(groups []*group) (v verdicts) {
	var general, particular []string
	for _, warning := range r.warnings {
		if slices.ContainsFunc(r.checks, func(check diagnose.Finding) bool { return check.Text == warning }) {
			continue
		} else if !strings.HasPrefix(warning, "group ") {
			general = append(general, warning)
		} else if len(groups) == len(r.groups) {
			particular = append(particular, warning)
		} else if own, found := strings.CutPrefix(warning, "group "+groups[0].Group()+": "); found {
			particular = append(particular, own)
		}
	}
	warnings := slices.Concat(general, particular)
	if r.Anonymize && len(warnings) > 0 {
		v.caution("The page leaves out %s that may name people or files. The command printed them.",
			count(len(warnings), "warning", ""))
		return v
	}
	for _, warning := range warnings {
		v.caution("%s", sentence(r.Spell(warning)))
	}
	return v
}

func (r *results) judgeSize(v *verdicts, groups []*group) {
	const enough = 30
	if !r.first().Traits().ListsNodes {
		return
	}
	c, where := r.countsOf(groups), ""
	if len(groups) > 1 {
		where = " in the average group"
	}
	each := c.Sampled / len(groups)
	v.judge(each >= enough || 2*c.Sampled > c.Nodes, "The sample has %s%s, which is enough to give intervals.",
		"The sample has only %s%s, so even the intervals are rough.", countPeople(each), where)
}

func judgeMargins(v *verdicts, groups []*group) {
	const widest = 0.35
	var rough []string
	for _, quantity := range []struct {
		name string
		term *statistic.Term
	}{{"population", statistic.Nodes}, {"number of ties", statistic.Ties}, {"clustering", statistic.Clustering}} {
		var margins []float64
		for _, g := range groups {
			if e := g.statistic(quantity.term); e.Value > 0 && e.High > e.Low {
				margins = append(margins, (e.High-e.Low)/2/e.Value)
			}
		}
		if slices.Sort(margins); len(margins) == 0 {
			continue
		} else if typical := margins[len(margins)/2]; typical > widest {
			rough = append(rough, "the "+quantity.name)
		} else {
			v.sound("The %s is known to within about %s.", quantity.name, percent(typical))
		}
	}
	if rough != nil {
		v.caution("The sample gives no more than the rough size of %s, so go by the intervals.",
			english.WordSeries(rough, "and"))
	}
}

// judgeDraws adds nothing where the check failed, since the analysis warns of that.
func judgeDraws(v *verdicts, groups []*group) {
	var checks []estimate.Reproduction
	for _, g := range groups {
		checks = append(checks, g.reproduced...)
	}
	if len(checks) > 0 && !slices.ContainsFunc(checks, func(check estimate.Reproduction) bool { return !check.Holds }) {
		v.sound("Networks completed without a third of the respondents reproduced what they had answered.")
	}
}

func (r *results) judgePredictions(v *verdicts, groups []*group) {
	const leastAUC = 0.62
	if r.fit == nil {
		return
	}
	if r.fit.Expected == nil {
		v.caution("There are too few ties to test the predictions, so treat them as guesses.")
	} else {
		const tested = "In tests on hidden respondents, a real tie outscored a non-tie %s of the time, " +
			"where guessing gives 50%%."
		v.judge(r.fit.Expected.AUC >= leastAUC, tested, "The predictions say little. "+tested, percent(r.fit.Expected.AUC))
	}
	if c := r.countsOf(groups); c.Nodes > c.IDs {
		v.caution("There is no id for %s whom nobody named. They count in the estimates, "+
			"but their ties cannot be listed without a roster.", countPeople(c.Nodes-c.IDs))
	}
}
