package regress

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

// regressor is one column of the model. It has fixed values, or is measured on each network, or is the peer effect.
type regressor struct {
	name string
	// fixed has a value for each row, which is NaN where it is missing.
	fixed []float64
	// measure gives a value for each node of a group, or one for the group if ofGroup.
	measure func(context.Context, *statistic.Subject) ([]float64, error)
	ofGroup bool
	peers   *peerEffect
	// columns are the attributes that it reads.
	columns []string
}

func formulaErrorf(format string, args ...any) error {
	return run.OptionErrorf("formula", format, args...)
}

// CheckFormula finds the faults of a formula that show without any data.
func CheckFormula(formula string) error {
	_, _, err := splitFormula(formula)
	return err
}

func splitFormula(formula string) (outcome string, terms []string, err error) {
	sides, err := statistic.Split(formula, '~')
	if err != nil || len(sides) != 2 {
		return "", nil, formulaErrorf("the `formula` %q is not of the form 'OUTCOME ~ TERM + TERM'", formula)
	}
	if terms, err = statistic.Split(sides[1], '+'); err != nil {
		return "", nil, formulaErrorf("in the `formula`, %w", err)
	}
	return sides[0], terms, nil
}

// binder turns the texts of a formula into regressors.
type binder struct {
	*frame
	// groups has a node for each group, with the columns that are by group.
	groups  graph.Network
	options statistic.Options
	env     run.Env
}

// bindOutcome also settles whether the rows are nodes or groups.
func (b *binder) bindOutcome(ctx context.Context, text string) (err error) {
	c, notColumn := statistic.ParseColumn(text)
	isColumn := notColumn == nil && (b.ofNodes(c) || b.ofGroups(c))
	b.setRows(isColumn && b.ofNodes(c) || !isColumn && !statistic.IsTerm(text))
	switch {
	case isColumn:
		b.outcome, err = b.readColumn(c)
		return err
	case statistic.IsTerm(text) || statistic.IsNodeTerm(text):
		bound, err := b.bind(ctx, text)
		if err != nil {
			return err
		}
		if b.outcome = bound[0]; b.outcome.fixed == nil {
			return formulaErrorf("the outcome %s is a term of the network; it must be a column, or mean(COLUMN)", text)
		}
		return nil
	}
	return b.unknown(text)
}

func (b *binder) ofNodes(c statistic.Column) bool  { return b.samples[0].Attribute(c.Attribute) != nil }
func (b *binder) ofGroups(c statistic.Column) bool { return b.groups.Attribute(c.Attribute) != nil }

// bind returns the regressors of one term: several if it is a column of text.
func (b *binder) bind(ctx context.Context, text string) ([]regressor, error) {
	c, notColumn := statistic.ParseColumn(text)
	isColumn := notColumn == nil && (b.ofNodes(c) || b.ofGroups(c))
	isTerm, isNodeTerm := statistic.IsTerm(text), statistic.IsNodeTerm(text)
	if isColumn && (isTerm || isNodeTerm) {
		b.env.Warnf("%s is taken as the term of the network; write it in double quotes for the column of that name", text)
	}
	switch {
	case isNodeTerm && b.byNode:
		return b.bindNodeTerm(text)
	case isTerm:
		return b.bindNetworkTerm(ctx, text)
	case isNodeTerm || isColumn && !b.byNode && !b.ofGroups(c):
		return nil, formulaErrorf("%s has a value for each node, and the outcome one for each group; write mean(%s)",
			text, text)
	case isColumn:
		return b.bindColumn(c)
	}
	return nil, b.unknown(text)
}

func (b *binder) unknown(text string) error {
	var columns []string
	for _, a := range slices.Concat(b.samples[0].Attributes, b.groups.Attributes) {
		columns = append(columns, a.Name)
	}
	have := "the columns are " + strings.Join(columns, ", ")
	if columns == nil {
		have = "columns come from a roster (`nodes`) or from `data`, and there are none"
	}
	return formulaErrorf("%q is neither a column nor a term, so 0 of %d rows can be used; %s; "+
		"the terms of a node are %s; those of a group are %s",
		text, len(b.used), have, strings.Join(statistic.NodeTerms(), ", "), strings.Join(statistic.Terms(), ", "))
}

func (b *binder) bindNodeTerm(text string) ([]regressor, error) {
	m, err := statistic.ParseMeasure(text)
	if err != nil {
		return nil, formulaErrorf("%w", err)
	}
	x := regressor{name: m.Name(), columns: statistic.ColumnsOf(m), peers: peerEffectNamed(m.Name(), b.outcome.name)}
	if x.peers == nil {
		x.measure = m.OfNodes
	}
	meaning := checkMeaning(x.name, statistic.DescribeMeasure(b.samples[0].Network, m))
	return []regressor{x}, cmp.Or(meaning, statistic.CheckColumns([]statistic.Measure{m}, b.seenNetworks()))
}

func (b *binder) bindNetworkTerm(ctx context.Context, text string) ([]regressor, error) {
	terms, err := statistic.Parse(text, b.options)
	if err != nil || len(terms) != 1 {
		return nil, formulaErrorf("%w", cmp.Or(err, fmt.Errorf("%q is several terms; join them with +", text)))
	}
	if err := statistic.CheckColumns(terms, b.seenNetworks()); err != nil {
		return nil, err
	}
	x := regressor{name: terms[0].Names()[0], columns: statistic.ColumnsOf(terms[0]), ofGroup: true}
	traits := statistic.Describe(b.samples[0].Network, terms[0])[0]
	if traits.Trend != statistic.Fixed {
		x.measure = func(ctx context.Context, s *statistic.Subject) ([]float64, error) { return s.Evaluate(ctx, terms[0]) }
		return []regressor{x}, checkMeaning(x.name, traits)
	}
	values := make([]float64, len(b.samples))
	for g, s := range b.samples {
		value, err := statistic.Evaluate(ctx, s.Padded().Network, b.env, terms[0])
		if err != nil {
			return nil, err
		}
		values[g] = value[0]
	}
	x.fixed = b.spread(values)
	return []regressor{x}, nil
}

func checkMeaning(name string, traits statistic.Traits) error {
	if traits.Meaningless {
		return formulaErrorf("%s has no meaning here: %s", name, traits.Undefined)
	}
	return nil
}

// mostValues is the most different values of a column of text. One with more is likely a number with a stray word.
const mostValues = 100

// bindColumn gives a column of text an indicator for each value but the first in alphabetical order.
func (b *binder) bindColumn(c statistic.Column) (regressors []regressor, err error) {
	x, notNumbers := b.readColumn(c)
	if notNumbers == nil {
		return []regressor{x}, nil
	}
	values := b.valuesOf(c)
	if len(values) > mostValues {
		return nil, formulaErrorf("the column %s has %d different values, such as %q, and they are not all numbers; "+
			"make them numbers or blanks, or merge them into %d at most",
			c.Name(), len(values), values[len(values)-1], mostValues)
	}
	for _, value := range values[min(1, len(values)-1):] {
		if x, err = b.readColumn(statistic.Column{Attribute: c.Attribute, Value: value}); err != nil {
			return nil, err
		}
		regressors = append(regressors, x)
	}
	return regressors, nil
}

// valuesOf returns the different values that a column has in the rows with an outcome, in order.
func (b *binder) valuesOf(c statistic.Column) []string {
	found := map[string]bool{}
	for g, s := range b.samples {
		for row := b.starts[g]; row < b.starts[g+1]; row++ {
			a, v := s.Attribute(c.Attribute), graph.Node(row-b.starts[g])
			if b.byGroupColumn(c) {
				a, v = b.groups.Attribute(c.Attribute), graph.Node(g)
			}
			if a.Level(v) != graph.Missing && !math.IsNaN(b.outcome.fixed[row]) {
				found[a.Levels[a.Level(v)]] = true
			}
		}
	}
	if len(found) == 0 {
		return []string{"?"} // no row has it, which the count of rows will say
	}
	return slices.Sorted(maps.Keys(found))
}

func (b *binder) byGroupColumn(c statistic.Column) bool { return !b.byNode || !b.ofNodes(c) }

func (b *binder) readColumn(c statistic.Column) (regressor, error) {
	x := regressor{name: c.Name(), columns: statistic.ColumnsOf(c), ofGroup: b.byGroupColumn(c)}
	if x.ofGroup {
		values, err := c.Read(b.groups, len(b.samples))
		if err == nil {
			x.fixed = b.spread(values)
		}
		return x, err
	}
	for _, s := range b.samples {
		values, err := c.Read(s.Network, s.IDs.Len())
		if err != nil {
			return x, err
		}
		x.fixed = append(x.fixed, values...)
	}
	return x, nil
}
