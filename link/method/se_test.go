package method

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/link/linktest"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// truncate returns the best approximation of a of the given rank, and its pseudo-inverse.
func truncate(a mat.Matrix, rank int) (approximation, inverse *mat.Dense) {
	var svd mat.SVD
	var u, v mat.Dense
	svd.Factorize(a, mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	rows, cols := a.Dims()
	approximation, inverse = mat.NewDense(rows, cols, nil), mat.NewDense(cols, rows, nil)
	for k, d := range svd.Values(nil) {
		if k < rank && d > 1e-9 {
			approximation.RankOne(approximation, d, u.ColView(k), v.ColView(k))
			inverse.RankOne(inverse, 1/d, v.ColView(k), u.ColView(k))
		}
	}
	return approximation, inverse
}

func pickRows(a mat.Matrix, rows []graph.Node) *mat.Dense {
	_, cols := a.Dims()
	picked := mat.NewDense(len(rows), cols, nil)
	picked.Apply(func(i, j int, _ float64) float64 { return a.At(int(rows[i]), j) }, picked)
	return picked
}

// denseSE follows equations 4 and 5 of Li et al. to the letter, in float64.
func denseSE(s *sample.Sample, rank int) *mat.Dense {
	in, _ := truncate(pickRows(sampletest.Adjacency(s.Graph), s.Sampled()), rank)
	_, inverse := truncate(pickRows(in.T(), s.Sampled()), rank)
	var x, p mat.Dense
	x.Add(inverse, inverse.T())
	x.Scale(0.5, &x)
	p.Product(in.T(), &x, in)
	return &p
}

func checkAgainst(t *testing.T, method link.Method, s *sample.Sample, want mat.Matrix, tolerance float64) *link.Model {
	t.Helper()
	model := sampletest.Must(link.Fit(t.Context(), method, s, run.Env{}))(t)
	worst := 0.0
	if err := model.All(t.Context(), func(links []link.Link) error {
		for _, l := range links {
			worst = max(worst, math.Abs(l.Score-want.At(int(l.U), int(l.V))))
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	sampletest.Near(t, "the largest error", worst, 0, tolerance)
	return model
}

func TestSEMatchesDenseReference(t *testing.T) {
	for _, model := range []string{"block", "distance", "dcsbm", "ba"} {
		s := sampletest.Draw(t, sampletest.Generate(t, model, 400, 20).Network, design.Ego, 0.3, 1)
		for _, rank := range []int{1, 5, 20} {
			checkAgainst(t, SE{Rank: rank}, s, denseSE(s, rank), 3e-4)
		}
	}
}

// Theorem 2.1: a complete multipartite graph is a noiseless matrix of low rank.
func TestSERecoversNoiselessMatrix(t *testing.T) {
	for name, part := range map[string]func(int) int{
		"unequal parts":            func(v int) int { return int(math.Sqrt(float64(v) / 12)) },
		"repeated singular values": func(v int) int { return v / 60 },
	} {
		t.Run(name, func(t *testing.T) {
			whole := sampletest.Rule(300, func(u, v int) bool { return part(u) != part(v) })
			var sampled []graph.Node
			for v := graph.Node(0); v < 300; v += 3 {
				sampled = append(sampled, v)
			}
			for _, rank := range []int{5, 12, 0} {
				model := checkAgainst(t, SE{Rank: rank}, design.Egos(whole, sampled), sampletest.Adjacency(whole.Graph), 1e-4)
				if got := model.Info.Details.(SEDetails).Rank; got != 5 {
					t.Errorf("asked for rank %d and got %d, want 5", rank, got)
				}
			}
		})
	}
}

// A component whose only ego is its centre is invisible in V₁; its inverse must not blow up.
func TestSEOnDisconnectedGraph(t *testing.T) {
	core := sampletest.Generate(t, "block", 200, 20).Graph
	whole := sampletest.Rule(400, func(u, v int) bool { return u == 200 || v < 200 && core.Has(graph.Node(u), graph.Node(v)) })
	sampled := []graph.Node{200}
	for v := graph.Node(0); v < 200; v += 2 {
		sampled = append(sampled, v)
	}
	s := design.Egos(whole, sampled)
	checkAgainst(t, SE{Rank: 6}, s, denseSE(s, 6), 3e-4)
}

func TestSEListsAcrossManyTiles(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "dcsbm", 1400, 6).Network, design.Ego, 0.15, 1)
	linktest.CheckLists(t, sampletest.Must(link.Fit(t.Context(), SE{Rank: 9}, s, run.Env{Workers: 3}))(t))
}

func TestEveryRankFromOneDecomposition(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "dcsbm", 300, 20).Network, design.Ego, 0.3, 1)
	rows := egos.NewRows(1, s)
	eigen := sampletest.Must(lowrank.Leading(t.Context(), lowrank.NewGram(1, rows.Namers),
		lowrank.Options{Rank: 12, Tolerance: 1e-6, Rand: run.Env{}.Rand("test", 0), Workers: 1}))(t)
	u, unsampled := eigen.Vectors(), s.Unsampled(s.Population())
	v1 := rows.RightVectors(1, s.Sampled(), u, eigen.Values)
	steps := rankSteps(kernel.Cross(1, u, v1), kernel.Cross(1, v1, v1), eigen.Values)
	pairs := []graph.Pair{{U: 0, V: 1}, {U: 7, V: 90}, {U: 150, V: 3}}
	for rank, scores := range scoresByRank(1, pairs, rows.RightVectors(1, unsampled, u, eigen.Values), steps) {
		want := denseSE(s, rank+1)
		for i, p := range pairs {
			sampletest.Near(t, "score", float64(scores[i])/2, want.At(int(unsampled[p.U]), int(unsampled[p.V])), 1e-4)
		}
	}
}

func TestTuningFindsPlantedRank(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	whole := sampletest.Rule(900, func(u, v int) bool { return rng.Float64() < 0.02+0.3*indicator(u%6 == v%6) })
	model := sampletest.Must(link.Fit(t.Context(), SE{}, sampletest.Draw(t, whole, design.Ego, 0.3, 1), run.Env{}))(t)
	tuning := model.Info.Details.(SEDetails).Tuning
	if len(tuning.Picks) != tuningRepeats || slices.Min(tuning.Picks) != 6 {
		t.Errorf("got %+v, want ranks from 6 up", tuning)
	}
}

func TestAUCCounterIsNearlyExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var ties, nonTies []float32
	var exact []float64
	draw := func(mean float64) float32 { return float32((rng.NormFloat64() + mean) * 1e-4 * float64(rng.IntN(3))) }
	for range 2000 {
		ties, nonTies = append(ties, draw(1)), append(nonTies, draw(0))
		exact = append(exact, float64(ties[len(ties)-1]))
	}
	ranking := accuracy.NewRanking(exact, 1)
	for _, score := range nonTies {
		ranking.AddNonTie(float64(score), 1)
	}
	sampletest.Near(t, "AUC", new(aucCounter).auc(ties, nonTies), ranking.AUC(), 1e-4)
}
