package unsample

import (
	"slices"

	"github.com/unsample/unsample/diagnose"
)

// DesignError is the stop of an analysis at a sample that contradicts its declared design.
type DesignError struct{ diagnose.Finding }

func (e *DesignError) Error() string { return e.Text }

// Findings returns the results of checking the survey against its design. It does not stop at them.
func (a *Analysis) Findings() []diagnose.Finding {
	type key struct{}
	findings, _ := once(a, key{}, func() ([]diagnose.Finding, error) { return diagnose.Check(a.survey.Samples), nil })
	return slices.Clone(findings)
}

// stopAtFindings returns the first contradiction of the design, and warns of the cautions.
func (a *Analysis) stopAtFindings() error {
	if a.checked {
		return nil
	}
	for _, finding := range a.Findings() {
		switch finding.Severity {
		case diagnose.Stop:
			return &DesignError{finding}
		case diagnose.Caution:
			a.env.Warnf("%s", finding.Text)
		}
	}
	return nil
}

// Assumptions says in sentences what the estimates take to be so, and what they correct.
func (a *Analysis) Assumptions() []string {
	return append([]string{}, diagnose.Assumptions(a.survey.Samples)...)
}

// WhoAnswered says how respondents differ from the rest. It is nil unless they were drawn one by one from a population.
func (a *Analysis) WhoAnswered() *diagnose.Respondents { return diagnose.WhoAnswered(a.survey.Samples) }
