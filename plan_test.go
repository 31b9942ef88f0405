package unsample_test

import (
	"testing"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestPlanSortsItsSizesAndImprovesWithThem(t *testing.T) {
	pilot := sampletest.Draw(t, sampletest.Generate(t, "distance", 250, 10).Network, design.Ego, 0.2, 1)
	analysis := unsample.Analyze(sample.NewSurvey(pilot), unsample.Options{}, unsample.Env{})
	got := sampletest.Must(analysis.Plan(t.Context(), unsample.Plan{Respondents: []int{125, 25, 250, 25}, Repeats: 2}))(t)[0]
	if len(got) != 3 || got[0].DensityMargin < 2*got[1].DensityMargin || got[1].AUC < got[0].AUC || got[2].DensityMargin != 0 {
		t.Errorf("got %+v", got)
	}
}
