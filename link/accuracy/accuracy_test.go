package accuracy_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func rankingOf(ties, nonTies []float64) *accuracy.Ranking {
	r := accuracy.NewRanking(ties, 1)
	for _, score := range nonTies {
		r.AddNonTie(score, 1)
	}
	return r
}

func countAbove(scores []float64, level float64) (above, equal float64) {
	for _, score := range scores {
		if score > level {
			above++
		} else if score == level {
			equal++
		}
	}
	return above, equal
}

func TestMeasuresMatchTheirDefinitions(t *testing.T) {
	scores := rapid.SliceOfN(rapid.Map(rapid.IntRange(-4, 4), func(i int) float64 { return float64(i) }), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		ties, nonTies := scores.Draw(t, "ties"), scores.Draw(t, "non-ties")
		k := rapid.IntRange(1, len(ties)+len(nonTies)).Draw(t, "k")
		var auc, precision, atK float64
		for _, score := range ties {
			tiesAbove, tiesEqual := countAbove(ties, score)
			above, equal := countAbove(nonTies, score)
			auc += (1 - (above+equal/2)/float64(len(nonTies))) / float64(len(ties))
			precision += (tiesAbove + tiesEqual) / (tiesAbove + tiesEqual + above + equal) / float64(len(ties))
			atK += min(1, max(0, (float64(k)-tiesAbove-above)/(tiesEqual+equal))) / float64(k)
		}
		got := rankingOf(ties, nonTies).Measures(k)
		if math.Abs(got.AUC-auc)+math.Abs(got.AveragePrecision-precision)+math.Abs(got.PrecisionAtK-atK) > 1e-9 {
			t.Fatalf("got %+v, want %v, %v and %v", got, auc, precision, atK)
		}
	})
}

func TestCurveThroughEqualScores(t *testing.T) {
	want := []accuracy.CurvePoint{{0.25, 0, 1}, {0.5, 0.4, 0.5}, {0.75, 0.6, 0.5}, {1, 0.8, 0.5}}
	got := rankingOf([]float64{9, 5, 5, 5}, []float64{7, 5, 5, 5, 1}).Curve(4)
	for i, point := range want {
		sampletest.Near(t, "recall", got[i].Recall, point.Recall, 1e-12)
		sampletest.Near(t, "false positive rate", got[i].FalsePositiveRate, point.FalsePositiveRate, 1e-12)
		sampletest.Near(t, "precision", got[i].Precision, point.Precision, 1e-12)
	}
}

func TestRankInFullAndFromASubsample(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 1500, 20).Network
	s := sampletest.Draw(t, whole, design.Ego, 0.3, 1)
	for _, h := range []*sample.Holdout{s.Against(whole.Graph), s.Hide(s.Sampled()[:200])} {
		model := sampletest.Must(link.Fit(t.Context(), method.SE{Rank: 10}, h.Train, run.Env{}))(t)
		var scores [2][]float64
		if err := model.All(t.Context(), func(links []link.Link) error {
			for _, l := range links {
				if h.IsProbe(l.U) || h.IsProbe(l.V) {
					kind := map[bool]int{true: 0, false: 1}[whole.Graph.Has(l.U, l.V)]
					scores[kind] = append(scores[kind], l.Score)
				}
			}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		want := rankingOf(scores[0], scores[1]).Measures(100)
		full, exact, err := accuracy.Rank(t.Context(), model.Scorer, h, 0, run.Env{})
		if err != nil || !exact || full.Measures(100) != want {
			t.Fatalf("got %+v (error %v), want %+v", full.Measures(100), err, want)
		}
		drawn, exact, err := accuracy.Rank(t.Context(), model.Scorer, h, int(h.Pairs()-1), run.Env{})
		if err != nil || exact {
			t.Fatalf("exact is %v, error %v", exact, err)
		}
		got := drawn.Measures(100)
		sampletest.Near(t, "AUC", got.AUC, want.AUC, 0.01)
		sampletest.Near(t, "average precision", got.AveragePrecision, want.AveragePrecision, 0.06*want.AveragePrecision)
		sampletest.Near(t, "base rate", got.BaseRate, want.BaseRate, 0.03*want.BaseRate)
	}
}
