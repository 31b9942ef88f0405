package design_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestACrawlShowsEachSideOfDirectedAndTwoModeNetworks(t *testing.T) {
	plain, rng := sampletest.Generate(t, "er", 2000, 12).Network, seeded(1)
	directed := plain.WithArcs(plain.Graph.Symmetric().Filter(func(u, v graph.Node) bool {
		return run.Mix(uint64(u)<<32|uint64(v))%3 > 0
	}))
	mode := graph.Attribute{Name: "mode", Levels: []string{"event", "person"}, Codes: make([]int32, 2000)}
	for v := range mode.Codes {
		mode.Codes[v] = min(1, rng.Int32N(3))
	}
	twoMode := plain.Keep(func(u, v graph.Node) bool { return mode.Codes[u] != mode.Codes[v] })
	twoMode.Mode = &mode
	for _, whole := range []graph.Network{directed, twoMode} {
		s := sampletest.Draw(t, whole, design.ForestFire, 0.3, 1)
		for _, side := range design.Sides(whole) {
			want := interval.NewDistribution(side.Histogram(whole, 2000))
			got := sampletest.Must(s.Design().(design.SideEstimator).SideDegrees(t.Context(), s, side, 0.95, run.Env{}))(t)
			sampletest.Near(t, side.Name+" nodes", floats.Sum(got.Counts), floats.Sum(want.Counts), 1e-6)
			sampletest.Near(t, side.Name+" K-S", got.KS(want.Counts), 0, 0.1)
			median := int(want.Mean.Value)
			if !got.Mean.Covers(want.Mean.Value) || !got.SecondMoment.Covers(want.SecondMoment.Value) ||
				!got.Share(median).Covers(want.CDF[median]) {
				t.Errorf("%s: got %v, %v and %v, want %v, %v and %v", side.Name,
					got.Mean, got.SecondMoment, got.Share(median), want.Mean, want.SecondMoment, want.CDF[median])
			}
		}
	}
}
