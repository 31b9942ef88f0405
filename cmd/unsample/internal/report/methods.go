package report

import (
	"fmt"
	"strings"
)

const (
	liReference = "Li, T., Wu, Y.-J., Levina, E. and Zhu, J. (2023). Link prediction for egocentrically sampled networks. " +
		"Journal of Computational and Graphical Statistics. doi:10.1080/10618600.2022.2163648"
	talkReference = "Kolaczyk, E. D. (2013). Estimating network degree distributions from sampled networks: " +
		"An inverse problem. Talk on joint work with Y. Zhang and B. Spencer."
)

// paragraph joins sentences on methods to the version, the seed, the command and references.
func (p Provenance) paragraph(lines sentences, references ...string) string {
	text := fmt.Sprintf("%s All computations used unsample %s with seed %d. The command was: %s",
		lines, p.Version, p.Seed, p.Command)
	return strings.Join(append([]string{text}, references...), "\n\n")
}

// assumed says what was assumed and corrected.
func (r *results) assumed() (lines sentences) {
	s := r.first()
	if s.Traits().Census {
		lines.add("The network is taken to be complete.")
	} else if r.respondents == nil {
		lines.add("The sample is taken to follow the design “%s”.", lookUp(s.Design().Name()).title)
	}
	lines.addIf(!r.found.PopulationKnown && s.Traits().EstimatesPopulation,
		"The size of the population is estimated too, and its error is in every interval.")
	for _, assumption := range r.assumptions {
		lines.add("%s", r.Spell(assumption))
	}
	return lines
}

func (r *results) methods() string {
	var lines sentences
	s := r.first()
	if s.Traits().Census {
		lines.add("We analysed %s, and computed its statistics from all its ties.", r.found.Summary())
		return r.paragraph(lines)
	}
	lines.add("We analysed %s.", r.found.Summary())
	lines = append(lines, r.assumed()...)
	references := []string{talkReference}
	if r.fit != nil {
		references = append(references, liReference)
		lines.add("Unobserved ties were predicted by gradient-boosted trees, trained by hiding respondents in turn, " +
			"on features that include the subspace estimate of Li et al. (2023).")
		lines.addIf(len(r.fit.Attributes) > 0, "The model also used the attributes %s.", strings.Join(r.fit.Attributes, ", "))
		lines.addIf(len(r.groups) > 1, "One model was trained on all groups, and no tie crossed groups.")
		if x := r.fit.Expected; x != nil {
			lines.add("On hidden respondents it reached an ROC AUC of %.2f and an average precision of %s, "+
				"against a base rate of %s.",
				x.AUC, roughly(x.AveragePrecision), roughly(x.BaseRate))
		}
		lines.add("Whole-network statistics were taken over completed networks, and corrected by repeating the survey on them.")
	} else {
		lines.add("Whole-network counts were estimated by dividing what was seen by its chance of being seen.")
	}
	lines.add("The degree distribution, which sampling distorts (Kolaczyk 2013), was estimated by %s.",
		s.Traits().DegreeMethod)
	lines.add("Intervals are at the %s level.", exactPercent(r.Level))
	return r.paragraph(lines, references...)
}
