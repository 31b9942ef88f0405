package impute

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
)

// Structure is the design-based estimate of the clustering, corrected by repeating the survey on completed networks.
// It is NaN if the sample does not show it.
type Structure struct {
	Clustering float64
	// LogError is the standard error of the logarithm of Clustering + Guard.
	// The Guard is half of what one triangle seen stands for, and keeps that finite.
	LogError, Guard float64
	// Wedges are those of a pilot draw, for when no design counts them.
	Wedges float64
	// WedgeCorrelation is that of the error of the clustering with the one in the wedges.
	WedgeCorrelation float64
	// Freedom gives the errors' degrees of freedom.
	Freedom float64
}

// structureOf takes a design's own estimate of the clustering, at the default level.
func structureOf(e interval.Estimate) Structure {
	guard := (e.High - e.Low) / 10
	halfWidth := math.Log((e.High+guard)/(e.Low+guard)) / 2
	return Structure{Clustering: e.Value, Guard: guard, LogError: halfWidth / normalCritical, Freedom: math.Inf(1)}
}

// The quantities that are corrected.
const (
	logClustering = iota
	logAssisted
	logWedges
	quantities
)

// trial is the survey repeated on a completed network, where the truth is known.
type trial struct {
	controls []float64
	errors   [quantities]float64
}

func (o observation) values(guard float64) [quantities]float64 {
	return [...]float64{math.Log(o.clustering + guard), math.Log(o.assisted + guard), math.Log(o.wedges)}
}

func (o observation) guard() float64 { return o.step / 2 }

// repeatSurvey is a pseudo-population bootstrap (Booth, Butler and Hall 1994).
// It leaves out the repeats that show no wedge.
func (im *Imputer) repeatSurvey(ctx context.Context, whole truth, own observation, repeats int, env run.Env,
) ([]trial, error) {
	clustering := 3 * whole.triangles / whole.wedges
	exact := observation{clustering: clustering, assisted: clustering, wedges: whole.wedges}
	truth, trials := exact.values(own.guard()), make([]trial, repeats)
	atOnce, _ := env.Split(repeats, im.Bytes(), 2*im.sample.Bytes())
	err := par.Try(ctx, atOnce, repeats, func(_, i int) error {
		s, err := design.Repeat(im.sample, whole.Network, env.Rand("repeat", i))
		if err != nil {
			return err
		}
		o := im.observeRepeat(s, whole)
		trials[i].controls = o.controls
		for q, value := range o.values(own.guard()) {
			trials[i].errors[q] = truth[q] - value
		}
		return nil
	})
	return slices.DeleteFunc(trials, func(t trial) bool { return !finite(t.errors[logClustering]) }), err
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// corrected returns the estimates less the errors that trials with such controls made. With too few trials to tell,
// the errors are as large as they could be.
func (o observation) corrected(trials []trial) Structure {
	values := o.values(o.guard())
	s := Structure{Guard: o.guard(), LogError: 1, Freedom: float64(o.egos)}
	if coefficients := len(o.controls) + 1; len(trials) > 2*coefficients+2 {
		shifts, residuals := regressErrors(o.controls, trials)
		for q := range values {
			values[q] += shifts[q]
		}
		misses := residuals.ColView(logClustering)
		s.LogError = math.Sqrt(mat.Dot(misses, misses)/float64(len(trials)) + o.priorVariance)
		s.WedgeCorrelation = stat.Correlation(mat.Col(nil, 0, misses), mat.Col(nil, logWedges, residuals), nil)
		// The trials ran on networks completed from these egos, so they know the error only as well as the egos do.
		s.Freedom = 1 / (1/float64(len(trials)-coefficients) + 2/float64(o.egos))
	}
	if !finite(s.WedgeCorrelation) || !finite(o.wedges) {
		s.WedgeCorrelation = 0
	}
	if finite(values[logAssisted]) {
		values[logClustering] += fitted.AssistedShare.Value * (values[logAssisted] - values[logClustering])
	}
	s.Clustering = clip(math.Exp(values[logClustering]) - s.Guard)
	return s
}

// regressErrors fits the trials' errors to their controls. This is the method of control variates, with the best
// coefficients for a network like this one. It returns the errors to expect at the sample's own controls,
// and each trial's residuals as if the fit had not seen it.
func regressErrors(own []float64, trials []trial) (expected []float64, residuals *mat.Dense) {
	n, size := len(trials), len(own)+1
	x, y := mat.NewDense(n+1, size, slices.Repeat([]float64{1}, (n+1)*size)), mat.NewDense(n, quantities, nil)
	for j, control := range own {
		var column []float64
		for _, t := range trials {
			column = append(column, t.controls[j])
		}
		mean, spread := stat.MeanStdDev(column, nil)
		for i, value := range append(column, control) {
			x.Set(i, j, min(max((value-mean)/(spread+1e-12), -4), 4)) // far outside the trials, a line is no guide
		}
	}
	for i, t := range trials {
		for q, miss := range t.errors {
			if !finite(miss) { // the trial could not show it
				miss = float64(i%2) - 0.5
			}
			y.Set(i, q, miss)
		}
	}
	known := x.Slice(0, n, 0, size)
	var gram, hat, predicted mat.Dense
	gram.Mul(known.T(), known)
	for j := range own {
		gram.Set(j, j, gram.At(j, j)+0.2)
	}
	_ = hat.Solve(&gram, known.T()) // the ridge keeps it regular
	predicted.Product(x, &hat, y)
	y.Apply(func(i, q int, miss float64) float64 {
		leverage := mat.Dot(x.RowView(i), hat.ColView(i))
		return (miss - predicted.At(i, q)) / (1 - leverage)
	}, y)
	return predicted.RawRowView(n), y
}
