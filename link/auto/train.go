package auto

import (
	"context"
	"math"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link/internal/features"
	"github.com/unsample/unsample/run"
)

// members is the number of models in the ensemble. Each leaves out the labels of one group of egos.
const members = 4

// ensemble is what training gives. It is plain data, so that a cluster's processes can share it.
type ensemble struct {
	Examples examples
	Members  [members]trees.Boosted
	// Unseen holds, for each example, the logit of the member that did not learn from it.
	Unseen []float32
	// The members' mean logit is multiplied by Scale, and Shift is added.
	Scale, Shift float32
	Tail         tail
}

// blend returns the members' mean, with their weights moved by noise less its mean.
func (e *ensemble) blend(noise [members]float32) *trees.Boosted {
	weights, mean := make([]float32, members), float32(0)
	for _, x := range noise {
		mean += x / members
	}
	for m, x := range noise {
		weights[m] = e.Scale * (1.0/members + x - mean)
	}
	model := trees.Blend(e.Members[:], weights)
	model.Linear.Intercept += e.Shift
	return model
}

// learners returns how to fit a member. The model grows with the evidence:
// without ties it is the prior, and with few it is nearly linear.
func learners(schema *features.Schema, e *examples) (trees.Regression, trees.Boosting) {
	ties := float64(e.Ties)
	regression := trees.Regression{Prior: schema.Prior(e.Table.Floors()), Ridge: 100}
	for _, feature := range schema.List() {
		regression.Rising, regression.Loose = append(regression.Rising, feature.Rising), append(regression.Loose,
			feature.Loose)
	}
	// Trees times their rate is what matters; more than this many, in smaller steps, predict no better.
	const mostTrees, leastRate = 40, 0.1
	distance := min(12, 6*min(1, ties/200)+ties/3000)
	return regression, trees.Boosting{
		Trees: int(min(mostTrees, distance/leastRate)), Rate: max(leastRate, distance/mostTrees),
		Leaves: int(min(16, max(4, math.Sqrt(ties)/5))),
		Ridge:  10, LeastCurvature: 2, Features: 12, RandomThresholds: true, Rising: regression.Rising,
	}
}

func (v *survey) train(ctx context.Context, env run.Env) (result ensemble, err error) {
	var hubs examples
	if result.Examples, hubs, err = v.collectExamples(ctx, env); err != nil {
		return result, err
	}
	progress := env.Start("training", members)
	defer progress.Done()
	e := &result.Examples
	result.Unseen = make([]float32, e.Table.Rows())
	regression, boosting := learners(v.schemas[features.Typical(v.samples)], e)
	const keptShare = 0.3
	thinning, err := trees.NewThinning(ctx, &e.Table, regression, keptShare, env.Rand("thinning", members))
	if err != nil {
		return result, err
	}
	atOnce, each := env.Split(members, 0, 0)
	err = par.Try(ctx, atOnce, members, func(_, m int) error {
		defer progress.Add(1)
		table := thinning.Draw(func(row int) bool { return int(e.Member[row]) != m }, env.Rand("thinning", m))
		base, err := thinning.Regression.Fit(ctx, table, each.Cores())
		if err != nil {
			return err
		}
		member, err := boosting.Fit(ctx, table, base, env.Rand("boosting", m))
		if err != nil {
			return err
		}
		result.Members[m] = *member
		for row, logit := range e.Table.Apply(member) {
			if int(e.Member[row]) == m {
				result.Unseen[row] = logit
			}
		}
		return nil
	})
	if err == nil {
		result.calibrate(&hubs)
	}
	return result, err
}

// calibrate takes out any overconfidence by Platt scaling on the unseen examples, and then bends the tail.
func (e *ensemble) calibrate(hubs *examples) {
	shift, scale := trees.FitLine(e.Unseen, e.Examples.Table.Labels, e.Examples.Table.Weights, 0, 1, 30)
	e.Shift, e.Scale = float32(shift), float32(max(scale, 0.3))
	// One member's highest logits are partly noise, which the blend lacks, and the blend has seen the examples.
	// Their mean is about as sure as the blend is of new pairs (compare Efron's 0.632 estimator, 1983).
	blend := e.blend([members]float32{})
	logits := e.Examples.Table.Apply(blend)
	for row, unseen := range e.Unseen {
		logits[row] = (logits[row] + e.Scale*unseen + e.Shift) / 2
	}
	e.Tail.add(&e.Examples, logits)
	e.Tail.add(hubs, hubs.Table.Apply(blend))
	e.Tail.fit()
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
