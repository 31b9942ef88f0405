package statistic

import (
	"cmp"
	"context"
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// about is what a table says of a term, of the network or of a node.
type about struct {
	name string
	// arguments shows how they are written, as "(X[,FLAG])" with what may be left out in square brackets.
	// It is "" for a term that takes none.
	arguments string
	scale     Scale
	trend     Trend
	// least and most bound the value more tightly than its scale does; either may be nil.
	least, most func(graph.Network) float64
	// undefined says when the value is NaN.
	undefined string
	// unfit says why the term has no meaning on such dyads and names one that has, or returns "". It may be nil.
	unfit func(graph.Dyads) string
	// columns are the attributes that the term reads.
	columns []Column
}

// Name returns the term as it is written, without spaces.
func (a about) Name() string { return a.name }

// Columns returns the names of the attributes that the term reads.
func (a about) Columns() []string { return ColumnsOf(a) }

func (a about) reads() []Column { return a.columns }

// Traits implements Described.
func (a about) Traits(n graph.Network) []Traits {
	why := a.whyUnfit(n.Dyads())
	t := Traits{Scale: a.scale, Trend: a.trend, Meaningless: why != ""}
	t.Undefined = cmp.Or(why, a.undefined, "it has no value on this network")
	if t.Least, t.Most = a.scale.bounds(); a.most != nil {
		t.Most = a.most(n)
	}
	if a.least != nil {
		t.Least = a.least(n)
	}
	return []Traits{t}
}

func (a about) whyUnfit(d graph.Dyads) string {
	if a.unfit == nil {
		return ""
	}
	return a.unfit(d)
}

// A Term is a Statistic of the table, with one value.
type Term struct {
	about
	value func(context.Context, *Subject) (float64, error)
	// averaged is nil unless the term is a mean over nodes.
	averaged func(context.Context, *Subject) ([]float64, error)
	// bind returns the term for the arguments and options given. It is nil for a term that takes neither.
	bind func(arguments []string, o Options) (*Term, error)
	// inAll says whether "all" includes the term. If nil, it does unless the term needs an argument.
	inAll func(Options) bool
}

// Names implements Statistic.
func (t *Term) Names() []string { return []string{t.name} }

// Of implements Statistic, on all cores and with seed 0.
func (t *Term) Of(ctx context.Context, n graph.Network) ([]float64, error) {
	return t.OfSubject(ctx, NewSubject(n, run.Env{}))
}

// OfSubject implements Sharer.
func (t *Term) OfSubject(ctx context.Context, s *Subject) ([]float64, error) {
	value, err := t.Value(ctx, s)
	return []float64{value}, err
}

// Value returns the term's one value.
func (t *Term) Value(ctx context.Context, s *Subject) (float64, error) {
	if err := ctx.Err(); err != nil || t.whyUnfit(s.Dyads()) != "" {
		return math.NaN(), err
	}
	return t.value(ctx, s)
}

// quick adapts a function that takes one pass at most, and cannot fail.
func quick[T any](of func(*Subject) T) func(context.Context, *Subject) (T, error) {
	return func(_ context.Context, s *Subject) (T, error) { return of(s), nil }
}

// others is the bound of a term that counts a node's partners.
func others(n graph.Network) float64 { return max(0, float64(n.Graph.Nodes()-1)) }
