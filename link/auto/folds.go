package auto

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// enoughTies is the most hidden ties to learn from; more add little.
const enoughTies = 20000

// fold is some egos of one group, to be hidden together.
type fold struct {
	sample.Split
	group, index int
	// hubs are hidden too, for the sake of the tail alone.
	hubs []graph.Node
}

// foldCount returns into how many folds to cut a group. Smaller folds are more like the whole
// sample, which matters where egos are few, but each needs its own features.
func foldCount(s *sample.Sample, groups int) int {
	switch egos := len(s.Sampled()); {
	case egos <= 100 && groups < 4:
		return 20
	case egos <= 250 || s.Traits().Adaptive:
		return 10
	}
	return 5
}

// planFolds returns the folds to hide in turn.
func planFolds(samples []*sample.Sample, env run.Env) (folds []fold) {
	const mostFolds = 1000
	ties := 0.0
	for group, s := range samples {
		if len(s.Sampled()) < 2 {
			continue
		}
		hidden := hiddenTies(s)
		count := max(foldCount(s, len(samples)), int(hidden/enoughTies))
		for index, split := range s.Splits(count, env.ForGroup(group).Rand("folds", 0)) {
			folds = append(folds, fold{Split: split, group: group, index: index})
		}
		ties += hidden
	}
	if len(samples) > 1 {
		env.Rand("folds", 1).Shuffle(len(folds), func(i, j int) { folds[i], folds[j] = folds[j], folds[i] })
	}
	enough := int(min(float64(min(len(folds), mostFolds)), math.Ceil(enoughTies/max(ties, 1)*float64(len(folds))-0.25)))
	if len(samples) == 1 && 2*enough < len(folds) && !samples[0].Traits().Adaptive {
		folds[0].addHubs(samples[0])
	}
	return folds[:enough]
}

// addHubs hides every second of the most named egos too. Where only a small share of the egos
// is hidden, their pairs would otherwise hold none as likely as the best of the open ones.
func (f *fold) addHubs(s *sample.Sample) {
	const candidates = 120
	probes := slices.Sorted(slices.Values(f.Probes))
	for i, ego := range mostNamed(s, s.Sampled(), min(candidates, len(s.Sampled())/20)) {
		if _, isProbe := slices.BinarySearch(probes, ego); i%2 == 1 && !isProbe {
			f.hubs = append(f.hubs, ego)
		}
	}
	f.Hidden = slices.Concat(f.Hidden, f.hubs)
}

// mostNamed returns so many of some nodes that egos named most often, the highest first. Cost: O(their ties).
func mostNamed(s *sample.Sample, nodes []graph.Node, count int) (most []graph.Node) {
	var byCount [][]graph.Node
	for _, v := range nodes {
		named := s.Graph.Degree(v)
		if s.Arcs != nil {
			named = len(s.Arcs.In(v))
		} else if s.IsSampled(v) {
			named = 0
			for _, w := range s.Graph.Neighbors(v) {
				named += int(indicator(s.IsSampled(w)))
			}
		}
		byCount = append(byCount, make([][]graph.Node, max(0, named+1-len(byCount)))...)
		byCount[named] = append(byCount[named], v)
	}
	for i := len(byCount) - 1; i >= 0 && len(most) < count; i-- {
		most = append(most, byCount[i]...)
	}
	return most[:min(count, len(most))]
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
	// id is its number in the whole survey.
	id int32
	// weight is in proportion to the non-respondents that it stands for.
	weight float32
}

// rolesOf returns the role of each of a group's egos, by its place in Sampled. Where some kinds of people answer
// more often than others, the weights make the hidden egos resemble those whose ties are to be predicted.
func rolesOf(s *sample.Sample, firstID int, env run.Env) []role {
	const mostRatio = 4 // a few heavy egos would add more noise than they take away bias
	roles, weights := make([]role, len(s.Sampled())), design.Weights(s)
	mean := floats.Sum(weights)/float64(len(weights)) - 1
	for i, place := range env.Rand("groups", 0).Perm(len(roles)) {
		roles[place] = role{member: uint8(i % members), id: int32(firstID + place), weight: 1}
		if mean > 0 && !s.Traits().Adaptive {
			roles[place].weight = float32(min(max((weights[place]-1)/mean, 1.0/mostRatio), mostRatio))
		}
	}
	return roles
}
