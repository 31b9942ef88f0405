package regress

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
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

// precisionWeights weighs respondents and the others each by the inverse of their residuals' variance: the outcome's
// own noise, plus what is unknown of their terms. So the more the terms matter, the more the estimate rests on those
// whose terms were seen. A weight for each node would follow its degree, and change what is estimated.
func (p *problem) precisionWeights(s *solution) []float64 {
	weights := p.surveyWeights()
	if !p.byNode || len(p.draws) == 1 {
		return weights
	}
	unknown, residuals := make([]float64, len(weights)), p.centred(difference(p.outcome.fixed, s.fitted()))
	for d := range p.draws {
		for row, shift := range p.centred(s.shift(d, -1)) {
			unknown[row] += shift * shift / float64(len(p.draws)-1)
		}
	}
	type class struct{ rows, unknown, squares, weight float64 }
	classes := map[bool]*class{false: {}, true: {}}
	p.eachRow(func(row int, s *sample.Sample, v graph.Node) {
		c := classes[s.IsSampled(v)]
		c.rows, c.weight = c.rows+1, c.weight+p.weights[row]/weights[row]
		c.unknown, c.squares = c.unknown+unknown[row], c.squares+residuals[row]*residuals[row]
	})
	respondents, others := classes[true], classes[false]
	if respondents.rows == 0 || others.rows == 0 || others.unknown == 0 {
		return weights
	}
	// The likelihood equation for the noise weighs each row by the square of its precision.
	var excess, total float64
	for _, c := range []*class{respondents, others} {
		precision := math.Pow(c.weight/c.rows, 2)
		excess, total = excess+precision*(c.squares-c.unknown), total+precision*c.rows
	}
	const leastNoise = 0.01 // of the others' unknown part, so that they never drop out
	noise := max(excess/total, leastNoise*others.unknown/others.rows)
	p.eachRow(func(row int, s *sample.Sample, v graph.Node) {
		c := classes[s.IsSampled(v)]
		weights[row] *= noise / (noise + c.unknown/c.rows)
	})
	return weights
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
