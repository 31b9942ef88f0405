package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
)

func init() {
	studies["regression"] = study{"a regression on degree and centrality: observed network against completed ones", regressionStudy}
}

// regressors returns a column of ones, the degrees and the centralities.
func (l *lab) regressors(g *graph.Graph) *mat.Dense {
	_, centrality, err := g.Leading(l.ctx, 1)
	check(err)
	x := mat.NewDense(g.Nodes(), 3, nil)
	for v, degree := range g.Degrees() {
		x.SetRow(v, []float64{1, degree, centrality[v]})
	}
	return x
}

// leastSquares returns the coefficients and their heteroskedasticity-robust (HC1) variances.
func leastSquares(x *mat.Dense, y *mat.VecDense) (coefficients, variances []float64) {
	n, k := x.Dims()
	var gram, hat mat.Dense
	var beta, residual mat.VecDense
	gram.Mul(x.T(), x)
	check(hat.Solve(&gram, x.T()))
	beta.MulVec(&hat, y)
	residual.MulVec(x, &beta)
	residual.SubVec(y, &residual)
	for j := range k {
		influence := floats.MulTo(make([]float64, n), hat.RawRowView(j), residual.RawVector().Data)
		variances = append(variances, floats.Dot(influence, influence)*float64(n)/float64(n-k))
	}
	return beta.RawVector().Data, variances
}

// regressionStudy gives degree and centrality each an effect of one standard deviation of the noise.
func regressionStudy(l *lab) {
	const draws = 20
	var t tally
	ways, rates := []string{"observed network", "each draw, by Rubin's rules", "mean over draws"}, l.ratesOr(0.2, 0.5, 0.9)
	for _, name := range l.names("small") {
		whole := plain(l.network(name))
		truth, n, repeats := l.regressors(whole.Graph), whole.Graph.Nodes(), l.repeatsOr(4)
		effects := mat.NewVecDense(3, []float64{0, 1 / stat.StdDev(mat.Col(nil, 1, truth), nil), 1 / stat.StdDev(mat.Col(nil, 2, truth), nil)})
		l.inParallel(repeats*len(rates), func(task int) {
			rate := rates[task/repeats]
			s, y, rng := draw(whole, design.Ego, rate, task), mat.NewVecDense(n, nil), run.Env{}.Rand(name, task)
			y.MulVec(truth, effects)
			for v := range n {
				y.SetVec(v, y.AtVec(v)+rng.NormFloat64())
			}
			im := must(estimate.NewImputer(l.ctx, must(link.Fit(l.ctx, method.Auto{}, s, oneCore)), oneCore))
			mean := mat.NewDense(n, 3, nil)
			var coefficients, variances [3][]float64
			for i := range draws {
				x := l.regressors(must(im.Draw(l.ctx, i)))
				mean.Add(mean, x)
				beta, variance := leastSquares(x, y)
				for j := range beta {
					coefficients[j], variances[j] = append(coefficients[j], beta[j]), append(variances[j], variance[j])
				}
			}
			mean.Scale(1.0/draws, mean)
			seenBeta, seenVariance := leastSquares(l.regressors(s.Graph), y)
			meanBeta, meanVariance := leastSquares(mean, y)
			for j := 1; j < 3; j++ {
				pooled, between := stat.MeanVariance(coefficients[j], nil)
				for way, fit := range [3][2]float64{{seenBeta[j], seenVariance[j]}, {pooled, stat.Mean(variances[j], nil) + (1+1.0/draws)*between}, {meanBeta[j], meanVariance[j] + between}} {
					t.add(fit[0]/effects.AtVec(j)-1, rate, way, j)
					t.addIf(math.Abs(fit[0]-effects.AtVec(j)) <= 1.96*math.Sqrt(fit[1]), "covered", rate, way, j)
				}
			}
		})
	}
	heading("Rate", "Regressors from", "Degree: bias", "covered", "Centrality: bias", "covered")
	for _, rate := range rates {
		for way, name := range ways {
			bias := func(j int) string { return fmt.Sprintf("%+.0f%%", 100*t.median(rate, way, j)) }
			row(rate, name, bias(1), t.percent("covered", rate, way, 1), bias(2), t.percent("covered", rate, way, 2))
		}
	}
}
