package auto

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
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
		plan := atRandom
		if s.Traits().Adaptive {
			plan = latestFirst
		}
		hides, hidden := plan(s, count, env.ForGroup(group))
		for index, hide := range hides {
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

// atRandom deals the egos into at least count folds, and returns about how many ties they hide in all.
func atRandom(s *sample.Sample, count int, env run.Env) (hides []func() *sample.Holdout, hidden float64) {
	if hidden = float64(s.Ties()); s.Arcs == nil {
		hidden = float64(ends(s, s.Sampled())) * (1 - s.Rate()*(1-0.5/float64(count)))
	}
	for _, egos := range s.Folds(max(count, int(hidden/enoughTies)), env.Rand("folds", 0)) {
		hides = append(hides, func() *sample.Holdout { return s.Hide(egos) })
	}
	return hides, hidden
}

// latestFirst is atRandom for a crawl: each fold winds it back a little further, over its later half.
func latestFirst(s *sample.Sample, count int, _ run.Env) (hides []func() *sample.Holdout, hidden float64) {
	order := s.Queried()
	first := (len(order) + 1) / 2
	hidden = float64(ends(s, order[first:])) * (1 - s.Rate())
	count = min(max(count, int(hidden/enoughTies)), len(order)-first)
	at := func(fold int) int { return len(order) - fold*(len(order)-first)/count }
	for fold := range count {
		hides = append(hides, func() *sample.Holdout { return s.Rewind(at(fold+1), at(fold)) })
	}
	return hides, hidden
}

func ends(s *sample.Sample, nodes []graph.Node) (count int) {
	for _, v := range nodes {
		count += s.Graph.Degree(v)
	}
	return count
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
