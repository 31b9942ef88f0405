package trees

import (
	"cmp"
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
	// Prior is the model that the fit shrinks to, and starts from unless Start is set.
	Prior Linear
	Start *Linear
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

// design holds the standardised features, with a last column of ones.
type design struct {
	x              kernel.Matrix
	means, spreads []float32
}

func (r Regression) design(t *Table) design {
	features := len(t.Columns)
	d := design{kernel.NewMatrix(t.Rows(), features+1), make([]float32, features), make([]float32, features)}
	values := make([][256]float32, features)
	for f, column := range t.Columns {
		var counts [256]int32
		for _, value := range column {
			counts[value]++
		}
		square := float32(0)
		for value, count := range counts {
			x, share := max(0, float32(value)-r.Prior.Floors[f]), float32(count)/float32(t.Rows())
			values[f][value], d.means[f], square = x, d.means[f]+share*x, square+share*x*x
		}
		d.spreads[f] = float32(math.Sqrt(float64(max(0, square-d.means[f]*d.means[f])) + 1))
		for value, x := range values[f] {
			if values[f][value] = (x - d.means[f]) / d.spreads[f]; r.Use != nil && !r.Use[f] {
				values[f][value] = 0
			}
		}
	}
	for row := range t.Rows() {
		to := d.x.Row(row)
		for f, column := range t.Columns {
			to[f] = values[f][column[row]]
		}
		to[features] = 1
	}
	return d
}

// moved returns the prior plus a change, whose entries are in the design's units.
func (d design) moved(prior Linear, change []float64) Linear {
	model := Linear{prior.Intercept + float32(change[len(d.means)]), prior.Floors, slices.Clone(prior.Slopes)}
	for f := range d.means {
		slope := float32(change[f]) / d.spreads[f]
		model.Slopes[f], model.Intercept = model.Slopes[f]+slope, model.Intercept-slope*d.means[f]
	}
	return model
}

// changeTo is the inverse of moved.
func (d design) changeTo(prior, model Linear) (change []float64) {
	intercept := model.Intercept - prior.Intercept
	for f := range d.means {
		slope := model.Slopes[f] - prior.Slopes[f]
		change, intercept = append(change, float64(slope*d.spreads[f])), intercept+slope*d.means[f]
	}
	return append(change, float64(intercept))
}

// derivatives returns a model's loss, and its Hessian with one more column for the gradient of the likelihood.
func (d design) derivatives(t *Table, model Linear, workers int) (loss float64, sums *mat.Dense) {
	const cachedRows = 2048
	logits, size := t.Apply(model), d.x.Cols
	sums, weighted := mat.NewDense(size, size+1, nil), kernel.NewMatrix(min(cachedRows, t.Rows()), size+1)
	for lo := 0; lo < t.Rows(); lo += cachedRows {
		hi := min(lo+cachedRows, t.Rows())
		for row := lo; row < hi; row++ {
			p, weight := Sigmoid(float64(min(max(logits[row], -35), 35))), float64(t.Weights[row])
			target, to := float64(side(t.Labels[row])), weighted.Row(row-lo)
			loss -= weight * math.Log(math.Abs(1-target-p))
			kernel.Scale(to, float32(weight*p*(1-p)), d.x.Row(row))
			to[size] = float32(weight * (target - p))
		}
		sums.Add(sums, kernel.Cross(workers, d.x.Span(lo, hi), weighted.Span(0, hi-lo)))
	}
	return loss, sums
}

func (r Regression) ridges() []float64 {
	const interceptRidge = 0.5
	ridges := append(slices.Repeat([]float64{r.Ridge}, len(r.Prior.Slopes)), interceptRidge)
	for f, loose := range r.Loose {
		if loose {
			ridges[f] /= 100
		}
	}
	return ridges
}

// Fit runs ridge logistic regression by Newton's method: O(rows · features²) a step.
func (r Regression) Fit(ctx context.Context, t *Table, workers int) (Linear, error) {
	const mostSteps = 25
	model := *cmp.Or(r.Start, &r.Prior)
	if t.Rows() == 0 {
		return r.Prior, nil
	}
	d, ridges := r.design(t), r.ridges()
	size := len(ridges)
	change, step := d.changeTo(r.Prior, model), make([]float64, size)
	lastLoss := math.Inf(1)
	for range mostSteps {
		if err := ctx.Err(); err != nil {
			return model, err
		}
		model = d.moved(r.Prior, change)
		loss, sums := d.derivatives(t, model, workers)
		for f, ridge := range ridges {
			loss += ridge * change[f] * change[f] / 2
		}
		if loss > lastLoss { // the step overshot
			floats.Scale(0.5, step)
			floats.Sub(change, step)
			continue
		}
		gradient, hessian := mat.Col(nil, size, sums), sums.Slice(0, size, 0, size).(*mat.Dense)
		least := slices.Repeat([]float64{math.Inf(-1)}, size)
		for f, ridge := range ridges {
			hessian.Set(f, f, hessian.At(f, f)+ridge)
			if gradient[f] -= ridge * change[f]; f < len(r.Rising) && r.Rising[f] {
				least[f] = -float64(model.Slopes[f] * d.spreads[f])
			}
		}
		boundedStep(step, hessian, gradient, least)
		floats.Add(change, step)
		// So near the optimum, a last step needs no check.
		if floats.Dot(step, gradient) < 0.2+2e-3*loss {
			return d.moved(r.Prior, change), nil
		}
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
