package auto

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

const (
	// enoughTies is the most hidden ties to learn from; more add little.
	enoughTies = 30000
	fewEgos    = 250
)

// fold is some egos of one group, to be hidden together.
type fold struct {
	group, index int
	hide         func() *sample.Holdout
}

// planFolds returns the folds to hide in turn.
func planFolds(samples []*sample.Sample, env run.Env) (folds []fold) {
	const mostFolds = 1000
	ties := 0.0
	for group, s := range samples {
		if len(s.Sampled()) < 2 {
			continue
		}
		// Smaller folds are more like the whole sample, but each needs its own features.
		count := 10
		if len(s.Sampled()) <= fewEgos && len(samples) < 4 {
			count = 20
		}
		hidden := hiddenTies(s)
		for index, hide := range s.Holdouts(max(count, int(hidden/enoughTies)), env.ForGroup(group).Rand("folds", 0)) {
			folds = append(folds, fold{group, index, hide})
		}
		ties += hidden
	}
	if len(samples) > 1 {
		env.Rand("folds", 1).Shuffle(len(folds), func(i, j int) { folds[i], folds[j] = folds[j], folds[i] })
	}
	enough := math.Ceil(enoughTies/max(ties, 1)*float64(len(folds)) - 0.25)
	return folds[:int(min(float64(min(len(folds), mostFolds)), enough))]
}

// hiddenTies returns about how many ties all the holdouts of a sample hide.
func hiddenTies(s *sample.Sample) (ties float64) {
	if ties = float64(s.Ties()); s.Arcs == nil {
		ends := 0
		for _, ego := range s.Sampled() {
			ends += s.Graph.Degree(ego)
		}
		ties = float64(ends) * (1 - 0.95*s.Rate())
	}
	if s.Traits().Adaptive { // only the later half is hidden, and its nodes have fewer ties
		return ties / 3
	}
	return ties
}

// role is what an ego is to the training.
type role struct {
	// member is the model that does not learn from its labels.
	member uint8
	// weight is in proportion to the non-respondents that it stands for.
	weight float32
}

// rolesOf returns the role of each of a group's egos, by its place in Sampled. Where some kinds of people answer
// more often than others, the weights make the hidden egos resemble those whose ties are to be predicted.
func rolesOf(s *sample.Sample, env run.Env) []role {
	const mostRatio = 4 // a few heavy egos would add more noise than they take away bias
	roles, weights := make([]role, len(s.Sampled())), design.Weights(s)
	mean := floats.Sum(weights)/float64(len(weights)) - 1
	for i, place := range env.Rand("groups", 0).Perm(len(roles)) {
		roles[place] = role{uint8(i % members), 1}
		if mean > 0 && !s.Traits().Adaptive {
			roles[place].weight = float32(min(max((weights[place]-1)/mean, 1.0/mostRatio), mostRatio))
		}
	}
	return roles
}
