package design_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// referred returns the sample of respondents with the given sizes, of which -1 is missing.
func referred(sizes []float64, recruitments ...graph.Pair) (*sample.Sample, error) {
	spec := sample.Spec{Design: design.Referral, Population: 1000, Steps: recruitments}
	for v, size := range sizes {
		spec.Sampled = append(spec.Sampled, graph.Node(v))
		spec.Answers = append(spec.Answers, sample.Answer{Total: max(size, 0), HasTotal: size >= 0})
	}
	return sample.New(graph.Numbered(graph.New(len(sizes), recruitments)), spec)
}

func meanBy(t *testing.T, s *sample.Sample, method string, values []float64) interval.Estimate {
	t.Helper()
	if method != "" {
		s = sampletest.Must(design.WithMethod(s, method))(t)
	}
	return s.Design().(design.MeanEstimator).Mean(s, values, 0.95)
}

func TestVolzHeckathornWeightsByInverseSize(t *testing.T) {
	s := sampletest.Must(referred([]float64{2, 4, 8, -1, 0}, graph.Pair{U: 2, V: 0}, graph.Pair{U: 0, V: 1}))(t)
	meanWeight := (1.0/2 + 1.0/4 + 1.0/8) / 3
	got := meanBy(t, s, design.VolzHeckathorn, []float64{1, 0, math.NaN(), 1, 0})
	sampletest.Near(t, "the share", got.Value, (1.0/2+meanWeight)/(1.0/2+1.0/4+2*meanWeight), 1e-12)
	ties := design.Ties(sampletest.Must(design.WithMethod(s, design.VolzHeckathorn))(t))
	sampletest.Near(t, "the mean degree", 2*ties.Value/1000, 1/meanWeight, 1e-9)
	if _, warnings := settled(s); !strings.Contains(warnings, "size of 2 of the 5 respondents is missing") {
		t.Errorf("the warnings are %q", warnings)
	}
	if none := meanBy(t, s, "", make([]float64, 5)); none.Value != 0 || !(none.High > 0.3) {
		t.Errorf("none of five gives the share %v", none)
	}
}

func TestRecruitmentsMustFormTrees(t *testing.T) {
	for want, recruitments := range map[string][]graph.Pair{
		"form a cycle":      {{U: 0, V: 3}, {U: 0, V: 1}, {U: 1, V: 2}, {U: 2, V: 0}},
		"a cycle":           {{U: 1, V: 1}},
		"recruited by both": {{U: 0, V: 2}, {U: 1, V: 2}},
	} {
		if _, err := referred([]float64{5, 5, 5, 5}, recruitments...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
	if _, err := referred([]float64{-1, 0}, graph.Pair{U: 0, V: 1}); err == nil || !strings.Contains(err.Error(), "`total`") {
		t.Errorf("without sizes, the error is %v", err)
	}
}

func TestReferralsEstimateATraitThatGoesWithDegree(t *testing.T) {
	whole := circles(1500)
	trait := append(slices.Repeat([]float64{1}, 500), make([]float64, 1000)...)
	draw := func(seed int) *sample.Sample { return sampletest.Draw(t, whole, design.Referral, 0.3, seed) }
	for _, method := range []string{"", design.SuccessiveSampling} {
		checkRepeats(t, "the share by "+method, 1.0/3, 0.08,
			func(seed int) interval.Estimate { return meanBy(t, draw(seed), method, trait) })
	}
}

func TestFallingSizesShowThePopulation(t *testing.T) {
	whole := sampletest.Generate(t, "ba", 1000, 6).Network
	checkRepeats(t, "nodes", 1000, 0.15, func(seed int) interval.Estimate {
		return design.Population(sampletest.Uncounted(sampletest.Draw(t, whole, design.Referral, 0.6, seed))).At(0.95)
	})
}

func TestSeedsOfOneKindPullTheirChains(t *testing.T) {
	// Four chains of 20 start with the trait, and lose it after five waves.
	var recruitments []graph.Pair
	trait := make([]float64, 80)
	for v := range graph.Node(80) {
		if v >= 4 {
			recruitments = append(recruitments, graph.Pair{U: v - 4, V: v})
		}
		if v < 20 {
			trait[v] = 1
		}
	}
	s := sampletest.Must(referred(slices.Repeat([]float64{5}, 80), recruitments...))(t)
	r, _ := design.RecruitmentOf(s, trait)
	// Of a chain's 19 links, 4 join two with the trait, 1 is mixed and 14 join two without.
	homophily := (4*0.75*0.75 - 0.75*0.25 + 14*0.25*0.25) / 19 / (0.25 * 0.75)
	sampletest.Near(t, "homophily", r.Homophily, homophily, 1e-9)
	sampletest.Near(t, "the seeds' pull", r.SeedPull, 0.75*(1-math.Pow(homophily, 20))/(1-homophily)/20, 1e-9)
	if r.Seeds != 4 || r.Waves != 19 {
		t.Errorf("the recruitment is %+v", r)
	}
}
