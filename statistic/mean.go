package statistic

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
)

var mean = &Term{about: about{name: "mean", arguments: "(X[,FLAG])"}, bind: bindMean}

func bindMean(arguments []string, _ Options) (*Term, error) {
	measure, err := ParseMeasure(arguments[0])
	if err != nil {
		return nil, err
	}
	if len(arguments) == 1 {
		return Mean(measure), nil
	}
	flag, err := ParseColumn(arguments[1])
	return MeanAmong(measure, flag), err
}

// Mean returns the mean of a measure over the nodes at which it is defined.
func Mean(m Measure) *Term {
	return meanTerm(m, []string{m.Name()}, m.OfNodes)
}

// MeanAmong is Mean over the nodes whose flag is neither 0 nor missing.
func MeanAmong(m Measure, flag Column) *Term {
	term := meanTerm(m, []string{m.Name(), flag.Name()}, func(ctx context.Context, s *Subject) ([]float64, error) {
		flags, err := flag.OfNodes(ctx, s)
		if err != nil {
			return nil, err
		}
		values, err := m.OfNodes(ctx, s)
		values = slices.Clone(values)
		for v := range values {
			if !IsSet(flags[v]) {
				values[v] = math.NaN()
			}
		}
		return values, err
	})
	term.columns = append(flag.reads(), term.columns...)
	term.undefined = "no node with " + flag.Name() + " has a value of " + m.Name()
	return term
}

// IsSet reports whether a flag is neither 0 nor missing.
func IsSet(flag float64) bool { return flag != 0 && !math.IsNaN(flag) }

func meanTerm(m Measure, arguments []string, averaged func(context.Context, *Subject) ([]float64, error)) *Term {
	value := func(ctx context.Context, s *Subject) (float64, error) {
		values, err := averaged(ctx, s)
		return meanOfDefined(values), err
	}
	term := &Term{value: value, averaged: averaged, about: about{
		name: written("mean", arguments), columns: readBy(m), undefined: "no node has a value of " + m.Name(),
		least: func(n graph.Network) float64 { return DescribeMeasure(n, m).Least },
		most:  func(n graph.Network) float64 { return DescribeMeasure(n, m).Most },
	}}
	switch m := m.(type) {
	case Column:
		term.trend = Fixed
	case *NodeTerm:
		if term.scale, term.trend, term.unfit = m.scale, m.trend, m.unfit; m.scale == Count {
			term.scale = Positive
		}
	}
	return term
}

// Averaged returns, by node, the values of which a term is the mean, or nil if it is no mean. Those left out are NaN.
func (t *Term) Averaged(ctx context.Context, s *Subject) ([]float64, error) {
	if t.averaged == nil {
		return nil, nil
	}
	return t.averaged(ctx, s)
}

func meanOfDefined(values []float64) float64 {
	var sum, count float64
	for _, x := range values {
		if !math.IsNaN(x) {
			sum, count = sum+x, count+1
		}
	}
	return sum / count
}
