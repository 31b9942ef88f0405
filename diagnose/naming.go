package diagnose

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/sample"
)

// namedRatio returns how many times as often respondents were named by respondents as others were, within groups.
func namedRatio(groups []*sample.Sample) float64 {
	var ofRespondents, expected float64
	for _, s := range groups {
		var among, outward float64
		for _, ego := range s.Sampled() {
			named := s.Graph.Neighbors(ego)
			if nominations := s.Nominations(); nominations != nil {
				named = nominations.Out(ego)
			}
			for _, v := range named {
				if s.IsSampled(v) {
					among++
				} else {
					outward++
				}
			}
		}
		if n := len(s.Sampled()); n < s.Population() {
			ofRespondents, expected = ofRespondents+among, expected+outward*float64(n-1)/float64(s.Population()-n)
		}
	}
	return ofRespondents / expected
}

// checkNaming compares how often respondents and others were named. A gap is corrected where it can only come of who
// answered. In a file without direction it could come of merged nominations too, which need the opposite correction.
func checkNaming(groups []*sample.Sample) []Finding {
	first := groups[0]
	if !isSurvey(groups) || first.Anonymous() || first.Clustered() || first.Mode != nil {
		return nil
	}
	const largeGap = 1.6
	protocol, response, ratio := first.Protocol(), design.ResponseOf(first), namedRatio(groups)
	gap := fmt.Sprintf("respondents were named %.2f times as often as others", ratio)
	chance := distuv.UnitNormal.Survival(math.Abs(response.Evidence))
	mayBeMerged := response.Evidence > 0 && first.LostDirection() && protocol.Response == sample.DefaultResponse
	switch {
	case math.IsNaN(ratio):
		return nil
	case protocol.Symmetrised && ratio > 2:
		return findingf(Caution, "%s, and merging nominations explains only 2 times; they seem to be better connected too, "+
			"which merged ties cannot correct, so the estimates may be too high", gap)
	case protocol.Symmetrised:
		return nil
	case mayBeMerged && chance < 10*significance && chance >= 2*significance:
		return findingf(Caution, "%s, and the ties have no direction to show why; if nominations were merged, "+
			"the estimates are too low, and `symmetrised` corrects them", gap)
	case chance >= 2*significance:
		return findingf(Passed, "%s, which is within chance", gap)
	case mayBeMerged:
		return findingf(Stop, "%s, and the ties have no direction to show why; give `symmetrised` if nominations were "+
			"merged, so that two respondents had two chances to be listed, `response=degree` if each respondent's ties "+
			"are complete and the well connected answered more, `clusters` if whole classes or households were drawn, "+
			"or `design=crawl` if respondents were found through each other", gap)
	case !response.Fitted:
		return findingf(Caution, "%s, which the declared design would hardly give; `response=degree` corrects for that", gap)
	case max(ratio, 1/ratio) > largeGap:
		return findingf(Caution, "%s; the estimates allow for that as far as degrees and attributes explain it, "+
			"but non-respondents may differ in other ways too", gap)
	}
	return findingf(Passed, "%s, and the estimates correct for that", gap)
}
