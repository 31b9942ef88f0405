package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/sample"
)

const (
	liReference   = "Li, T., Wu, Y.-J., Levina, E. and Zhu, J. (2023). Link prediction for egocentrically sampled networks. Journal of Computational and Graphical Statistics. doi:10.1080/10618600.2022.2163648"
	talkReference = "Kolaczyk, E. D. (2013). Estimating network degree distributions from sampled networks: An inverse problem. Talk on joint work with Y. Zhang and B. Spencer."
)

// paragraph joins sentences on methods to the version, the seed, the command and references.
func (p Provenance) paragraph(sentences []string, references ...string) string {
	text := fmt.Sprintf("%s All computations used unsample %s with seed %d. The command was: %s", strings.Join(sentences, " "), p.Version, p.Seed, p.Command)
	return strings.Join(append([]string{text}, references...), "\n\n")
}

func (a *analysis) methods() string {
	f := &a.Findings
	if a.traits().Census {
		return a.paragraph([]string{fmt.Sprintf("We analysed %s, and computed its statistics exactly.", f.Summary())})
	}
	lines := []string{fmt.Sprintf("We analysed %s, sampled by the %s design.", f.Summary(), f.Design)}
	add := func(holds bool, format string, args ...any) {
		if holds {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	some := func(test func(*design.Reports) bool) bool {
		return slices.ContainsFunc(a.Samples, func(s *sample.Sample) bool { return design.ReportsOf(s) != nil && test(design.ReportsOf(s)) })
	}
	if f.ReportingRate != nil {
		add(true, "Estimates were corrected for a reporting rate of %s, and reports were taken to be independent.", percent(*f.ReportingRate))
	}
	add(some(func(r *design.Reports) bool { return r.Mutual }), "A tie required both people to name each other.")
	add(some(func(r *design.Reports) bool { return slices.Contains(r.Cut, true) }), "Lists that reached the cap of %d nominations were treated as censored.", f.Cap)
	add(some((*design.Reports).Weighted), "Respondents were weighted by their sampling weights.")
	corrected, references := some(func(*design.Reports) bool { return true }), []string{talkReference}
	if a.fit != nil {
		references = append(references, liReference)
		add(true, "Unobserved ties were predicted by gradient-boosted trees, trained by hiding respondents in turn, on features that include the subspace estimate of Li et al. (2023).")
		add(len(a.fit.Attributes) > 0, "The model also used the attributes %s.", strings.Join(a.fit.Attributes, ", "))
		add(len(a.Samples) > 1, "One model was trained on all groups, and no tie crossed groups.")
		if x := a.fit.Expected; x != nil {
			add(true, "On hidden respondents it reached an ROC AUC of %.2f and an average precision of %.2g, against a base rate of %.2g.", x.AUC, x.AveragePrecision, x.BaseRate)
		}
	}
	add(!corrected, "The degree distribution was treated as an inverse problem (Kolaczyk 2013), and estimated by %s.", a.traits().DegreeMethod)
	add(corrected, "The degree distribution, which sampling distorts (Kolaczyk 2013), was estimated from the respondents' reported numbers of ties.")
	add(a.fit != nil && !corrected, "Whole-network statistics were design-based estimates assisted by the link model, with intervals from repeating the survey on completed networks.")
	add(a.fit == nil || corrected, "Whole-network counts were estimated by dividing what was seen by its chance of being seen.")
	add(true, "Intervals are at the %s level.", percent(a.Level))
	return a.paragraph(lines, references...)
}
