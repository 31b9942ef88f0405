package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// surveyWeights returns 1 for each row that is used, or the sampling weights if those rows are all respondents of a
// weighted survey.
func (f *frame) surveyWeights() []float64 {
	weights, weighted := make([]float64, len(f.used)), f.byNode
	f.eachRow(func(_ int, s *sample.Sample, v graph.Node) { weighted = weighted && s.Weighted() && s.IsSampled(v) })
	f.eachRow(func(row int, s *sample.Sample, v graph.Node) {
		if weights[row] = 1; weighted {
			place, _ := slices.BinarySearch(s.Sampled(), v)
			weights[row] = design.Weights(s)[place]
		}
	})
	return weights
}

// class sums over the rows of respondents, or over those of the others.
type class struct {
	rows []int
	// precision is the weight that the rows had in the latest fit, and squares their mean squared residual.
	precision, squares float64
	// unknown is the mean variance of a row's Σ βx over the draws. shared is what errors that go together add to it,
	// as a regression feels them.
	unknown, shared float64
}

// precisionWeights weighs respondents and the others each by the inverse of their errors' variance: the outcome's
// own noise, plus what is unknown of their terms. So the more the terms matter, and the less sure the model is, the
// more the estimate rests on those whose ties were seen. A weight for each node would follow its degree, and change
// what is estimated.
func (p *problem) precisionWeights(s *solution) []float64 {
	weights := p.surveyWeights()
	if !p.byNode || len(p.draws) == 1 {
		return weights
	}
	respondents, others := &class{}, &class{}
	p.eachRow(func(row int, s *sample.Sample, v graph.Node) {
		c := others
		if s.IsSampled(v) {
			c = respondents
		}
		c.rows, c.precision = append(c.rows, row), p.weights[row]
	})
	if respondents.rows == nil || others.rows == nil {
		return weights
	}
	classes := []*class{respondents, others}
	if s.describe(classes); others.unknown == 0 {
		return weights
	}
	// The likelihood equation for the noise weighs each row by the square of its precision.
	var excess, total float64
	for _, c := range classes {
		weight := float64(len(c.rows)) * c.precision * c.precision
		excess, total = excess+weight*(c.squares-c.unknown), total+weight
	}
	const leastNoise = 0.01 // of the others' unknown part, so that they never drop out
	noise := max(excess/total, leastNoise*others.unknown)
	for _, c := range classes {
		for _, row := range c.rows {
			weights[row] = noise / (noise + c.unknown + c.shared)
		}
	}
	return weights
}

// describe fills in the classes. What a regression feels of a draw's shift is its part along the network's terms.
func (s *solution) describe(classes []*class) {
	residuals, signal := s.centred(difference(s.outcome.fixed, s.fitted())), s.centred(s.networkPart())
	directions, along := make([][]float64, len(classes)), make([]float64, len(classes))
	for i, c := range classes {
		c.squares, directions[i] = meanSquare(c.pick(residuals)), c.pick(signal)
		floats.AddConst(-stat.Mean(directions[i], nil), directions[i])
	}
	freedom := float64(len(s.draws) - 1)
	for d := range s.draws {
		shifts := s.centred(s.shift(d, -1))
		for i, c := range classes {
			shift := c.pick(shifts)
			c.unknown += meanSquare(shift) / freedom
			if length := floats.Dot(directions[i], directions[i]); length > 0 {
				along[i] += math.Pow(floats.Dot(shift, directions[i]), 2) / length / freedom
			}
		}
	}
	for i, c := range classes {
		c.shared = withModelError(along[i] - c.unknown)
	}
}

// networkPart returns Σ βx over the columns that vary between draws.
func (s *solution) networkPart() []float64 {
	sum := make([]float64, len(s.used))
	for j, c := range s.columns {
		if c.draws != nil {
			floats.AddScaled(sum, s.coefficients[j], c.mean)
		}
	}
	return sum
}

func (c *class) pick(column []float64) []float64 {
	picked := make([]float64, len(c.rows))
	for i, row := range c.rows {
		picked[i] = column[row]
	}
	return picked
}

func meanSquare(values []float64) float64 { return floats.Dot(values, values) / float64(len(values)) }
