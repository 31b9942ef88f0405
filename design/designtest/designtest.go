// Package designtest is the conformance suite of sampling designs.
package designtest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// Run holds a design to the contract of sample.Design, and to that of each optional interface that it offers.
func Run(t *testing.T, d sample.Design) {
	whole := sampletest.Generate(t, "dcsbm", 600, 10).Network
	draw := func(seed int) *sample.Sample { return sampletest.Draw(t, whole, d, 0.3, seed) }
	t.Run("traits", func(t *testing.T) { checkTraits(t, d) })
	t.Run("a draw is the same for a seed, and passes the design's own checks", func(t *testing.T) {
		s, again := draw(1), draw(1)
		if !slices.Equal(slices.Collect(s.All()), slices.Collect(again.All())) || !slices.Equal(s.Order(), again.Order()) {
			t.Error("two draws with one seed differ")
		}
		sampletest.Must(sample.New(s.Network, s.Spec()))(t)
	})
	t.Run("what is observed is true", func(t *testing.T) { checkObserved(t, draw(2), whole) })
	t.Run("a repeat is as large", func(t *testing.T) {
		s := draw(3)
		again := sampletest.Must(design.Repeat(s, whole, run.Env{}.Rand("repeat", 0)))(t)
		checkObserved(t, again, whole)
		sampletest.Near(t, "nodes sampled", float64(len(again.Sampled())), float64(len(s.Sampled())), 0.1*float64(len(s.Sampled())))
	})
	if _, counts := design.Offered[design.TieCounter](d); counts {
		t.Run("ties are near the truth, and mostly covered", func(t *testing.T) { checkTies(t, draw, float64(whole.Ties())) })
	}
	t.Run("degrees are possible", func(t *testing.T) {
		s := draw(4)
		r, err := degree.Estimate(t.Context(), sampletest.Must(degree.Observe(s))(t), degree.Options{}, run.Env{})
		if !errors.Is(err, degree.ErrNoEstimate) {
			CheckDegrees(t, s, sampletest.Must(r, err)(t))
		}
	})
}

func checkTraits(t *testing.T, d sample.Design) {
	traits := d.Traits()
	if d.Name() == "" || d.Name() != strings.ToLower(d.Name()) || traits.Holds == "" {
		t.Errorf("the design %q needs a name in lower case, and to say what its file holds", d.Name())
	}
	if summary := fmt.Sprintf(traits.Summary, "5 ties", "2", "9 nodes"); strings.Contains(summary, "%!") {
		t.Errorf("the summary reads %q", summary)
	}
	if traits.Egocentric && !traits.ListsNodes {
		t.Error("an egocentric design lists its egos")
	}
}

func checkObserved(t *testing.T, s *sample.Sample, whole graph.Network) {
	for u := range graph.Node(whole.Graph.Nodes()) {
		for v := range u {
			if seen := s.Has(u, v); s.Observed(u, v) && seen != whole.Has(u, v) || seen && !s.Observed(u, v) {
				t.Fatalf("the pair (%d, %d) is seen as %v, observed %v, and truly %v", u, v, seen, s.Observed(u, v), whole.Has(u, v))
			}
		}
	}
}

func checkTies(t *testing.T, draw func(seed int) *sample.Sample, truth float64) {
	const repeats = 20
	var mean, covered float64
	for seed := range repeats {
		ties := design.Ties(draw(seed)).At(0.95)
		if mean += ties.Value / repeats; ties.Covers(truth) {
			covered++
		}
	}
	sampletest.Near(t, "mean over the truth", mean/truth, 1, 0.1)
	sampletest.Near(t, "coverage", covered/repeats, 1, 0.2)
}

// CheckDegrees fails unless a result of the default method agrees with itself and with the ties,
// and could be that of a network which holds what the sample saw.
func CheckDegrees(t testing.TB, s *sample.Sample, r *degree.Result) {
	t.Helper()
	population := float64(s.Population())
	ordered := func(what string, values ...float64) {
		t.Helper()
		for i := 1; i < len(values); i++ {
			if !(values[i-1] <= values[i]*(1+1e-6)+1e-9) {
				t.Errorf("%s are out of order: %v", what, values)
			}
		}
	}
	sampletest.Near(t, "nodes listed", floats.Sum(r.Counts), population, 1e-6*population)
	for power, e := range map[int]interval.Estimate{1: r.Mean, 2: r.SecondMoment} {
		sampletest.Near(t, fmt.Sprint("listed moment ", power), interval.Moment(r.Counts, power)/population, e.Value, 1e-6*e.Value)
		ordered(fmt.Sprint("the bounds of moment ", power), 0, e.Low, e.Value, e.High, math.Pow(population-1, float64(power)))
	}
	for k, count := range r.Counts {
		ordered(fmt.Sprint("the bounds of the CDF at ", k), 0, r.Share(k).Low, r.CDF[k], r.Share(k).High, 1)
		ordered(fmt.Sprint("0 and the count at ", k), 0, count)
	}
	ends := 2.0
	if s.Arcs != nil {
		ends = 1
	}
	if ties := design.Ties(s).Value; !math.IsNaN(ties) {
		sampletest.Near(t, "the mean degree", r.Mean.Value, ends*ties/population, 1e-6*r.Mean.Value)
	}
	e := r.LargestEigenvalue
	ordered("the top degree and the population", float64(len(r.Counts)), population)
	ordered("the ties seen and the lower bound", design.LeastTies(s), r.Mean.Low*population/ends)
	ordered("the bounds of the eigenvalue", 0, e.Low, e.Value, e.High, population-1)
	ordered("the squared mean and the second moment", r.Mean.Value*r.Mean.Value, r.SecondMoment.Value)
	if s.Arcs == nil {
		ordered("the second moment and the squared eigenvalue", r.SecondMoment.Value, e.Value*e.Value)
	}
}
