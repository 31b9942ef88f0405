package diagnose

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// checkCaps finds lists that pile up at their greatest length, for each question where there were several.
func checkCaps(groups []*sample.Sample) []Finding {
	first := groups[0]
	if !first.Traits().Egocentric || first.Protocol().MaxNominations > 0 || first.LostDirection() && !first.Anonymous() {
		return nil
	}
	const convincing = 20 // a cap would leave some of so many nominations unreturned
	if !first.Anonymous() && !first.OneWay() && first.Arcs == nil && nominationsAmong(groups) >= convincing {
		return nil
	}
	var byQuestion [][]float64
	for _, s := range groups {
		for i := range s.Sampled() {
			lengths := s.Answer(i).ListLengths
			if len(lengths) < 2 {
				lengths = []int{int(min(s.Reported(i), design.MaxDegree))}
			}
			for question, length := range lengths {
				if question == len(byQuestion) {
					byQuestion = append(byQuestion, nil)
				}
				byQuestion[question] = interval.Tally(byQuestion[question], length, 1)
			}
		}
	}
	var questions, limits []string
	for question, counts := range byQuestion {
		limit := len(counts) - 1
		if !pilesUp(counts) || limit >= first.Population()-1 && len(groups) == 1 {
			continue
		} else if len(byQuestion) == 1 {
			return findingf(Caution, "%.0f%% of the lists have %d names and none has more, which looks like a cap; the "+
				"estimates describe a census with that cap, and `max-nominations=%[2]d` adds the ties that it cut off",
				100*counts[limit]/floats.Sum(counts), limit)
		}
		questions, limits = append(questions, strconv.Itoa(question+1)), append(limits, strconv.Itoa(limit))
	}
	if questions == nil {
		return nil
	}
	return findingf(Caution, "the lists for question %s of %d pile up at %s names, which looks like a cap; "+
		"the estimates describe a census with that cap",
		strings.Join(questions, ", "), len(byQuestion), strings.Join(slices.Compact(limits), ", "))
}

func nominationsAmong(groups []*sample.Sample) (count int) {
	for _, s := range groups {
		for _, ego := range s.Sampled() {
			count += tiesToEgos(s, ego)
		}
	}
	return count
}

// pilesUp reports whether the greatest length is commoner than a tail that falls away would make it.
func pilesUp(counts []float64) bool {
	const leastLists, commonShare = 5, 0.15
	limit := len(counts) - 1
	if limit < 2 || counts[limit] < leastLists {
		return false
	}
	top, before := counts[limit], counts[limit-1]
	// Without a cap, the last length has at most half as many lists as the one before it, on average.
	beyondTail := distuv.Binomial{N: top + before, P: 1.0 / 3}.Survival(top-1) < significance
	return beyondTail || top > commonShare*floats.Sum(counts) && top > before/2
}
