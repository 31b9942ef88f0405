package trees

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/unsample/unsample/internal/kernel"
)

// Linear is a logit that is linear in how far each feature exceeds its floor.
type Linear struct {
	Intercept      float32
	Floors, Slopes []float32
}

// Predict implements Predictor.
func (l Linear) Predict(dst *[BlockRows]float32, block Block) {
	for row := range dst {
		dst[row] = l.Intercept
	}
	for f, slope := range l.Slopes {
		if slope != 0 {
			kernel.AddRamp(dst, block.Column(f), l.Floors[f], slope)
		}
	}
}

// Floors returns, for each feature, a value a little below nearly all that are
// not zero. On a log scale zero lies far below the rest, and would rule a slope.
func (t *Table) Floors() []float32 {
	const step = 8
	floors := make([]float32, len(t.Columns))
	for f, column := range t.Columns {
		var counts [256]int
		for _, x := range column {
			counts[x]++
		}
		x := 1
		for below := counts[1]; x < 255 && 20*below <= len(column)-counts[0]; below += counts[x] {
			x++
		}
		floors[f] = float32(max(0, x-step))
	}
	return floors
}

// Regression says how to fit a Linear logit.
type Regression struct {
	// Prior is the model that the fit starts from and shrinks to.
	Prior Linear
	// Ridge is the prior precision of each slope times its feature's spread.
	Ridge float64
	// Loose marks the features whose prior has a hundredth of that precision; nil means none.
	Loose []bool
	// Use marks the features that may get a slope; nil means all.
	Use []bool
	// Rising marks the features whose slope may not be negative; nil means none.
	Rising []bool
}

// Sigmoid returns the probability with the given logit.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// design returns the standardised features, with a last column of ones.
func (r Regression) design(t *Table) (x kernel.Matrix, means, spreads []float32) {
	features := len(t.Columns)
	x, means, spreads = kernel.NewMatrix(t.Rows(), features+1), make([]float32, features), make([]float32, features)
	for f, column := range t.Columns {
		var counts, values [256]float32
		for _, value := range column {
			counts[value]++
		}
		square := float32(0)
		for value, count := range counts {
			values[value] = max(0, float32(value)-r.Prior.Floors[f])
			means[f] += count * values[value] / float32(t.Rows())
			square += count * values[value] * values[value] / float32(t.Rows())
		}
		if spreads[f] = float32(math.Sqrt(float64(max(0, square-means[f]*means[f])) + 1)); r.Use != nil && !r.Use[f] {
			continue
		}
		for value := range values {
			values[value] = (values[value] - means[f]) / spreads[f]
		}
		for row, value := range column {
			x.Data[row*x.Stride+f] = values[value]
		}
	}
	for row := range x.Rows {
		x.Row(row)[features] = 1
	}
	return x, means, spreads
}

// Fit runs ridge logistic regression by Newton's method: O(rows · features²) a step.
func (r Regression) Fit(ctx context.Context, t *Table, workers int) (Linear, error) {
	const mostSteps, interceptRidge = 25, 0.5
	model := r.Prior
	if t.Rows() == 0 {
		return model, nil
	}
	features := len(t.Columns)
	x, means, spreads := r.design(t)
	ridges := append(slices.Repeat([]float64{r.Ridge}, features), interceptRidge)
	for f, loose := range r.Loose {
		if loose {
			ridges[f] /= 100
		}
	}
	// The last column of weighted holds the residuals, so one product gives the Hessian and the gradient.
	weighted, change, step := kernel.NewMatrix(t.Rows(), features+2), mat.NewVecDense(features+1, nil), mat.NewVecDense(features+1, nil)
	lastLoss := math.Inf(1)
	for range mostSteps {
		if err := ctx.Err(); err != nil {
			return model, err
		}
		model.Slopes, model.Intercept = slices.Clone(r.Prior.Slopes), r.Prior.Intercept+float32(change.AtVec(features))
		loss := 0.0
		for f, ridge := range ridges {
			if loss += ridge * change.AtVec(f) * change.AtVec(f) / 2; f < features {
				slope := float32(change.AtVec(f)) / spreads[f]
				model.Slopes[f], model.Intercept = model.Slopes[f]+slope, model.Intercept-slope*means[f]
			}
		}
		for row, logit := range t.Apply(model) {
			p, weight, target := Sigmoid(min(max(float64(logit), -35), 35)), float64(t.Weights[row]), float64(side(t.Labels[row]))
			loss -= weight * math.Log(math.Abs(1-target-p))
			curvature, to := float32(weight*p*(1-p)), weighted.Row(row)
			for f, value := range x.Row(row) {
				to[f] = curvature * value
			}
			to[features+1] = float32(weight * (target - p))
		}
		if loss > lastLoss { // the step overshot
			step.ScaleVec(0.5, step)
			change.SubVec(change, step)
			continue
		}
		sums := kernel.Cross(workers, x, weighted)
		gradient, hessian := mat.VecDenseCopyOf(sums.ColView(features+1)), sums.Slice(0, features+1, 0, features+1).(*mat.Dense)
		for f, ridge := range ridges {
			hessian.Set(f, f, hessian.At(f, f)+ridge)
			gradient.SetVec(f, gradient.AtVec(f)-ridge*change.AtVec(f))
		}
		least := slices.Repeat([]float64{math.Inf(-1)}, features+1)
		for f, rises := range r.Rising {
			if rises {
				least[f] = -float64(model.Slopes[f] * spreads[f])
			}
		}
		if boundedStep(step.RawVector().Data, hessian, gradient.RawVector().Data, least); mat.Dot(step, gradient) < 0.2+1e-4*loss {
			break
		}
		change.AddVec(change, step)
		lastLoss = loss
	}
	return model, nil
}

// boundedStep sets step to the maximiser of gradient·s − ½·sᵀ·hessian·s with s ≥ least, by coordinate ascent.
func boundedStep(step []float64, hessian *mat.Dense, gradient, least []float64) {
	clear(step)
	for range 200 {
		gain := 0.0
		for f := range step {
			row := hessian.RawRowView(f)
			next := max(least[f], step[f]+(gradient[f]-floats.Dot(row, step))/row[f])
			gain, step[f] = gain+row[f]*(next-step[f])*(next-step[f]), next
		}
		if gain < 1e-4 {
			return
		}
	}
}

// FitLine fits the logit a + b·x by Newton's method, with a normal prior of the given precision about (a, b).
func FitLine(x []float32, labels []bool, weights []float32, a, b, precision float64) (float64, float64) {
	priorA, priorB := a, b
	for range 25 {
		ga, gb, haa, hab, hbb := precision*(priorA-a), precision*(priorB-b), precision, 0.0, precision
		for row, value := range x {
			x, w := float64(value), float64(weights[row])
			p := Sigmoid(a + b*x)
			miss, curvature := w*(float64(side(labels[row]))-p), w*p*(1-p)
			ga, gb, haa, hab, hbb = ga+miss, gb+miss*x, haa+curvature, hab+curvature*x, hbb+curvature*x*x
		}
		determinant := haa*hbb - hab*hab
		da, db := (hbb*ga-hab*gb)/determinant, (haa*gb-hab*ga)/determinant
		damping := 1 / max(1, math.Abs(da), math.Abs(db))
		if a, b = a+damping*da, b+damping*db; da*ga+db*gb < 0.01 {
			break
		}
	}
	return a, b
}
