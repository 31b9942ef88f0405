package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/sample"
)

// Explain says, for each link, what speaks for it. A method that cannot say more gives the egos that the pair shares.
// An anonymous reason gives no id and no value of an attribute.
func (m *Model) Explain(links []Link, anonymous bool) []string {
	reasons := make([]string, len(links))
	par.Sweep(m.env.Cores(), len(links), 256, func(_, lo, hi int) {
		var pairs []graph.Pair
		var places []int
		for i := lo; i < hi; i++ {
			if p := links[i].Pair; !m.Sample.Dyads().Allows(p.U, p.V) {
				reasons[i] = "of the same mode"
			} else if !m.Open.Has(p.U, p.V) || m.Sample.IsKnown(p.U, p.V) {
				reasons[i] = "observed"
			} else {
				pairs, places = append(pairs, p), append(places, i)
				reasons[i] = cmp.Or(SharedEgos(m.Sample, p, anonymous), "no shared ego")
			}
		}
		if explainer, ok := m.Scorer.(Explainer); ok {
			for i, reason := range explainer.Explain(pairs, anonymous) {
				reasons[places[i]] = reason
			}
		}
	})
	return reasons
}

// SharedEgos names or counts the egos that named both nodes, the most selective first. It is "" if there are none.
func SharedEgos(s *sample.Sample, p graph.Pair, anonymous bool) string {
	const mostNamed = 3
	namers := s.Graph.Neighbors
	if s.Arcs != nil {
		namers = s.Arcs.In
	}
	shared := graph.Common(nil, namers(p.U), namers(p.V))
	if len(shared) == 0 {
		return ""
	} else if anonymous {
		return "both named by " + english.Plural(len(shared), "respondent", "")
	}
	slices.SortStableFunc(shared, func(a, b graph.Node) int { return s.Graph.Degree(a) - s.Graph.Degree(b) })
	var names []string
	for _, ego := range shared[:min(len(shared), mostNamed)] {
		names = append(names, s.IDs.Name(ego))
	}
	text := "both named by " + strings.Join(names, ", ")
	if len(shared) > mostNamed {
		text += fmt.Sprintf(" and %d more", len(shared)-mostNamed)
	}
	return text
}

// Importance is one group of features' share in what raises the scores of true ties.
type Importance struct {
	Feature string  `json:"feature"`
	Share   float64 `json:"share"`
}

// DescribeImportance returns a sentence on the features that matter.
func DescribeImportance(importance []Importance) string {
	var shares []string
	for _, i := range importance {
		if i.Share >= 0.005 {
			shares = append(shares, fmt.Sprintf("%s %.0f%%", i.Feature, 100*i.Share))
		}
	}
	return "Feature importance: " + strings.Join(shares, ", ") + "."
}
