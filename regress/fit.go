package regress

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/run"
)

// rounds is how often the weights and the instrument are renewed from the coefficients. Each round is consistent,
// and later ones only gain a little precision.
const rounds = 3

// fit estimates the coefficients on some draws.
func (f *frame) fit(ctx context.Context, m *measured, env run.Env) (*solution, error) {
	p := &problem{frame: f, measured: m, weights: f.surveyWeights()}
	for _, x := range f.regressors {
		p.columns = append(p.columns, m.column(x))
	}
	p.instruments = slices.Clone(p.columns)
	s, err := p.solve()
	if err != nil || len(m.draws) == 1 && f.peerEffect() < 0 {
		return s, err
	}
	var equilibria [][]float64
	for range rounds {
		if f.peerEffect() >= 0 {
			if equilibria, err = p.instrumentPeers(ctx, s, equilibria, env); err != nil {
				return nil, err
			}
		}
		p.weights = p.precisionWeights(s)
		if s, err = p.solve(); err != nil {
			return nil, err
		}
	}
	s.warn(env)
	return s, ctx.Err()
}

// fitted returns Σ βx for the means of the columns.
func (s *solution) fitted() []float64 {
	sum := make([]float64, len(s.used))
	for j, c := range s.columns {
		if c.mean != nil {
			floats.AddScaled(sum, s.coefficients[j], c.mean)
		}
	}
	return sum
}

// shift returns how far a draw moves Σ βx from its mean, over the columns other than the one given.
func (s *solution) shift(d, except int) []float64 {
	sum := make([]float64, len(s.used))
	for j, c := range s.columns {
		if c.draws != nil && j != except {
			floats.AddScaled(sum, s.coefficients[j], c.deviation(d))
		}
	}
	return sum
}

// weakF is the first-stage F below which an instrument counts as weak (Staiger and Stock 1997).
const weakF = 10

func (s *solution) warn(env run.Env) {
	if s.instrumentF < weakF {
		env.Warnf("the instrument of the peer effect is weak (F = %.2g, and %d is enough), so its interval is not to be "+
			"trusted; add a column that moves the outcome strongly", s.instrumentF, weakF)
	}
	if s.mostlyNoise {
		env.Warnf("a term's estimates vary mostly by sampling error, so its coefficient may be too near zero; " +
			"it needs more respondents, more groups or more `draws`")
	}
}
