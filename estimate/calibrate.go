package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
)

// The quantities that are calibrated. Counts are on a log scale.
const (
	logTies = iota
	logWedges
	logTriangles // from the triangles with two egos, which a sample sees
	logAssisted  // from those with one, which take a model
	assortativity
	quantities
)

type values [quantities]float64

// triangleGuard keeps the logarithm of no triangles finite: half of what one seen triangle stands for.
func triangleGuard(c chances) float64 { return 0.5 * (1/c.twoOfThree() - 1) }

func (r reading) values(c chances) values {
	guard := triangleGuard(c)
	return values{math.Log(r.ties + 1), math.Log(r.wedges + 1), math.Log(r.trianglesOfTwo + guard), math.Log(r.trianglesOfOne + guard), r.assortativity}
}

// controls are zero on average, and need no knowledge of the truth.
func (r reading) controls() []float64 {
	gap := func(a, b float64) float64 { return (a - b) / (a + b + 1) }
	return []float64{gap(r.tiesByDegree, r.ties), gap(r.tiesAmongEgos, r.ties), gap(r.wedgesAtEgos, r.wedges), gap(r.wedgesOfTwo, r.wedges)}
}

// trial is the sampling repeated on a completed network, where the truth is known.
type trial struct {
	controls []float64
	errors   values
}

// resample repeats an ego sample of n nodes up to 64 times: a pseudo-population
// bootstrap (Booth, Butler and Hall 1994).
func resample(ctx context.Context, g *graph.Graph, n, repeats int, env run.Env) ([]trial, error) {
	egos, masks := make([][]graph.Node, repeats), make([]uint64, g.Nodes())
	for i := range egos {
		egos[i] = design.Choose(env.Rand("resample", i), g.Nodes(), n)
		for _, ego := range egos[i] {
			masks[ego] |= 1 << i
		}
	}
	triangles, byBit, err := countTriangles(ctx, g, masks, env.Cores())
	if err != nil {
		return nil, err
	}
	c, trials := chances{float64(n), float64(g.Nodes())}, make([]trial, repeats)
	truth := reading{ties: float64(g.Ties()), wedges: g.Wedges(), trianglesOfTwo: triangles, trianglesOfOne: triangles, assortativity: g.Assortativity()}.values(c)
	return trials, par.For(ctx, env.Cores(), repeats, func(_, i int) {
		r := read(g, egos[i], func(v graph.Node) bool { return masks[v]>>i&1 == 1 })
		r.trianglesOfOne, r.trianglesOfTwo = byBit[i][0]/c.oneOfThree(), byBit[i][1]/c.twoOfThree()
		trials[i].controls = r.controls()
		for q, value := range r.values(c) {
			if miss := truth[q] - value; !math.IsNaN(miss) {
				trials[i].errors[q] = miss
			} else {
				trials[i].errors[q] = float64(i%2) - 0.5 // an assortativity that the trial could not show
			}
		}
	})
}

// calibration is a reading corrected for the errors that trials with such controls made.
type calibration struct {
	values
	// residuals are what the correction left of each trial's errors, as if it had not been fitted to that trial.
	residuals []values
}

// calibrate regresses the trials' errors on their controls. This is the method of
// control variates, with the best coefficients for a network like this one.
func calibrate(r reading, c chances, trials []trial) calibration {
	own := r.controls()
	size := len(own) + 1
	x, y := mat.NewDense(len(trials)+1, size, nil), mat.NewDense(len(trials), quantities, nil)
	column := make([]float64, len(trials))
	for j := range size {
		for i, t := range trials {
			if x.Set(i, j, 1); j < len(own) {
				column[i] = t.controls[j]
			}
		}
		if x.Set(len(trials), j, 1); j < len(own) {
			mean, spread := stat.MeanStdDev(column, nil)
			for i, value := range append(column[:len(trials):len(trials)], own[j]) {
				x.Set(i, j, min(max((value-mean)/(spread+1e-12), -4), 4)) // far outside the trials, a line is no guide
			}
		}
	}
	for i, t := range trials {
		y.SetRow(i, t.errors[:])
	}
	fitted := x.Slice(0, len(trials), 0, size)
	var gram, hat, predicted mat.Dense
	gram.Mul(fitted.T(), fitted)
	for j := range size {
		gram.Set(j, j, gram.At(j, j)+0.2)
	}
	_ = hat.Solve(&gram, fitted.T()) // the ridge keeps it regular
	predicted.Product(x, &hat, y)

	result := calibration{values: r.values(c), residuals: make([]values, len(trials))}
	for q := range quantities {
		result.values[q] += predicted.At(len(trials), q)
		for i := range trials {
			result.residuals[i][q] = (y.At(i, q) - predicted.At(i, q)) / (1 - mat.Dot(x.RowView(i), hat.ColView(i)))
		}
	}
	return result
}

// spread returns the root mean square of a function of the residuals.
func (c calibration) spread(of func(values) float64) float64 {
	squares := 0.0
	for _, residual := range c.residuals {
		squares += of(residual) * of(residual)
	}
	return math.Sqrt(squares / float64(len(c.residuals)))
}
