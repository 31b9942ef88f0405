package frontier

import (
	"math/bits"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
)

// survey is a crawl that opens with a random sample, and goes on to nodes that it named.
// Each of its respondents then stands for the nodes that were not queried, without a model.
type survey struct {
	*learnt
	respondents []graph.Node
	// namedBySurvey counts each node's namers among the respondents, who are marked by answered.
	namedBySurvey []int32
	answered      []bool
	// chosen is the share of the other nodes that were queried later, by band of namedBySurvey.
	chosen []float64
}

// band keeps low counts apart, and joins higher ones that are within a factor of two.
func band(named int32) int { return int(min(named, 8)) + max(0, bits.Len32(uint32(named))-4) }

// asSurvey returns nil if the later queries went beyond what the opening ones named.
func (l *learnt) asSurvey(opening int, population float64) *survey {
	nodes := len(l.named)
	s := &survey{l, l.order[:opening], make([]int32, nodes), make([]bool, nodes), make([]float64, band(1<<30)+2)}
	for _, v := range s.respondents {
		s.answered[v] = true
		for _, w := range l.Lists.Neighbors(v) {
			s.namedBySurvey[w]++
		}
	}
	sizes := make([]float64, len(s.chosen))
	sizes[0] = population - float64(nodes)
	for v, named := range s.namedBySurvey {
		if !s.answered[v] {
			if sizes[band(named)]++; l.queried[v] {
				s.chosen[band(named)]++
			}
		}
	}
	if s.chosen[0] > 0.2*float64(len(l.order)-opening) {
		return nil
	}
	for b, size := range sizes {
		if s.chosen[b] /= size; size == 0 {
			s.chosen[b] = s.chosen[max(b-1, 0)]
		}
	}
	s.chosen[0] = min(1, max(0, s.chosen[0]))
	return s
}

// passedOver returns the chance that a respondent would not have been queried, had the survey missed it.
func (s *survey) passedOver(v graph.Node) float64 { return 1 - s.chosen[band(s.namedBySurvey[v])] }

// hiddenBy returns the ends of the ties that a respondent would have hidden, had the survey missed it.
// Each tie counts mostly for the end that was named less, so that it matters little whether a hub was drawn.
func (s *survey) hiddenBy(v graph.Node) (ends float64) {
	own := float64(s.namedBySurvey[v])
	for _, w := range s.Lists.Neighbors(v) {
		if s.answered[w] {
			continue
		}
		other, unqueried := s.namedBySurvey[w]-1, 1.0
		if s.queried[w] {
			// It may have been chosen only because this respondent named it.
			unqueried = max(0, 1-s.chosen[band(other)]/s.chosen[band(other+1)])
		}
		ends += unqueried * (2*float64(other) + 1) / (own + float64(other) + 1)
	}
	return ends * s.passedOver(v)
}

// hiddenEnds estimates the ends of the ties between nodes that were not queried.
func (s *survey) hiddenEnds(population float64) interval.Measured {
	n := float64(len(s.respondents))
	hidden, others := make([]float64, len(s.respondents)), population-n
	for i, v := range s.respondents {
		hidden[i] = s.hiddenBy(v)
	}
	mean := stat.Mean(hidden, nil)
	m := interval.Measured{Value: others * mean}
	for _, ends := range hidden {
		m.Add((ends-mean)*others/n, fitted.SurveyDependence.Value*population/others)
	}
	return m
}

// unqueried returns the counts by degree of the nodes that were not queried, up to a factor.
func (s *survey) unqueried() []float64 {
	counts := make([]float64, len(s.seen))
	for _, v := range s.respondents {
		counts[int(s.Degrees[v])] += s.passedOver(v)
	}
	return counts
}

// Respondents counts the random queries with which the crawl opens, if it is a survey followed by interviews.
func (m *Model) Respondents() int {
	if m.survey == nil {
		return 0
	}
	return len(m.survey.respondents)
}
