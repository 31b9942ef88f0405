package design_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func TestWalksOfBothKindsEstimateTheNetwork(t *testing.T) {
	whole := circles(3000)
	// The last third of the nodes have the fewest ties.
	last := append(make([]float64, 2000), slices.Repeat([]float64{1}, 1000)...)
	for _, how := range []sample.Design{design.Walk, design.MetropolisWalk} {
		draw := func(seed int) *sample.Sample { return sampletest.Draw(t, whole, how, 0.3, seed) }
		checkRepeats(t, how.Name()+" mean degree", float64(whole.Ties())/1500, 0.02, func(seed int) interval.Estimate {
			s := sampletest.Uncounted(draw(seed))
			return sampletest.Must(how.(design.DegreeEstimator).Degrees(t.Context(), s, 0.95, run.Env{}))(t).Mean
		})
		checkRepeats(t, how.Name()+" nodes", 3000, 0.06, func(seed int) interval.Estimate {
			return design.Population(sampletest.Uncounted(draw(seed))).At(0.95)
		})
		checkRepeats(t, how.Name()+" clustering", valueOf(t, whole, statistic.Clustering), 0.06,
			func(seed int) interval.Estimate {
				return clusteringOf(t, draw(seed))
			})
		checkRepeats(t, how.Name()+" share", 1.0/3, 0.06, func(seed int) interval.Estimate {
			return how.(design.MeanEstimator).Mean(draw(seed), last, 0.95)
		})
	}
}

func TestTheWrongKindOfWalkIsRefused(t *testing.T) {
	for drawn, declared := range map[sample.Design]sample.Design{design.Walk: design.MetropolisWalk,
		design.MetropolisWalk: design.Walk} {
		s := sampletest.Draw(t, circles(600), drawn, 0.3, 1)
		spec := s.Spec()
		spec.Design = declared
		if _, err := sample.New(s.Network, spec); err == nil || !strings.Contains(err.Error(), "in place") {
			t.Errorf("a %s given as a %s has the error %v", drawn.Name(), declared.Name(), err)
		}
	}
}

func TestManyShortWalksNeedTheirStarts(t *testing.T) {
	whole := circles(600)
	spec := sample.Spec{Design: design.Walk, Steps: make([]graph.Pair, 500)}
	for start := 5; start < 500; start += 5 {
		spec.WalkStarts = append(spec.WalkStarts, start)
	}
	s := sampletest.Must(design.Repeat(sample.Assemble(whole, spec), whole, seeded(1)))(t)
	spec = s.Spec()
	s = sampletest.Must(sample.New(s.Network, spec))(t)
	sampletest.Near(t, "ties over the truth", design.Ties(s).Value/float64(whole.Ties()), 1, 0.08)
	spec.WalkStarts = nil
	if _, err := sample.New(s.Network, spec); err == nil || !strings.Contains(err.Error(), "`walk-id`") {
		t.Errorf("without the starts, the error is %v", err)
	}
}

func TestAWalkThatNeverReturnsSetsNoLimitToThePopulation(t *testing.T) {
	s, warnings := settled(sampletest.Uncounted(sampletest.Draw(t, circles(60000), design.Walk, 0.0002, 1)))
	if size := design.Population(s).At(0.95); size.High < 1e9 || !strings.Contains(warnings, "may be far larger") {
		t.Errorf("the population is %v, with the warnings %q", size, warnings)
	}
	treelike := sampletest.Generate(t, "er", 5000, 6).Network
	if e := clusteringOf(t, sampletest.Draw(t, treelike, design.Walk, 0.02, 1)); e.Defined() {
		t.Errorf("a walk that closes no triangle gives the clustering %v", e)
	}
}
