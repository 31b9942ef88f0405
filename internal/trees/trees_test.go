package trees

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/unsample/unsample/sample/sampletest"
)

// simulate draws rows under a logit, keeping one negative in four at four times the weight.
func simulate(rows int, logit func(x [3]float64) float64) (t *Table, logits []float64) {
	t = NewTable(3)
	for rng := rand.New(rand.NewPCG(1, 2)); t.Rows() < rows; {
		x := [3]float64{float64(rng.IntN(200)), float64(rng.IntN(200)), float64(rng.IntN(200))}
		if label := rng.Float64() < Sigmoid(logit(x)); label || rng.IntN(4) == 0 {
			for f, value := range x {
				t.Columns[f] = append(t.Columns[f], uint8(value))
			}
			t.Labels, t.Weights, logits = append(t.Labels, label), append(t.Weights, float32(4-3*side(label))), append(logits, logit(x))
		}
	}
	return t, logits
}

func flat() Linear { return Linear{Floors: make([]float32, 3), Slopes: make([]float32, 3)} }

func meanError(got []float32, want []float64) (sum float64) {
	for row, value := range got {
		sum += math.Abs(float64(value)-want[row]) / float64(len(got))
	}
	return sum
}

func TestRegressionRecoversALogit(t *testing.T) {
	table, want := simulate(30000, func(x [3]float64) float64 { return -3 + 0.02*x[0] - 0.01*x[1] })
	model := sampletest.Must(Regression{Prior: flat(), Ridge: 1}.Fit(t.Context(), table, 2))(t)
	sampletest.Near(t, "mean error", meanError(table.Apply(model), want), 0, 0.04)
	model = sampletest.Must(Regression{Prior: flat(), Ridge: 1, Rising: []bool{true, true, true}}.Fit(t.Context(), table, 2))(t)
	sampletest.Near(t, "a slope that may not fall", float64(model.Slopes[1]), 0, 1e-7)
}

func TestBoostingLearnsAnInteractionAndKeepsMonotone(t *testing.T) {
	table, want := simulate(30000, func(x [3]float64) float64 { return -3 + 3*float64(side(x[0] > 120 && x[1] < 70)) })
	options := Boosting{Trees: 80, Leaves: 4, Rate: 0.2, Ridge: 5, LeastCurvature: 5, Features: 3}
	model := sampletest.Must(options.Fit(t.Context(), table, flat(), rand.New(rand.NewPCG(1, 1))))(t)
	sampletest.Near(t, "mean error", meanError(table.Apply(model), want), 0, 0.15)

	options.Rising, options.Leaves = []bool{false, false, true}, 16
	model = sampletest.Must(options.Fit(t.Context(), table, flat(), rand.New(rand.NewPCG(1, 1))))(t)
	before := table.Apply(model)
	for row := range table.Columns[2] {
		table.Columns[2][row] += 30
	}
	for row, after := range table.Apply(model) {
		if after < before[row]-1e-5 {
			t.Fatalf("raising a rising feature lowered row %d from %v to %v", row, before[row], after)
		}
	}
}

func TestThinnedTableStandsForTheWhole(t *testing.T) {
	table, want := simulate(60000, func(x [3]float64) float64 { return -6 + 0.03*x[0] - 0.01*x[1] })
	rng := rand.New(rand.NewPCG(1, 1))
	thinning := sampletest.Must(NewThinning(t.Context(), table, Regression{Prior: flat(), Ridge: 1}, 0.3, rng))(t)
	thinned := thinning.Draw(func(int) bool { return true }, rng)
	sampletest.Near(t, "share of the rows", float64(thinned.Rows())/float64(table.Rows()), 0.3, 0.02)
	var totals [2][2]float64
	for i, rows := range []*Table{table, thinned} {
		for row, weight := range rows.Weights {
			totals[i][side(rows.Labels[row])] += float64(weight)
		}
	}
	sampletest.Near(t, "weight of the negative rows", totals[1][0]/totals[0][0], 1, 0.05)
	sampletest.Near(t, "weight of the positive rows", totals[1][1]/totals[0][1], 1, 0.02)
	model := sampletest.Must(thinning.Regression.Fit(t.Context(), thinned, 2))(t)
	whole := sampletest.Must(Regression{Prior: flat(), Ridge: 1}.Fit(t.Context(), table, 2))(t)
	sampletest.Near(t, "mean error", meanError(table.Apply(model), want), meanError(table.Apply(whole), want), 0.03)
}
