package degree_test

import (
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/design/designtest"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestOddSamplesGivePossibleDegrees(t *testing.T) {
	for seed := range 3 {
		sampletest.OddSamples(t, seed, func(name string, s *sample.Sample) {
			t.Run(name, func(t *testing.T) {
				r, err := degree.Estimate(t.Context(), sampletest.Must(degree.Observe(s))(t), degree.Options{}, run.Env{})
				if !errors.Is(err, degree.ErrNoEstimate) {
					designtest.CheckDegrees(t, s, sampletest.Must(r, err)(t))
				}
			})
		})
	}
}

func TestSidesSumToTheirNodesAndAgreeWithTheTies(t *testing.T) {
	whole, rng := sampletest.Generate(t, "dcsbm", 800, 10).Network, run.Env{}.Rand("sides", 0)
	egos := design.Choose(rng, 800, 240)
	twoMode := whole.Keep(func(u, v graph.Node) bool { return (u%4 == 0) != (v%4 == 0) })
	twoMode.Mode = &graph.Attribute{Name: "kind", Levels: []string{"event", "person"}}
	for v := range int32(800) {
		twoMode.Mode.Codes = append(twoMode.Mode.Codes, min(v%4, 1))
	}
	directed := whole.WithArcs(whole.Graph.Symmetric().Filter(func(u, v graph.Node) bool { return u < v || u%3 == 0 }))
	people := slices.DeleteFunc(slices.Clone(egos), func(v graph.Node) bool { return v%4 == 0 })
	for name, c := range map[string]struct {
		whole graph.Network
		egos  []graph.Node
	}{"directed": {directed, egos}, "two modes": {twoMode, egos}, "one mode asked": {twoMode, people}} {
		s := sampletest.Answering(c.whole, c.egos, nil)
		r := sampletest.Must(degree.Estimate(t.Context(), sampletest.Must(degree.Observe(s))(t), degree.Options{}, run.Env{}))(t)
		designtest.CheckDegrees(t, s, r)
		for _, side := range r.Sides {
			truth := side.Histogram(c.whole, 800)
			sampletest.Near(t, name+": nodes", floats.Sum(side.Counts), floats.Sum(truth), 1e-6)
			sampletest.Near(t, name+": ends", interval.Moment(side.Counts, 1), design.Ties(s).Value, 1e-3)
			sampletest.Near(t, name+": K-S", side.KS(truth), 0, 0.12)
		}
		if len(r.Sides) != 2 {
			t.Errorf("%s: there are %d sides", name, len(r.Sides))
		}
	}
}

// In a national survey the egos share next to no alters, and the moments must come from their own degrees.
func TestFewEgosOfALargePopulation(t *testing.T) {
	whole := sampletest.Generate(t, "er", 50000, 6).Network
	for seed := range 9 {
		s := design.Egos(whole, design.Choose(run.Env{}.Rand("few", seed), 50000, []int{50, 200, 1000}[seed%3]))
		r := sampletest.Must(degree.Estimate(t.Context(), sampletest.Must(degree.Observe(s))(t), degree.Options{}, run.Env{}))(t)
		designtest.CheckDegrees(t, s, r)
		sampletest.Near(t, "second moment", r.SecondMoment.Value, 42, 12)
		sampletest.Near(t, "eigenvalue", r.LargestEigenvalue.Value, 7.2, 1.3)
		if e := r.LargestEigenvalue; e.High > 3*e.Low {
			t.Errorf("the eigenvalue's interval is %v", e)
		}
	}
}
