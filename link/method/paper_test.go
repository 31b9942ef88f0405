package method

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/linktest"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// At the low rate the egos' block is singular; the rates also take the two ways of solving.
func TestCURMatchesDenseReference(t *testing.T) {
	for _, rate := range []float64{0.15, 0.7} {
		s := sampletest.Draw(t, sampletest.Generate(t, "block", 200, 10).Network, design.Ego, rate, 1)
		want := denseSE(s, len(s.Sampled()))
		checkAgainst(t, CUR{}, s, want, 1e-4*mat.Max(want))
	}
}

func TestUSVTMatchesDenseReference(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "block", 300, 70).Network, design.Ego, 0.7, 1)
	var svd mat.SVD
	svd.Factorize(sampletest.Adjacency(s.Graph), mat.SVDNone)
	q := 1 - 90.0*89/(300*299)
	rank := slices.IndexFunc(svd.Values(nil), func(d float64) bool { return d < 2.01*math.Sqrt(300*q) })
	want, _ := truncate(sampletest.Adjacency(s.Graph), rank)
	want.Scale(1/q, want)
	if checkAgainst(t, USVT{}, s, want, 1e-3); rank < 2 {
		t.Errorf("only %d singular values pass, which tests little", rank)
	}
}

func TestNSMatchesDenseReference(t *testing.T) {
	const nodes = 120
	s := sampletest.Draw(t, sampletest.Generate(t, "distance", nodes, 20).Network, design.Ego, 0.4, 1)
	in, n := pickRows(sampletest.Adjacency(s.Graph), s.Sampled()), float64(len(s.Sampled()))
	var shared mat.Dense
	shared.Mul(in.T(), in)
	smooth := mat.NewDense(nodes, nodes, nil)
	for i := range nodes {
		distances := make([]float64, len(s.Sampled()))
		for a, ego := range s.Sampled() {
			for k := range nodes {
				if k != i && k != int(ego) {
					distances[a] = max(distances[a], math.Abs(shared.At(i, k)-shared.At(int(ego), k)))
				}
			}
		}
		quantile, near := slices.Sorted(slices.Values(distances))[int(math.Sqrt(math.Log(n)/n)*(n-1))], mat.NewVecDense(len(distances), nil)
		for a, distance := range distances {
			near.SetVec(a, indicator(distance <= quantile))
		}
		row := smooth.RowView(i).(*mat.VecDense)
		row.MulVec(in.T(), near)
		row.ScaleVec(0.5/mat.Sum(near), row)
	}
	var want mat.Dense
	want.Add(smooth, smooth.T())
	checkAgainst(t, NS{}, s, &want, 1e-6)
}

func TestMCFindsAKnownCompletion(t *testing.T) {
	whole := sampletest.Rule(150, func(u, v int) bool { return u%5 != v%5 })
	checkAgainst(t, MC{Steps: FullPath}, sampletest.Draw(t, whole, design.Ego, 0.7, 1), sampletest.Adjacency(whole.Graph), 0.03)
}

// planted returns a sample of a network with the given probabilities, and those as a matrix.
func planted(t *testing.T, nodes int, chance func(u, v int) float64) (*sample.Sample, *mat.Dense) {
	t.Helper()
	rng, chances := rand.New(rand.NewPCG(7, 8)), mat.NewDense(nodes, nodes, nil)
	chances.Apply(func(u, v int, _ float64) float64 { return chance(u, v) }, chances)
	return sampletest.Draw(t, sampletest.Rule(nodes, func(u, v int) bool { return rng.Float64() < chance(u, v) }), design.Ego, 0.6, 1), chances
}

func TestSBMRecoversPlantedBlocks(t *testing.T) {
	s, want := planted(t, 360, func(u, v int) float64 { return 0.05 + 0.15*float64(2+u%3)*indicator(u%3 == v%3) })
	if blocks := checkAgainst(t, SBM{}, s, want, 0.025).Info.Details.(map[string]int)["blocks"]; blocks != 3 {
		t.Errorf("found %d blocks", blocks)
	}
}

func TestRDPGRecoversPlantedParameters(t *testing.T) {
	rng, effects := rand.New(rand.NewPCG(3, 4)), make([][3]float64, 300)
	for v := range effects {
		effects[v] = [3]float64{-0.5 + 0.3*rng.NormFloat64(), 0.7 * rng.NormFloat64(), 0.7 * rng.NormFloat64()}
	}
	s, want := planted(t, 300, func(u, v int) float64 {
		return float64(normalCDF(float32(effects[u][0] + effects[v][0] + effects[u][1]*effects[v][1] + effects[u][2]*effects[v][2])))
	})
	model := linktest.Fit(t, RDPG{}, s)
	var miss, additiveMiss float64
	for _, l := range sampletest.Must(model.Top(t.Context(), 1<<30))(t) {
		miss += math.Abs(l.Score-want.At(int(l.U), int(l.V))) / float64(model.Listable())
	}
	p := model.Scorer.(posterior)
	for row, v := range p.Means.Nodes {
		additiveMiss += math.Abs(float64(p.States[0].Effects.Row(row)[0])-effects[v][0]) / float64(len(p.Means.Nodes))
	}
	sampletest.Near(t, "mean error of the probabilities", miss, 0, 0.06)
	sampletest.Near(t, "mean error of one draw of the additive effects", additiveMiss, 0, 0.2)
	if rank := model.Info.Details.(map[string]int)["rank"]; rank < 2 || model.Info.Stop != link.Converged {
		t.Errorf("rank %d, and the fit %s", rank, model.Info.Stop)
	}
}

func TestForestsLearnAndReportImportance(t *testing.T) {
	whole := sampletest.Generate(t, "block", 300, 50)
	s := sampletest.Draw(t, whole.Network, design.Ego, 0.7, 1)
	best := linktest.Rank(t, linktest.Fit(t, Oracle{}, s), whole.Network).AUC()
	for features, m := range map[int]Topo{41: {}, 42: {WithSE: true}} {
		model := linktest.Fit(t, m, s)
		if auc := linktest.Rank(t, model, whole.Network).AUC(); auc < 0.65 || auc > best+0.02 || len(model.Info.Details.(TopoDetails).Importance) != features {
			t.Errorf("%s: AUC %v against the oracle's %v, with %+v", m.Name(), auc, best, model.Info.Details)
		}
	}
}

func TestIterativeMethodsSayThatTimeRanOutAndStillDraw(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "block", 120, 12).Network, design.Ego, 0.5, 1)
	for _, m := range []link.Method{MC{TimeLimit: time.Nanosecond}, ERGM{TimeLimit: time.Nanosecond}, RDPG{TimeLimit: time.Nanosecond}} {
		model := linktest.Fit(t, m, s)
		drawn := sampletest.Must(sampletest.Must(impute.New(t.Context(), s, model, run.Env{}))(t).Draw(t.Context(), 0))(t)
		if model.Info.Stop != link.OutOfTime || !slices.Equal(slices.Collect(drawn.Filter(s.Observed).All()), slices.Collect(s.Graph.All())) {
			t.Errorf("%s: the fit %s, or a draw changed an observed pair", m.Name(), model.Info.Stop)
		}
	}
}
