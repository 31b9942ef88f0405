package estimate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// clustered is a geometric graph, in which most wedges close.
func clustered(nodes int, degree float64) graph.Network {
	rng, x, y := rand.New(rand.NewPCG(5, 6)), make([]float64, nodes), make([]float64, nodes)
	for v := range x {
		x[v], y[v] = rng.Float64(), rng.Float64()
	}
	radius := math.Sqrt(degree / float64(nodes) / math.Pi / 0.8)
	return sampletest.Rule(nodes, func(u, v int) bool { return math.Hypot(x[u]-x[v], y[u]-y[v]) < radius && rng.Float64() < 0.8 })
}

func imputer(t *testing.T, s *sample.Sample, workers int) *Imputer {
	t.Helper()
	env := run.Env{Workers: workers}
	return sampletest.Must(NewImputer(t.Context(), sampletest.Must(link.Fit(t.Context(), method.Auto{}, s, env))(t), env))(t)
}

func TestReadingsAreUnbiased(t *testing.T) {
	g := sampletest.Generate(t, "dcsbm", 200, 14).Graph
	truth, c := sampletest.Must(g.Stats(t.Context(), 1))(t), chances{50, 200}
	const batches = 30
	means := make([]float64, 8)
	for batch := range batches {
		egos, masks := make([][]graph.Node, 64), make([]uint64, 200)
		for i := range egos {
			egos[i] = design.Choose(run.Env{}.Rand("egos", 64*batch+i), 200, 50)
			for _, ego := range egos[i] {
				masks[ego] |= 1 << i
			}
		}
		_, byBit, err := countTriangles(t.Context(), g, masks, 2)
		if err != nil {
			t.Fatal(err)
		}
		for i := range egos {
			s := design.Egos(graph.Numbered(g), egos[i]) // the reading must need no hidden tie
			r := read(s.Graph, s.Sampled(), s.IsSampled)
			for k, ratio := range []float64{r.ties / truth.Ties, r.tiesByDegree / truth.Ties, r.tiesAmongEgos / truth.Ties, r.wedges / g.Wedges(), r.wedgesAtEgos / g.Wedges(),
				r.wedgesOfTwo / g.Wedges(), byBit[i][0] / c.oneOfThree() / truth.Triangles, byBit[i][1] / c.twoOfThree() / truth.Triangles} {
				means[k] += ratio / (64 * batches)
			}
		}
	}
	for _, mean := range means {
		sampletest.Near(t, "mean estimate over the truth", mean, 1, 0.025)
	}
}

func TestPlugInMatchesDenseAlgebra(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "block", 150, 20).Network, design.Ego, 0.3, 1)
	model := sampletest.Must(link.Fit(t.Context(), method.SE{Rank: 4}, s, run.Env{}))(t)
	p := sampletest.Adjacency(s.Graph)
	for _, l := range sampletest.Must(model.Top(t.Context(), 1<<30))(t) {
		p.Set(int(l.U), int(l.V), clip(l.Score))
		p.Set(int(l.V), int(l.U), clip(l.Score))
	}
	var square, cube, vectors mat.Dense
	square.Mul(p, p)
	cube.Mul(&square, p)
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(150, p.RawMatrix().Data), true)
	eigen.VectorsTo(&vectors)
	leading := mat.Col(nil, 149, &vectors)
	for v := range leading {
		leading[v] = math.Abs(leading[v])
	}
	got := sampletest.Must(PlugIn(t.Context(), model, run.Env{}))(t)
	sampletest.Near(t, "density", got.Density.Value, mat.Sum(p)/(150*149), 1e-7)
	sampletest.Near(t, "clustering", got.Clustering.Value, mat.Trace(&cube)/(mat.Sum(&square)-mat.Trace(&square)), 1e-6)
	sampletest.Near(t, "eigencentralization", got.Eigencentralization.Value, graph.Centralization(leading, 150), 1e-6)
}

func TestIntervalsCoverUnderEveryDesign(t *testing.T) {
	whole := clustered(300, 12)
	truth := sampletest.Must(whole.Graph.Stats(t.Context(), 1))(t)
	for _, how := range []sample.Design{design.Ego, design.Snowball, design.Induced, design.Incident} {
		t.Run(how.Name(), func(t *testing.T) {
			t.Parallel()
			const repeats = 16
			var covered, cases, clustering float64
			for seed := range repeats {
				rate := map[bool]float64{false: 0.35, true: 0.1}[how == design.Snowball]
				stats := sampletest.Must(Statistics(t.Context(), sampletest.Draw(t, whole, how, rate, seed), method.Auto{}, 0, run.Env{}))(t)
				clustering += stats.Clustering.Value / repeats
				for i, named := range stats.List() {
					// This graph's eigenvector sits on one small clump, which a sample seldom shows.
					if !math.IsNaN(named.Low) && named.Name != "eigencentralization" {
						if cases++; named.Covers(Values(truth)[i]) {
							covered++
						}
					}
				}
			}
			sampletest.Near(t, "coverage", covered/cases, 0.95, 0.1)
			sampletest.Near(t, "mean clustering", clustering, truth.Clustering, 0.06*truth.Clustering)
		})
	}
}

func checkKeepsObserved(t *testing.T, s *sample.Sample, g *graph.Graph) {
	t.Helper()
	if !slices.Equal(slices.Collect(g.Filter(s.Observed).All()), slices.Collect(s.Graph.All())) {
		t.Error("a draw changed an observed pair")
	}
}

// The larger network is drawn from a shortlist and a configuration model.
func TestDrawsKeepObservedPairsAndRestoreTriangles(t *testing.T) {
	for _, nodes := range []int{600, 7500} {
		whole := clustered(nodes, 10)
		s := sampletest.Draw(t, whole, design.Ego, 0.3, 1)
		im, truth := imputer(t, s, 2), sampletest.Must(whole.Graph.Stats(t.Context(), 1))(t)
		if im.pool.partial != (nodes > 1000) {
			t.Fatalf("%d nodes: partial is %v", nodes, im.pool.partial)
		}
		var ties, clustering float64
		for i := range 4 {
			g := sampletest.Must(im.Draw(t.Context(), i))(t)
			checkKeepsObserved(t, s, g)
			drawn := sampletest.Must(g.Stats(t.Context(), 1))(t)
			ties, clustering = ties+drawn.Ties/4, clustering+drawn.Clustering/4
		}
		sampletest.Near(t, "ties", ties, truth.Ties, 0.06*truth.Ties)
		sampletest.Near(t, "clustering", clustering, truth.Clustering, 0.08*truth.Clustering)
		one, other := sampletest.Must(im.Draw(t.Context(), 0))(t), sampletest.Must(imputer(t, s, 1).Draw(t.Context(), 0))(t)
		if !slices.Equal(slices.Collect(one.All()), slices.Collect(other.All())) {
			t.Error("a draw depends on the workers")
		}
	}
}

func TestClosingTrianglesDoesNotSpreadTheDegrees(t *testing.T) {
	whole, ratio := clustered(600, 10), 0.0
	spread := func(g *graph.Graph) float64 { return stat.StdDev(g.Degrees(), nil) }
	for seed := range 6 {
		im := imputer(t, sampletest.Draw(t, whole, design.Ego, 0.3, seed), 2)
		ratio += spread(sampletest.Must(im.Draw(t.Context(), 0))(t)) / spread(whole.Graph) / 6
	}
	sampletest.Near(t, "spread of the degrees over the true one", ratio, 1, 0.06)
}

func TestRelativeMedianHasTheLeastRelativeError(t *testing.T) {
	// For a log-normal of spread s the best value is e^(−s²).
	var draws []float64
	for i := range 2000 {
		draws = append(draws, distuv.LogNormal{Sigma: 0.5}.Quantile((float64(i)+0.5)/2000))
	}
	sampletest.Near(t, "centre", relativeMedian(draws), math.Exp(-0.25), 0.015)
}

func TestNodeIntervalsCover(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 500, 12).Network
	s := sampletest.Draw(t, whole, design.Ego, 0.3, 1)
	got, truth := sampletest.Must(imputer(t, s, 2).Nodes(t.Context(), 40, 0))(t), sampletest.Must(ExactNodes(t.Context(), whole.Graph, 1))(t)
	for measure := range measures {
		var covered, cases float64
		for v := range graph.Node(500) {
			if want := truth.Of(v, measure); s.IsSampled(v) && measure == Degree && got.Of(v, measure) != want {
				t.Fatalf("an ego's degree is %v, want %v", got.Of(v, measure), want)
			} else if want.Defined() && !s.IsSampled(v) {
				if cases++; got.Of(v, measure).Covers(want.Value) {
					covered++
				}
			}
		}
		sampletest.Near(t, "coverage", covered/cases, 0.95, 0.06)
	}
}

func TestMixingMatrixIsUnbiasedAndCovers(t *testing.T) {
	whole := sampletest.Generate(t, "block", 400, 16).Network
	truth := sampletest.Must(MixingMatrix(sampletest.Draw(t, whole, design.Whole, 1, 0), "BLOCK", 0))(t)
	total := 0.0
	for i, row := range truth.Ties {
		for _, cell := range row[i:] {
			total += cell.Value
		}
	}
	sampletest.Near(t, "all ties", total, float64(whole.Graph.Ties()), 0)
	for _, how := range []sample.Design{design.Ego, design.Induced, design.Incident} {
		var ratio, covered float64
		for seed := range 200 {
			got, i, j := sampletest.Must(MixingMatrix(sampletest.Draw(t, whole, how, 0.4, seed), "block", 0))(t), seed%5, seed/5%5
			if ratio += got.Ties[i][j].Value / truth.Ties[i][j].Value / 200; got.Ties[i][j].Covers(truth.Ties[i][j].Value) {
				covered++
			}
		}
		sampletest.Near(t, how.Name()+" estimate over the truth", ratio, 1, 0.04)
		sampletest.Near(t, how.Name()+" coverage", covered/200, 0.95, 0.05)
	}
}

func TestAwkwardSamplesGiveNumbersOrReasons(t *testing.T) {
	for name, whole := range map[string]graph.Network{
		"empty":    sampletest.Rule(12, func(_, _ int) bool { return false }),
		"matching": sampletest.Rule(12, func(u, v int) bool { return u/2 == v/2 }),
		"star":     sampletest.Rule(12, func(u, _ int) bool { return u == 0 }),
		"complete": sampletest.Rule(12, func(_, _ int) bool { return true }),
	} {
		for i := range 60 {
			s, err := design.Draw(whole, design.Table()[i%6], []float64{0.1, 0.17, 0.5, 0.83, 0.92}[i%5], run.Env{Seed: uint64(i)})
			if err != nil {
				continue // there is no tie to walk on
			}
			for _, named := range sampletest.Must(Statistics(t.Context(), s, method.Auto{}, 0, run.Env{}))(t).List() {
				ordered := !(named.Low > named.Value+1e-9 || named.High < named.Value-1e-9)
				if !ordered || math.IsInf(named.High, 0) || math.IsNaN(named.Value+named.Low+named.High) && named.Note == "" {
					t.Errorf("%s, %s, %d sampled: %s is %#v", name, s.Design(), len(s.Sampled()), named.Name, *named.Estimate)
				}
				if name == "matching" && named.Name == "clustering" && named.Defined() {
					t.Errorf("%s: clustering without wedges is %v", s.Design(), named.Value)
				}
			}
		}
	}
}
