// Package diagnose checks a sample against its declared design, and says what an analysis assumed and corrected.
package diagnose

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/sample"
)

// Severity says what a finding calls for.
type Severity int

// The severities.
const (
	// Passed is a check that the sample could have failed.
	Passed Severity = iota
	// Caution is a doubt that the estimates do not allow for.
	Caution
	// Stop is a contradiction of the declared design, under which the estimates would be wrong.
	Stop
)

// Finding is the result of one check. Its text may name attributes, but no id, group or value.
type Finding struct {
	Severity Severity
	Text     string
}

func findingf(severity Severity, format string, args ...any) []Finding {
	return []Finding{{severity, fmt.Sprintf(format, args...)}}
}

// significance is the chance with which one test may stop a sample that fits its design.
const significance = 1e-3

// checks each look at all the groups of a survey. The first stop is the one that is shown.
var checks = []func(groups []*sample.Sample) []Finding{
	checkModes, checkClusters, checkCrawl, checkNaming, checkIsolates, checkCaps,
}

// Check tests a survey's groups against their declared design. Where respondents are stated to have been drawn at
// random, evidence to the contrary is a caution and no stop. Cost: O(ties + nodes × attributes).
func Check(groups []*sample.Sample) (findings []Finding) {
	for _, check := range checks {
		findings = append(findings, check(groups)...)
	}
	return findings
}

// unlessStatedRandom returns the severity of evidence that respondents were not drawn as declared.
func unlessStatedRandom(s *sample.Sample) Severity {
	if s.Protocol().Response == sample.RandomResponse {
		return Caution
	}
	return Stop
}

// isSurvey reports whether respondents are declared to have been drawn without regard to each other's ties,
// with others left over.
func isSurvey(groups []*sample.Sample) bool {
	s := groups[0]
	return s.Traits().Egocentric && !s.Traits().Adaptive && s.PopulationKnown() &&
		slices.ContainsFunc(groups, func(s *sample.Sample) bool { return s.Rate() < 1 })
}

// atMost returns the chance that a Poisson count with the given mean is at most count.
func atMost(count, mean float64) float64 {
	if !(mean > 0) {
		return 1
	}
	return distuv.Poisson{Lambda: mean}.CDF(count)
}
