package degree

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

var designs = []sample.Design{design.Ego, design.Snowball, design.Induced, design.Incident, design.Walk}

func observe(t *testing.T, whole graph.Network, how sample.Design, rate float64, seed int) *Observed {
	t.Helper()
	return sampletest.Must(Observe(sampletest.Draw(t, whole, how, rate, seed)))(t)
}

func operatorFor(o *Observed) operator { return operator{o.Design.(design.DegreeCounter).Operator(o)} }

func denseOperator(p operator, size int) *mat.Dense {
	dense := mat.NewDense(size, size, nil)
	for k := range size {
		entries, first := p.column(nil, k)
		for i, entry := range entries {
			dense.Set(first+i, k, entry)
		}
	}
	return dense
}

func TestOperatorGivesTheExpectedCounts(t *testing.T) {
	const repeats, rate = 400, 0.25
	whole := sampletest.Generate(t, "ba", 1000, 6).Network
	truth := Histogram(whole.Graph)
	for _, how := range designs {
		var want mat.VecDense
		p := operatorFor(observe(t, whole, how, rate, 0))
		if how.Traits().Steps { // a sample only estimates its rate
			p.Counted = func(k int) float64 { return float64(k) * rate / 2 }
		}
		want.MulVec(denseOperator(p, len(truth)), mat.NewVecDense(len(truth), truth))
		mean := make([]float64, len(truth))
		for seed := range repeats {
			counts := observe(t, whole, how, rate, seed).Counts
			floats.AddScaled(mean[:len(counts)], 1.0/repeats, counts)
		}
		for k, got := range mean {
			sampletest.Near(t, fmt.Sprint(how, " count of degree ", k), got, want.AtVec(k), 7*math.Sqrt(want.AtVec(k)/repeats)+0.02)
		}
	}
}

func TestNaiveInvertsTheOperator(t *testing.T) {
	truth := []float64{5, 20, 30, 25, 10, 0, 10}
	for _, how := range designs[:4] {
		p := denseOperator(operatorFor(&Observed{Design: how, Rate: 0.4}), len(truth))
		var expected mat.VecDense
		expected.MulVec(p, mat.NewVecDense(len(truth), truth))
		o := &Observed{Design: how, Rate: 0.4, Population: 100, Counts: expected.RawVector().Data}
		if got := sampletest.Must(Naive{}.Fit(t.Context(), o, 0, run.Env{}))(t).Counts; !floats.EqualApprox(got, truth, 1e-8) {
			t.Errorf("%s: got %v", how, got)
		}
		if how != design.Incident {
			want := mat.Cond(p, 2)
			sampletest.Near(t, "condition number", operatorFor(o).conditioning(len(truth)-1).ConditionNumber, want, 1e-8*want)
		}
	}
}

func TestSmoothingMatchesDirectConvolution(t *testing.T) {
	counts := observe(t, sampletest.Generate(t, "er", 400, 60).Network, design.Ego, 0.3, 1).Counts
	got := smoothCounts(counts)
	for h := 2; h <= len(counts)/4+1; h++ {
		want := make([]float64, len(counts))
		for k := range want {
			norm := 0.0
			for j, count := range counts {
				weight := max(0, 1-float64((k-j)*(k-j))/float64(h*h))
				want[k], norm = want[k]+weight*count, norm+weight
			}
			want[k] /= norm
		}
		if floats.EqualApprox(got, want, 1e-9) {
			return
		}
	}
	t.Error("the result is no Epanechnikov smooth with a bandwidth above 1")
}

// The dense problem's optimality conditions: its gradient is level where N > 0, and no lower elsewhere.
func TestWLSSolvesTheDenseProblem(t *testing.T) {
	whole := sampletest.Generate(t, "er", 3000, 8).Network
	for _, how := range designs[:4] {
		const top, lambda = 30, 0.01
		o := observe(t, whole, how, 0.3, 1)
		counts := sampletest.Must(WLS{Lambda: lambda, MaxDegree: top}.Fit(t.Context(), o, 0, run.Env{}))(t).Counts
		system := sampletest.Must(newWLSSystem(t.Context(), o, operatorFor(o), top, coarseGap, run.Env{}))(t)
		p := denseOperator(operatorFor(o), top+1)
		var residual, gradient mat.VecDense
		residual.MulVec(p, mat.NewVecDense(top+1, counts))
		residual.SubVec(&residual, mat.NewVecDense(top+1, system.observed))
		residual.DivElemVec(&residual, mat.NewVecDense(top+1, system.variance))
		gradient.MulVec(p.T(), &residual)
		slopes := gradient.RawVector().Data
		for k := 1; k < top; k++ {
			floats.AddScaled(slopes[k-1:k+2], lambda*(counts[k-1]-2*counts[k]+counts[k+1]), []float64{1, -2, 1})
		}
		sampletest.Near(t, "total", floats.Sum(counts), 3000, 1e-6)
		for k, count := range counts {
			if count < 0 || count*(slopes[k]-slices.Min(slopes)) > 1e-4 {
				t.Errorf("%s: degree %d has count %v and slope %v", how, k, count, slopes[k]-slices.Min(slopes))
			}
		}
	}
}

func TestSUREMatchesFiniteDifferences(t *testing.T) {
	const lambda, step = 0.01, 1e-3
	for _, how := range []sample.Design{design.Snowball, design.Induced} {
		o := observe(t, sampletest.Generate(t, "er", 3000, 8).Network, how, 0.3, 1)
		system := sampletest.Must(newWLSSystem(t.Context(), o, operatorFor(o), 25, coarseGap, run.Env{}))(t)
		fitted := func() (*mat.VecDense, float64) {
			system.assemble(1)
			values, risk := system.solve(t.Context(), lambda)
			var mean mat.VecDense
			mean.MulVec(denseOperator(operatorFor(o), 26), mat.NewVecDense(26, system.counts(values)))
			return &mean, risk
		}
		base, risk := fitted()
		divergence := 0.0
		for k, y := range system.observed {
			risk -= base.AtVec(k) * (base.AtVec(k) - 2*y) / system.variance[k]
			system.observed[k] += step
			moved, _ := fitted()
			divergence, system.observed[k] = divergence+(moved.AtVec(k)-base.AtVec(k))/step, y
		}
		sampletest.Near(t, "divergence", risk/2, divergence, 0.12*divergence)
	}
}

func TestDefaultIsCloseAndCovers(t *testing.T) {
	limits := map[sample.Design]float64{design.Ego: 0.03, design.Snowball: 0.008, design.Induced: 0.09, design.Incident: 0.04, design.Walk: 0.03}
	for _, how := range designs {
		t.Run(how.Name(), func(t *testing.T) {
			t.Parallel()
			var distance, eigenvalueError, covered, cases float64
			for _, model := range []string{"distance", "dcsbm", "er"} {
				whole := sampletest.Generate(t, model, 3000, 12).Network
				counts := Histogram(whole.Graph)
				truth, eigenvalue := interval.NewDistribution(counts), eigenvalueOf(t, whole)
				for seed := range 10 {
					r := sampletest.Must(Estimate(t.Context(), observe(t, whole, how, 0.25, seed), Options{}, run.Env{}))(t)
					checkShape(t, r.Distribution, 3000)
					distance += r.KS(counts) / 30
					eigenvalueError += math.Abs(r.LargestEigenvalue.Value/eigenvalue-1) / 30
					for truth, estimate := range map[float64]interval.Estimate{truth.CDF[9]: r.Share(9), truth.Mean.Value: r.Mean,
						truth.SecondMoment.Value: r.SecondMoment, 1 / eigenvalue: r.EpidemicThreshold} {
						if cases++; estimate.Covers(truth) {
							covered++
						}
					}
				}
			}
			sampletest.Near(t, "mean K-S", distance, 0, limits[how])
			sampletest.Near(t, "mean error of the eigenvalue", eigenvalueError, 0, 0.12)
			sampletest.Near(t, "coverage", covered/cases, 0.95, 0.08)
		})
	}
}

func checkShape(t *testing.T, d *Distribution, population float64) {
	t.Helper()
	sampletest.Near(t, "total", floats.Sum(d.Counts), population, 1e-6*population)
	for k, count := range d.Counts {
		share := d.Share(k)
		if !(count >= 0) || d.Low != nil && !(share.Low >= 0 && share.Low <= share.Value+1e-9 && share.Value <= share.High+1e-9 && share.High <= 1+1e-9) {
			t.Fatalf("degree %d has count %v and CDF %+v", k, count, share)
		}
	}
}

func TestRateOneIsExact(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 300, 3).Network
	eigenvalue := eigenvalueOf(t, whole)
	for _, how := range append(designs[:4:4], design.Whole) {
		for _, method := range Methods()[:4] { // the others are for referrals
			r := sampletest.Must(Estimate(t.Context(), observe(t, whole, how, 1, 0), Options{Method: method}, run.Env{}))(t)
			if !slices.Equal(r.Counts, Histogram(whole.Graph)) || r.Mean.Low != r.Mean.High || math.Abs(r.LargestEigenvalue.Low-eigenvalue) > 1e-6 || r.LargestEigenvalue.Low != r.LargestEigenvalue.High {
				t.Errorf("%s, %s: got %+v", how, method.Name(), r)
			}
		}
	}
}

func TestAwkwardSamplesGiveSoundAnswers(t *testing.T) {
	for name, whole := range map[string]graph.Network{
		"one tie":  sampletest.Rule(40, func(_, v int) bool { return v == 1 }),
		"star":     sampletest.Rule(40, func(u, _ int) bool { return u == 0 }),
		"complete": sampletest.Rule(40, func(_, _ int) bool { return true }),
		"ring":     sampletest.Rule(40, func(u, v int) bool { return v-u == 1 || v-u == 39 }),
		"tiny":     sampletest.Rule(3, func(u, _ int) bool { return u == 0 }),
	} {
		for i := range 45 {
			how, rate := designs[i%5], []float64{0.03, 0.5, 0.97}[i%3]
			s, err := design.Draw(whole, how, rate, run.Env{Seed: uint64(i)})
			if err != nil || s.Graph.Ties() == 0 {
				continue // the rate draws nothing
			}
			t.Run(fmt.Sprint(name, " ", how, " ", rate), func(t *testing.T) {
				o := sampletest.Must(Observe(s))(t)
				inputs := []*Observed{o}
				if counted, err := FromCounts(o.Counts, how, o.Rate, o.Population); err == nil {
					inputs = append(inputs, counted)
				}
				for _, o := range inputs {
					for _, method := range []Method{Auto{}, WLS{}} {
						r := sampletest.Must(Estimate(t.Context(), o, Options{Method: method}, run.Env{}))(t)
						checkShape(t, r.Distribution, float64(o.Population))
						for _, e := range []interval.Estimate{r.Mean, r.SecondMoment, r.LargestEigenvalue} {
							if math.IsInf(e.High, 0) || e.Low > e.Value*(1+1e-9) || e.High < e.Value*(1-1e-9) || math.IsNaN(e.Value+e.High) && e.Note == "" {
								t.Errorf("%s: got %+v", method.Name(), e)
							}
						}
					}
				}
			})
		}
	}
}

func TestHubOfDegree100000(t *testing.T) {
	for _, how := range []sample.Design{design.Ego, design.Incident} {
		counts, hub := make([]float64, 100001), map[sample.Design]int{design.Ego: 100000, design.Incident: 20000}[how]
		copy(counts, []float64{0, 40000, 9000, 3000, 1000, 400, 100})
		counts[hub] = 1
		o := sampletest.Must(FromCounts(counts, how, 0.2, 267505))(t)
		d := sampletest.Must(Auto{}.Fit(t.Context(), o, 0.95, run.Env{}))(t)
		checkShape(t, d, 267505)
		if above := (1 - d.CDF[95000]) * 267505; above < 0.9 || above > 6 {
			t.Errorf("%s: %v nodes are above degree 95,000", how, above)
		}
	}
}

func eigenvalueOf(t *testing.T, whole graph.Network) float64 {
	t.Helper()
	var symmetric mat.EigenSym
	if whole.Graph.Nodes() <= 300 && symmetric.Factorize(mat.NewSymDense(300, sampletest.Adjacency(whole.Graph).RawMatrix().Data), false) {
		return slices.Max(symmetric.Values(nil))
	}
	value, _, err := whole.Graph.Leading(t.Context(), 1)
	return sampletest.Must(value, err)(t)
}
