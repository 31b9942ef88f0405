package regress

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// frame is a formula bound to a survey. It has a row for each group, or for each named node of each group.
type frame struct {
	formula string
	// samples have the Model's further columns among their attributes.
	samples []*sample.Sample
	byNode  bool
	// starts has the first row of each group, and then the number of rows.
	starts     []int
	outcome    regressor
	regressors []regressor

	// used marks the rows that have every value.
	used                    []bool
	groupEffects, clustered bool
}

func newFrame(ctx context.Context, samples []*sample.Sample, m Model, env run.Env) (*frame, error) {
	outcome, terms, err := splitFormula(m.Formula)
	if err != nil {
		return nil, err
	}
	if len(m.ByNode) > 0 && len(m.ByNode) != len(samples) {
		return nil, run.OptionErrorf("data", "there are columns for %d groups, and %d groups", len(m.ByNode), len(samples))
	}
	f := &frame{samples: withColumns(samples, m.ByNode)}
	b := binder{f, graph.Network{Attributes: m.ByGroup}, statistic.Options{Transmissibility: m.Transmissibility}, env}
	if err := b.bindOutcome(ctx, outcome); err != nil {
		return nil, err
	}
	var names []string
	for _, text := range terms {
		if text == "1" {
			continue
		}
		bound, err := b.bind(ctx, text)
		if err != nil {
			return nil, err
		}
		for _, x := range bound {
			f.regressors, names = append(f.regressors, x), append(names, x.name)
		}
	}
	f.formula = f.outcome.name + " ~ " + cmp.Or(strings.Join(names, " + "), "1")
	if err := f.checkUseOfOutcome(); err != nil {
		return nil, err
	}
	return f, f.dropMissing(append([]regressor{f.outcome}, f.regressors...), env)
}

func withColumns(samples []*sample.Sample, columns [][]graph.Attribute) []*sample.Sample {
	samples = slices.Clone(samples)
	for g, further := range columns {
		network := samples[g].Network
		kept := slices.DeleteFunc(slices.Clone(network.Attributes), func(a graph.Attribute) bool {
			return graph.Network{Attributes: further}.Attribute(a.Name) != nil
		})
		network.Attributes = slices.Concat(kept, further)
		samples[g] = sample.Assemble(network, samples[g].Spec())
	}
	return samples
}

func (f *frame) setRows(byNode bool) {
	f.byNode, f.starts = byNode, []int{0}
	for g, s := range f.samples {
		rows := 1
		if byNode {
			rows = s.IDs.Len()
		}
		f.starts = append(f.starts, f.starts[g]+rows)
	}
	f.used = slices.Repeat([]bool{true}, f.starts[len(f.samples)])
}

func (f *frame) unit() string {
	if f.byNode {
		return "node"
	}
	return "group"
}

// of returns the part of a column that belongs to a group.
func (f *frame) of(group int, column []float64) []float64 {
	return column[f.starts[group]:f.starts[group+1]]
}

// spread gives each row the value of its group.
func (f *frame) spread(byGroup []float64) (column []float64) {
	for g, value := range byGroup {
		column = append(column, slices.Repeat([]float64{value}, f.starts[g+1]-f.starts[g])...)
	}
	return column
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// checkUseOfOutcome allows the outcome on the right side only as one peer effect.
func (f *frame) checkUseOfOutcome() error {
	// Of mean(COLUMN,FLAG), the flag comes first, and may well be on both sides.
	last := f.outcome.columns[max(0, len(f.outcome.columns)-1):]
	peerEffects := 0
	for _, x := range f.regressors {
		if x.peers != nil {
			peerEffects++
		} else if len(last) > 0 && hasName(x.columns, last[0]) {
			return formulaErrorf("%s uses the outcome, which can be on the right side only as its own peer_mean or peer_sum",
				x.name)
		}
	}
	if peerEffects > 1 {
		return formulaErrorf("the formula has %d peer effects; keep one", peerEffects)
	}
	return nil
}

// surveyForModels returns the survey whose models may use only the columns of the right side and the further ones
// named, and never those of the outcome. Any other column could be a copy or a consequence of the outcome, or
// a cause of it that the formula leaves out, and would pass that on to the completed networks.
func (f *frame) surveyForModels(further []string) *sample.Survey {
	allowed := slices.Clone(further)
	for _, x := range f.regressors {
		allowed = append(allowed, x.columns...)
	}
	withheld := slices.Clone(f.outcome.columns)
	for _, a := range f.samples[0].Attributes {
		if !hasName(allowed, a.Name) {
			withheld = append(withheld, a.Name)
		}
	}
	return sample.NewSurvey(f.samples...).Withholding(withheld...)
}

// dropMissing leaves out the rows in which a fixed column has no value, and says how many.
func (f *frame) dropMissing(columns []regressor, env run.Env) error {
	var causes []string
	for _, x := range columns {
		dropped := 0
		for row, value := range x.fixed {
			if f.used[row] && (math.IsNaN(value) || math.IsInf(value, 0)) {
				f.used[row], dropped = false, dropped+1
			}
		}
		if dropped > 0 {
			causes = append(causes, fmt.Sprintf("%d have no %s", dropped, x.name))
		}
	}
	if causes == nil {
		return f.checkEnoughRows(len(f.regressors)+1, "")
	}
	why := ", since " + strings.Join(causes, " and a further ")
	if err := f.checkEnoughRows(len(f.regressors)+1, why); err != nil {
		return err
	}
	env.Warnf("the regression uses %s%s", f.countOfRows(), why)
	return nil
}

func (f *frame) checkEnoughRows(coefficients int, why string) error {
	if f.rowsUsed() > coefficients {
		return nil
	}
	return fmt.Errorf("the regression can use %s%s; its %d coefficients need %d rows or more",
		f.countOfRows(), why, coefficients, coefficients+1)
}

func (f *frame) countOfRows() string {
	return fmt.Sprintf("%d of %d rows (one for each %s)", f.rowsUsed(), len(f.used), f.unit())
}

func (f *frame) rowsUsed() (rows int) {
	for _, used := range f.used {
		if used {
			rows++
		}
	}
	return rows
}

func (f *frame) groupsUsed() (groups int) {
	for g := range f.samples {
		if slices.Contains(f.used[f.starts[g]:f.starts[g+1]], true) {
			groups++
		}
	}
	return groups
}

// fewestClusters is the fewest groups whose scores can show a variance: with fewer, t has three degrees of freedom
// at most.
const fewestClusters = 5

// settleRows drops the groups in which a term is undefined, and decides on group effects and clusters.
func (f *frame) settleRows(m *measured, model Model, env run.Env) error {
	var ofGroups []regressor
	for _, x := range f.regressors {
		if x.ofGroup {
			ofGroups = append(ofGroups, regressor{name: x.name, fixed: m.column(x).mean})
		}
	}
	if err := f.dropMissing(ofGroups, env); err != nil {
		return err
	}
	severalGroups := f.byNode && f.groupsUsed() > 1
	f.groupEffects = severalGroups && !model.NoGroupEffects && ofGroups == nil
	f.clustered = severalGroups && f.groupsUsed() >= fewestClusters
	if severalGroups && !model.NoGroupEffects && !f.groupEffects {
		env.Warnf("there are no group effects, since they would absorb %s", ofGroups[0].name)
	}
	if severalGroups && !f.clustered {
		if ofGroups != nil {
			return fmt.Errorf("%s is a term of a group, and needs %d groups or more; %s are in %d",
				ofGroups[0].name, fewestClusters, f.countOfRows(), f.groupsUsed())
		}
		env.Warnf("errors are robust but not clustered, which needs %d groups; there are %d", fewestClusters, f.groupsUsed())
	}
	if f.groupEffects {
		return f.checkEnoughRows(len(f.regressors)+f.groupsUsed(), ", with an intercept for each group")
	}
	ones := regressor{name: Intercept, fixed: slices.Repeat([]float64{1}, len(f.used))}
	f.regressors = slices.Insert(f.regressors, 0, ones)
	return nil
}

// eachRow visits the rows that are used, with their group and node.
func (f *frame) eachRow(visit func(row int, s *sample.Sample, v graph.Node)) {
	for g, s := range f.samples {
		for row := f.starts[g]; row < f.starts[g+1]; row++ {
			if f.used[row] {
				visit(row, s, graph.Node(row-f.starts[g]))
			}
		}
	}
}
