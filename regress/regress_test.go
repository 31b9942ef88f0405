package regress_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/regress"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

// coinFlips completes an ego sample of a random graph from the true model, so that what is tested is the regression.
type coinFlips struct {
	samples []*sample.Sample
	env     run.Env
	// ownDensity has each group's density estimated from its own sample, where else it is known.
	ownDensity bool
}

const meanDegree = 6

func flipCoins(survey *sample.Survey, env run.Env) regress.Completer {
	return coinFlips{samples: survey.Samples, env: env}
}

func randomTies(nodes int, degree float64, rng *rand.Rand) []graph.Pair {
	all := slices.Collect(sampletest.Rule(nodes, func(int, int) bool { return true }).All())
	return statistic.Percolate(nil, all, degree/float64(nodes-1), rng)
}

func (c coinFlips) Samples(context.Context) ([]*sample.Sample, error) { return c.samples, nil }

func (c coinFlips) Draws(_ context.Context, lo, hi int, visit func(int, []graph.Network) error) error {
	for d := lo; d < hi; d++ {
		var groups []graph.Network
		for g, s := range c.samples {
			rng, degree := c.env.ForGroup(g).Rand("ties", d), float64(meanDegree)
			if c.ownDensity {
				seen, n := float64(s.Ties()), s.Population()
				pairs := s.Dyads().Count(n) - s.Dyads().Without(n, s.Sampled())
				degree = (seen + math.Sqrt(seen)*rng.NormFloat64()) / pairs * float64(n-1)
			}
			ties := randomTies(s.Population(), max(degree, 0.1), rng)
			ties = slices.DeleteFunc(ties, func(p graph.Pair) bool { return s.Observed(p.U, p.V) })
			groups = append(groups, s.WithTies(1, ties, slices.Collect(s.All())))
		}
		if err := visit(d, groups); err != nil {
			return err
		}
	}
	return nil
}

func column(name string, values []float64) graph.Attribute {
	a := graph.Attribute{Name: name, Numbers: slices.Compact(slices.Sorted(slices.Values(values)))}
	for _, x := range a.Numbers {
		a.Levels = append(a.Levels, fmt.Sprint(x))
	}
	for _, x := range values {
		a.Codes = append(a.Codes, int32(slices.Index(a.Numbers, x))) // NaN is Missing
	}
	return a
}

func normals(n int, rng *rand.Rand) (values []float64) {
	for range n {
		values = append(values, rng.NormFloat64())
	}
	return values
}

// village returns a random graph whose y is 2x + degree/2 + peers × peer_mean(y) + noise.
func village(nodes int, peers float64, rng *rand.Rand) graph.Network {
	n := graph.Numbered(graph.New(nodes, randomTies(nodes, meanDegree, rng)))
	x, own := normals(nodes, rng), normals(nodes, rng)
	floats.AddScaled(own, 2, x)
	floats.AddScaled(own, 0.5, n.Graph.Degrees())
	y := slices.Clone(own)
	for range 40 {
		floats.AddScaledTo(y, own, peers, statistic.NewSubject(n, run.Env{}).PeerMeans(y))
	}
	n.Attributes = []graph.Attribute{column("x", x), column("y", y), column("copy", y)}
	return n
}

func fit(t *testing.T, m regress.Model, rate float64, seed uint64, wholes ...graph.Network) (*regress.Result, error) {
	var samples []*sample.Sample
	for g, whole := range wholes {
		samples = append(samples, sampletest.Draw(t, whole, design.Ego, rate, int(seed)+g))
	}
	return regress.Fit(t.Context(), sample.NewSurvey(samples...), m, flipCoins, 0.95, run.Env{Seed: seed})
}

func read(t *testing.T, n graph.Network, name string) []float64 {
	return sampletest.Must(statistic.Column{Attribute: name}.Read(n, n.Graph.Nodes()))(t)
}

// denseFit returns least squares and its CR2 standard errors, from the whole hat matrix.
func denseFit(t *testing.T, x *mat.Dense, y []float64, clusterSize int) (coefficients, errors []float64) {
	rows, columns := x.Dims()
	var gram, solver, hat mat.Dense
	var beta, residuals mat.VecDense
	gram.Mul(x.T(), x)
	if err := solver.Solve(&gram, x.T()); err != nil {
		t.Fatal(err)
	}
	hat.Mul(x, &solver)
	beta.MulVec(&solver, mat.NewVecDense(rows, y))
	residuals.MulVec(x, &beta)
	residuals.SubVec(mat.NewVecDense(rows, y), &residuals)
	errors = make([]float64, columns)
	for lo := 0; lo < rows; lo += clusterSize {
		var svd mat.SVD
		var vectors, score mat.Dense
		svd.Factorize(hat.Slice(lo, lo+clusterSize, lo, lo+clusterSize), mat.SVDFull)
		svd.UTo(&vectors)
		roots := mat.NewDiagDense(clusterSize, nil)
		for i, leverage := range svd.Values(nil) {
			if leverage < 1-1e-9 {
				roots.SetDiag(i, 1/math.Sqrt(1-leverage))
			}
		}
		score.Product(solver.Slice(0, columns, lo, lo+clusterSize), &vectors, roots, vectors.T(),
			residuals.SliceVec(lo, lo+clusterSize))
		for j := range errors {
			errors[j] = math.Hypot(errors[j], score.At(j, 0))
		}
	}
	return beta.RawVector().Data, errors
}

func TestACensusGivesLeastSquares(t *testing.T) {
	const nodes = 25
	for groups, clusterSize := range map[int]int{1: 1, 6: nodes} {
		rng := run.Env{}.Rand("census", groups)
		var wholes []graph.Network
		var y []float64
		x := mat.NewDense(groups*nodes, 2+groups, nil)
		for g := range groups {
			n := village(nodes, 0, rng)
			wholes, y = append(wholes, n), append(y, read(t, n, "y")...)
			for v, value := range read(t, n, "x") {
				copy(x.RawRowView(g*nodes+v), []float64{value, float64(n.Graph.Degree(graph.Node(v)))})
				x.Set(g*nodes+v, 2+g, 1)
			}
		}
		r := sampletest.Must(fit(t, regress.Model{Formula: "y ~ x + degree"}, 1, 0, wholes...))(t)
		coefficients, errors := denseFit(t, x, y, clusterSize)
		for j, term := range []string{"x", "degree"} {
			sampletest.Near(t, term, r.Get(term).Value, coefficients[j], 1e-10)
			sampletest.Near(t, "its naive value", r.Get(term).Naive.Value, coefficients[j], 1e-10)
			sampletest.Near(t, "its standard error", r.Get(term).StandardError, errors[j], 1e-10)
		}
	}
}

// Five draws are few enough that their noise would take a fifth off a coefficient.
func TestCoefficientsKeepTheirSizeAndAreCovered(t *testing.T) {
	const repeats = 60
	for _, c := range []struct {
		formula, term string
		peers, want   float64
		// knownBias is a miss that docs/figures/regression.md reports.
		knownBias float64
	}{
		{"y ~ x + degree", "degree", 0, 0.5, 0},
		{"y ~ x + degree + peer_mean(y)", "peer_mean(y)", 0.5, 0.5, 0.025},
		{"y ~ x + degree + peer_mean(y)", "peer_mean(y)", 0, 0, 0},
	} {
		var values, naive []float64
		covered := 0
		for seed := range uint64(repeats) {
			whole := village(200, c.peers, run.Env{Seed: seed}.Rand("village", 0))
			got := sampletest.Must(fit(t, regress.Model{Formula: c.formula, Draws: 5}, 0.3, seed, whole))(t).Get(c.term)
			if values, naive = append(values, got.Value), append(naive, got.Naive.Value); got.Covers(c.want) {
				covered++
			}
		}
		mean, spread := stat.MeanStdDev(values, nil)
		sampletest.Near(t, c.term, mean, c.want, c.knownBias+3*spread/math.Sqrt(repeats))
		if covered < 0.85*repeats || c.want != 0 && stat.Mean(naive, nil) > 0.8*c.want {
			t.Errorf("%s: %d of %d intervals cover, and the naive mean is %v", c.term, covered, repeats, stat.Mean(naive, nil))
		}
	}
}

// Each group's estimate has an error that, left alone, would take about a fifth off the coefficient.
func TestATermOfGroupsKeepsItsSize(t *testing.T) {
	const groups, nodes, repeats = 60, 24, 12
	ownDensity := func(survey *sample.Survey, env run.Env) regress.Completer {
		return coinFlips{survey.Samples, env, true}
	}
	var values []float64
	for seed := range repeats {
		env := run.Env{Seed: uint64(seed)}
		rng := env.Rand("villages", 0)
		var samples []*sample.Sample
		var y []float64
		for range groups {
			whole := graph.Numbered(graph.New(nodes, randomTies(nodes, 4+4*rng.Float64(), rng)))
			samples = append(samples, design.Egos(whole, design.Choose(rng, nodes, nodes/4)))
			y = append(y, 2*float64(whole.Ties())/nodes)
		}
		model := regress.Model{Formula: "y ~ mean_degree", ByGroup: []graph.Attribute{column("y", y)}, Draws: 6}
		r := sampletest.Must(regress.Fit(t.Context(), sample.NewSurvey(samples...), model, ownDensity, 0.95, env))(t)
		values = append(values, r.Get("mean_degree").Value)
	}
	sampletest.Near(t, "the coefficient", stat.Mean(values, nil), 1, 0.1)
}

func TestModelsSeeOnlyTheRightSide(t *testing.T) {
	whole := village(40, 0, run.Env{}.Rand("village", 0))
	for _, c := range []struct {
		model regress.Model
		want  string
	}{
		{regress.Model{Formula: "y ~ degree"}, ""},
		{regress.Model{Formula: "y ~ peer_mean(x) + peer_mean(y)"}, "x"},
		{regress.Model{Formula: "Y ~ degree", Attributes: []string{"y", "x"}}, "x"},
		{regress.Model{Formula: "y ~ z + degree", ByNode: [][]graph.Attribute{{column("z", read(t, whole, "x"))}}}, "z"},
	} {
		var seen []string
		spy := func(survey *sample.Survey, env run.Env) regress.Completer {
			for _, a := range survey.Samples[0].ModelAttributes() {
				seen = append(seen, a.Name)
			}
			return flipCoins(survey, env)
		}
		survey := sample.NewSurvey(sampletest.Draw(t, whole, design.Ego, 0.5, 0))
		sampletest.Must(regress.Fit(t.Context(), survey, c.model, spy, 0.95, run.Env{}))(t)
		if got := strings.Join(seen, " "); got != c.want {
			t.Errorf("for %s the models may use %q, want %q", c.model.Formula, got, c.want)
		}
	}
}
