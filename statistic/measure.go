package statistic

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
)

// A Measure gives every node of a whole network a value, which is NaN where it is undefined.
// It must be safe for concurrent use. It may also be [Described].
type Measure interface {
	Name() string
	// OfNodes returns the values by node. The caller must not change them.
	OfNodes(context.Context, *Subject) ([]float64, error)
}

// DescribeMeasure returns the Traits of a measure's values. One that is not Described may take any.
func DescribeMeasure(n graph.Network, m Measure) Traits { return traitsOf(m, 1, n)[0] }

// A NodeTerm is a Measure of the table.
type NodeTerm struct {
	about
	values func(context.Context, *Subject) ([]float64, error)
	// bind returns the term for the arguments given. It is nil for a term that takes none.
	bind func(arguments []string) (*NodeTerm, error)
}

// OfNodes implements Measure.
func (t *NodeTerm) OfNodes(ctx context.Context, s *Subject) ([]float64, error) {
	if err := ctx.Err(); err != nil || t.whyUnfit(s.Dyads()) != "" {
		return slices.Repeat([]float64{math.NaN()}, s.Graph.Nodes()), err
	}
	return t.values(ctx, s)
}

func (t *NodeTerm) with(arguments []string, _ Options) (*NodeTerm, error) {
	if len(arguments) == 0 {
		return t, nil
	}
	return t.bind(arguments)
}

func (t *NodeTerm) amongAll(o Options) bool { return t.takes(0) && t.whyUnfit(o.Dyads) == "" }
