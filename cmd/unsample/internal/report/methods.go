package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/sample"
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
		strings.Join(lines, " "), p.Version, p.Seed, p.Command)
	return strings.Join(append([]string{text}, references...), "\n\n")
}

// assumptions says what was assumed and corrected.
func (r *results) assumptions() (lines sentences) {
	some := func(holds func(*sample.Sample) bool) bool {
		return slices.ContainsFunc(r.groups, func(g *group) bool { return holds(g.Sample) })
	}
	s := r.first()
	protocol := s.Protocol()
	if s.Traits().Census {
		return sentences{"The network is taken to be complete."}
	}
	lines.add("The sample is taken to be drawn as the %s design says.", s.Design().Name())
	lines.addIf(protocol.Ties == sample.Both, "A tie needs both people to name each other.")
	lines.addIf(protocol.Ties == sample.Either && some((*sample.Sample).OneWay), "A tie needs either person to name the other.")
	lines.addIf(some((*sample.Sample).Weighted), "Respondents are weighted by their sampling weights.")
	lines.addIf(protocol.MaxNominations > 0, "Lists that reached the cap of %d are taken to be cut short.", protocol.MaxNominations)
	if rate := r.found.ReportingRate; rate != nil {
		lines.add("Estimates are corrected for a reporting rate of %s.", percent(*rate))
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
	lines = append(lines, r.assumptions()...)
	references := []string{talkReference}
	if r.fit != nil {
		references = append(references, liReference)
		lines.add("Unobserved ties were predicted by gradient-boosted trees, trained by hiding respondents in turn, " +
			"on features that include the subspace estimate of Li et al. (2023).")
		lines.addIf(len(r.fit.Attributes) > 0, "The model also used the attributes %s.", strings.Join(r.fit.Attributes, ", "))
		lines.addIf(len(r.groups) > 1, "One model was trained on all groups, and no tie crossed groups.")
		if x := r.fit.Expected; x != nil {
			lines.add("On hidden respondents it reached an ROC AUC of %.2f and an average precision of %s, against a base rate of %s.",
				x.AUC, toDigits(x.AveragePrecision, 2), toDigits(x.BaseRate, 2))
		}
		lines.add("Whole-network statistics were taken over completed networks, and corrected by repeating the survey on them.")
	} else {
		lines.add("Whole-network counts were estimated by dividing what was seen by its chance of being seen.")
	}
	lines.add("The degree distribution, which sampling distorts (Kolaczyk 2013), was estimated by %s.", s.Traits().DegreeMethod)
	lines.add("Intervals are at the %s level.", exactPercent(r.Level))
	return r.paragraph(lines, references...)
}
