package statistic

import (
	"context"
	"math"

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
	return meanTerm(m, []string{m.Name()}, func(ctx context.Context, s *Subject) (float64, error) {
		values, err := m.OfNodes(ctx, s)
		return meanWhere(values, func(int) bool { return true }), err
	})
}

// MeanAmong is Mean over the nodes whose flag is neither 0 nor missing.
func MeanAmong(m Measure, flag Column) *Term {
	term := meanTerm(m, []string{m.Name(), flag.Name()}, func(ctx context.Context, s *Subject) (float64, error) {
		flags, err := flag.OfNodes(ctx, s)
		if err != nil {
			return 0, err
		}
		values, err := m.OfNodes(ctx, s)
		return meanWhere(values, func(v int) bool { return IsSet(flags[v]) }), err
	})
	term.columns = append(flag.Columns(), term.columns...)
	term.undefined = "no node with " + flag.Name() + " has a value of " + m.Name()
	return term
}

// IsSet reports whether a flag is neither 0 nor missing.
func IsSet(flag float64) bool { return flag != 0 && !math.IsNaN(flag) }

func meanTerm(m Measure, arguments []string, value func(context.Context, *Subject) (float64, error)) *Term {
	term := &Term{value: value, about: about{
		name: written("mean", arguments), columns: ColumnsOf(m), undefined: "no node has a value of " + m.Name(),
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

func meanWhere(values []float64, counts func(v int) bool) float64 {
	var sum, count float64
	for v, x := range values {
		if !math.IsNaN(x) && counts(v) {
			sum, count = sum+x, count+1
		}
	}
	return sum / count
}
